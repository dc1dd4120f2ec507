"""A faint grid of the data's own coordinates, which whitening carries along."""

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.axes import TICK_SPACING, hairline, x_ticks, y_ticks
from gdaviz.figure.marks import Boxes, Mark, Segments
from gdaviz.figure.numbers import round_step
from gdaviz.figure.pane import Pane

_MOST_LINES = 120


def draw(pane: Pane) -> Iterator[Mark]:
    transform, style = pane.transform, pane.style
    if pane.analysis.whitening:
        yield from (_carried(pane, axis) for axis in (0, 1))
        return
    (left, top, width, height), thick = transform.rect, hairline(style)
    lines: list[tuple[float, ...]] = [
        (round(left + share * width - thick / 2), top, thick, height)
        for share in x_ticks(transform, style).shares
    ]
    if pane.dimension == 2:
        shares = y_ticks(transform, style).shares
        lines += [(left, round(top + (1 - share) * height - thick / 2), width, thick) for share in shares]
    yield Boxes(lines, style.ink.faded(0.055))


def _carried(pane: Pane, axis: int) -> Segments:
    transform, style = pane.transform, pane.style
    low, high = transform.bounds[:, axis].tolist()
    usual = TICK_SPACING * style.scale * abs(pane.unwhitened.inverse[axis, axis])
    step = round_step(max(usual, (high - low) / _MOST_LINES))
    levels = (math.ceil(low / step) + np.arange(int((high - low) / step) + 1, dtype=float)) * step
    gradient = transform.inverse[axis]
    steepness = math.hypot(*gradient)
    normal = gradient / steepness
    middles = transform.rect.centre + np.outer((levels - transform.origin[axis]) / steepness, normal)
    reach = np.array([-normal[1], normal[0]]) * math.hypot(transform.rect.width, transform.rect.height) / 2
    return Segments(middles - reach, middles + reach, style.ink.faded(0.13))
