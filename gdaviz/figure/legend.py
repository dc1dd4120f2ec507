"""The classes' names above the plot, and the key to its lines inside it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gdaviz.figure.marks import Card, Dots, Group, Label, Lines, Mark, Rect, Symbol
from gdaviz.figure.pane import LegendEntry
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened
from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Floats
from gdaviz.model.document import ClassInfo

ROW_HEIGHT = 19
_MOST_ROWS = 3
_LONGEST_NAME = 170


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


def line_legend(
    keys: Sequence[LegendEntry],
    rect: Rect,
    style: Style,
    avoid: Floats | None = None,
    any_corner: bool = False,
) -> Iterator[Mark]:
    """Draw the legend of lines at the bottom left, or in a corner where it hides fewer of `avoid`."""
    style = replace(style, scale=min(style.scale, max(rect.width / 440, 1)))
    scale, size = style.scale, style.small_size
    texts = [shortened(key.text, rect.width - 60 * scale, style, size) for key in keys]
    indents = [(38 if key.colour else 8) * scale for key in keys]
    width = max(style.measure(text, size, False) + at for text, at in zip(texts, indents, strict=True))
    height = (16 * len(keys) + 8) * scale
    card = Rect(rect.left + 8 * scale, rect.bottom - 8 * scale - height, width + 8 * scale, height)
    if avoid is not None:
        corners = [card, card._replace(left=rect.right - 8 * scale - card.width)]
        if any_corner:
            corners = [each._replace(top=rect.top + 8 * scale) for each in corners[::-1]] + corners[::-1]
        x, y = avoid.T
        card = min(
            corners,
            key=lambda c: np.count_nonzero((y > c.top) & (y < c.bottom) & (x > c.left) & (x < c.right)),
        )
    yield Card(card, style.background.faded(0.9), style.faint, 5 * scale)
    for row, (key, text, indent) in enumerate(zip(keys, texts, indents, strict=True)):
        y = card.top + (12 + 16 * row) * scale
        if key.colour:
            sample = np.array([[card.left + 8 * scale, y], [card.left + 32 * scale, y]])
            yield Lines([sample], key.colour, key.width, key.dashes)
        yield Label(text, card.left + indent, y, style.ink if key.colour else style.muted, size)
