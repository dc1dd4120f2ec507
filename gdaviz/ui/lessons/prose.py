"""A step's words, with their $maths$ typeset, for the screen or for paper."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QSizePolicy

from gdaviz.figure.style import Colour
from gdaviz.files.lessons.lesson import Step
from gdaviz.ui.widgets.fonts import Face, palette_colour
from gdaviz.ui.widgets.text.layout import Placed, TextBlock, Word, break_lines, place_line, split_words
from gdaviz.ui.widgets.text.text_view import TextView

SMALLEST_TEXT = 11
_ASCENT, _DESCENT, _PARAGRAPH_GAP = 1.02, 0.36, 0.14  # in text sizes


class Passage(NamedTuple):
    lead: str  # in bold
    text: str
    is_title: bool = False  # the other leads are in the accent colour


class ProseStyle(NamedTuple):
    size: int
    ink: Colour
    accent: Colour
    ratio: float  # of the formulas' images


def paragraphs(step: Step, hinted: bool = False, answered: bool = False) -> list[Passage]:
    """Return a step's words. A question with no caption before it follows the title, which saves a line."""
    opening, question = (step.caption, step.question) if step.caption.strip() else (step.question, "")
    help_given = ("Answer", step.answer) if answered else ("Hint", step.hint * hinted)
    rest = [("Try", step.task), ("Goal" if step.is_goal else "Question", question), help_given]
    return [Passage(step.title, opening, True), *(Passage(*each) for each in rest if each[1].strip())]


def with_numbers(prose: Sequence[Passage], fill: Callable[[str], str]) -> list[Passage]:
    return [each._replace(text=fill(each.text)) for each in prose]


def lay_out(prose: Sequence[Passage], width: int, style: ProseStyle) -> list[TextBlock]:
    """Break each paragraph into lines, one under another."""
    blocks, top, least = [], 0, (round(_ASCENT * style.size), round(_DESCENT * style.size))
    for lead, text, is_title in prose:
        colour = style.ink if is_title else style.accent
        words = list(split_words(lead, Face(style.size, "bold"), colour, width, style.ratio))
        words[-1:] = [word._replace(gap=round(2.5 * word.gap)) for word in words[-1:]]
        first, *rest = [*split_words(text, Face(style.size), style.ink, width, style.ratio), Word([], 0)]
        words += [first._replace(joint=": "), *rest]
        words[:1] = [word._replace(joint="\n") for word in words[:1]]
        placed: list[Placed] = []
        height = 0
        for row in break_lines(words, width):
            line, height = place_line(row, height, least)
            placed += line
        blocks.append(TextBlock(top, height, placed))
        top += height + round(_PARAGRAPH_GAP * style.size)
    return blocks


def height_of(blocks: Sequence[TextBlock]) -> int:
    return blocks[-1].top + blocks[-1].height if blocks else 0


class ProseView(TextView):
    def __init__(self, name: str, size: int) -> None:
        super().__init__(name, QPalette.ColorRole.Base)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.text_size = size
        self._prose: Sequence[Passage] = ()

    def write(self, prose: Sequence[Passage]) -> None:
        if prose != self._prose:
            self._prose = prose
            self._refresh()

    def fit(self, texts: Sequence[Sequence[Passage]], size: int, most: float) -> int:
        """Shrink the text from `size` until the tallest of these is at `most` high, and return its height."""
        while True:
            self.text_size = size
            height = max(height_of(self._laid_out(prose)) for prose in texts)
            if height <= most or size <= SMALLEST_TEXT:
                self._refresh()
                return height
            size = max(min(size - 1, round(size * math.sqrt(most / height))), SMALLEST_TEXT)

    def event(self, event: QEvent) -> bool:
        if event.type() in (
            QEvent.Type.Resize,
            QEvent.Type.PaletteChange,
            QEvent.Type.DevicePixelRatioChange,
        ):
            self._refresh()
        return super().event(event)

    def _refresh(self) -> None:
        self.set_blocks(self._laid_out(self._prose))
        self.describe()

    def _laid_out(self, prose: Sequence[Passage]) -> list[TextBlock]:
        ink, accent = (
            palette_colour(self.palette(), role)
            for role in (QPalette.ColorRole.Text, QPalette.ColorRole.Link)
        )
        return lay_out(
            prose, max(self.width(), 120), ProseStyle(self.text_size, ink, accent, self.devicePixelRatioF())
        )
