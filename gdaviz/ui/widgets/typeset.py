"""LaTeX as images. Each formula is typeset once, whatever sizes and colours it is then drawn in."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QImage, QPainter, QTransform
from PySide6.QtSvg import QSvgRenderer

from gdaviz.model.basics.errors import InputError

_TYPESET_PIXELS = 100


@dataclass(frozen=True, eq=False)
class TypesetFormula:
    """Sizes are whole logical pixels, so that the image can be drawn without resampling."""

    image: QImage
    width: float
    height: float
    baseline: float  # down from the top


def typeset(latex: str, pixels: float, colour: QColor, ratio: float) -> TypesetFormula:
    """Typeset LaTeX at a font size in pixels, for a screen of that device pixel ratio."""
    return _painted(latex, pixels, colour.rgba(), ratio)


@cache
def math_font(pixels: int) -> QFont:
    """Return the formulas' own typeface, for numbers that change too often to be typeset."""
    font = QFont(_math_family())
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@cache
def _math_family() -> str:
    path = files("ziamath.fonts") / "STIXTwoMath-Regular.ttf"
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(path)))[0]


@lru_cache(maxsize=512)
def _painted(latex: str, pixels: float, rgba: int, ratio: float) -> TypesetFormula:
    renderer, scale = QSvgRenderer(_drawing(latex)), pixels / _TYPESET_PIXELS
    glyphs = QTransform.fromScale(scale, scale).mapRect(renderer.viewBoxF())  # the baseline is at y = 0
    ink = glyphs.adjusted(-1, -1, 1, 1)  # room for smoothed edges
    baseline = math.ceil(-ink.top())
    width, height = math.ceil(ink.width()), baseline + math.ceil(ink.bottom())
    image = QImage(
        math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter, glyphs.translated(-ink.left(), baseline))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(QRectF(0, 0, width + 1, height + 1), QColor.fromRgba(rgba))
    return TypesetFormula(image, width, height, baseline)


@lru_cache(maxsize=512)
def _drawing(latex: str) -> bytes:
    from ziamath.config import config  # slow to import
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt reads SVG 1 only
    try:
        return Latex(latex, size=_TYPESET_PIXELS, margin=0).svg().encode()
    except Exception as error:  # the parsers' errors have no narrower base class
        raise InputError(f"“{latex}” cannot be read as LaTeX. Check its braces and commands.") from error
