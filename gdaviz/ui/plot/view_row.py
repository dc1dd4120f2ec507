"""A row of views on screen. It follows the store, and passes drags on to the charts that take them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QShowEvent, QWheelEvent

from gdaviz.figure.marks import Mark, Rect
from gdaviz.figure.views.table import draw_row
from gdaviz.figure.views.view import Drawing, Slide, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.ui.core.store import Gesture, Store
from gdaviz.ui.plot.marks_view import MarksView

_REACH = 8  # pixels beyond a chart's rim from which its knob can still be taken


class ViewRow(MarksView):
    def __init__(self, store: Store, name: str, views: Callable[[Analysis], list[str]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.store, self._views = store, views
        self.drawings: dict[str, Drawing] = {}
        self._drawn_from: tuple[object, ...] = ()
        self._sliding: tuple[Gesture, Slide, Rect] | None = None
        store.changed.connect(self.compose)

    def compose(self) -> None:
        if self.isVisible() and self.redraw():
            self.display(self.store.style.background, self.marks)

    @property
    def marks(self) -> list[Mark]:
        return [mark for drawing in self.drawings.values() for mark in drawing.marks]

    def redraw(self) -> bool:
        """Bring the drawings up to date with the store, and say whether they changed."""
        store, names = self.store, self._views(self.store.analysis)
        inputs = store.analysis, store.style, store.viewport if "plane" in names else None, self.page
        if is_new := inputs != self._drawn_from:
            self.drawings = draw_row(
                names, ViewContext(store.analysis, store.style, store.viewport), self.page
            )
            self._drawn_from = inputs
        return is_new

    def showEvent(self, event: QShowEvent) -> None:
        self.compose()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.store.interrupt()
        self.compose()
        slide, rect = self._slide_at(event)
        if isinstance(slide, str):
            self.store.show_message(slide)
        elif slide and event.button() == Qt.MouseButton.LeftButton:
            self._sliding = self.store.begin(slide.title), slide, rect
            ViewRow.mouseMoveEvent(self, event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._sliding:
            gesture, slide, rect = self._sliding
            x = min(max(event.position().x(), rect.left), rect.right)
            gesture.preview(slide.edit_at(np.array([x, event.position().y()])))
        else:
            movable = isinstance(self._slide_at(event)[0], Slide)
            self.set_cursor(Qt.CursorShape.SizeHorCursor if movable else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._sliding:
            self._sliding[0].commit()
        self._sliding = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _slide_at(self, event: QMouseEvent) -> tuple[Slide | str | None, Rect]:
        for drawing in self.drawings.values():
            chart = drawing.transform
            if chart and chart.rect.grown(_REACH).holds(event.position().x(), event.position().y()):
                return drawing.slide, chart.rect
        return None, self.page
