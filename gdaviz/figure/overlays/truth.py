"""The true Gaussians and their Bayes boundary, beside what was fitted."""

from collections.abc import Iterator
from functools import lru_cache

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Dots, Lines, Mark, Symbol
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.style import DASH_DOTTED, DOTTED
from gdaviz.model.basics.gaussian import covariance_factor
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    analysis, style, scale = pane.analysis, pane.style, pane.style.scale
    bayes = analysis.truth
    # With no points, the other overlays draw the truth itself, unless another model is built on it.
    is_drawn = pane.fit.uses_truth_itself
    if bayes is None or not pane.show.truth or pane.fit.is_bayes:
        return
    for index, gaussian in (
        () if is_drawn or pane.dimension == 1 else zip(bayes.classes, bayes.gaussians, strict=True)
    ):
        colour, arms = pane.line_colour(index), covariance_factor(gaussian.covariance)
        if pane.show.contours:
            rings = [ellipse(pane.transform, gaussian.mean, arms * d) for d in pane.show.distances]
            yield Lines(rings, colour, 1.8 * scale, DOTTED)
            yield LegendEntry("true Gaussian", style.muted, 1.8 * scale, DOTTED)
        if pane.show.means:
            yield Dots(
                pane.transform.to_page(gaussian.mean[None]),
                Symbol("cross", 14 * scale, style.background, colour, scale),
            )
    if pane.show.boundaries and len(bayes.classes) > 1:
        look = style.muted, 1.8 * scale, DASH_DOTTED
        yield Lines(pane.boundaries(_bayes_rule(bayes)), *look)
        yield LegendEntry("Bayes boundary", *look)


@lru_cache(maxsize=1)
def _bayes_rule(truth: GaussianClassifier) -> DecisionRule:
    """Return the same object from frame to frame, so that its boundary is traced once."""
    return DecisionRule(truth)
