"""The table of points.

The store's selection is the only one. Qt's own is a list of ranges, which takes minutes to hold every
other row of a million.
"""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QFrame, QTableView

from gdaviz.model.arrays import Ints
from gdaviz.model.edits import points as edits
from gdaviz.ui.look.icons import marker_icon
from gdaviz.ui.store import Store
from gdaviz.ui.tabs.data.column_widths import column_widths
from gdaviz.ui.tabs.data.point_rows import Column, Row
from gdaviz.ui.tabs.data.points_editors import PointEditors
from gdaviz.ui.tabs.data.points_model import PointsModel
from gdaviz.ui.tabs.header import PAD, QuietHeader
from gdaviz.ui.tabs.painting.faces import Face

Key, Modifier, Role = Qt.Key, Qt.KeyboardModifier, QPalette.ColorRole

_SMALLEST_TYPE = 11
_DELETING = (Key.Key_Delete, Key.Key_Backspace)
_ROW_KEYS = (Key.Key_Up, Key.Key_Down, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Home, Key.Key_End)
_OWN_KEYS = (*_DELETING, *_ROW_KEYS, Key.Key_Left, Key.Key_Right, Key.Key_Space, Key.Key_Return, Key.Key_F2)


class PointsView(QTableView):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.points = store, PointsModel(store, self)
        self._header = QuietHeader(Qt.Orientation.Horizontal, self)
        self._face = Face(12)
        self._fitted_to: object = None
        self._anchor = 0  # the row from which Shift extends
        self._followed = store.selection
        self.setHorizontalHeader(self._header)
        self.setModel(self.points)
        self.setItemDelegate(PointEditors(self.points))
        self.setAccessibleName("The points")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self._header.setSectionsClickable(True)
        self._header.setSortIndicatorClearable(True)
        self._header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)

    def refresh(self) -> None:
        points, current = self.points, self.currentIndex()
        editor, edited = self.indexWidget(current), points.analysis is not self.store.analysis
        if editor and edited:
            # The points were changed elsewhere, and this row may now be another one.
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
        scrolled, shape = self.verticalScrollBar().value(), (points.rowCount(), points.columns)
        points.refresh()
        reshaped, settled = shape != (points.rowCount(), points.columns), self.store.gesture is None
        if reshaped or (settled and self._fitted_to != (points.analysis, self.store.style)):
            self._fit()
        if reshaped:
            self._keep_place(current.row(), current.column(), scrolled)
        if settled:
            self._bring_selection_into_view()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def selectAll(self) -> None:
        self._select(np.arange(len(self.store.document.points)))

    def event(self, event: QEvent) -> bool:
        """The window's shortcuts must leave the keys that move about and start typing a number."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            typing = (
                event.text() in tuple("0123456789+-.,") and not event.modifiers() & Modifier.ControlModifier
            )
            if typing or event.key() in _OWN_KEYS:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _DELETING:
            if len(self.store.selection):
                self.store.apply("Delete points", partial(edits.remove, indices=self.store.selection))
        elif event.key() in (Key.Key_Return, Key.Key_Enter) and self.state() != self.State.EditingState:
            self.edit(self.currentIndex(), QAbstractItemView.EditTrigger.EditKeyPressed, event)
        elif event.key() == Key.Key_A and event.modifiers() == Modifier.ControlModifier:
            self.selectAll()
        else:
            super().keyPressEvent(event)
            if event.key() in _ROW_KEYS:
                self._choose(self.currentIndex().row(), event.modifiers() & Modifier.ShiftModifier)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose(self.rowAt(round(event.position().y())), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(round(event.position().y()))
        dragging = event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers()
        if dragging and row >= 0 and row != self.currentIndex().row():
            self.setCurrentIndex(self.points.index(row, max(self.currentIndex().column(), 0)))
            self._choose(row, Modifier.ShiftModifier)

    def paintEvent(self, event: QPaintEvent) -> None:
        around, palette, points = event.rect(), self.palette(), self.points
        first, last = self.rowAt(around.top()), self.rowAt(around.bottom())
        left, right = self.columnAt(around.left()), self.columnAt(around.right())
        if first < 0 or left < 0:
            return
        places = range(left, right + 1 if right >= 0 else len(points.columns))
        spans = [(points.columns[i], self.columnViewportPosition(i), self.columnWidth(i)) for i in places]
        height, selection = self.rowHeight(first), self.store.selection
        with QPainter(self.viewport()) as painter:
            for number in range(first, last + 1 if last >= 0 else points.rowCount()):
                row, top = points.row(number), self.rowViewportPosition(number)
                place = selection.searchsorted(row.point)
                chosen = place < len(selection) and selection[place] == row.point
                if chosen or number % 2:
                    ground = palette.color(Role.Midlight if chosen else Role.AlternateBase)
                    painter.fillRect(0, top, self.width(), height, ground)
                for column, x, width in spans:
                    self._paint_cell(
                        painter, palette, row, column, QRect(x + PAD, top, width - 2 * PAD, height)
                    )
            if self.hasFocus() and self.currentIndex().isValid():
                painter.setPen(palette.color(Role.Link))
                painter.drawRect(self.visualRect(self.currentIndex()))

    def _paint_cell(
        self, painter: QPainter, palette: QPalette, row: Row, column: Column, cell: QRect
    ) -> None:
        face, text, x = self._face, self.points.text(row, column), cell.left()
        role = Role.PlaceholderText if column.kind == "row" else Role.Text
        if column.is_numeric:
            face = Face(face.pixels, "figures")
            x += max(cell.width() - round(face.width(text)), 0)
        elif column.kind != "test" and (index := row.label if column.kind == "class" else row.predicted) >= 0:
            x += PAD
            info = self.points.analysis.document.classes[index]
            mark = marker_icon(info.marker, self.store.style.class_colour(index, info))
            mark.paint(painter, QRect(x, cell.center().y() - face.pixels // 2 + 1, face.pixels, face.pixels))
            x += face.pixels + 2
            role = Role.BrightText if row.label not in (index, -1) else role
        painter.setFont(face.font)
        painter.setPen(palette.color(role))
        baseline = cell.top() + round(cell.height() / 2 + 0.36 * face.pixels)
        painter.drawText(x, baseline, face.elided(text, cell.right() + 1 + PAD - x))

    def _fit(self) -> None:
        """Large type gives way, rather than have two features scroll sideways."""
        self._fitted_to = self.points.analysis, self.store.style
        room = self.width() - self.verticalScrollBar().sizeHint().width()
        largest = round(12 * self.store.style.scale)
        smallest = _SMALLEST_TYPE if self.points.analysis.document.dimension <= 2 else largest
        for pixels in range(largest, min(smallest, largest) - 1, -1):
            self._face = Face(pixels)
            widths = column_widths(self.points, self._face, room)
            if sum(widths) <= room:
                break
        height = round(1.85 * self._face.pixels)
        if self.verticalHeader().defaultSectionSize() != height:
            self.verticalHeader().setDefaultSectionSize(height)
        self._header.restyle(self._face, height + 2)
        for place, width in enumerate(widths):
            self._header.resizeSection(place, width)

    def _keep_place(self, row: int, column: int, scrolled: int) -> None:
        """Rows or columns came or went, which resets a view."""
        points, header = self.points, self._header
        place = points.columns.index(points.sorted_by[0]) if points.sorted_by else -1
        if place != header.sortIndicatorSection():
            header.setSortIndicator(place, header.sortIndicatorOrder())
        self.setCurrentIndex(points.index(min(row, points.rowCount() - 1), column))
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def _choose(self, row: int, modifiers: Qt.KeyboardModifier) -> None:
        points = self.points
        if points.analysis.document.points is not self.store.document.points:
            self.refresh()
        if not 0 <= row < points.rowCount():
            self._select(np.empty(0, int))
        elif modifiers & Modifier.ShiftModifier:
            self._select(np.sort(points.points_in(min(self._anchor, row), max(self._anchor, row))))
        else:
            self._anchor, point = row, points.points_in(row, row)
            toggling = modifiers & Modifier.ControlModifier
            self._select(np.setxor1d(self.store.selection, point, assume_unique=True) if toggling else point)

    def _select(self, indices: Ints) -> None:
        self._followed = indices
        self.store.select(indices)

    def _bring_selection_into_view(self) -> None:
        """When it was made elsewhere."""
        selection, followed = self.store.selection, self._followed
        self._followed = selection
        if selection is not followed and len(selection):
            self._anchor = self.points.first_row_of(selection)
            column = max(self.columnAt(0), 0)
            self.setCurrentIndex(self.points.index(self._anchor, column))
            self.scrollTo(self.currentIndex())
