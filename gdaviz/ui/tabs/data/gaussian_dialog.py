"""Typing a class's mean and covariance, or its true Gaussian."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLineEdit, QVBoxLayout, QWidget

from gdaviz.model.arrays import Floats
from gdaviz.model.document import Document
from gdaviz.model.edits import classes, shaping
from gdaviz.model.errors import InputError
from gdaviz.model.gaussian import Gaussian
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.cells import brief
from gdaviz.ui.widgets.inputs import typed_number
from gdaviz.ui.widgets.labels import caption, heading, plain, tip

Buttons = QDialogButtonBox.StandardButton


def why_not_typed(document: Document, index: int, true: bool) -> str | None:
    """Return why the dialog cannot be used for this class, if that is so."""
    if true:
        return None if document.dimension == 2 else "True Gaussians need data with exactly two features."
    if document.dimension > 2:
        return f"A mean and covariance can be typed for one or two features, not for {document.dimension:,}."
    if index not in document.points.moments:
        return f"{brief(document.classes[index].name)} has no training points to move yet."
    return None


class _Field(QLineEdit):
    """Shows a number rounded, and gives it back whole unless it is typed over."""

    def __init__(self, name: str, value: float, size: float) -> None:
        digits = 6 + int(np.log10(max(abs(value) / size, 1))) if size else 12
        super().__init__(f"{value:z.{min(digits, 17)}g}")
        self._first = self.text(), value
        self.setAccessibleName(name)
        self.setToolTip(tip(name))
        self.setAlignment(Qt.AlignmentFlag.AlignRight)

    @property
    def is_changed(self) -> bool:
        return self.text() != self._first[0]

    def value(self) -> float:
        try:
            return typed_number(self.text()) if self.is_changed else self._first[1]
        except InputError as refusal:
            self.setFocus()
            self.selectAll()
            raise InputError(f"{self.accessibleName()}: {refusal}") from refusal


class GaussianDialog(QDialog):
    """Where `why_not_typed` has a reason, the dialog gives it in place of the fields."""

    def __init__(self, parent: QWidget | None, store: Store, index: int, true: bool) -> None:
        super().__init__(parent)
        self._store, self._index, self._true = store, index, true
        document = store.document
        name = brief(document.classes[index].name, 40)
        self.setWindowTitle("True Gaussian" if true else "Mean and covariance")
        self.means: list[_Field] = []
        self.covariances: list[list[_Field]] = []
        self.prior: _Field | None = None
        self.message = caption()
        self.message.setForegroundRole(QPalette.ColorRole.BrightText)
        self.message.hide()
        self.buttons = QDialogButtonBox(Buttons.Cancel)
        self.buttons.accepted.connect(lambda: self._attempt(self._typed_truth if true else self._typed_shape))
        self.buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 14)
        layout.setSpacing(10)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        layout.addWidget(
            heading(f"The true Gaussian of {name}" if true else f"The mean and covariance of {name}")
        )
        reason = why_not_typed(document, index, true)
        purpose = "The points are moved and stretched until they have exactly these."
        if true:
            purpose = "The Gaussian that this class is really drawn from. Its points stay as they are."
        layout.addWidget(caption(reason or purpose))
        if not reason:
            layout.addLayout(self._fields(document))
            self.buttons.addButton(Buttons.Ok).setDefault(True)
            self.means[0].setFocus()
            self.means[0].selectAll()
        if true and document.classes[index].truth:
            self.remove = self.buttons.addButton("Remove", QDialogButtonBox.ButtonRole.ResetRole)
            self.remove.setToolTip("Take the true Gaussian away; the points stay")
            self.remove.setAutoDefault(False)
            self.remove.clicked.connect(lambda: self._attempt(lambda d: shaping.set_truth(d, index, None)))
        layout.addWidget(self.message)
        layout.addWidget(self.buttons)

    def _start(self, document: Document) -> tuple[Floats, Floats]:
        """Return the truth where there is one; else the class's own shape; else the unit circle."""
        truth = document.classes[self._index].truth
        if self._true and truth:
            return truth.gaussian.mean, truth.gaussian.covariance
        if self._index not in document.points.moments:
            return np.zeros(2), np.eye(2)
        shape = shaping.own_shape(document, self._index)
        usable = not self._true or shape.rank == 2
        return shape.mean, shape.covariance if usable else np.eye(2)

    def _fields(self, document: Document) -> QGridLayout:
        mean, covariance = self._start(document)
        names, grid = [brief(name, 18) for name in document.features], QGridLayout()
        size = len(names)
        grid.setHorizontalSpacing(8)
        grid.addWidget(plain("Mean μ"), 1, 0)
        grid.addWidget(plain("Covariance Σ"), 3, 0)
        grid.setRowMinimumHeight(2, 4)
        for i, name in enumerate(names):
            title = caption(name)
            title.setWordWrap(False)
            grid.addWidget(title, 0, i + 1, Qt.AlignmentFlag.AlignHCenter)
            self.means.append(_Field(f"Mean of {name}", float(mean[i]), float(covariance[i, i]) ** 0.5))
            grid.addWidget(self.means[i], 1, i + 1)
        for i, j in np.ndindex(size, size):
            meaning = f"Variance of {names[i]}" if i == j else f"Covariance of {names[i]} and {names[j]}"
            if j == 0:
                self.covariances.append([])
            self.covariances[i].append(_Field(meaning, covariance.item(i, j), abs(covariance.item(i, j))))
            grid.addWidget(self.covariances[i][j], 3 + i, j + 1)
        if size == 2:
            upper, lower = self.covariances[0][1], self.covariances[1][0]
            upper.textEdited.connect(lower.setText)
            lower.textEdited.connect(upper.setText)
        if self._true:
            self.prior = _Field("True prior", shaping.true_prior(document, self._index), 1)
            self.prior.setToolTip(
                "The share of fresh points that come from this class; the others share the rest"
            )
            if not any(each.truth for i, each in enumerate(document.classes) if i != self._index):
                self.prior.setEnabled(False)
                self.prior.setToolTip("The prior is 1 until another class has a true Gaussian too")
            grid.setRowMinimumHeight(5, 4)
            grid.addWidget(plain("True prior"), 6, 0)
            grid.addWidget(self.prior, 6, 1)
        return grid

    def _typed(self) -> tuple[list[float], list[list[float]]]:
        return [field.value() for field in self.means], [[f.value() for f in row] for row in self.covariances]

    def _typed_shape(self, document: Document) -> Document:
        mean, covariance = self._typed()
        if any(field.is_changed for row in self.covariances for field in row):
            return shaping.reshape(document, self._index, Gaussian.of(mean, covariance))
        if any(field.is_changed for field in self.means):
            return shaping.transform(document, shaping.own_shape(document, self._index), np.array(mean))
        return document

    def _typed_truth(self, document: Document) -> Document:
        assert self.prior
        document = shaping.set_truth(document, self._index, Gaussian.of(*self._typed()))
        return (
            classes.set_true_prior(document, self._index, self.prior.value())
            if self.prior.is_changed
            else document
        )

    def _attempt(self, edit: Callable[[Document], Document]) -> None:
        try:
            edited = edit(self._store.document)
        except InputError as refusal:
            self.message.setText(str(refusal))
            self.message.show()
            return
        self._store.apply(
            "Change a true Gaussian" if self._true else "Type a class's shape", lambda _: edited
        )
        self.accept()
