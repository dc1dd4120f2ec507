"""The classes as a table: name, count and prior."""

from __future__ import annotations

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from gdaviz.figure.style import Colour
from gdaviz.model.edits import classes
from gdaviz.ui.controls.labels import tip
from gdaviz.ui.controls.typed import typed_number
from gdaviz.ui.look.icons import marker_icon
from gdaviz.ui.store import Store

Index = QModelIndex | QPersistentModelIndex
Role, Flag, Align = Qt.ItemDataRole, Qt.ItemFlag, Qt.AlignmentFlag
NAME, COUNT, PRIOR = range(3)
_HEADERS = ("Class", "Points", "Prior")
_HELP = ("Click to choose, double-click to rename", "Its training points", "Double-click to set the prior")
_ROOT = QModelIndex()


class _Row(NamedTuple):
    name: str
    points: str
    prior: str
    marker: str
    colour: Colour


class ClassModel(QAbstractTableModel):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._rows: list[_Row] = []
        self.refresh()

    def refresh(self) -> None:
        """Tells the view only of what has changed: in most drags, nothing."""
        document = self._store.document
        priors, moments = classes.priors(document), document.points.moments
        rows = [
            _Row(
                info.name,
                f"{moments[index].count:,}" if index in moments else "0",
                f"{priors[index]:.2f}" if index in priors else "–",
                info.marker,
                self._store.class_colour(index),
            )
            for index, info in enumerate(document.classes)
        ]
        if len(rows) != len(self._rows):
            self.beginResetModel()
            self._rows = rows
            self.endResetModel()
            return
        before, self._rows = self._rows, rows
        for row, (old, new) in enumerate(zip(before, rows, strict=True)):
            for column in {
                field if field <= PRIOR else NAME for field in range(len(new)) if old[field] != new[field]
            }:
                self.dataChanged.emit(self.index(row, column), self.index(row, column))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return _alignment(section)
        return _HEADERS[section] if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Flag.NoItemFlags
        usual = Flag.ItemIsEnabled | Flag.ItemIsSelectable
        return usual if index.column() == COUNT else usual | Flag.ItemIsEditable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        row, column = self._rows[index.row()], index.column()
        if role in (Role.DisplayRole, Role.EditRole):
            return row[column]
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.DecorationRole and column == NAME:
            return marker_icon(row.marker, row.colour)
        return tip(f"{row.name}\n{_HELP[column]}") if role == Role.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row, text = index.row(), str(value)
        if role != Role.EditRole or text == self.data(index) or row >= len(self._store.document.classes):
            return False
        if index.column() == NAME:
            return self._store.apply("Rename a class", lambda document: classes.rename(document, row, text))
        return self._store.apply(
            "Set a prior", lambda document: classes.set_prior(document, row, typed_number(text))
        )


def _alignment(column: int) -> Qt.AlignmentFlag:
    return Align.AlignVCenter | (Align.AlignLeft if column == NAME else Align.AlignRight)
