"""One feature: densities, posteriors and error areas, above the lanes of points."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.axes import TICK_SPACING
from gdaviz.figure.cloud import LANES_TOP
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Label, Lines, Mark
from gdaviz.figure.numbers import Ticks, ticks
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import DASHED, DOTTED, LONG_DASHED
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.decision import REJECTED
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.evaluation.truth import bayes_error, true_outcome
from gdaviz.model.geometry.sampled import stretches

_CERTAIN = 0.93  # of the curves' room, where a posterior of 1 lies
_NEAR = np.linspace(-4.5, 4.5, 121)
_MOST_NAMED = 2  # classes whose error areas each get a line in the legend


def shows_densities(pane: Pane) -> bool:
    return pane.show.contours or pane.fit.is_gaussian


def left_axis(pane: Pane) -> tuple[Ticks, str]:
    """Return the ticks and the title for the curves, which are posteriors under a model without densities."""
    top = pane.analysis.density_top if shows_densities(pane) else 1 / _CERTAIN
    marked = ticks(0, top, (1 - LANES_TOP) * pane.transform.rect.height / (TICK_SPACING * pane.style.scale))
    shares = tuple(LANES_TOP + (1 - LANES_TOP) * share for share in marked.shares)
    figure = "posterior" if pane.fit.settings.kind.has_posteriors else "fitted value"
    return marked._replace(shares=shares), only_if(
        pane.show.weighted, "prior × "
    ) + "density" if shows_densities(pane) else figure


def on_curve(pane: Pane, x: Floats, mean: float, variance: float, prior: float) -> Floats:
    """Return the page positions of a Gaussian's curve at (n,) values."""
    z = ((x - mean) / math.sqrt(variance)).clip(-30, 30)
    peak = (prior if pane.show.weighted else 1) / math.sqrt(math.tau * variance) / pane.analysis.density_top
    return on_page(pane, x, min(peak, 1e6) * np.exp(-z * z / 2))


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    if pane.dimension != 1:
        return
    fit, style, truth = pane.fit, pane.style, pane.analysis.truth
    floor = on_page(pane, pane.transform.bounds[:, 0], np.zeros(2))
    yield Lines([floor], style.faint, style.scale)
    if fit.classifier is None:
        return
    estimate, fitted = (
        fit.estimate,
        GaussianClassifier(fit.classes, tuple(fit.gaussians.values()), fit.classifier.priors),
    )
    is_lone = estimate is not None and estimate.pooled.sphere and len(estimate.moments) == 1
    known = truth if truth and (pane.show.truth or not estimate) else None
    if pane.show.contours and not is_lone:
        for place, (index, curve) in enumerate(_curves(pane, fitted).items()):
            yield Area([np.vstack([curve, floor[::-1]])], pane.colour(index).faded(0.13), smooth=False)
            yield Lines(
                [curve],
                pane.line_colour(index),
                1.8 * style.scale,
                DASHED if estimate and estimate.regularised[place] else (),
            )
        if known and not fit.uses_truth_itself:
            for index, curve in _curves(pane, known).items():
                yield Lines([curve], pane.line_colour(index), 1.8 * style.scale, DOTTED)
            yield LegendEntry("true Gaussian", style.muted, 1.8 * style.scale, DOTTED)
        if pane.show.errors and len(fit.classes) > 1 and (known or fit.is_gaussian):
            yield from _error_areas(pane, known or fitted, known is not None)
    if (
        len(fit.classes) > 1
        and pane.show.tells_decisions
        and (pane.show.posterior_curves or not shows_densities(pane))
    ):
        yield from _posteriors(pane)


def on_page(pane: Pane, x: Floats, shares: Floats) -> Floats:
    return pane.transform.to_page(np.column_stack([x, LANES_TOP + (1 - LANES_TOP) * shares]))


def _samples(pane: Pane, gaussian: Gaussian, count: int) -> Floats:
    """Return values across the plot, and more of them near the Gaussian, however narrow it is."""
    low, high = pane.transform.bounds[:, 0]
    near = gaussian.mean[0] + math.sqrt(gaussian.variances[0]) * _NEAR
    return np.union1d(np.linspace(low, high, count), near.clip(low, high))


def _curves(pane: Pane, model: GaussianClassifier) -> dict[int, Floats]:
    return {
        index: on_curve(pane, _samples(pane, each, 100), each.mean[0], each.variances[0], prior)
        for index, each, prior in zip(model.classes, model.gaussians, model.priors.tolist(), strict=True)
    }


def _error_areas(pane: Pane, model: GaussianClassifier, is_true: bool) -> Iterator[Mark | LegendEntry]:
    """Shade each class's curve wherever another class is chosen. Weighted, the areas add up to the error."""
    rule, style, weighted = pane.fit.rule, pane.style, pane.show.weighted
    assert rule
    outcome, base = (
        true_outcome(rule, model, rough=not rule.is_conic),
        float(on_page(pane, np.zeros(1), np.zeros(1))[0, 1]),
    )
    cuts = pane.transform.to_data(np.reshape([line[0] for line in pane.boundaries(rule)], (-1, 2)))[:, 0]
    for index, gaussian, prior, missed in zip(
        model.classes, model.gaussians, model.priors.tolist(), outcome.missed, strict=True
    ):
        x = np.union1d(_samples(pane, gaussian, round(pane.transform.rect.width / 2)), cuts)
        decided = rule.predict((x[1:, None] + x[:-1, None]) / 2)
        curve, colour = (
            on_curve(pane, x, gaussian.mean[0], gaussian.variances[0], prior),
            pane.colour(index).faded(0.6),
        )
        for part in stretches(curve, (decided != index) & (decided != REJECTED)):
            yield Area([np.vstack([part, [[part[-1, 0], base], [part[0, 0], base]]])], colour)
        if len(model.classes) <= _MOST_NAMED:
            name, others = pane.document.classes[index].name, [each for each in rule.classes if each != index]
            other = pane.document.classes[others[0]].name if len(others) == 1 else "another"
            text = (
                f"{name} taken for {other}: {prior * missed:.2%}"
                if weighted
                else f"{missed:.2%} of {name} is missed"
            )
            yield LegendEntry(text, colour, 9 * style.scale)
    total = f"{'together' if weighted else 'with the priors,'} {outcome.error:.2%}"
    if len(model.classes) > _MOST_NAMED:
        total = f"shaded errors: {total}"
    yield LegendEntry(
        f"{total}; Bayes error {bayes_error(model):.2%}" if is_true else f"{total}, if the fit is the truth"
    )


def _posteriors(pane: Pane) -> Iterator[Mark | LegendEntry]:
    classifier, style, rect = pane.fit.classifier, pane.style, pane.transform.rect
    assert classifier
    x = np.linspace(pane.transform.bounds[0, 0], pane.transform.bounds[1, 0], round(rect.width))
    scores, dashes = classifier.scores(x[:, None]), LONG_DASHED if shows_densities(pane) else ()
    shares = classifier.posteriors_of(scores) if classifier.has_posteriors else scores.clip(-1e3, 1e3)
    for index, own in zip(classifier.classes, shares, strict=True):
        yield Lines([on_page(pane, x, _CERTAIN * own)], pane.line_colour(index), 1.7 * style.scale, dashes)
    if shows_densities(pane):
        what = "posterior" if classifier.has_posteriors else "fitted value"
        yield LegendEntry(f"{what}, on the right-hand scale", style.muted, 1.7 * style.scale, dashes)
        for level, (_, y) in zip(
            ("0", "0.5", "1"), on_page(pane, x[:3], _CERTAIN * np.array([0, 0.5, 1])).tolist(), strict=True
        ):
            yield Lines([np.array([[rect.right - 5 * style.scale, y], [rect.right, y]])], style.muted, 1)
            yield Label(
                level, rect.right - 7 * style.scale, y - 7 * style.scale, style.muted, style.small_size, 1
            )
