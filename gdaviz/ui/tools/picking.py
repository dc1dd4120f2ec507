"""Which points are under the mouse."""

from collections.abc import Callable

import numpy as np

from gdaviz.figure.stage import Stage
from gdaviz.model.arrays import Bools, Floats, Ints
from gdaviz.model.points import BLOCK_ROWS


def nearest(stage: Stage, page: Floats, reach: float) -> tuple[int, Floats] | None:
    """The index and the page position of the nearest point within reach."""
    found = near_stroke(stage, page, page, reach)
    if not len(found):
        return None
    positions = stage.frame.to_page(stage.points.take(found).values)
    best = np.square(positions - page).sum(axis=1).argmin()
    return int(found[best]), positions[best]


def near_stroke(stage: Stage, start: Floats, end: Floats, reach: float) -> Ints:
    step = end - start

    def close(positions: Floats) -> Bools:
        along = ((positions - start) @ step / max(float(step @ step), 1e-9)).clip(0, 1)
        within: Bools = np.square(positions - start - np.outer(along, step)).sum(axis=1) <= reach**2
        return within

    return _where(stage, np.minimum(start, end) - reach, np.maximum(start, end) + reach, close)


def inside(stage: Stage, outline: Floats) -> Ints:
    """Of a closed outline on the page, by the even-odd rule."""

    def enclosed(positions: Floats) -> Bools:
        order = np.argsort(positions[:, 1])
        x, y = positions[order].T
        odd = np.zeros(len(x), bool)
        for (x0, y0), (x1, y1) in zip(outline.tolist(), np.roll(outline, -1, axis=0).tolist(), strict=True):
            level = slice(*np.searchsorted(y, sorted([y0, y1])))
            if y0 != y1:
                odd[level] ^= x[level] < x0 + (y[level] - y0) * (x1 - x0) / (y1 - y0)
        result = np.empty_like(odd)
        result[order] = odd
        return result

    return _where(stage, outline.min(axis=0), outline.max(axis=0), enclosed)


def _where(stage: Stage, low: Floats, high: Floats, test: Callable[[Floats], Bools]) -> Ints:
    """The points in sight and in the page box from low to high, whose page positions pass the test."""
    frame, rect = stage.frame, stage.frame.rect
    low, high = np.maximum(low, rect[:2]), np.minimum(high, (rect.right, rect.bottom))
    if np.any(low > high):
        return np.empty(0, int)
    corners = frame.to_data(np.array([low, high, [low[0], high[1]], [high[0], low[1]]]))
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
    candidates = [np.empty(0, int)]
    for number, block in enumerate(stage.points.blocks):
        x, y = block.values.T
        level = np.flatnonzero((x >= left) & (x <= right))
        heights = y.take(level)
        candidates.append(number * BLOCK_ROWS + level[(heights >= bottom) & (heights <= top)])
    found = np.concatenate(candidates)
    return found[test(frame.to_page(stage.points.take(found).values))]
