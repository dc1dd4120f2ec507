"""Each class's density times its prior, as nested shades at levels that all classes share."""

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Area, Mark
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.shapes import ellipse
from gdaviz.model.gaussian import covariance_factor

_LEVELS = 9
_FAINTEST = 4.0  # the lowest level lies this far, in logs, under the lowest peak


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    classifier = pane.fit.classifier
    if pane.show.shading != "density" or classifier is None or pane.dimension != 2:
        return
    gaussians = pane.fit.gaussians
    peaks = {
        index: math.log(prior) - gaussian.log_det / 2
        for (index, gaussian), prior in zip(gaussians.items(), classifier.priors, strict=True)
        if prior
    }
    levels = np.linspace(min(peaks.values()) - _FAINTEST, max(peaks.values()) - 0.12, _LEVELS)
    arms = {index: covariance_factor(gaussians[index].covariance) for index in peaks}
    for level in levels:
        for index, peak in peaks.items():
            if peak > level:
                loop = ellipse(
                    pane.transform, gaussians[index].mean, arms[index] * math.sqrt(2 * (peak - level))
                )
                yield Area([loop], pane.colour(index).faded(0.075), smooth=False)
    yield LegendEntry(
        f"Each shade: prior × density {math.exp(min(levels[1] - levels[0], 99)):.2g} times higher"
    )
