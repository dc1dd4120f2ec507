"""Choosing a class, or two."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QStyleOptionComboBox, QWidget

from gdaviz.model.data.points import UNLABELLED
from gdaviz.model.edits import options
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.cells import brief
from gdaviz.ui.widgets.icons import marker_icon
from gdaviz.ui.widgets.inputs import ComboBox
from gdaviz.ui.widgets.labels import caption

_FURNITURE = 30  # pixels of arrow, frame and padding


class ClassCombo(ComboBox):
    """Each item's data is its class's index, or UNLABELLED. It takes the width that it is given."""

    def __init__(self, store: Store, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._store = store
        self._offered: object = None
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def offer(self, indices: Sequence[int], current: int) -> None:
        store = self._store
        classes = store.document.classes
        if self._offered != (indices, classes, store.style):
            self._offered = indices, classes, store.style
            self.clear()
            for index in indices:
                if index == UNLABELLED:
                    self.addItem("unknown", index)
                    continue
                mark = marker_icon(classes[index].marker, store.class_colour(index))
                self.addItem(mark, brief(classes[index].name, 40), index)
        self.setCurrentIndex(indices.index(current) if current in indices else -1)

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        marker = 0 if option.currentIcon.isNull() else self.iconSize().width()
        room = self.width() - _FURNITURE - marker
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room
        )

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + _FURNITURE)
        super().showPopup()


class PairChooser(QWidget):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self._store = store
        self.first = ClassCombo(store, "The class for which f is positive")
        self.second = ClassCombo(store, "The class for which f is negative")
        self._shown = (0, 1)
        between = caption("against")
        between.setWordWrap(False)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 2, 0, 2)
        layout.addWidget(self.first, 1)
        layout.addWidget(between)
        layout.addWidget(self.second, 1)
        self.first.activated.connect(self._chosen)
        self.second.activated.connect(self._chosen)
        self.hide()

    def places(self, classes: tuple[int, ...]) -> tuple[int, int]:
        """Return where the chosen two stand among the classifier's two or more classes."""
        a, b = self._store.analysis.pair or (0, 1)
        if len(classes) > 2:
            self._shown = classes[a], classes[b]
            self.first.offer(classes, classes[a])
            self.second.offer(classes, classes[b])
        return a, b

    def _chosen(self) -> None:
        first, second = self.first.currentData(), self.second.currentData()
        pair = self._shown[::-1] if first == second else (first, second)
        self._store.apply("Choose a pair", lambda document: options.instruments(document, pair=pair))
