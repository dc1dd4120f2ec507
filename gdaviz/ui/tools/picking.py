"""Which points or boundary are under the mouse, and taking hold of them."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from gdaviz.figure.pane import Pane
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.data.points import BLOCK_ROWS
from gdaviz.model.document import Edit
from gdaviz.model.edits import decisions, points
from gdaviz.model.scoring.threshold import log_ratio, threshold_at
from gdaviz.ui.plot.tool import REACH, Grip, Pointer

_LINE_REACH = 4  # pixels; less than a point's, as a click beside the boundary is often meant to add one


def nearest(pane: Pane, page: Floats, reach: float) -> tuple[int, Floats] | None:
    """Return the index and the page position of the nearest point within reach."""
    found, positions = _in_box(pane, page - reach, page + reach)
    if not len(found):
        return None
    squares = np.square(positions - page).sum(axis=1)
    best = squares.argmin()
    return (int(found[best]), positions[best]) if squares[best] <= reach**2 else None


def near_stroke(pane: Pane, start: Floats, end: Floats, reach: float) -> Ints:
    found, positions = _in_box(pane, np.minimum(start, end) - reach, np.maximum(start, end) + reach)
    step = end - start
    along = ((positions - start) @ step / max(float(step @ step), 1e-9)).clip(0, 1)
    return found.compress(np.square(positions - start - np.outer(along, step)).sum(axis=1) <= reach**2)


def inside(pane: Pane, outline: Floats) -> Ints:
    """Find the points inside a closed outline on the page, by the even-odd rule."""
    found, positions = _in_box(pane, outline.min(axis=0), outline.max(axis=0))
    order = np.argsort(positions[:, 1])
    x, y = positions[order].T
    odd = np.zeros(len(x), bool)
    for (x0, y0), (x1, y1) in zip(outline.tolist(), np.roll(outline, -1, axis=0).tolist(), strict=True):
        level = slice(*np.searchsorted(y, sorted([y0, y1])))
        if y0 != y1:
            odd[level] ^= x[level] < x0 + (y[level] - y0) * (x1 - x0) / (y1 - y0)
    return np.sort(found[order[odd]])


def _in_box(pane: Pane, low: Floats, high: Floats) -> tuple[Ints, Floats]:
    """Return the indices and page positions of the visible points in a box, or if whitened, near it."""
    transform, rect = pane.transform, pane.transform.rect
    (x0, y0), (x1, y1) = low.tolist(), high.tolist()
    x0, y0, x1, y1 = max(x0, rect.left), max(y0, rect.top), min(x1, rect.right), min(y1, rect.bottom)
    indices, values = [np.empty(0, int)], [np.empty((0, 2))]
    if x0 <= x1 and y0 <= y1:
        across, up = transform.to_data(np.array([[x0, y0], [x0, y1], [x1, y0], [x1, y1]])).T.tolist()
        left, right, bottom, top = min(across), max(across), min(up), max(up)
        for number, block in enumerate(pane.points.blocks):
            x, y = block.values.T
            (level,) = ((x >= left) & (x <= right)).nonzero()
            heights = y.take(level)
            if len(near := level[(heights >= bottom) & (heights <= top)]):
                indices.append(number * BLOCK_ROWS + near)
                values.append(block.values[near])
    return np.concatenate(indices), transform.to_page(np.concatenate(values))


def point_grip(pointer: Pointer) -> Iterator[Grip]:
    if found := nearest(pointer.pane, pointer.page, REACH * pointer.pane.style.scale):
        yield Grip(found[1], "Move a point", partial(moving, np.array([found[0]])))


def moving(indices: Ints, press: Pointer) -> Callable[[Pointer], Edit]:
    """Return the edit that drags those points along, for each position of the pointer."""
    return lambda now: partial(points.shift_in_plane, indices=indices, offset=now.data - press.data)


def boundary_grip(pointer: Pointer) -> Iterator[Grip]:
    """Offer the boundary between two classes, which a drag takes along by changing the cut-off."""
    pane, rule = pointer.pane, pointer.pane.fit.rule
    if not (rule and pane.fit.has_threshold and pane.show.boundaries and (paths := pane.boundaries(rule))):
        return
    starts, ends = np.concatenate([path[:-1] for path in paths]), np.concatenate([path[1:] for path in paths])
    steps = ends - starts
    along = (((pointer.page - starts) * steps).sum(axis=1) / np.square(steps).sum(axis=1).clip(1e-9)).clip(
        0, 1
    )
    feet = starts + along[:, None] * steps
    foot = feet[np.square(feet - pointer.page).sum(axis=1).argmin()]

    def through(now: Pointer) -> Edit:
        ratio = float(log_ratio(rule.classifier, now.data[None])[0])
        most = rule.classifier.largest_log_odds
        return partial(decisions.set_threshold, threshold=threshold_at(min(max(ratio, -most), most)))

    if math.dist(foot, pointer.page) <= _LINE_REACH * pane.style.scale and not any(point_grip(pointer)):
        yield Grip(foot, "Move the cut-off", lambda _: through)
