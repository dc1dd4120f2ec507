"""Where the Gaussians come from: the likelihood, the scatter matrices, and a mixture's components."""

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Dots, Lines, Mark, Segments, Symbol
from gdaviz.figure.numbers import fixed
from gdaviz.figure.overlays import one_feature
from gdaviz.figure.overlays.points import point_size
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import ellipse, knob_at
from gdaviz.figure.style import DASHED
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import covariance_factor
from gdaviz.model.basics.matrices import dense
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.mixture import ClassMixture, Mixture
from gdaviz.model.data.moments import within_scatter
from gdaviz.model.instruments.likelihood import arms_of

_MOST_ROWS = 1_500  # that get a line or a disc of their own
_LARGEST_DISC, _SHADES = 26, 6


def handles(pane: Pane) -> Floats:
    """Return the page positions of the candidate's mean, and of the end of each of its axes."""
    candidate = pane.document.instruments.candidate
    assert candidate
    mean = np.array(candidate.mean[: pane.dimension])
    places = np.vstack([mean, mean + arms_of(candidate, pane.dimension).T])
    if pane.dimension == 2:
        return pane.transform.to_page(places)
    on_curve, rect = _on_curve(pane, places[:, 0]), pane.transform.rect
    return np.column_stack([on_curve[:, 0], on_curve[:, 1].clip(rect.top + 10)])


def _on_curve(pane: Pane, x: Floats) -> Floats:
    candidate = pane.document.instruments.candidate
    assert candidate
    return one_feature.on_curve(pane, x, candidate.mean[0], candidate.deviations[0] ** 2, 1.0)


def draw_likelihood(pane: Pane) -> Iterator[Mark | LegendEntry]:
    candidate, found, style = pane.document.instruments.candidate, pane.analysis.likelihood, pane.style
    if not (candidate and found):
        return
    look, transform, step = (
        (style.accent, 2 * style.scale),
        pane.transform,
        -(-len(found.values) // _MOST_ROWS),
    )
    values, faint = found.values[::step], style.accent.faded(0.3)
    if pane.dimension == 1:
        x = transform.to_data(
            np.column_stack([np.arange(transform.rect.left, transform.rect.right, 2.0)] * 2)
        )[:, 0]
        yield Segments(
            one_feature.on_page(pane, values[:, 0], np.zeros(len(values))),
            _on_curve(pane, values[:, 0]),
            style.accent.faded(0.6),
            1.5 * style.scale,
        )
        yield Lines([_on_curve(pane, x)], *look)
        yield LegendEntry("stems: each point's density")
    else:
        typical = found.peak / len(found.values) if math.isfinite(found.peak) else found.logs.max()
        areas = np.exp((found.logs[::step] - typical - 1).clip(max=1))  # 1 at the best Gaussian's own mean
        sizes = (_LARGEST_DISC * style.scale * np.sqrt(areas)).round()
        for size in np.unique(sizes[sizes > 0]).tolist():
            yield Dots(transform.to_page(values[sizes == size]), Symbol("circle", size, faint, None))
        arms, mean = arms_of(candidate, 2), np.array(candidate.mean)
        yield Lines([ellipse(transform, mean, arms * d) for d in (1, 2)], *look)
        yield LegendEntry("discs: each point's density")
    yield from (knob_at(each, style.accent, style) for each in handles(pane))
    whose = only_if(len(pane.fit.points.moments) > 1, f" of {pane.document.classes[found.owner].name}")
    gap = (
        f"{_written(found.gap)} below its peak"
        if math.isfinite(found.peak)
        else "with no peak for so few points"
    )
    yield LegendEntry(f"log-likelihood{whose} {_written(found.total)}, {gap}", *look)


def _written(value: float) -> str:
    return fixed(value, 1) if abs(value) < 1e6 else f"{value:.1e}".replace("-", "−")


def draw_scatter(pane: Pane) -> Iterator[Mark | LegendEntry]:
    """Draw the offsets whose outer products each scatter matrix adds up, and its ellipse about the mean."""
    which, points, style, transform = pane.show.scatter, pane.fit.points, pane.style, pane.transform
    if which == "none" or pane.dimension != 2 or not points.moments:
        return
    total, within, width = points.total, dense(within_scatter(points.moments.values())), 2.4 * style.scale
    if which != "between":
        step = -(-len(points) // _MOST_ROWS)
        values, labels = points.values[::step], points.fitted_labels[::step]
        for index, own in points.moments.items():
            ends = transform.to_page(values[labels == index])
            starts = np.broadcast_to(transform.to_page(own.mean), ends.shape)
            yield Segments(starts, ends, pane.colour(index).faded(0.45), style.scale)
        yield Lines(
            [ellipse(transform, total.mean, covariance_factor(within / total.count))],
            style.ink,
            width,
            DASHED,
        )
        yield LegendEntry("within: from each class's mean to its points", style.ink, width, DASHED)
    if which != "within":
        means = np.array([each.mean for each in points.moments.values()])
        counts = np.array([each.count for each in points.moments.values()])
        between = (means - total.mean).T * counts @ (means - total.mean)
        ends = transform.to_page(means)
        yield Segments(
            np.broadcast_to(transform.to_page(total.mean), ends.shape),
            ends,
            style.accent.faded(0.6),
            2 * width,
        )
        yield Lines(
            [ellipse(transform, total.mean, covariance_factor(between / total.count))], style.accent, width
        )
        yield LegendEntry("between: from the mean of all to each class's", style.accent, width)


def draw_components(pane: Pane) -> Iterator[Mark | LegendEntry]:
    mixture, style = pane.fit.classifier, pane.style
    if not (isinstance(mixture, Mixture) and pane.dimension == 2 and pane.show.tells_decisions):
        return
    width = 1.5 * style.scale
    for index, own in zip(mixture.classes, mixture.mixtures, strict=True):
        if pane.fit.settings.em_steps is not None and len(pane.points) <= 2 * _MOST_ROWS:
            yield from _responsibilities(pane, index, own)
        rings = [
            ellipse(pane.transform, each.mean, 2 * covariance_factor(each.covariance))
            for each in own.gaussians
        ]
        yield Lines(rings, pane.contour_colour(index), width)
    yield LegendEntry("components, at d = 2", style.muted, width)
    if pane.fit.settings.em_steps is not None:
        yield LegendEntry(f"log-likelihood {fixed(mixture.log_likelihood(pane.points), 1)}")
        yield LegendEntry("a point's shade: which component is responsible for it")


def _responsibilities(pane: Pane, index: int, own: ClassMixture) -> Iterator[Mark]:
    """Give the components shades from light to dark, and each point the blend of them that it belongs to."""
    values, style, colour = (
        pane.points.values[pane.points.fitted_labels == index],
        pane.style,
        pane.colour(index),
    )
    levels = (np.linspace(0, _SHADES, len(own.weights)) @ own.responsibilities(values)).round()
    light, dark = colour.towards(style.background, 0.75), colour.towards(style.ink, 0.45)
    for level in np.unique(levels).tolist() if len(own.weights) > 1 else ():
        fill, marker = light.towards(dark, level / _SHADES), pane.document.classes[index].marker
        symbol = Symbol(marker, 1.15 * point_size(pane), fill, colour, 0.8 * style.scale)
        yield Dots(pane.transform.to_page(values[levels == level]), symbol)
