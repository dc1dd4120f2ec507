"""Each class's mean, as a cross that stands out from its points."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Dots, Lines, Mark, Symbol
from gdaviz.figure.pane import Pane
from gdaviz.figure.strip import LANES_TOP
from gdaviz.figure.style import DASHED
from gdaviz.model.arrays import Floats
from gdaviz.model.classifiers.protocol import is_linear


def mean_on_page(pane: Pane, mean: Floats) -> Floats:
    return pane.transform.to_page(mean if pane.dimension == 2 else np.array([mean[0], LANES_TOP]))


def draw(pane: Pane) -> Iterator[Mark]:
    style, estimate = pane.style, pane.fit.estimate
    one_line = is_linear(pane.fit.classifier) and len(pane.fit.classes) == 2
    if pane.show.means and pane.analysis.whitening and one_line:
        # Whitened, LDA's line is square to this one.
        means = np.array([each.mean for each in pane.fit.gaussians.values()])
        yield Lines([pane.transform.to_page(means)], style.ink, 1.2 * style.scale, DASHED)
    for index, gaussian in pane.fit.gaussians.items() if pane.show.means else ():
        # A class's only point is its mean, and should look like the point that was just placed.
        if estimate is None or pane.fit.points.moments[index].count > 1:
            cross = Symbol(
                "cross", 15 * style.scale, pane.line_colour(index), style.background, 1.3 * style.scale
            )
            yield Dots(mean_on_page(pane, gaussian.mean)[None], cross)
