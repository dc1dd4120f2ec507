"""The fields of the chosen step, over a preview of its words."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from gdaviz.files.lessons.lesson import LONGEST, Step
from gdaviz.model.document import Document
from gdaviz.ui.features.table import INSTRUMENTS
from gdaviz.ui.lessons.draft import Draft
from gdaviz.ui.lessons.prose import ProseView, paragraphs
from gdaviz.ui.tabs.table import TABS
from gdaviz.ui.tools.table import TOOLS

_LINES = {
    "title": ("Title", ""),
    "task": ("Try", "A thing to do on the plot"),
    "question": ("Question", "Optional"),
    "answer": ("Answer", "Hidden until Page Down"),
}
_PREVIEW_MS, _PREVIEW_PIXELS = 150, 14  # typesetting waits for a pause in the typing


class StepForm(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._filling = draft, False
        self._form = QFormLayout()
        self._lines: dict[str, QLineEdit] = {}
        self._caption = QPlainTextEdit(tabChangesFocus=True)
        self._caption.setPlaceholderText(r"Plain text, with LaTeX between dollar signs: $\Sigma^{-1}$")
        self._caption.setAccessibleName("Caption")
        self._caption.setMinimumHeight(3 * self.fontMetrics().height())
        self._caption.textChanged.connect(self._caption_typed)
        for field, (label, hint) in _LINES.items():
            line = self._lines[field] = QLineEdit(maxLength=LONGEST[field], placeholderText=hint)
            line.setAccessibleName(label)
            line.textEdited.connect(partial(draft.set, field))
            self._form.addRow(label, line)
        self._form.insertRow(1, "Caption", self._caption)
        self._guess = QCheckBox("Hide the boundary until the class has guessed")
        self._guess.setAccessibleName("Hide the boundary")
        self._guess.clicked.connect(lambda: draft.set("guess", self._guess.isChecked()))
        instruments = {(name,): feature.title for name, feature in INSTRUMENTS.items()}
        panels = {None: "No left panel", (): "Classes and layers"}
        self._choices = {
            "tool": self._choice("tool", "Tool", {tool.name: f"{tool.name} tool" for tool in TOOLS}),
            "instruments": self._choice("instruments", "Left panel", panels | instruments),
            "tab": self._choice(
                "tab", "Right panel", {None: "No right panel"} | {name: f"{name} tab" for name in TABS}
            ),
        }
        row = QHBoxLayout()
        for box, _ in self._choices.values():
            row.addWidget(box, 1)
        self._form.addRow("Controls", row)
        self._form.addRow("", self._guess)
        self.preview = ProseView("Preview", _PREVIEW_PIXELS)
        self._pause = QTimer(self, singleShot=True, interval=_PREVIEW_MS)
        self._pause.timeout.connect(self._show_preview)
        self._arrange()
        draft.changed.connect(self._fill)
        self._fill()

    def start_typing(self) -> None:
        self._lines["title"].setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pause.start()

    def _arrange(self) -> None:
        card = QFrame(frameShape=QFrame.Shape.StyledPanel)
        card.setAutoFillBackground(True)
        card.setBackgroundRole(self.palette().ColorRole.Base)
        card.setMinimumHeight(8 * self.fontMetrics().height())
        QVBoxLayout(card).addWidget(self.preview)
        self._form.addRow("Preview", card)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.setLayout(self._form)
        title, *others = self._lines.values()
        order = [title, self._caption, *others, *(box for box, _ in self._choices.values()), self._guess]
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)

    def _choice(self, field: str, name: str, titles: dict[Any, str]) -> tuple[QComboBox, list[Any]]:
        box, values = QComboBox(), list(titles)
        box.setAccessibleName(name)
        box.addItems(list(titles.values()))

        def choose(place: int) -> None:
            if step := self._draft.step:
                self._draft.set("controls", replace(step.controls, **{field: values[place]}))

        box.activated.connect(choose)
        return box, values

    def _caption_typed(self) -> None:
        """Take the typed caption. As in the other fields, what there is no room for is refused."""
        if self._filling:
            return
        if (excess := len(self._caption.toPlainText()) - LONGEST["caption"]) > 0:
            cursor = self._caption.textCursor()
            cursor.movePosition(cursor.MoveOperation.PreviousCharacter, cursor.MoveMode.KeepAnchor, excess)
            cursor.removeSelectedText()
        self._draft.set("caption", self._caption.toPlainText()[: LONGEST["caption"]])

    def _fill(self) -> None:
        self.setEnabled(self._draft.step is not None)
        step, self._filling = self._draft.step or Step(Document()), True
        for field, line in self._lines.items():
            if line.text() != getattr(step, field):
                line.setText(getattr(step, field))
                line.setCursorPosition(0)
        if self._caption.toPlainText() != step.caption:
            self._caption.setPlainText(step.caption)
        self._guess.setChecked(step.guess)
        opened = step.controls.instruments
        shown = replace(step.controls, instruments=opened and opened[:1])
        for field, (box, values) in self._choices.items():
            box.setCurrentIndex(values.index(getattr(shown, field)))
        self._filling = False
        self._pause.start()

    def _show_preview(self) -> None:
        parts = paragraphs(self._draft.step, with_answer=True) if self._draft.step else []
        self.preview.write(parts)
        self.preview.fit([parts], _PREVIEW_PIXELS, self.preview.height())
