"""The points as an item model. Only the rows that are asked for are ever read or classified."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from gdaviz.model.basics.arrays import Bools, Ints
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.decision import REJECTED, REJECTED_NAME
from gdaviz.model.document import Document
from gdaviz.model.edits import points as edits
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.confusion import ROOT, Index
from gdaviz.ui.tabs.data.point_rows import (
    PointColumn,
    Row,
    columns_of,
    coordinate,
    resolutions,
    rows_at,
    sort_keys,
)
from gdaviz.ui.widgets.inputs import typed_number
from gdaviz.ui.widgets.labels import tip

Role = Qt.ItemDataRole
_PAGE = 32  # rows that are read together
_MOST_PAGES = 16


class PointsModel(QAbstractTableModel):
    """Shows the analysis that it found at its last `refresh`."""

    about_to_sort = Signal()

    def __init__(self, store: Store, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.store, self.analysis = store, store.analysis
        self.columns = columns_of(store.document)
        self.resolutions = resolutions(store.document)
        self.sorted_by: tuple[PointColumn, Qt.SortOrder] | None = None
        self._count = len(store.document.points)
        self._order: Ints | None = None  # the point in each row; None is the document's order
        self._sorted_for: object = None
        self._pages: dict[int, list[Row]] = {}

    def refresh(self) -> None:
        analysis = self.store.analysis
        columns, count = columns_of(analysis.document), len(analysis.document.points)
        if (columns, count) != (self.columns, self._count):
            self.beginResetModel()
            self.columns = columns
            if self.sorted_by and self.sorted_by[0] not in columns:
                self.sorted_by = self._order = None
            self._adopt()
            self.endResetModel()
        else:
            self._adopt()
        # Rows hold still during a gesture.
        if self.store.gesture is None:
            self.resolutions = resolutions(analysis.document)
            self._arrange()
        if count:
            self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(columns) - 1))

    def row(self, row: int) -> Row:
        page, within = divmod(row, _PAGE)
        if page not in self._pages:
            if len(self._pages) >= _MOST_PAGES:
                self._pages.clear()
            self._pages[page] = rows_at(self.analysis, self.points_in(page * _PAGE, page * _PAGE + _PAGE - 1))
        return self._pages[page][within]

    def points_in(self, first: int, last: int) -> Ints:
        """Return the indices of the points in these rows."""
        rows = np.arange(first, min(last + 1, self._count))
        return rows if self._order is None else self._order[rows]

    def first_row_of(self, indices: Ints) -> int:
        if self._order is None:
            return int(indices[0])
        return int(self.are_among(indices).argmax())

    def are_among(self, indices: Ints) -> Bools:
        """Say of each row whether it holds one of those points."""
        wanted = np.zeros(self._count, bool)
        wanted[indices] = True
        return wanted if self._order is None else wanted[self._order]

    def text(self, row: Row, column: PointColumn) -> str:
        match column.kind:
            case "row":
                return str(row.number)
            case "picture":
                return ""
            case "id":
                return row.id
            case "feature":
                return coordinate(float(row.values[column.feature]), self.resolutions[column.feature])
            case "test":
                return only_if(row.held_out, "✓")
            case "posterior":
                return f"{row.posterior:.2f}" if row.predicted >= 0 else "–"
        index = row.label if column.kind == "class" else row.predicted
        if index == REJECTED:
            return REJECTED_NAME
        return self.analysis.document.classes[index].name if index >= 0 else "–"

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        match role:
            case Role.DisplayRole:
                return column.title
            case Role.ToolTipRole:
                return tip(f"{column.meaning}\nClick to sort.")
            case Role.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignRight if column.is_numeric else Qt.AlignmentFlag.AlignLeft
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        editable = self.columns[index.column()].kind in ("feature", "class", "test")
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole):
            return None
        row, column = self.row(index.row()), self.columns[index.column()]
        exact: object = self.text(row, column)
        if role == Role.DisplayRole:
            return exact
        if column.kind in ("feature", "posterior") and exact != "–":
            value = row.posterior if column.kind == "posterior" else float(row.values[column.feature])
            exact = repr(value).removesuffix(".0")
        if role == Role.ToolTipRole:
            return tip(("Training row", "Test row")[row.held_out] if column.kind == "test" else str(exact))
        return {"class": row.label, "test": row.held_out}.get(column.kind, exact)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        """Set a coordinate as typed, a class's index, or whether the row is a test row."""
        if role != Role.EditRole or not self.flags(index) & Qt.ItemFlag.ItemIsEditable:
            return False
        if self.analysis.document.points is not self.store.document.points or value == self.data(index, role):
            return False
        row, column = self.row(index.row()), self.columns[index.column()]
        point = np.array([row.point])
        if column.kind == "class":
            took = self.store.apply("Relabel a point", partial(edits.relabel, indices=point, label=value))
        elif column.kind == "test":
            took = self.store.apply(
                "Change a test row", partial(edits.hold_out, indices=point, held_out=value)
            )
        else:
            took = self.store.apply("Type a coordinate", partial(_retype, row, column.feature, value))
        self.refresh()
        return took

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.sorted_by = (self.columns[column], order) if 0 <= column < len(self.columns) else None
        self._arrange()

    def _adopt(self) -> None:
        """Take up the store's analysis. New points go to the end until the next sorting."""
        self.analysis, before = self.store.analysis, self._count
        self._count, self._pages = len(self.analysis.document.points), {}
        if len(self.resolutions) != self.analysis.document.dimension:
            self.resolutions = resolutions(self.analysis.document)
        if self._order is not None and self._count != before:
            self._order = np.concatenate(
                [self._order[self._order < self._count], np.arange(before, self._count)]
            )

    def _arrange(self) -> None:
        wanted = self.sorted_by and (self.sorted_by, self.analysis.full)
        if wanted == self._sorted_for:
            return
        self._sorted_for = wanted
        self.about_to_sort.emit()
        self.layoutAboutToBeChanged.emit()
        held = self.persistentIndexList()
        points = [self.points_in(index.row(), index.row()) for index in held]
        self._order, self._pages = None, {}
        if self.sorted_by:
            keys = sort_keys(self.analysis, self.sorted_by[0])
            ascending = self.sorted_by[1] == Qt.SortOrder.AscendingOrder
            self._order = np.argsort(keys if ascending else -keys, kind="stable")
        moved = [
            self.index(self.first_row_of(point), old.column())
            for point, old in zip(points, held, strict=True)
        ]
        self.changePersistentIndexList(held, moved)
        self.layoutChanged.emit()


def _retype(row: Row, feature: int, text: str, document: Document) -> Document:
    return edits.set_value(document, row.point, feature, typed_number(text))
