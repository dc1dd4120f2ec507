"""Rows that are pictures, drawn as those pictures: where there is room, and under the cursor."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from gdaviz.figure.marks import Mark, Rect
from gdaviz.figure.pane import Pane
from gdaviz.figure.pictures import framed, sized
from gdaviz.figure.style import Colour
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.data.points import Points
from gdaviz.model.instruments.pictures import Pictures

_SIDE, _COARSE_SIDE, _ENLARGED = 32, 24, 96
_SPACING = 1.7  # sides, between two thumbnails
_MOST, _MOST_TRIED = 80, 2_000


def draw(pane: Pane) -> Iterator[Mark]:
    if not (pane.show.thumbnails and (pictures := pane.analysis.pictures)) or pane.opens:
        return
    transform, style = pane.transform, pane.style
    side = (_COARSE_SIDE if max(pictures.format.shown_shape) <= 12 or pane.is_narrow else _SIDE) * style.scale
    colours = (*map(pane.colour, range(len(pane.document.classes))), style.muted)
    origin, matrix = tuple(transform.origin), tuple(transform.matrix.ravel())
    means = (
        tuple(tuple(each.mean.tolist()) for each in pane.fit.gaussians.values())
        if pane.show.means and pane.dimension == 2
        else ()
    )
    yield from _thumbnails(pictures, pane.points, transform.rect, origin, matrix, side, colours, means)


@lru_cache(maxsize=4)
def _thumbnails(
    pictures: Pictures,
    points: Points,
    rect: Rect,
    origin: tuple[float, ...],
    matrix: tuple[float, ...],
    side: float,
    colours: tuple[Colour, ...],
    means: tuple[tuple[float, ...], ...],
) -> list[Mark]:
    """Take the rows in a fixed shuffle, each if no earlier one is near, so that a pan changes few."""
    positions = (points.values - origin) @ np.reshape(matrix, (2, 2)).T + rect.centre
    is_inside = (np.abs(positions - rect.centre) < (np.array(rect[2:]) - side) / 2 - 2).all(axis=1)
    for mean in means:  # whose crosses stay in sight
        at = np.subtract(mean, origin) @ np.reshape(matrix, (2, 2)).T + rect.centre
        is_inside &= np.abs(positions - at).max(axis=1) > 0.85 * side
    order = np.random.default_rng(0).permutation(len(points))
    waiting, chosen = order[is_inside[order]][:_MOST_TRIED], list[int]()
    while len(waiting) and len(chosen) < _MOST:
        chosen.append(waiting[0])
        waiting = waiting[np.abs(positions[waiting] - positions[waiting[0]]).max(axis=1) > _SPACING * side]
    width, height = sized(pictures.format.shown_shape, side)
    marks = []
    for index, picture in zip(chosen, pictures.at(np.array(chosen)) if chosen else (), strict=True):
        left, top = (positions[index] - [width / 2, height / 2]).round().tolist()
        marks += framed(picture, Rect(left, top, width, height), colours[points.labels[index]], 2)
    return marks


def enlarged(pane: Pane, index: int, at: Floats) -> list[Mark]:
    """Draw one row's picture beside its page position, inside the pane."""
    pictures, rect, label = pane.analysis.pictures, pane.transform.rect, int(pane.points.labels[index])
    assert pictures
    (width, height), gap = (
        sized(pictures.format.shown_shape, _ENLARGED * pane.style.scale),
        14 * pane.style.scale,
    )
    left = at[0] + gap if at[0] + 2 * gap + width < rect.right else at[0] - gap - width
    top = at[1] - gap - height if at[1] - 2 * gap - height > rect.top else at[1] + gap
    colour = pane.colour(label) if label >= 0 else pane.style.muted
    return framed(pictures.at(np.array([index]))[0], Rect(round(left), round(top), width, height), colour, 3)
