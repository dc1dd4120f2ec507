"""Asks how many Fisher axes or principal components to keep."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_FIT_FEATURES
from gdaviz.model.document import Document
from gdaviz.model.edits import data
from gdaviz.model.estimation.reducer import Reducer, most_components
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.labels import caption
from gdaviz.ui.widgets.messages import run
from gdaviz.ui.widgets.progress_row import ProgressRow

_PCA = {"Principal components, standardised": True, "Principal components, in the data's own units": False}


class ReduceDialog(QDialog):
    """Once accepted, `reduced` is the new document."""

    def __init__(self, parent: QWidget, document: Document, reason: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle("Reduce the data")
        self.setMinimumWidth(420)
        self.reduced = self._document = document
        self.kind, self.count = QComboBox(), QSpinBox(minimum=1)
        if (document.dimension <= MAX_FIT_FEATURES or document.points.is_wide) and len(
            document.points.moments
        ) > 1:
            self.kind.addItem("Fisher axes")
        self.kind.addItems(list(_PCA))
        self._note = caption(
            reason or "The scores become the data. The axes are fitted on the training rows alone."
        )
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.progress = ProgressRow.of_dialog(self)
        buttons.accepted.connect(lambda: self.progress.turns.when_ready("Reduce", self._reduce))
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(self._note)
        form.addRow("&Onto", self.kind)
        form.addRow("&Axes to keep", self.count)
        form.addRow(self.progress, buttons)
        self.kind.currentIndexChanged.connect(self._limit)
        self._limit()
        self.count.setValue(10 if reason else 2)

    @staticmethod
    def ask(parent: QWidget, store: Store) -> None:
        dialog = ReduceDialog(parent, store.document)
        if run(dialog):
            store.apply("Reduce the data", lambda _: dialog.reduced)

    def _limit(self) -> None:
        points = self._document.points
        if self.kind.currentText() in _PCA:
            self.count.setMaximum(most_components(self._document.validation.unreduced))
        else:
            self.count.setMaximum(max(min(len(points.moments) - 1, points.dimension), 1))

    async def _reduce(self) -> None:
        document, count, standardise = self._document, self.count.value(), _PCA.get(self.kind.currentText())

        def work(_: object) -> Document:
            if standardise is not None and not document.has_fixed_reduction:
                return data.set_reducer(document, Reducer("pca", count, standardise))
            axes = data.first_axes(
                document, "fisher" if standardise is None else "pca", count, bool(standardise)
            )
            return data.reduce(document, axes)

        try:
            self.reduced = await in_background("Finding the axes", work)
        except InputError as refusal:
            self._note.setText(str(refusal))
        else:
            self.accept()
