"""Lays out one part of a tab, from the top down."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from gdaviz.figure.style import Colour
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.fonts import Face, palette_colour
from gdaviz.ui.widgets.text import boxes
from gdaviz.ui.widgets.text.boxes import Box, Cells
from gdaviz.ui.widgets.text.layout import Placed, Word, break_lines, place_line, split_words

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
        self.placed: list[Placed] = []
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
            self.placed.append(
                Placed(0, self.height + self._gap, *boxes.rule(look.width, look.hairline), "\n")
            )
            self.height += 3 * self._gap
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
        (row,) = break_lines([self._word(left, 0, "\n")], self.look.width)
        start = self.look.width - right.glyphs.width
        if right.text and row[-1][0] + row[-1][1].glyphs.width + self._gap > start:
            self._place(row)
            self._place([(0, self._word([right], 0, "").boxes[0], ": ")])
        else:
            self._place([*row, (start, right, ": ")] if right.text else row)

    def line(self, *groups: Group, gap: int | None = None, indent: int = 0) -> None:
        """Set groups of boxes in a line that wraps between them, going on at the indent."""
        after, joint = (3 * self._gap, ", ") if gap is None else (self._gap + gap, " ")
        words = [
            self._word([group] if isinstance(group, Box) else group, after, joint if place else "\n")
            for place, group in enumerate(groups)
        ]
        for row in break_lines(words, self.look.width, indent):
            self._place(row)

    def note(self, text: str, quiet: bool = True) -> None:
        look = self.look
        placed, height = _paragraph(text, look.small, look.quiet if quiet else look.ink, look.width)
        self.placed += [
            Placed(x, self.height + y, glyphs, word, joint) for x, y, glyphs, word, joint in placed
        ]
        self.height += height + self._gap

    def table(self, titles: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """Set names on the left, cut short if need be, and columns of numbers."""
        look, (_, *columns) = self.look, zip(titles, *rows, strict=True)
        widths = [
            round(max(look.figures.width(boxes.shown(cell)) for cell in each)) + 3 * self._gap
            for each in columns
        ]
        room = max(look.width - sum(widths), 0)
        for number, (name, *cells) in enumerate((titles, *rows)):
            colour = look.ink if number else look.quiet
            row, end = [(0, boxes.words(name, look.small, colour, room), "\n")], look.width - sum(widths)
            for cell, width in zip(cells, widths, strict=True):
                box, end = boxes.words(cell, look.figures if number else look.small, colour), end + width
                row.append((end - box.glyphs.width, box, "\t"))
            self._place(row)
            self.height -= self._gap // 2
        self.space()

    def embed(self, widget: QWidget, text: str = "") -> None:
        """Leave room for a widget, which `text` stands for when the page is copied."""
        wide = widget.hasHeightForWidth()
        height = widget.heightForWidth(self.look.width) if wide else widget.sizeHint().height()
        self.widgets.append((widget, self.height, height))
        if text:
            self.placed.append(
                Placed(0, self.height + height // 2, boxes.rule(0, self.look.ink).glyphs, text, "\n")
            )
        self.height += height + self._gap

    def _word(self, parts: Sequence[Box], gap: int, joint: str) -> Word:
        """Keep boxes together, scaled down if they are wider than the page."""
        if sum(part.glyphs.width + self._gap for part in parts) - self._gap > self.look.width:
            parts = [boxes.joined(parts, self._gap, self.look.width)]
        return Word(parts, gap, joint, self._gap)

    def _place(self, row: Sequence[tuple[int, Box, str]]) -> None:
        placed, bottom = place_line(row, self.height)
        self.placed += placed
        self.height = bottom + self._gap


@lru_cache(maxsize=256)
def _paragraph(text: str, face: Face, colour: Colour, width: int) -> tuple[list[Placed], int]:
    placed: list[Placed] = []
    bottom = 0
    for row in break_lines(split_words(text, face, colour, width), width):
        line, bottom = place_line(row, bottom)
        placed += line
    return [each._replace(joint="\n") for each in placed[:1]] + placed[1:], bottom
