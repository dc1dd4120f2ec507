"""Lays out one part of a tab, from the top down."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from gdaviz.figure.style import Colour
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.fonts import Face, palette_colour
from gdaviz.ui.widgets.text import boxes
from gdaviz.ui.widgets.text.boxes import Box, Cells
from gdaviz.ui.widgets.text.layout import Placed, TextBlock, Word, break_lines, place_line, split_words

Role = QPalette.ColorRole
Group = Box | tuple[Box, ...]  # never broken across lines


class TextStyle(NamedTuple):
    width: int
    ratio: float
    text: Face
    bold: Face
    small: Face
    figures: Face
    math: Face
    ink: Colour
    quiet: Colour
    faint: Colour
    hairline: Colour

    @staticmethod
    def of(widget: QWidget, width: int, scale: float) -> TextStyle:
        palette, pixels, smaller = widget.palette(), round(13 * scale), round(12 * scale)
        return TextStyle(
            width,
            widget.devicePixelRatioF(),
            Face(pixels),
            Face(pixels, "bold"),
            Face(smaller),
            Face(smaller, "figures"),
            Face(round(15 * scale), "math"),
            *(
                palette_colour(palette, role)
                for role in (Role.Text, Role.PlaceholderText, Role.Dark, Role.Mid)
            ),
        )


class Page:
    def __init__(self, store: Store, look: TextStyle) -> None:
        self.store, self.look = store, look
        self.height = 0
        self.blocks: list[TextBlock] = []
        self.widgets: list[tuple[QWidget, int, int]] = []  # each with its top and its height
        self._gap = look.text.pixels // 3

    def words(self, text: str, colour: Colour | None = None) -> Box:
        return boxes.words(text, self.look.text, colour or self.look.ink)

    def figures(self, text: str, colour: Colour | None = None) -> Box:
        return boxes.words(text, self.look.figures, colour or self.look.ink)

    def named(self, name: str, cells: Cells, colour: Colour | None = None) -> Group:
        """Set “name = a matrix”, or a plain number where there is only one."""
        look, colour = self.look, colour or self.look.ink
        if len(cells) == len(cells[0]) == 1:
            return self.words(f"{name} ="), self.figures(cells[0][0], colour)
        return self.words(f"{name} ="), boxes.matrix(cells, look.figures, colour, look.quiet)

    def class_colour(self, index: int) -> Colour:
        return self.store.style.text_colour(self.store.class_colour(index))

    def class_name(self, index: int, room: int) -> tuple[Box, Box]:
        """Return its marker and its name, cut short to fit the room."""
        info, face = self.store.document.classes[index], self.look.bold
        mark = boxes.marker(info.marker, self.store.class_colour(index), face.pixels)
        return mark, boxes.words(
            info.name, face, self.class_colour(index), room - mark.glyphs.width - self._gap
        )

    def space(self) -> None:
        self.height += self._gap

    def heading(self, title: str, aside: str = "", stale: bool = False, ruled: bool = True) -> None:
        look = self.look
        if ruled:
            self._add(*_rule(look.width, look.hairline, self._gap))
        left = boxes.words(title, look.bold, look.ink, look.width)
        self.spread((left,), boxes.words(aside, look.small, look.faint if stale else look.ink))

    def value(self, name: str, figure: str, stale: bool = False) -> None:
        look = self.look
        left = boxes.words(name, look.text, look.ink, look.width)
        self.spread((left,), self.figures(figure, look.faint if stale else look.ink))

    def class_heading(self, index: int, aside: str) -> None:
        right = boxes.words(aside, self.look.small, self.look.quiet)
        self.spread(
            self.class_name(index, max(self.look.width - right.glyphs.width - 8, self.look.width // 3)), right
        )

    def spread(self, left: Sequence[Box], right: Box) -> None:
        """Set boxes at the two ends of a line, or on two lines where they would meet."""
        self._add(*_spread(tuple(left), right, self.look.width, self._gap))

    def line(self, *groups: Group, gap: int | None = None, indent: int = 0) -> None:
        """Set groups of boxes in a line that wraps between them, going on at the indent."""
        self._add(*_line(groups, gap, indent, self.look.width, self._gap))

    def note(self, text: str, quiet: bool = True) -> None:
        look = self.look
        placed, height = _paragraph(text, look.small, look.quiet if quiet else look.ink, look.width)
        self._add(placed, height + self._gap)

    def table(self, titles: Sequence[str], rows: Sequence[Sequence[str]], stale: bool = False) -> None:
        """Set names on the left, and columns of numbers. A name without room gets a line of its own."""
        look, (_, *columns) = self.look, zip(titles, *rows, strict=True)
        widths = [
            round(max(look.figures.width(boxes.shown(cell)) for cell in each)) + 3 * self._gap
            for each in columns
        ]
        for number, (name, *cells) in enumerate((titles, *rows)):
            colour = look.faint if stale else look.ink if number else look.quiet
            title, end = (
                (0, boxes.words(name, look.small, colour, look.width), "\n"),
                look.width - sum(widths),
            )
            row = []
            for cell, width in zip(cells, widths, strict=True):
                box, end = boxes.words(cell, look.figures if number else look.small, colour), end + width
                row.append((end - box.glyphs.width, box, "\t"))
            lines = (
                [[title], row] if row and title[1].glyphs.width > row[0][0] - self._gap else [[title, *row]]
            )
            self._add(*_stack(lines, self._gap - self._gap // 2))
        self.space()

    def embed(self, widget: QWidget, text: str = "") -> None:
        """Leave room for a widget, which `text` stands for when the page is copied."""
        wide = widget.hasHeightForWidth()
        height = widget.heightForWidth(self.look.width) if wide else widget.sizeHint().height()
        self.widgets.append((widget, self.height, height))
        unseen = Placed(0, height // 2, boxes.rule(0, self.look.ink).glyphs, text, "\n")
        self._add([unseen] if text else (), height + self._gap)

    def _add(self, placed: Sequence[Placed], height: int) -> None:
        self.blocks.append(TextBlock(self.height, height, placed))
        self.height += height


def _word(parts: Sequence[Box], after: int, joint: str, width: int, gap: int) -> Word:
    """Keep boxes together, scaled down if they are wider than the page."""
    if sum(part.glyphs.width + gap for part in parts) - gap > width:
        parts = [boxes.joined(parts, gap, width)]
    return Word(parts, after, joint, gap)


def _stack(rows: Iterable[Sequence[tuple[int, Box, str]]], gap: int) -> tuple[list[Placed], int]:
    placed: list[Placed] = []
    bottom = 0
    for row in rows:
        line, bottom = place_line(row, bottom)
        placed, bottom = placed + line, bottom + gap
    return placed, bottom


# These are cached, so that a line which has not changed is the very same list as in the last frame.
@lru_cache(maxsize=256)
def _spread(left: tuple[Box, ...], right: Box, width: int, gap: int) -> tuple[list[Placed], int]:
    (row,) = break_lines([_word(left, 0, "\n", width, gap)], width)
    start = width - right.glyphs.width
    if right.text and row[-1][0] + row[-1][1].glyphs.width + gap > start:
        return _stack([row, [(0, _word([right], 0, "", width, gap).boxes[0], ": ")]], gap)
    return _stack([[*row, (start, right, ": ")] if right.text else row], gap)


@lru_cache(maxsize=256)
def _line(
    groups: tuple[Group, ...], between: int | None, indent: int, width: int, gap: int
) -> tuple[list[Placed], int]:
    after, joint = (3 * gap, ", ") if between is None else (gap + between, " ")
    words = [
        _word([group] if isinstance(group, Box) else group, after, joint if place else "\n", width, gap)
        for place, group in enumerate(groups)
    ]
    return _stack(break_lines(words, width, indent), gap)


@lru_cache(maxsize=256)
def _paragraph(text: str, face: Face, colour: Colour, width: int) -> tuple[list[Placed], int]:
    placed, height = _stack(break_lines(split_words(text, face, colour, width), width), 0)
    return [each._replace(joint="\n") for each in placed[:1]] + placed[1:], height


@lru_cache(maxsize=16)
def _rule(width: int, colour: Colour, gap: int) -> tuple[list[Placed], int]:
    return [Placed(0, gap, *boxes.rule(width, colour), "\n")], 3 * gap
