"""The Data tab: the points in a table, and the ways to type a point or a class."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import listed, only_if, plural
from gdaviz.model.data.points import UNLABELLED
from gdaviz.model.document import Document
from gdaviz.model.edits import points as edits
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.cells import brief
from gdaviz.ui.tabs.choosers import ClassCombo
from gdaviz.ui.tabs.data.points_view import PointsView
from gdaviz.ui.tabs.gaussian_editor import CurrentClassEditor, why_not_edited
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.inputs import Button, LineEdit, typed_number
from gdaviz.ui.widgets.labels import caption, tip
from gdaviz.ui.widgets.panel import Panel


def typed_point(text: str, features: Sequence[str]) -> list[float]:
    """Parse coordinates parted by spaces or semicolons, which leaves the comma for decimals, or by commas."""
    text = text.strip().strip("()[]").strip()
    parts = re.split(r"\s*;\s*|\s*,?\s+", text)
    if len(parts) != len(features):
        parts = text.split(",")
    if len(parts) != len(features):
        names = listed([brief(name) for name in features])
        raise InputError(f"Type {plural(len(features), 'number')}, with spaces between them: {names}.")
    return [typed_number(part) for part in parts]


class DataTab(Panel):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(store)
        self.table = PointsView(store)
        self._unknown: tuple[object, bool] = None, False  # whether it was chosen, and for which columns
        self.summary = caption()
        self.chosen_class = ClassCombo(store, "The class of the new point")
        self.entry = LineEdit()
        self.entry.setAccessibleName("Coordinates of a new point")
        self.entry.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.add = Button(
            "Add",
            "Add the typed point",
            "Add the typed point. One of unknown class is classified, not fitted",
        )
        self.shape = Button(
            "Mean and covariance",
            "Edit the mean and covariance",
            "Drag or type the current class's mean and covariance; its points follow",
        )
        self.shape.setCheckable(True)
        self.editor = CurrentClassEditor(store, true=False)
        grid = QGridLayout()
        grid.setContentsMargins(10, 6, 10, 10)
        grid.setSpacing(6)
        grid.addWidget(self.summary, 0, 0, 1, 9)
        grid.addWidget(self.chosen_class, 1, 0, 1, 3)
        grid.addWidget(self.entry, 1, 3, 1, 4)
        grid.addWidget(self.add, 1, 7, 1, 2)
        grid.addWidget(self.shape, 2, 0, 1, 9)
        grid.addWidget(self.editor, 3, 0, 1, 9)
        for column in range(9):
            grid.setColumnStretch(column, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.table, 1)
        layout.addLayout(grid)
        self.chosen_class.activated.connect(self._choose)
        self.entry.returnPressed.connect(self._add)
        self.add.clicked.connect(self._add)
        self.editor.hide()
        self.shape.toggled.connect(self.editor.setVisible)

    def watched(self) -> tuple[object, ...]:
        return *super().watched(), self.store.selection, self.store.current_class

    def refresh(self) -> None:
        store, document = self.store, self.store.document
        self.table.refresh()
        self.summary.setText(self._summary())
        if store.gesture:
            return
        self.chosen_class.offer([UNLABELLED, *range(len(document.classes))], self._label)
        names = [brief(name) for name in edits.typed_columns(document)]
        self.entry.setPlaceholderText(", ".join(names) if len(names) <= 2 else f"{len(names):,} numbers")
        self.entry.setToolTip(tip(f"Type {listed(names)} of a new point, then press Enter"))
        self.shape.forbid(why_not_edited(document, store.current_class, true=False))

    @property
    def _label(self) -> int:
        """A specimen typed into measured data is of unknown class, until the user says otherwise."""
        document = self.store.document
        unknown = self._unknown[1] if self._unknown[0] is document.schema else not document.drawn
        return UNLABELLED if unknown else self.store.current_class

    def _choose(self) -> None:
        label = self.chosen_class.currentData()
        self._unknown = self.store.document.schema, label == UNLABELLED
        if label != UNLABELLED:
            self.store.choose_class(label)

    def _summary(self) -> str:
        document, chosen = self.store.document, len(self.store.selection)
        if not len(document.points):
            return "No points yet. Click the plot, or type one."
        parts = [plural(len(document.points), "point"), *only_if(chosen, [f"{chosen:,} selected"])]
        if document.dimension > 2:
            parts.append(f"predicted from all {document.dimension:,} features")
        return " · ".join(parts)

    def _add(self) -> None:
        store, text, label = self.store, self.entry.text(), self._label

        def edit(document: Document) -> Document:
            return edits.add(document, typed_point(text, edits.typed_columns(document)), label)

        def select() -> None:
            self.entry.setText("")  # clear() could be undone
            store.select(np.array([len(store.document.points) - 1]))

        store.apply("Type a point", edit, then=select, on_rows=False)
