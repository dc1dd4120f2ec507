"""A pyqtgraph view of marks, in which scene coordinates are page pixels."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QGraphicsView, QStyleOptionGraphicsItem, QWidget

from gdaviz.figure.marks import Boxes, Clipped, Group, Mark, Rect
from gdaviz.figure.style import Colour
from gdaviz.ui.plot.cloud_layer import SETTLING_SECONDS, CloudLayer
from gdaviz.ui.plot.painter import MarkPainter

_ANY_SCREEN = QRect(0, 0, 100_000, 100_000)


class _MarksItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.marks: Sequence[Mark] = ()
        self.exposed, self.background = QRegion(), QColor()
        self.layers: list[CloudLayer] = []

    def boundingRect(self) -> QRectF:
        return QRectF(_ANY_SCREEN)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        due = [mark for mark in self.marks if self.exposed.intersects(_extent(mark))]
        bare = self.exposed
        for mark in filter(_is_opaque, due):
            bare = bare.subtracted(QRegion(_extent(mark)))
        for rect in bare:  # type: ignore[attr-defined]
            painter.fillRect(rect, self.background)
        MarkPainter(painter, painter.device().devicePixelRatioF(), layers=self.layers).paint(due)


class MarksView(pg.GraphicsView):  # type: ignore[misc]
    """Subclasses take the mouse events themselves: the scene's own handling drops moves in a quick drag."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self._item, self._cursor = _MarksItem(), Qt.CursorShape.ArrowCursor
        self.addItem(self._item)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.MinimalViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAcceptDrops(False)
        self._settle = QTimer(self, singleShot=True, interval=round(1000 * SETTLING_SECONDS))
        self._settle.timeout.connect(self._paint_in_full)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def page(self) -> Rect:
        return Rect(0, 0, self.width(), self.height())

    def compose(self) -> None:
        """Work out the marks for the present size, and display them."""
        raise NotImplementedError

    def display(self, background: Colour, marks: Sequence[Mark]) -> None:
        """Show marks, repainting only those that are not the very same objects as in the last frame."""
        item, viewport, colour = self._item, self.viewport(), QColor(*background)
        for mark in set(item.marks).symmetric_difference(marks):
            viewport.update(_extent(mark))
        if colour != item.background:
            viewport.update()
        item.marks, item.background = marks, colour

    def set_cursor(self, cursor: Qt.CursorShape) -> None:
        if cursor != self._cursor:  # setting it is a trip to the display server
            self._cursor = cursor
            self.viewport().setCursor(cursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._item.exposed = event.region()
        super().paintEvent(event)
        if any(layer.is_sampled for layer in self._item.layers) and not self._settle.isActive():
            self._settle.start()

    def _paint_in_full(self) -> None:
        for layer in self._item.layers:
            layer.settle()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph calls this itself, while it is being built
            self.compose()


def _is_opaque(mark: Mark) -> bool:
    """Say whether it paints all of its rectangle, so that the background need not be painted under it."""
    if not (isinstance(mark, Clipped) and mark.marks and mark.outline is None):
        return False
    first = mark.marks[0]
    return isinstance(first, Boxes) and first.colour.alpha == 255 and first.rects == [mark.rect]


def _extent(mark: Mark) -> QRect:
    return _on_pixels(mark.rect) if isinstance(mark, (Group, Clipped)) else _ANY_SCREEN


@lru_cache(maxsize=128)
def _on_pixels(rect: Rect) -> QRect:
    return QRectF(*rect).toAlignedRect()
