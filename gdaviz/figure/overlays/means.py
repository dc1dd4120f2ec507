"""Each class's mean, as a cross that stands out from its points."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Dots, Lines, Mark, Symbol
from gdaviz.figure.stage import Stage
from gdaviz.figure.strip import LANES_TOP
from gdaviz.figure.style import DASHED
from gdaviz.model.arrays import Floats


def mean_on_page(stage: Stage, mean: Floats) -> Floats:
    return stage.frame.to_page(mean if stage.dimension == 2 else np.array([mean[0], LANES_TOP]))


def draw(stage: Stage) -> Iterator[Mark]:
    style, fit = stage.style, stage.analysis.fit
    classifier = stage.analysis.classifier
    one_line = classifier is not None and classifier.is_linear and len(classifier.classes) == 2
    if stage.show.means and stage.analysis.whitening and one_line:
        # Whitened, LDA's line is square to this one.
        means = np.array([each.mean for each in stage.analysis.gaussians.values()])
        yield Lines([stage.frame.to_page(means)], style.ink, 1.2 * style.scale, DASHED)
    for index, gaussian in stage.analysis.gaussians.items() if stage.show.means else ():
        # A class's only point is its mean, and should look like the point that was just placed.
        if fit is None or stage.analysis.points.moments[index].count > 1:
            cross = Symbol(
                "cross", 15 * style.scale, stage.line_colour(index), style.ground, 1.3 * style.scale
            )
            yield Dots(mean_on_page(stage, gaussian.mean)[None], cross)
