"""With one feature: each class's density, times its prior, above the lanes of points."""

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Area, Lines, Mark
from gdaviz.figure.pane import Pane
from gdaviz.figure.strip import LANES_TOP
from gdaviz.figure.style import DASHED

_TALLEST = 0.88  # of the plot's height


def draw(pane: Pane) -> Iterator[Mark]:
    transform, style = pane.transform, pane.style
    if pane.dimension != 1:
        return
    low, high = transform.bounds[:, 0]
    floor = transform.to_page(np.array([[low, LANES_TOP], [high, LANES_TOP]]))
    yield Lines([floor], style.faint, style.scale)
    estimate, classifier = pane.fit.estimate, pane.fit.classifier
    if (
        estimate is None
        or classifier is None
        or not pane.show.contours
        or (estimate.pooled.sphere and len(estimate.moments) == 1)
    ):
        return
    deviations = [math.sqrt(each.covariance[0, 0]) for each in estimate.gaussians]
    peaks = classifier.priors / deviations
    for place, (index, gaussian) in enumerate(pane.fit.gaussians.items()):
        near = gaussian.mean[0] + deviations[place] * np.linspace(-4.5, 4.5, 121)
        x = np.union1d(np.linspace(low, high, 100), near.clip(low, high))
        z = ((x - gaussian.mean[0]) / deviations[place]).clip(-30, 30)
        heights = LANES_TOP + (_TALLEST - LANES_TOP) * peaks[place] / peaks.max() * np.exp(-z * z / 2)
        curve = transform.to_page(np.column_stack([x, heights]))
        yield Area([np.vstack([curve, floor[::-1]])], pane.colour(index).faded(0.16), smooth=False)
        yield Lines(
            [curve], pane.line_colour(index), 1.8 * style.scale, DASHED if estimate.regularised[place] else ()
        )
