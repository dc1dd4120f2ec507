"""Icons that take the colour of the theme, and the classes' markers as icons."""

from __future__ import annotations

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QIconEngine, QPainter, QPalette, QPixmap, QPolygonF
from PySide6.QtSvg import QSvgRenderer

from gdaviz.figure.marks import marker_outline
from gdaviz.figure.style import Colour
from gdaviz.files.resources import resource

_MARKER_PIXELS = 48


@cache
def icon(name: str) -> QIcon:
    """Load resources/icons/NAME.svg."""
    return QIcon(_ThemedIcon(name))


@lru_cache(maxsize=256)
def marker_icon(marker: str, colour: Colour) -> QIcon:
    pixmap = _clear_pixmap(_MARKER_PIXELS, _MARKER_PIXELS)
    size, outline = 0.66 * _MARKER_PIXELS, marker_outline(marker)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(*colour))
        painter.translate(_MARKER_PIXELS / 2, _MARKER_PIXELS / 2)
        if outline is None:
            painter.drawEllipse(QPointF(), size / 2, size / 2)
        else:
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in outline * size]))
    marked = QIcon(pixmap)
    marked.addPixmap(pixmap, QIcon.Mode.Selected)
    return marked


class _ThemedIcon(QIconEngine):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._name)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        group = QPalette.ColorGroup.Disabled if mode == QIcon.Mode.Disabled else QPalette.ColorGroup.Active
        role = QPalette.ColorRole.Link if state == QIcon.State.On else QPalette.ColorRole.Text
        colour = QGuiApplication.palette().color(group, role).name()
        return _rendered(self._name, size.width(), size.height(), colour)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))


@lru_cache(maxsize=256)
def _rendered(name: str, width: int, height: int, colour: str) -> QPixmap:
    drawing = resource(f"icons/{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    pixmap = _clear_pixmap(width, height)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter, QRectF(pixmap.rect()))
    return pixmap


def _clear_pixmap(width: int, height: int) -> QPixmap:
    pixmap = QPixmap(max(width, 1), max(height, 1))
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap
