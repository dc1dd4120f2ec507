"""A confusion matrix as an item model: true classes down, predicted ones across."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from gdaviz.figure.style import Colour
from gdaviz.model.arrays import Ints
from gdaviz.model.dataset import UNLABELLED
from gdaviz.model.judging.tally import Confusion, Tally
from gdaviz.model.remarks import plural
from gdaviz.ui.controls.labels import tip
from gdaviz.ui.look.icons import marker_icon
from gdaviz.ui.store import Store
from gdaviz.ui.tabs.painting.faces import qt_colour

Role = Qt.ItemDataRole
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class Verdicts(NamedTuple):
    confusion: Confusion
    rows: Callable[[], tuple[Ints, Ints]]  # every point's label, negative if it is not counted, and decision

    @staticmethod
    def on_training(tally: Tally) -> Verdicts:
        return Verdicts(tally.training, lambda: (tally.points.fitted_labels, tally.predicted))

    @staticmethod
    def on_test(tally: Tally, confusion: Confusion) -> Verdicts:
        points = tally.points
        return Verdicts(
            confusion, lambda: (np.where(points.held_out, points.labels, UNLABELLED), tally.predicted)
        )


class Heading(NamedTuple):
    name: str
    marker: str
    colour: Colour


class ConfusionModel(QAbstractTableModel):
    """Of the store's classes. It signals only what has changed, so most frames repaint nothing."""

    def __init__(self, store: Store, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.store = store
        self.headings: list[Heading] = []
        self.counts: list[list[int]] = []
        self.is_stale = False
        self._verdicts: Verdicts | None = None
        self._points = store.document.points  # those that were counted

    def show(self, verdicts: Verdicts | None) -> None:
        """With None, the counts that are on show are marked as out of date."""
        store = self.store
        self._verdicts, self._points = verdicts, store.document.points
        classes = store.document.classes
        headings = [Heading(each.name, each.marker, store.class_colour(i)) for i, each in enumerate(classes)]
        counts, size = verdicts.confusion.counts.tolist() if verdicts else self.counts, len(classes)
        if size != len(self.headings):
            self.beginResetModel()
            self.headings, self.is_stale = headings, verdicts is None
            self.counts = counts if verdicts else [[0] * size] * size
            self.endResetModel()
            return
        restyled = headings != self.headings or self.is_stale != (verdicts is None)
        rows = [row for row in range(size) if restyled or counts[row] != self.counts[row]]
        self.headings, self.counts, self.is_stale = headings, counts, verdicts is None
        if restyled:
            for orientation in Qt.Orientation:
                self.headerDataChanged.emit(orientation, 0, size - 1)
        if rows:
            self.dataChanged.emit(self.index(rows[0], 0), self.index(rows[-1], size - 1))

    def members(self, index: Index) -> Ints | None:
        """The points in a cell; None while the counts are out of date."""
        if self._verdicts is None or self._points is not self.store.document.points:
            return None
        labels, decisions = self._verdicts.rows()
        return np.flatnonzero((labels == index.row()) & (decisions == index.column()))

    def as_text(self) -> str:
        names = [each.name for each in self.headings]
        rows = ([name, *map(str, row)] for name, row in zip(names, self.counts, strict=True))
        return "\n".join("\t".join(row) for row in (["true \\ predicted", *names], *rows))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.rowCount(parent)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        count = self.counts[index.row()][index.column()]
        if role == Role.DisplayRole:
            return f"{count:,}"
        if role in (Role.ToolTipRole, Role.AccessibleDescriptionRole):
            true, predicted = self.headings[index.row()].name, self.headings[index.column()].name
            text = f"{plural(count, 'point')} of {true} classified as {predicted}. Click to select them."
            text = "Being worked out again." if self.is_stale else text
            return tip(text) if role == Role.ToolTipRole else text
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if not 0 <= section < len(self.headings):
            return None
        name, marker, colour = self.headings[section]
        across = orientation == Qt.Orientation.Horizontal
        match role:
            case Role.DisplayRole:
                return name
            case Role.DecorationRole:
                return marker_icon(marker, colour)
            case Role.ForegroundRole:
                return qt_colour(self.store.style.text_colour(colour))
            case Role.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignCenter if across else Qt.AlignmentFlag.AlignLeft
            case Role.ToolTipRole:
                return tip(f"Classified as {name}" if across else f"Truly {name}")
        return None
