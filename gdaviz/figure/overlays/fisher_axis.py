"""The axis that the histogram is taken along, with a knob to turn it by."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gdaviz.figure.labels import Tag
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Dots, Lines, Mark, Segments, Symbol
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import arrow, knob_at, line_across
from gdaviz.figure.style import DOTTED
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import covariance_factor

_MOST_DROP_LINES = 400
_LEVEL = 0.01  # the slope below which an axis looks level
_ALONG = np.arange(0, 600, 25)[:, None]  # pixels back from the knob, at which its name may stand


class DrawnAxis(NamedTuple):
    pivot: Floats
    direction: Floats  # of unit length
    knob: Floats


def drawn_axis(pane: Pane) -> DrawnAxis | None:
    """Place the axis where the score grows fastest on the page, so that drop lines are square to it."""
    axis, rect = pane.fit.axis, pane.transform.rect
    if (
        axis is None
        or pane.dimension != 2
        or (
            pane.show.biplot
            and pane.analysis.projection
            and pane.analysis.projection.kind != "features"
            and not axis.by_hand
        )
        or not (pane.show.fisher_axis or pane.show.histogram_on_axis or axis.by_hand)
    ):
        return None
    across, down = (axis.weights @ pane.transform.inverse).tolist()
    direction = np.array([across, down]) / math.hypot(across, down)
    pivot = pane.transform.to_page(axis.fisher.centre)
    inner = rect.grown(-min(24 * pane.style.scale, rect.width / 4, rect.height / 4))
    if not inner.holds(*pivot.tolist()):
        pivot = rect.centre
    (x, y), (across, down) = pivot.tolist(), direction.tolist()
    room_across = (inner.right - x if across > 0 else x - inner.left) / (abs(across) + 1e-9)
    room_down = (inner.bottom - y if down > 0 else y - inner.top) / (abs(down) + 1e-9)
    reach = min(0.42 * max(rect.width, rect.height), room_across, room_down)
    return DrawnAxis(pivot, direction, pivot + reach * direction)


def draw(pane: Pane) -> Iterator[Mark | Tag | LegendEntry]:
    drawn, axis, style = drawn_axis(pane), pane.fit.axis, pane.style
    if drawn is None or axis is None:
        return
    pivot, direction, knob = drawn
    rect, scale = pane.transform.rect, style.scale
    if axis.by_hand and pane.show.boundaries and not pane.fit.is_turned:
        look = style.accent, 2 * scale, DOTTED
        yield Lines(pane.boundaries(axis.rule), *look)
        yield LegendEntry("boundary from the turned axis", *look)
    yield Lines([line_across(rect, pivot, direction)], style.accent, (1.6 if axis.by_hand else 1) * scale)
    yield from arrow(knob, knob + 19 * scale * direction, style.accent, 2 * scale)
    if style.knobs:
        yield knob_at(knob, style.accent, style, 11)
    if pane.is_narrow:
        return
    text = "turned axis" if axis.by_hand else "Fisher axis"
    projection = pane.analysis.projection
    is_first_axis = projection and projection.kind == "fisher" and abs(direction[1]) < _LEVEL
    if not axis.by_hand and projection and not is_first_axis:
        text = "this plane's Fisher axis"
    beside = np.array([-direction[1], direction[0]]) * (1 if direction[0] < 0 else -1)
    anchors = (knob - _ALONG * scale * direction).repeat(2, axis=0)
    sides = np.resize([beside, -beside], anchors.shape)
    yield Tag(text, style.accent, anchors, sides, np.full(len(anchors), 14.0))


def draw_drop_lines(pane: Pane) -> Iterator[Mark | LegendEntry]:
    axis = pane.fit.axis
    drawn = drawn_axis(pane) if axis and axis.by_hand else None
    if drawn is None:
        return
    count = len(pane.points)
    rows = pane.points.take(np.unique(np.linspace(0, count - 1, min(count, _MOST_DROP_LINES)).astype(int)))
    starts = pane.transform.to_page(rows.values)
    feet = drawn.pivot + np.outer((starts - drawn.pivot) @ drawn.direction, drawn.direction)
    for index in pane.fit.gaussians:
        own, colour = rows.fitted_labels == index, pane.colour(index)
        yield Segments(starts[own], feet[own], colour.faded(0.35))
        yield Dots(feet[own], Symbol("circle", 5 * pane.style.scale, colour.faded(0.8), None))
    if count > _MOST_DROP_LINES:
        yield LegendEntry(f"Drop lines for {_MOST_DROP_LINES} of the points")


_BIN, _TALLEST, _MOST_COUNTED = 9, 110, 20_000  # pixels, pixels and points


def draw_histogram(pane: Pane) -> Iterator[Mark]:
    """Stand each class's histogram on the axis. Its height is set by the narrowest shadow of all."""
    drawn, estimate = drawn_axis(pane) if pane.show.histogram_on_axis else None, pane.fit.estimate
    if drawn is None or estimate is None:
        return
    points, width, reach = (
        pane.points.thinned(_MOST_COUNTED),
        _BIN * pane.style.scale,
        math.hypot(*pane.transform.rect[2:]),
    )
    along, labels = (
        (pane.transform.to_page(points.values) - drawn.pivot) @ drawn.direction,
        points.fitted_labels,
    )
    edges = width * np.arange(-math.ceil(reach / width), math.ceil(reach / width) + 1)
    arms = pane.transform.matrix @ covariance_factor(estimate.fisher_pooled.gaussian.covariance)
    narrowest = np.linalg.svd(arms.clip(-1e9, 1e9), compute_uv=False)[-1]
    tallest = np.bincount(labels + 1)[1:].max(initial=1) * min(0.5 * width / max(narrowest, 1e-9), 1)
    aside = drawn.direction[::-1] * [1, -1] * _TALLEST * pane.style.scale / max(tallest, 2)
    for index in pane.fit.gaussians:
        counts = np.histogram(along[labels == index], edges)[0]
        if len(used := np.flatnonzero(counts)):
            steps = np.outer(edges[used[0] : used[-1] + 2].repeat(2), drawn.direction)
            path = drawn.pivot + steps + np.outer(np.pad(counts[used[0] : used[-1] + 1].repeat(2), 1), aside)
            yield Area([path], pane.colour(index).faded(0.4))
            yield Lines([path], pane.line_colour(index), 1)
