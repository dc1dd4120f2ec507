"""A step's words, with their $maths$ typeset, laid out in lines for the screen or for paper."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from gdaviz.files.lessons.lesson import Step
from gdaviz.model.errors import InputError
from gdaviz.ui.look.fonts import font, measure
from gdaviz.ui.look.typeset import typeset

# As in Pandoc, so that "$5 and $6" is no formula. \$ is a dollar sign.
_MATHS = re.compile(r"(?<!\\)\$(?=[^\s$])((?:\\.|[^$\\])+?)(?<=\S)\$(?!\d)")
_NESTING = re.compile(r"[{}]|\\(?:left|right|begin|end)(?![a-zA-Z])|\\sqrt(?!\s*[{\[])")
_DEEPEST = 6  # each level of nesting multiplies the time that typesetting takes
_LARGEST, _NO_PIXELS = (
    80,
    1e-9,
)  # a formula's sides, in text sizes; and the ratio at which it is only measured
_MATHS_SIZE = 1.12  # the formulas' typeface looks smaller than Inter at one size
_ASCENT, _DESCENT, _TALLEST_FORMULA, _PARAGRAPH_GAP = 1.02, 0.36, 4.0, 0.14  # in text sizes


class Paragraph(NamedTuple):
    lead: str  # in bold
    text: str
    is_title: bool = False  # the other leads are in the accent colour


class Pen(NamedTuple):
    size: int
    ink: QColor
    accent: QColor
    ratio: float  # of the formulas' images


class _Piece(NamedTuple):
    content: str | QImage
    width: float
    ascent: float
    descent: float
    colour: QColor
    bold: bool = False


@dataclass(frozen=True)
class Prose:
    placed: list[tuple[float, float, _Piece]]  # from the left, and down to the baseline
    height: float
    size: int

    def paint(self, painter: QPainter, left: float, top: float) -> None:
        for x, y, piece in self.placed:
            x, y = left + x, round(top + y)
            if isinstance(piece.content, str):
                painter.setFont(font(self.size, piece.bold))
                painter.setPen(piece.colour)
                painter.drawText(QPointF(x, y), piece.content)
            else:
                place = QRectF(round(x), y - piece.ascent, piece.width, piece.ascent + piece.descent)
                painter.drawImage(place, piece.content)


def paragraphs(step: Step, with_answer: bool) -> list[Paragraph]:
    """A question with no caption before it follows the title, which saves a line."""
    opening, question = (step.caption, step.question) if step.caption.strip() else (step.question, "")
    rest = [("Try", step.task), ("Question", question), ("Answer", step.answer if with_answer else "")]
    return [Paragraph(step.title, opening, True), *(Paragraph(*each) for each in rest if each[1].strip())]


def lay_out(parts: Sequence[Paragraph], width: float, pen: Pen) -> Prose:
    placed: list[tuple[float, float, _Piece]] = []
    top = 0.0
    for part in parts:
        for line in _lines(part, width, pen):
            baseline = top + max(_ASCENT * pen.size, *(piece.ascent - 1 for _, piece in line))
            placed += [(x, baseline, piece) for x, piece in line]
            top = baseline + max(_DESCENT * pen.size, *(piece.descent - 1 for _, piece in line))
        top += _PARAGRAPH_GAP * pen.size
    return Prose(placed, top - _PARAGRAPH_GAP * pen.size, pen.size)


def _lines(part: Paragraph, width: float, pen: Pen) -> Iterator[list[tuple[float, _Piece]]]:
    lead = _words(part.lead, width, pen._replace(ink=pen.ink if part.is_title else pen.accent), bold=True)
    line: list[tuple[float, _Piece]] = []
    x, space = 0.0, measure(" ", pen.size)
    for place, word in enumerate([*lead, *_words(part.text, width, pen, bold=False)]):
        x += 1.5 * space * (place == len(lead) > 0)
        for count, piece in enumerate(word):
            needed = piece.width if count else sum(each.width for each in word)
            if line and x + needed > width:
                yield line
                line, x = [], 0.0
            line.append((x, piece))
            x += piece.width
        x += space
    if line:
        yield line


def _words(text: str, width: float, pen: Pen, bold: bool) -> list[list[_Piece]]:
    """A word holds all that no space parts, such as a formula and its comma."""
    words: list[list[_Piece]] = [[]]
    for place, run in enumerate(_MATHS.split(" ".join(text.split()))):
        if place % 2 and (formula := _formula(run, width, pen)):
            words[-1].append(formula)
            continue
        for count, word in enumerate((f"${run}$" if place % 2 else run.replace(r"\$", "$")).split(" ")):
            if count:
                words.append([])
            # One that is wider than a line, or in a script without spaces, can break anywhere.
            for letters in [word] if measure(word, pen.size, bold) <= width else word:
                if letters:
                    words[-1].append(_Piece(letters, measure(letters, pen.size, bold), 0, 0, pen.ink, bold))
    return [word for word in words if word]


def _formula(latex: str, width: float, pen: Pen) -> _Piece | None:
    """None where it cannot be typeset, or not in reasonable time and memory."""
    opens = (-1 if mark in ("}", r"\right", r"\end") else 1 for mark in _NESTING.findall(latex))
    if max(accumulate(opens), default=0) > _DEEPEST:
        return None
    draw = partial(typeset, r"\textstyle " + latex, round(_MATHS_SIZE * pen.size), pen.ink)
    try:
        measured = draw(_NO_PIXELS)
    except InputError:
        return None
    if (
        min(measured.width, measured.height) <= 0
        or max(measured.width, measured.height) > _LARGEST * pen.size
    ):
        return None
    drawn = draw(pen.ratio)
    scale = min(1, width / drawn.width, _TALLEST_FORMULA * pen.size / drawn.height)
    ascent, descent = drawn.baseline * scale, (drawn.height - drawn.baseline) * scale
    return _Piece(drawn.image, drawn.width * scale, ascent, descent, pen.ink)
