"""The typeface, which ships with gdaviz so that text looks the same everywhere, and its metrics."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPalette

from gdaviz.figure.style import Colour
from gdaviz.files.resources import resource
from gdaviz.ui.widgets.typeset import math_font

FAMILY = "Inter"
_MEASURED_SIZE = 100


@cache
def _register() -> None:
    for weight in ("Regular", "SemiBold"):
        QFontDatabase.addApplicationFont(str(resource(f"fonts/Inter-{weight}.otf")))


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    """Return the typeface, unhinted so that text is as wide on screen as in any export."""
    _register()
    chosen = QFont(FAMILY)
    chosen.setPixelSize(max(pixels, 1))
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Beside a digit, Inter would swap a sign for a glyph that has no character, and a PDF would lose it.
    chosen.setFeature(QFont.Tag("calt"), 0)
    return chosen


@lru_cache(maxsize=4096)
def measure(text: str, size: float, bold: bool = False) -> float:
    """Return the width of a text in pixels, without the rounding that a small font brings."""
    return (
        _metrics(Face(_MEASURED_SIZE, "bold" if bold else "text")).horizontalAdvance(text)
        * round(size)
        / _MEASURED_SIZE
    )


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
