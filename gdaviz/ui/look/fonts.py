"""The one typeface, which ships with gdaviz so that exported text looks the same everywhere."""

from functools import cache, lru_cache

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

from gdaviz.files.resources import resource

FAMILY = "Inter"
_MEASURED_SIZE = 100


@cache
def _register() -> None:
    for weight in ("Regular", "SemiBold"):
        QFontDatabase.addApplicationFont(str(resource(f"fonts/Inter-{weight}.otf")))


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    """Unhinted, so that text is as wide on screen as in any export."""
    _register()
    chosen = QFont(FAMILY)
    chosen.setPixelSize(max(pixels, 1))
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return chosen


@cache
def _metrics(bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(_MEASURED_SIZE, bold))


@lru_cache(maxsize=4096)
def measure(text: str, size: float, bold: bool = False) -> float:
    return _metrics(bold).horizontalAdvance(text) * round(size) / _MEASURED_SIZE
