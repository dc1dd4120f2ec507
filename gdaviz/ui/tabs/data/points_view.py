"""The table of points: its view, how it shares its width, and the editors in its cells."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QApplication,
    QFrame,
    QTableView,
)

from gdaviz.figure.marks import Rect
from gdaviz.figure.pictures import raster, sized
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.classifiers.decision import REJECTED
from gdaviz.model.edits import points as edits
from gdaviz.ui.core.shown import NOTHING
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.cloud_layer import draw_raster
from gdaviz.ui.tabs.data.point_editors import PointEditors
from gdaviz.ui.tabs.data.point_rows import PointColumn, Row, coordinate
from gdaviz.ui.tabs.data.points_model import PointsModel
from gdaviz.ui.widgets.fonts import Face
from gdaviz.ui.widgets.header import PAD, QuietHeader
from gdaviz.ui.widgets.icons import marker_icon

Key, Modifier, Role = Qt.Key, Qt.KeyboardModifier, QPalette.ColorRole

_SMALLEST_TYPE = 11
_PICTURE = 3  # in units of the font's size
_MOST_RANGES = 200
_KEEP = QItemSelectionModel.SelectionFlag.NoUpdate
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
        self._mirroring = False
        self._followed = store.selection
        self.setHorizontalHeader(self._header)
        self.setModel(self.points)
        self.setItemDelegate(PointEditors(self.points))
        self.setAccessibleName("The points")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self._header.setSectionsClickable(True)
        self._header.setSortIndicatorClearable(True)
        self._header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.points.about_to_sort.connect(lambda: self._mirror_selection(NOTHING))  # or Qt tracks each cell
        self.points.layoutChanged.connect(lambda: self._mirror_selection(store.selection))
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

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
            if reshaped:
                self._mirror_selection(self.store.selection)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        """Pass the user's choice of rows on to the store."""
        super().selectionChanged(selected, deselected)
        if self._mirroring or self.points.analysis.document.points is not self.store.document.points:
            return
        chosen = self._points_of(self.selectionModel().selection())
        if QApplication.keyboardModifiers() & Modifier.ControlModifier:  # keep the rows that Qt was not given
            chosen = np.union1d(chosen, np.setdiff1d(self.store.selection, self._points_of(deselected)))
        self._followed = chosen
        self.store.select(chosen)

    def event(self, event: QEvent) -> bool:
        """Take the keys that move about or start a number from the window's shortcuts."""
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
        else:
            super().keyPressEvent(event)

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
                    background = palette.color(Role.Midlight if chosen else Role.AlternateBase)
                    painter.fillRect(0, top, self.width(), height, background)
                for column, x, width in spans:
                    self._paint_cell(
                        painter, palette, row, column, QRect(x + PAD, top, width - 2 * PAD, height)
                    )
            if self.hasFocus() and self.currentIndex().isValid():
                painter.setPen(palette.color(Role.Link))
                painter.drawRect(self.visualRect(self.currentIndex()))

    def _paint_cell(
        self, painter: QPainter, palette: QPalette, row: Row, column: PointColumn, cell: QRect
    ) -> None:
        if column.kind == "picture" and (pictures := self.points.analysis.pictures):
            width, height = sized(pictures.format.shown_shape, cell.height() - 2)
            rect = Rect(cell.left(), cell.top() + 1, width, height)
            draw_raster(painter, raster(pictures.at(np.array([row.point]))[0], rect))
        face, text, x = self._face, self.points.text(row, column), cell.left()
        role = Role.PlaceholderText if column.kind == "row" else Role.Text
        if column.is_numeric:
            face = Face(face.pixels, "figures")
            x += max(cell.width() - round(face.width(text)), 0)
        elif column.kind == "predicted" and row.predicted == REJECTED:
            role = Role.PlaceholderText
        elif (
            column.kind in ("class", "predicted")
            and (index := row.label if column.kind == "class" else row.predicted) >= 0
        ):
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
        """Size the type and the columns. Large type gives way, so that two features fit across."""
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
        self._header.restyle(self._face, height + 2)
        if self.points.analysis.document.schema.picture:
            height = round(_PICTURE * self._face.pixels)
        if self.verticalHeader().defaultSectionSize() != height:
            self.verticalHeader().setDefaultSectionSize(height)
        for place, width in enumerate(widths):
            self._header.resizeSection(place, width)

    def _keep_place(self, row: int, column: int, scrolled: int) -> None:
        """Restore the current cell and the scrolling after rows or columns came or went."""
        points, header = self.points, self._header
        place = points.columns.index(points.sorted_by[0]) if points.sorted_by else -1
        if place != header.sortIndicatorSection():
            header.setSortIndicator(place, header.sortIndicatorOrder())
        self.selectionModel().setCurrentIndex(points.index(min(row, points.rowCount() - 1), column), _KEEP)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def _points_of(self, rows: QItemSelection) -> Ints:
        ranges = (rows.at(place) for place in range(rows.count()))
        return np.unique(
            np.concatenate([NOTHING, *(self.points.points_in(each.top(), each.bottom()) for each in ranges)])
        )

    def _mirror_selection(self, selection: Ints) -> None:
        """Give Qt the store's selection, or of very many ranges, those around the rows in sight.

        Qt's list of ranges would take minutes to hold every other row of a million.
        """
        points, mirrored = self.points, QItemSelection()
        if points.analysis.document.points is not self.store.document.points:
            return
        edges = np.flatnonzero(np.diff(points.are_among(selection), prepend=False, append=False))
        first = max(int(np.searchsorted(edges[1::2], self.rowAt(0))) - _MOST_RANGES // 2, 0)
        for top, end in edges.reshape(-1, 2)[first : first + _MOST_RANGES].tolist():
            mirrored.select(points.index(top, 0), points.index(end - 1, points.columnCount() - 1))
        self._mirroring = True
        self.selectionModel().select(mirrored, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._mirroring = False

    def _scrolled(self) -> None:
        if self.selectionModel().selection().count() >= _MOST_RANGES // 2:
            self._mirror_selection(self.store.selection)

    def _bring_selection_into_view(self) -> None:
        """Scroll to a selection that was made elsewhere."""
        selection, followed = self.store.selection, self._followed
        self._followed = selection
        if selection is not followed:
            if len(selection):
                first = self.points.index(self.points.first_row_of(selection), max(self.columnAt(0), 0))
                self.selectionModel().setCurrentIndex(first, _KEEP)
                self.scrollTo(first)
            self._mirror_selection(self.store.selection)


_LONGEST_NAME = 10  # in units of the font's size
_MOST_MEASURED = 300  # features; more share one width


def column_widths(model: PointsModel, face: Face, room: int) -> list[int]:
    """Share out the width. Numbers are never cut; names are, where that spares sideways scrolling."""
    document, figures = model.analysis.document, Face(face.pixels, "figures")
    points = document.points
    bounds = points.bounds.T.tolist() if len(points) else [[-1.0, 1.0]] * document.dimension
    name = min(max(face.width(each.name) for each in document.classes), _LONGEST_NAME * face.pixels)

    def least_and_wanted(column: PointColumn) -> tuple[float, float]:
        title = min(face.width(column.title), _LONGEST_NAME * face.pixels)
        match column.kind:
            case "row":
                least = figures.width(str(points.blocks[-1].rows[-1]) if len(points) else "0")
            case "feature":
                resolution = model.resolutions[column.feature]
                least = max(figures.width(coordinate(x, resolution)) for x in bounds[column.feature])
            case "posterior":
                least = figures.width("0.00")
            case "picture":
                least = _PICTURE * face.pixels
            case "test":
                least = title - PAD
            case _:
                return title, PAD + max(title, face.pixels + 2 + name)
        return least, max(least, title)

    if document.dimension > _MOST_MEASURED:
        digits = _most_letters(np.array(bounds).T, model.resolutions) * figures.width("0")
        longest = min(face.width(max(document.features, key=len)), _LONGEST_NAME * face.pixels)
        alike = digits, max(digits, longest)
        sizes = [alike if each.kind == "feature" else least_and_wanted(each) for each in model.columns]
    else:
        sizes = [least_and_wanted(column) for column in model.columns]
    least, wanted = ([math.ceil(size) + 2 * PAD for size in each] for each in zip(*sizes, strict=True))
    if document.dimension > 2 and sum(wanted) > room:
        return [width + PAD for width in wanted]
    share = min(max(room - sum(least), 0) / max(sum(wanted) - sum(least), 1), 1)
    widths = [low + int(share * (high - low)) for low, high in zip(least, wanted, strict=True)]
    spare = max(room - sum(widths), 0) // len(widths)
    return [width + spare for width in widths]


def _most_letters(bounds: Floats, resolutions: Sequence[float]) -> int:
    """Count the letters of the longest number. Its feature is the largest, the finest or the most exact."""
    sizes, steps = np.abs(bounds).max(axis=0), np.array(resolutions)
    features = sizes.argmax(), steps.argmin(), (sizes / steps).argmax()
    return max(len(coordinate(-float(sizes[each]), float(steps[each]))) for each in features)
