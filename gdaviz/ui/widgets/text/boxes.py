"""Pieces of a line of text or mathematics.

Glyphs are cached, so what looks the same is the very same object and need not be painted again.
A text may hold numbers marked by `exact`, which show rounded and copy in full precision.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from gdaviz.figure.style import Colour
from gdaviz.ui.widgets.fonts import Face, qt_colour
from gdaviz.ui.widgets.icons import marker_icon
from gdaviz.ui.widgets.typeset import typeset

Cells = tuple[tuple[str, ...], ...]
Draw = Callable[[QPainter, int, int], None]  # from the left end of the baseline

_ASCENT, _DESCENT, _MIDDLE = 0.95, 0.3, 0.3  # as shares of the font's size
_TRANSPOSED = "ᵀ"  # which the typeface lacks


_EXACT = re.compile("\ufff9(.*?)\ufffa(.*?)\ufffb")  # Unicode's annotation characters


def exact(value: float, written: str) -> str:
    return f"\ufff9{written}\ufffa{float(value)!r}\ufffb"


@lru_cache(maxsize=1024)
def shown(text: str) -> str:
    return _EXACT.sub(r"\1", text) if "\ufff9" in text else text


def copied(text: str) -> str:
    return _EXACT.sub(r"\2", text)


class Glyphs:
    __slots__ = ("ascent", "descent", "draw", "width", "written")

    def __init__(self, width: float, ascent: float, descent: float, draw: Draw, written: str = "") -> None:
        self.width, self.ascent, self.descent = math.ceil(width), math.ceil(ascent), math.ceil(descent)
        self.draw, self.written = draw, written  # the letters, if they are plain words


class Box(NamedTuple):
    glyphs: Glyphs
    text: str  # the same in plain text, for copying and for screen readers


@lru_cache(maxsize=1024)
def words(text: str, face: Face, colour: Colour, room: float = math.inf) -> Box:
    return Box(_words(shown(text), face, colour, room), text)


@lru_cache(maxsize=256)
def matrix(cells: Cells, face: Face, colour: Colour, bracket_colour: Colour) -> Box:
    """Set cells in square brackets, with room for minus signs so that the width holds still in a drag."""
    rounded = tuple(tuple(map(shown, row)) for row in cells)
    return Box(
        _matrix(rounded, face, colour, bracket_colour), f"[{'; '.join(', '.join(row) for row in cells)}]"
    )


def joined(parts: Sequence[Box], gap: int, room: float = math.inf) -> Box:
    """Set boxes side by side as one, scaled down if that is the only way to fit the room."""
    return Box(
        _joined(tuple(part.glyphs for part in parts), gap, room),
        (" " if gap else "").join(part.text for part in parts),
    )


@lru_cache(maxsize=4096)
def _words(text: str, face: Face, colour: Colour, room: float) -> Glyphs:
    fitting = face.elided(text, room)

    def draw(painter: QPainter, x: int, y: int) -> None:
        painter.setFont(face.font)
        painter.setPen(qt_colour(colour))
        painter.drawText(x, y, fitting)

    return Glyphs(face.width(fitting), _ASCENT * face.pixels, _DESCENT * face.pixels, draw, fitting)


@lru_cache(maxsize=16)
def transposed(face: Face, colour: Colour) -> Box:
    letter, rise = words("T", Face(round(0.7 * face.pixels)), colour).glyphs, round(0.35 * face.pixels)
    return Box(
        Glyphs(letter.width, letter.ascent + rise, 0, lambda p, x, y: letter.draw(p, x, y - rise)),
        _TRANSPOSED,
    )


@lru_cache(maxsize=512)
def _matrix(cells: Cells, face: Face, colour: Colour, bracket_colour: Colour) -> Glyphs:
    step, pad = round(1.25 * face.pixels), round(0.3 * face.pixels)
    minus = face.width("−")
    widths = [[face.width(cell) for cell in row] for row in cells]
    ends: list[float] = []
    edge = 0.0
    for column in zip(*cells, strict=True):
        edge += (
            (2 * pad if ends else pad) + minus + max(face.width(cell.removeprefix("−")) for cell in column)
        )
        ends.append(edge)
    width, height = math.ceil(edge + 1.5 * pad), step * len(cells)
    ascent = round(height / 2 + _MIDDLE * face.pixels)
    first_baseline = round(step / 2 + 0.36 * face.pixels)

    def draw(painter: QPainter, x: int, y: int) -> None:
        top, pen = y - ascent, qt_colour(bracket_colour)
        for side, lips in ((x, x), (x + width - 1, x + width - pad)):
            painter.fillRect(side, top, 1, height, pen)
            painter.fillRect(lips, top, pad, 1, pen)
            painter.fillRect(lips, top + height - 1, pad, 1, pen)
        painter.setFont(face.font)
        painter.setPen(qt_colour(colour))
        for number, row in enumerate(cells):
            for cell, size, end in zip(row, widths[number], ends, strict=True):
                painter.drawText(round(x + end - size), top + first_baseline + number * step, cell)

    return Glyphs(width, ascent, height - ascent, draw)


@lru_cache(maxsize=64)
def fraction(top: str, bottom: str, face: Face, colour: Colour) -> Box:
    above, below = words(top, face, colour).glyphs, words(bottom, face, colour).glyphs
    width, bar = max(above.width, below.width) + 6, round(0.27 * face.pixels)

    def draw(painter: QPainter, x: int, y: int) -> None:
        above.draw(painter, x + (width - above.width) // 2, y - bar - above.descent - 1)
        below.draw(painter, x + (width - below.width) // 2, y - bar + below.ascent + 1)
        painter.fillRect(x, y - bar - 1, width, 1, qt_colour(colour))

    height = above.ascent + above.descent + 1
    return Box(Glyphs(width, bar + height, height - bar, draw), f"{top} / {bottom}")


@lru_cache(maxsize=512)
def formula(latex: str, spoken: str, pixels: int, colour: Colour, ratio: float) -> Box:
    piece = typeset(latex, pixels, qt_colour(colour), ratio)

    def draw(painter: QPainter, x: int, y: int) -> None:
        painter.drawImage(QRectF(x, y - piece.baseline, piece.width, piece.height), piece.image)

    return Box(Glyphs(piece.width, piece.baseline, piece.height - piece.baseline, draw), spoken)


@lru_cache(maxsize=256)
def marker(name: str, colour: Colour, pixels: int) -> Box:
    ascent = round(0.86 * pixels)

    def draw(painter: QPainter, x: int, y: int) -> None:
        marker_icon(name, colour).paint(painter, QRect(x, y - ascent, pixels, pixels))

    return Box(Glyphs(pixels, ascent, pixels - ascent, draw), "")


@lru_cache(maxsize=16)
def rule(width: int, colour: Colour) -> Box:
    return Box(
        Glyphs(width, 0, 1, lambda painter, x, y: painter.fillRect(x, y, width, 1, qt_colour(colour))), ""
    )


@lru_cache(maxsize=64)
def _joined(parts: Sequence[Glyphs], gap: int, room: float) -> Glyphs:
    width = sum(part.width for part in parts) + gap * (len(parts) - 1)
    scale = min(1.0, room / width)

    def draw(painter: QPainter, x: int, y: int) -> None:
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
        painter.translate(x, y)
        painter.scale(scale, scale)
        for part in parts:
            part.draw(painter, 0, 0)
            painter.translate(part.width + gap, 0)
        painter.restore()

    ascent, descent = max(part.ascent for part in parts), max(part.descent for part in parts)
    return Glyphs(min(width, room), scale * ascent, scale * descent, draw)
