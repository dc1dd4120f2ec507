"""The true Gaussians and their Bayes boundary, beside what was fitted."""

from collections.abc import Iterator

from gdaviz.figure.marks import Dots, Lines, Mark, Symbol
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.stage import Key, Stage
from gdaviz.figure.style import DASH_DOTTED, DOTTED
from gdaviz.model.gaussian import root


def draw(stage: Stage) -> Iterator[Mark | Key]:
    analysis, style, scale = stage.analysis, stage.style, stage.style.scale
    # With no fit, the other overlays draw the truth itself.
    bayes = analysis.bayes if stage.show.truth and analysis.fit else None
    if bayes is None:
        return
    for index, gaussian in zip(bayes.classes, bayes.gaussians, strict=True):
        colour, arms = stage.line_colour(index), root(gaussian.covariance)
        if stage.show.contours:
            rings = [ellipse(stage.frame, gaussian.mean, arms * d) for d in stage.show.distances]
            yield Lines(rings, colour, 1.8 * scale, DOTTED)
            yield Key("true Gaussian", style.muted, 1.8 * scale, DOTTED)
        if stage.show.means:
            yield Dots(
                stage.frame.to_page(gaussian.mean[None]),
                Symbol("cross", 14 * scale, style.ground, colour, scale),
            )
    if stage.show.boundaries and len(bayes.classes) > 1:
        look = style.muted, 1.8 * scale, DASH_DOTTED
        yield Lines(stage.boundaries(bayes), *look)
        yield Key("Bayes boundary", *look)
