"""The words and the controls of the chosen step, over a preview."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QPlainTextEdit,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from gdaviz.figure.live_numbers import LIVE, MATHS, filled
from gdaviz.files.lessons.lesson import LONGEST, Step
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.course.derivation import THINGS, lines_of, pieces
from gdaviz.model.course.quantities import Waiting
from gdaviz.model.course.reading import Reader
from gdaviz.model.document import Document
from gdaviz.ui.core.jobs import Jobs
from gdaviz.ui.features.registry import INSTRUMENTS
from gdaviz.ui.lessons.draft import Draft
from gdaviz.ui.lessons.exercise_form import ExerciseForm, number_menu
from gdaviz.ui.lessons.prose import Passage, ProseView, paragraphs, with_numbers
from gdaviz.ui.tabs.registry import TABS
from gdaviz.ui.tools.registry import TOOLS
from gdaviz.ui.widgets.inputs import ComboBox, LiveLine
from gdaviz.ui.widgets.labels import caption, named

_PASSAGES = {
    "caption": (
        "Caption",
        r"Plain text, with $\LaTeX$, $$displayed formulas$$ and live numbers: {{errors}}",
        3,
    ),
    "task": ("Try", "A thing to do on the plot", 2),
    "question": ("Question", "Optional", 2),
    "answer": ("Answer", "Hidden until Page Down", 2),
    "derivation": ("Derivation", r"A line for each Page Down. [[A: $\mu_A$]] is a term in A's colour", 9),
}
_SWITCHES = {
    "guess": "Hide the boundary until it is revealed",
    "carries_on": "Carry on with the points of the step before",
    "deals": "Offer fresh numbers",
}
_PREVIEW_MS, _PREVIEW_PIXELS = 150, 13  # typesetting waits for a pause in the typing


class _Passage(QPlainTextEdit):
    """As in a one-line field, what there is no room for is refused."""

    edited = Signal(str)
    entered = Signal()

    def __init__(self, name: str, hint: str, lines: int, longest: int) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=hint)
        self.setAccessibleName(name)
        self.setFixedHeight(lines * self.fontMetrics().height() + 12)
        self._longest, self._filling = longest, False
        self.textChanged.connect(self._typed)

    def fill(self, text: str) -> None:
        if self.toPlainText() != text:
            self._filling = True
            self.setPlainText(text)
            self._filling = False

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.entered.emit()

    def _typed(self) -> None:
        if self._filling:
            return
        if (excess := len(self.toPlainText()) - self._longest) > 0:
            cursor = self.textCursor()
            cursor.movePosition(cursor.MoveOperation.PreviousCharacter, cursor.MoveMode.KeepAnchor, excess)
            cursor.removeSelectedText()
        self.edited.emit(self.toPlainText()[: self._longest])


class StepForm(QWidget):
    def __init__(self, draft: Draft, present_scene: Callable[[], Document]) -> None:
        super().__init__()
        self._draft, self._jobs = draft, Jobs(self)
        self._analysis = Analysis(Document())
        self._title = named(LiveLine(maxLength=LONGEST["title"]), "Title")
        self._title.textEdited.connect(partial(draft.set, "title"))
        self._passages = {field: _Passage(*about, LONGEST[field]) for field, about in _PASSAGES.items()}
        self._typing_in = self._passages["caption"]
        self._switches = {field: named(QCheckBox(text), text) for field, text in _SWITCHES.items()}
        instruments = {(name,): feature.title for name, feature in INSTRUMENTS.items()}
        self._choices = {
            "tool": self._choice("tool", "Tool", {tool.name: tool.name for tool in TOOLS}),
            "instruments": self._choice(
                "instruments", "Left panel", {None: "None", (): "Classes and layers"} | instruments
            ),
            "tab": self._choice("tab", "Right panel", {None: "None"} | {name: name for name in TABS}),
        }
        self.tabs = named(QTabWidget(), "Parts of the step")
        self.tabs.addTab(self._words(), "Words")
        self.tabs.addTab(self._passages["derivation"], "Derivation")
        self.tabs.addTab(ExerciseForm(draft, present_scene), "Exercise")
        self.tabs.addTab(self._controls(), "Controls")
        self.preview, self.fault = ProseView("Preview", _PREVIEW_PIXELS), caption()
        self.fault.setAccessibleName("What is wrong with the step")
        self.fault.setForegroundRole(self.palette().ColorRole.Link)
        # The editor sets this below what scrolls, so that it stays in sight while one types.
        self.card = QFrame(frameShape=QFrame.Shape.StyledPanel)
        self.card.setAutoFillBackground(True)
        self.card.setBackgroundRole(self.palette().ColorRole.Base)
        self.card.setFixedHeight(7 * self.fontMetrics().height())
        inside, column = QVBoxLayout(self.card), QVBoxLayout(self)
        inside.addWidget(self.preview, 1)
        inside.addWidget(self.fault)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.tabs)
        column.addStretch()
        self._pause = QTimer(self, singleShot=True, interval=_PREVIEW_MS)
        self._pause.timeout.connect(self._show_preview)
        self._jobs.changed.connect(self._show_preview)
        self.tabs.currentChanged.connect(self._show_preview)
        draft.changed.connect(self._fill)
        self._fill()

    def start_typing(self) -> None:
        self.tabs.setCurrentIndex(0)
        self._title.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pause.start()

    def _words(self) -> QWidget:
        page = QWidget()
        form = QFormLayout(page, verticalSpacing=4)
        form.addRow("Title", self._title)
        for field, passage in self._passages.items():
            passage.edited.connect(partial(self._draft.set, field))
            passage.entered.connect(partial(setattr, self, "_typing_in", passage))
            if field != "derivation":
                form.addRow(passage.accessibleName(), passage)
        form.addRow("", number_menu("Insert a live number", self._draft, self._insert))
        return page

    def _insert(self, phrase: str) -> None:
        self._typing_in.insertPlainText("{{" + phrase + "}}")
        self._typing_in.setFocus()

    def _controls(self) -> QWidget:
        page = QWidget()
        form = QFormLayout(page)
        for box, _ in self._choices.values():
            form.addRow(box.accessibleName(), box)
        for field, switch in self._switches.items():
            switch.clicked.connect(partial(self._switch, field))
            form.addRow(switch)
        form.addRow(
            caption("Sliders and numbers on the picture belong to the scene: see View > Card with a control.")
        )
        return page

    def _switch(self, field: str, _: bool = False) -> None:
        self._draft.set(field, self._switches[field].isChecked())

    def _choice(self, field: str, name: str, titles: dict[Any, str]) -> tuple[QComboBox, list[Any]]:
        box, values = named(ComboBox(), name), list(titles)
        box.addItems(list(titles.values()))

        def choose(place: int) -> None:
            if step := self._draft.step:
                self._draft.set("controls", replace(step.controls, **{field: values[place]}))

        box.activated.connect(choose)
        return box, values

    def _fill(self) -> None:
        self.setEnabled(self._draft.step is not None)
        step = self._draft.step or Step(Document())
        if self._title.text() != step.title:
            self._title.setText(step.title)
            self._title.setCursorPosition(0)
        for field, passage in self._passages.items():
            passage.fill(getattr(step, field))
        for field, switch in self._switches.items():
            switch.setChecked(getattr(step, field))
        opened = step.controls.instruments
        shown = replace(step.controls, instruments=opened and opened[:1])
        for field, (box, values) in self._choices.items():
            box.setCurrentIndex(values.index(getattr(shown, field)))
        self._pause.start()

    def _show_preview(self) -> None:
        step = self._draft.step or Step(Document())
        if self._analysis.document is not step.scene:
            self._analysis = Analysis(step.scene)
        with self._jobs.asking(start=True) as result:
            reader = Reader(self._analysis, result)
            parts = with_numbers(paragraphs(step, answered=True), partial(filled, reader=reader))
            self.fault.setText(fault_in(step, reader))
            if self.tabs.currentWidget() is self._passages["derivation"]:
                lines = ("".join(piece.text for piece in pieces(each)) for each in lines_of(step.derivation))
                parts = [Passage("", filled(each, reader)) for each in lines] or parts
        self.fault.setVisible(bool(self.fault.text()))
        self.preview.write(parts)
        self.preview.fit([parts], _PREVIEW_PIXELS, self.preview.height())


def fault_in(step: Step, reader: Reader) -> str:
    """Say if a live number names nothing, or if the exercise cannot be marked."""
    words = " ".join([*(getattr(step, field) for field in _PASSAGES), step.hint])
    checks: list[Callable[[], object]] = [
        partial(reader.read, phrase) for phrase in LIVE.findall(MATHS.sub(" ", words))
    ]
    if step.exercise:
        checks.append(partial(step.exercise.verify, reader))
    for piece in (piece for line in lines_of(step.derivation) for piece in pieces(line)):
        if piece.tag and piece.thing_in(step.scene) is None:
            return f"“{piece.tag}” is no class, and none of {', '.join(THINGS)}."
    for check in checks:
        try:
            with suppress(Waiting):
                check()
        except InputError as error:
            return str(error)
    return ""
