"""The tabs' typefaces, and how much room a text takes in them."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPalette, QTextLayout, QTextOption

from gdaviz.figure.style import Colour
from gdaviz.ui.look.fonts import font
from gdaviz.ui.look.typeset import math_font

_ANY_DIGIT = str.maketrans("123456789", "0" * 9)


class Face(NamedTuple):
    """In `figures` and `math` all digits are equally wide, so that changing numbers stand still."""

    pixels: int
    kind: Literal["text", "bold", "figures", "math"] = "text"

    @property
    def font(self) -> QFont:
        return _font(self)

    def width(self, text: str) -> float:
        return _width(self, text.translate(_ANY_DIGIT) if self.kind in ("figures", "math") else text)

    def elided(self, text: str, room: float) -> str:
        return text if self.width(text) <= room else _elided(self, text, room)

    def wrapped(self, text: str, room: float) -> tuple[str, ...]:
        return _wrapped(self, text, room)


@lru_cache(maxsize=512)
def qt_colour(colour: Colour) -> QColor:
    return QColor(*colour)


def palette_colour(palette: QPalette, role: QPalette.ColorRole) -> Colour:
    colour = palette.color(role)
    return Colour(colour.red(), colour.green(), colour.blue())


@cache
def _font(face: Face) -> QFont:
    if face.kind == "math":
        return math_font(face.pixels)
    chosen = QFont(font(face.pixels, face.kind == "bold"))
    if face.kind == "figures":
        chosen.setFeature(QFont.Tag("tnum"), 1)
    return chosen


@cache
def _metrics(face: Face) -> QFontMetricsF:
    return QFontMetricsF(face.font)


@lru_cache(maxsize=4096)
def _width(face: Face, text: str) -> float:
    return _metrics(face).horizontalAdvance(text)


@lru_cache(maxsize=1024)
def _elided(face: Face, text: str, room: float) -> str:
    return _metrics(face).elidedText(text, Qt.TextElideMode.ElideRight, room)


@lru_cache(maxsize=512)
def _wrapped(face: Face, text: str, room: float) -> tuple[str, ...]:
    layout, option = QTextLayout(text, face.font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    units, lines = text.encode("utf-16-le"), []  # Qt counts in these
    while (line := layout.createLine()).isValid():
        line.setLineWidth(room)
        start = 2 * line.textStart()
        lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le").rstrip())
    layout.endLayout()
    return tuple(lines)
