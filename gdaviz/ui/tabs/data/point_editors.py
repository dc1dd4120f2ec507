"""The editors of a point's cells: a field for a coordinate, and a list for a class or a test mark."""

from __future__ import annotations

from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtWidgets import (
    QLineEdit,
    QStyleOptionViewItem,
    QWidget,
)

from gdaviz.model.data.points import UNLABELLED
from gdaviz.ui.tabs.choosers import ClassCombo
from gdaviz.ui.tabs.confusion import Index
from gdaviz.ui.tabs.data.points_model import PointsModel
from gdaviz.ui.widgets.inputs import TypingDelegate

_EDIT = Qt.ItemDataRole.EditRole


class PointEditors(TypingDelegate):
    def __init__(self, points: PointsModel) -> None:
        super().__init__(points)
        self._points = points

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        column = self._points.columns[index.column()]
        if column.kind == "feature":
            field = QLineEdit(parent)
            field.setAccessibleName(column.title)
            return field
        combo = ClassCombo(self._points.store, column.meaning, parent)
        combo.setToolTip("")
        if column.kind == "test":
            combo.addItem("training row", False)
            combo.addItem("test row", True)
        else:
            combo.offer([*range(len(self._points.store.document.classes)), UNLABELLED], UNLABELLED)
        combo.activated.connect(lambda: self._finish(combo))
        return combo

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, ClassCombo):
            editor.setCurrentIndex(editor.findData(index.data(_EDIT)))
        else:
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, ClassCombo):
            model.setData(index, editor.currentData())
        elif isinstance(editor, QLineEdit):
            model.setData(index, editor.text())

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        """Make an editor wider than its cell, which has no room for every digit."""
        cell, table = option.rect, editor.parentWidget()
        assert table
        width = min(max(cell.width(), editor.fontMetrics().horizontalAdvance("0" * 21)), table.width())
        editor.setGeometry(min(cell.left(), table.width() - width), cell.top(), width, cell.height())

    def _finish(self, editor: QWidget) -> None:
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)
