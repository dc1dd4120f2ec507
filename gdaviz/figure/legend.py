"""The classes' names above the plot, and the key to its lines, which stands outside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gdaviz.figure.marks import Dots, Group, Label, Lines, Mark, Rect, Symbol
from gdaviz.figure.style import Colour, Dashes, Style
from gdaviz.figure.text import shortened, wrapped
from gdaviz.model.analysis import Analysis
from gdaviz.model.document import ClassInfo

ROW_HEIGHT = 19
_MOST_ROWS = 3
_LONGEST_NAME = 260
KEY_ROW, _SAMPLE, _BETWEEN = 16, 29, 16


@dataclass(frozen=True)
class LegendEntry:
    """What a kind of line means. An overlay yields it among its marks."""

    text: str
    colour: Colour | None = None  # None is a remark with no line
    width: float = 1.0
    dashes: Dashes = ()


class Key(NamedTuple):
    """Legend entries that are broken into rows of some width."""

    pieces: list[tuple[LegendEntry, float, int]]  # each with its distance from the left, and its row
    rows: int
    width: float

    @staticmethod
    def of(entries: Sequence[LegendEntry], room: float, style: Style, stacked: bool = False) -> "Key":
        """Run the entries on like words, or give each a row of its own."""
        pieces, x, row, widest = [], 0.0, -1, 0.0
        for entry in entries:
            indent = _SAMPLE * style.scale if entry.colour else 0
            for place, line in enumerate(wrapped(entry.text, room - indent, style, style.small_size)):
                width = indent + style.measure(line, style.small_size, False)
                if row < 0 or stacked or place or x + width > room:
                    x, row = 0, row + 1
                piece = LegendEntry(line) if place else replace(entry, text=line)
                pieces.append((piece, x + indent if place else x, row))
                widest, x = max(widest, x + width), x + width + _BETWEEN * style.scale
        return Key(pieces, row + 1, widest)

    def drawn(self, room: Rect, style: Style) -> Group:
        """Draw the rows that there is room for."""
        scale, marks = style.scale, list[Mark]()
        for entry, offset, row in self.pieces:
            x, y = room.left + offset, room.top + (row + 0.5) * KEY_ROW * scale
            if y > room.bottom:
                break
            if entry.colour:
                sample = np.array([[x, y], [x + (_SAMPLE - 5) * scale, y]])
                marks.append(Lines([sample], entry.colour, entry.width, entry.dashes))
                x += _SAMPLE * scale
            marks.append(
                Label(entry.text, x, y, style.ink if entry.colour else style.muted, style.small_size)
            )
        return Group(room.grown(2), marks)


def class_legend(analysis: Analysis, room: Rect, style: Style) -> tuple[Group, int]:
    """Lay out the classes' names, and return them with the number of rows that they take."""
    document, points = analysis.document, analysis.document.points
    classes = tuple((index, document.classes[index]) for index in document.shown_classes)
    return _legend(
        classes, any(block.has_unlabelled for block in points.blocks), points.has_test, room, style
    )


@lru_cache(maxsize=4)
def _legend(
    classes: tuple[tuple[int, ClassInfo], ...], unlabelled: bool, test: bool, room: Rect, style: Style
) -> tuple[Group, int]:
    scale, size = style.scale, style.text_size
    entries = [
        (info.name, Symbol(info.marker, 9 * scale, style.class_colour(index, info), None))
        for index, info in classes
    ]
    if unlabelled:
        entries.append(("no label", Symbol("circle", 7 * scale, style.muted, None)))
    if test:
        entries.append(("test rows", Symbol("circle", 8 * scale, None, style.muted, 1.4 * scale)))
    marks: list[Mark] = []
    x, row, longest = room.left, 0, max(_LONGEST_NAME * scale, room.width / max(len(entries), 1) - 30 * scale)
    for placed, (name, symbol) in enumerate(entries):
        text = shortened(name, min(longest, room.width - 16 * scale), style, size)
        width = 15 * scale + style.measure(text, size, False)
        if x > room.left and x + width > room.right:
            x, row = room.left, row + 1
        y = room.top + (row + 0.5) * ROW_HEIGHT * scale
        if row == _MOST_ROWS - 1 and placed < len(entries) - 1 and x + width + 100 * scale > room.right:
            marks.append(Label(f"and {len(entries) - placed} more", x, y, style.muted, size))
            break
        marks += [
            Dots(np.array([[x + 5 * scale, y]]), symbol),
            Label(text, x + 15 * scale, y, style.ink, size),
        ]
        x += width + 14 * scale
    return Group(room._replace(height=(row + 1) * ROW_HEIGHT * scale).grown(3), marks), row + 1
