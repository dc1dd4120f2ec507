"""The one routine that places labels in a picture, so that they cover no point, curve or other label."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Cloud, Dots, Label, Lines, Mark, Rect, RoundedBox, Segments
from gdaviz.figure.style import Colour, Style
from gdaviz.model.basics.arrays import Bools, Floats

_CELL = 4  # pixels along a side of the grid on which ink is noted
_MOST_POINTS = 20_000  # of more, an even sample stands for them
_FAINT = 100  # of 255: a paler line is a guide, and may run under a label
_TURNS = np.radians([0, 30, -30, 60, -60, 90, -90, 135, -135, 180])
_NEAR, _FAR = (9, 16), (30, 48, 70, 95, 125, 160, 200, 250)  # pixels from what is named


@dataclass(frozen=True, eq=False)
class Tag:
    """Words that belong beside something. An overlay yields it among its marks.

    It may stand by any of the (m, 2) `anchors`, on the side to which that anchor's unit direction points.
    The first anchor with room is taken. A tag that finds none is left out.
    """

    text: str
    colour: Colour
    anchors: Floats
    directions: Floats
    gaps: Floats  # (m,) pixels from each anchor
    is_needed: bool = False  # with no room, it goes into the legend

    @staticmethod
    def around(
        text: str,
        colour: Colour,
        anchor: Floats,
        direction: Sequence[float] | Floats,
        *,
        is_needed: bool = False,
    ) -> Tag:
        """Name one place, from that side if there is room. From further off, a thin line leads to it."""
        angles = np.tile(math.atan2(direction[1], direction[0]) + _TURNS, len(_NEAR + _FAR))
        gaps = np.repeat(_NEAR + _FAR, len(_TURNS)).astype(float)
        order = np.argsort(gaps + 25 * np.abs(np.resize(_TURNS, len(gaps))), kind="stable")
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
        anchors = np.broadcast_to(anchor, directions.shape)
        return Tag(text, colour, anchors, directions[order], gaps[order], is_needed)


def placed(
    drawn: Iterable[Mark | Tag | LegendEntry], frame: Rect, style: Style
) -> tuple[list[Mark], list[LegendEntry]]:
    """Turn what overlays yield into the marks inside the frame, and the legend's entries."""
    marks: list[Mark] = []
    tags, entries = list[Tag](), list[LegendEntry]()
    for item in drawn:
        if isinstance(item, Tag):
            tags.append(item)
        elif isinstance(item, LegendEntry):
            entries.append(item)
        else:
            marks.append(item)
    room = _Room(frame, marks, style)
    for tag in sorted(tags, key=lambda each: not each.is_needed):
        found = room.place(tag)
        marks += found
        if tag.is_needed and not found:
            entries.append(LegendEntry(tag.text))
    return marks, list(dict.fromkeys(entries))


def boxes_of(label: Label, style: Style) -> list[Rect]:
    """Return rectangles that together hold a label's letters. A slanted one has several."""
    width, height = style.measure(label.text, label.size, label.bold), label.size
    if not label.angle:
        return [Rect(label.x - label.align * width, label.y - height / 2, width, height)]
    across, down = math.cos(math.radians(label.angle)), -math.sin(math.radians(label.angle))
    steps = np.linspace(height / 2, width - height / 2, math.ceil(width / height)) - label.align * width
    return [Rect(label.x + step * across, label.y + step * down, 0, 0).grown(height / 2) for step in steps]


def uncrowded(marks: Iterable[Mark], frame: Rect, style: Style) -> Iterator[Mark]:
    """Leave out each label that would leave the frame, or touch a larger or an earlier one."""
    marks, taken = list(marks), list[Rect]()
    yield from (mark for mark in marks if not isinstance(mark, Label))
    for label in sorted((mark for mark in marks if isinstance(mark, Label)), key=lambda each: -each.size):
        boxes = boxes_of(label, style)
        if all(frame.contains(box) and not any(map(box.overlaps, taken)) for box in boxes):
            taken += [box.grown(1) for box in boxes]
            yield label


class _Room:
    """What is still free of a frame."""

    def __init__(self, frame: Rect, marks: Sequence[Mark], style: Style) -> None:
        self._frame, self._marks, self._style = frame, marks, style
        self._taken = [mark.rect for mark in marks if isinstance(mark, RoundedBox)]
        self._taken += [box for mark in marks if isinstance(mark, Label) for box in boxes_of(mark, style)]

    def place(self, tag: Tag) -> list[Mark]:
        style, frame = self._style, self._frame
        half = np.array([style.measure(tag.text, style.small_size, False), style.small_size]) / 2
        ends = tag.anchors + tag.directions * (style.scale * tag.gaps[:, None])
        centres = ends + half * np.clip(2 * tag.directions, -1, 1)
        fits = (np.abs(centres - frame.centre) + half + 2 < [frame.width / 2, frame.height / 2]).all(axis=1)
        for rect in self._taken:
            fits &= (
                np.abs(centres - rect.centre) > np.add(half, [rect.width / 2 + 4, rect.height / 2 + 2])
            ).any(axis=1)
        fitting = np.flatnonzero(fits)
        free = fitting[self._is_blank(centres[fitting], half + 3.5 * style.scale)]
        if not len(free):
            return []
        first = free[0]
        x, y = centres[first].tolist()
        label = Label(tag.text, x, y, tag.colour, style.small_size, 0.5)
        self._taken += boxes_of(label, style)
        if tag.gaps[first] <= _NEAR[-1]:
            return [label]
        leader = np.array([tag.anchors[first], ends[first] - 2 * tag.directions[first]])
        self._taken += [
            Rect(x, y, 0, 0) for x, y in np.linspace(leader[0], leader[1], int(tag.gaps[first] / 12)).tolist()
        ]
        return [Lines([leader], tag.colour.faded(0.35), 1), label]

    def _is_blank(self, centres: Floats, half: Floats) -> Bools:
        sums = self._sums
        corners = (np.array([centres - half, centres + half + _CELL]) - self._frame[:2]) // _CELL
        (left, top), (right, bottom) = (
            corners.astype(int).clip(0, np.array(sums.shape) - 1).transpose(0, 2, 1)
        )
        blank: Bools = sums[right, bottom] + sums[left, top] == sums[left, bottom] + sums[right, top]
        return blank

    @cached_property
    def _sums(self) -> Floats:
        """A summed-area table of the cells with ink, indexed across and then down."""
        frame = self._frame
        ink = np.zeros((int(frame.width // _CELL) + 3, int(frame.height // _CELL) + 3), np.int32)
        x, y = ((ink_of(self._marks, frame) - frame[:2]) / _CELL + 1).T
        inside = (x >= 1) & (x < ink.shape[0]) & (y >= 1) & (y < ink.shape[1])
        ink[x[inside].astype(int), y[inside].astype(int)] = 1
        return ink.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)


def ink_of(marks: Iterable[Mark], frame: Rect) -> Floats:
    """Return (n, 2) page positions at each point, and at short steps along each line in the frame."""
    places, starts, ends = (list[Floats]([np.empty((0, 2))]) for _ in range(3))
    for mark in marks:
        if isinstance(mark, Lines) and mark.colour.alpha > _FAINT:
            starts += [path[:-1] for path in mark.paths]
            ends += [path[1:] for path in mark.paths]
        elif isinstance(mark, Segments) and mark.colour.alpha > _FAINT:
            starts.append(mark.starts)
            ends.append(mark.ends)
        elif isinstance(mark, Dots):
            reach = 0.3 * mark.symbol.size
            places += [mark.positions - reach, mark.positions + reach]
        elif isinstance(mark, Cloud):
            values = mark.points.thinned(_MOST_POINTS).values
            places.append((values - mark.origin) @ mark.matrix.T + mark.rect.centre)
    start, end = np.concatenate(starts), np.concatenate(ends)
    is_near = (np.maximum(start, end) >= frame[:2]) & (np.minimum(start, end) <= [frame.right, frame.bottom])
    start, end = start[is_near := is_near[:, 0] & is_near[:, 1]], end[is_near]
    counts = (np.hypot(*(end - start).T) / (2 * _CELL)).clip(0, 1_000).astype(int) + 1
    shares = (np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)) / counts.repeat(counts)
    return np.concatenate(
        [*places, start.repeat(counts, 0) + (end - start).repeat(counts, 0) * shares[:, None]]
    )
