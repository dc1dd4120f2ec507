"""Lays out one part of a tab, from the top down."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from gdaviz.figure.style import Colour
from gdaviz.ui.store import Store
from gdaviz.ui.tabs.painting import boxes
from gdaviz.ui.tabs.painting.boxes import Box, Cells
from gdaviz.ui.tabs.painting.faces import Face, palette_colour

Role = QPalette.ColorRole
Placed = tuple[int, int, Box]  # x, baseline and box
Group = Box | tuple[Box, ...]  # never broken across lines


class Look(NamedTuple):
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
    def of(widget: QWidget, width: int, scale: float) -> Look:
        palette, pixels, smaller = widget.palette(), round(13 * scale), round(12 * scale)
        return Look(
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
    def __init__(self, store: Store, look: Look) -> None:
        self.store, self.look = store, look
        self.height = 0
        self.placed: list[Placed] = []
        self.widgets: list[tuple[QWidget, int, int]] = []  # each with its top and its height
        self.lines: list[str] = []  # the same as plain text
        self._gap = look.text.pixels // 3

    def words(self, text: str, colour: Colour | None = None) -> Box:
        return boxes.words(text, self.look.text, colour or self.look.ink)

    def figures(self, text: str, colour: Colour | None = None) -> Box:
        return boxes.words(text, self.look.figures, colour or self.look.ink)

    def named(self, name: str, cells: Cells, colour: Colour | None = None) -> Group:
        """name = a matrix, or a plain number where there is only one."""
        look, colour = self.look, colour or self.look.ink
        if len(cells) == len(cells[0]) == 1:
            return self.words(f"{name} ="), self.figures(cells[0][0], colour)
        return self.words(f"{name} ="), boxes.matrix(cells, look.figures, colour, look.quiet)

    def class_colour(self, index: int) -> Colour:
        return self.store.style.text_colour(self.store.class_colour(index))

    def class_name(self, index: int, room: int) -> tuple[Box, Box]:
        """Its marker and its name, cut short to fit the room."""
        info, face = self.store.document.classes[index], self.look.bold
        mark = boxes.marker(info.marker, self.store.class_colour(index), face.pixels)
        return mark, boxes.words(info.name, face, self.class_colour(index), room - mark.width - self._gap)

    def space(self) -> None:
        self.height += self._gap

    def heading(self, title: str, aside: str = "", stale: bool = False, ruled: bool = True) -> None:
        look = self.look
        if ruled:
            self.placed.append((0, self.height + self._gap, boxes.rule(look.width, look.hairline)))
            self.height += 3 * self._gap
            self.lines.append("")
        left = boxes.words(title, look.bold, look.ink, look.width)
        self.spread((left,), boxes.words(aside, look.small, look.faint if stale else look.ink))

    def value(self, name: str, figure: str, stale: bool = False) -> None:
        look = self.look
        left = boxes.words(name, look.text, look.ink, look.width)
        self.spread((left,), self.figures(figure, look.faint if stale else look.ink))

    def class_heading(self, index: int, aside: str) -> None:
        right = boxes.words(aside, self.look.small, self.look.quiet)
        self.spread(
            self.class_name(index, max(self.look.width - right.width - 8, self.look.width // 3)), right
        )

    def spread(self, left: Sequence[Box], right: Box) -> None:
        """At the two ends of a line, or on two lines where they would meet."""
        row, end = self._in_row(left, 0)
        self.lines.append(": ".join(filter(None, [_spoken(left), right.text])))
        if right.text and end + right.width > self.look.width:
            self._place(row)
            right = self._fitted((right,))[0]
            self._place([(0, right)])
        else:
            self._place([*row, (self.look.width - right.width, right)] if right.text else row)

    def line(self, *groups: Group, gap: int | None = None, indent: int = 0) -> None:
        """Wraps between groups, going on at the indent."""
        row: list[tuple[int, Box]] = []
        x, spoken = 0, []
        for group in groups:
            parts = self._fitted((group,) if isinstance(group, Box) else group)
            width = self._width(parts)
            if row and x + width > self.look.width:
                self._place(row)
                row, x = [], min(indent, self.look.width - width)
            placed, end = self._in_row(parts, x)
            row += placed
            x = end + (2 * self._gap if gap is None else gap)
            spoken.append(_spoken(parts))
        self._place(row)
        self.lines.append((", " if gap is None else " ").join(spoken))

    def note(self, text: str, quiet: bool = True) -> None:
        look = self.look
        for line in look.small.wrapped(text, look.width):
            box = boxes.words(line, look.small, look.quiet if quiet else look.ink)
            self.placed.append((0, self.height + box.ascent, box))
            self.height += box.ascent + box.descent
        self.space()
        self.lines.append(text)

    def table(self, titles: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """Names on the left, cut short if need be, and columns of numbers."""
        look, (_, *columns) = self.look, zip(titles, *rows, strict=True)
        widths = [round(max(map(look.figures.width, column))) + 3 * self._gap for column in columns]
        room = max(look.width - sum(widths), 0)
        for number, (name, *cells) in enumerate((titles, *rows)):
            colour = look.ink if number else look.quiet
            row, end = [(0, boxes.words(name, look.small, colour, room))], look.width - sum(widths)
            for cell, width in zip(cells, widths, strict=True):
                box, end = boxes.words(cell, look.figures if number else look.small, colour), end + width
                row.append((end - box.width, box))
            self._place(row)
            self.height -= self._gap // 2
            self.lines.append("\t".join([name, *cells]))
        self.space()

    def embed(self, widget: QWidget, text: str = "") -> None:
        wide = widget.hasHeightForWidth()
        height = widget.heightForWidth(self.look.width) if wide else widget.sizeHint().height()
        self.widgets.append((widget, self.height, height))
        self.height += height + self._gap
        if text:
            self.lines.append(text)

    def _width(self, parts: Sequence[Box]) -> int:
        return sum(part.width + self._gap for part in parts) - self._gap

    def _fitted(self, parts: tuple[Box, ...]) -> tuple[Box, ...]:
        room = self.look.width
        return parts if self._width(parts) <= room else (boxes.joined(parts, self._gap, room),)

    def _in_row(self, parts: Sequence[Box], x: int) -> tuple[list[tuple[int, Box]], int]:
        row = []
        for part in parts:
            row.append((x, part))
            x += part.width + self._gap
        return row, x

    def _place(self, row: Sequence[tuple[int, Box]]) -> None:
        baseline = self.height + max(box.ascent for _, box in row)
        self.placed += [(x, baseline, box) for x, box in row]
        self.height = baseline + max(box.descent for _, box in row) + self._gap


def _spoken(parts: Sequence[Box]) -> str:
    return " ".join(part.text for part in parts if part.text)
