"""A pyqtgraph view of marks, in which scene coordinates are page pixels."""

from __future__ import annotations

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsView, QStyleOptionGraphicsItem, QWidget

from gdaviz.figure.marks import Boxes, Mark, Rect
from gdaviz.figure.style import Colour
from gdaviz.ui.plot.cloud_layer import CloudLayer
from gdaviz.ui.plot.painter import MarkPainter

_ANY_SCREEN = QRectF(0, 0, 1e5, 1e5)


class _MarksItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.marks: Sequence[Mark] = ()
        self._layers: list[CloudLayer] = []

    def boundingRect(self) -> QRectF:
        return _ANY_SCREEN

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        MarkPainter(painter, painter.device().devicePixelRatioF(), layers=self._layers).paint(self.marks)


class Sheet(pg.GraphicsView):  # type: ignore[misc]
    """Subclasses take the mouse events themselves: the scene's own handling drops moves in a quick drag."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self._item = _MarksItem()
        self.addItem(self._item)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAcceptDrops(False)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def page(self) -> Rect:
        return Rect(0, 0, self.width(), self.height())

    def compose(self) -> None:
        """Works out the marks for the present size, and displays them."""
        raise NotImplementedError

    def display(self, ground: Colour, marks: Sequence[Mark]) -> None:
        self._item.marks = [Boxes([self.page], ground), *marks]
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph calls this itself, while it is being built
            self.compose()
