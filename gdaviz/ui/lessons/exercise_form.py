"""The fields of the chosen step's exercise."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QLineEdit, QWidget

from gdaviz.files.lessons.lesson import LONGEST
from gdaviz.model.basics.errors import InputError
from gdaviz.model.course.exercise import MOST_CHOICES, Choice, Exercise, ExerciseKind
from gdaviz.model.course.quantities import QUANTITIES
from gdaviz.model.data.syntax import quoted_name
from gdaviz.model.document import Document
from gdaviz.ui.lessons.draft import Draft
from gdaviz.ui.widgets.inputs import Button, ComboBox, LiveLine, MenuButton, typed_number
from gdaviz.ui.widgets.labels import named

_KINDS: dict[ExerciseKind | None, str] = {
    None: "None",
    "sketch": "Draw the boundary",
    "number": "Type a number",
    "choice": "Pick a choice",
    "goal": "Reach a goal",
}
_EXAMPLES = {"number": "posterior of A, or a fixed number", "goal": "phi > 6 and `test error` < 0.1"}


def number_menu(text: str, draft: Draft, chosen: Callable[[str], object]) -> MenuButton:
    """Make a button that lists the quantities. One that needs a class is given the scene's first."""
    button = MenuButton(text, text, "Any of them can be followed by “of” a class and “under” a model")

    def choose(name: str) -> None:
        whose = draft.step.scene.classes[0].name if draft.step else ""
        chosen(f"{name} of {whose}" if QUANTITIES[name].of_class == "always" else name)

    for name, quantity in QUANTITIES.items():
        button.menu().addAction(name, partial(choose, name)).setToolTip(quantity.help)
    return button


class ExerciseForm(QWidget):
    def __init__(self, draft: Draft, present_scene: Callable[[], Document]) -> None:
        super().__init__()
        self._draft, self._form = draft, QFormLayout(self, verticalSpacing=4)
        self._kind = named(ComboBox(), "Exercise")
        self._kind.addItems(list(_KINDS.values()))
        self._kind.activated.connect(self._choose_kind)
        self._check = self._line("Check", "check", lambda text: self._set(check=text))
        self._numbers = number_menu("Insert a number's name", draft, self._insert_name)
        self._tolerance = self._line(
            "Tolerance", "choice", self._set_tolerance, "What rounding by hand needs"
        )
        self._hint = self._line("Hint", "hint", lambda text: self._set(hint=text), "Optional")
        self._form.addRow("Exercise", self._kind)
        self._form.addRow("Check", self._check)
        self._form.addRow("", self._numbers)
        self._form.addRow("Tolerance", self._tolerance)
        self._choices: list[tuple[QHBoxLayout, QLineEdit, QLineEdit]] = []
        for number in range(1, MOST_CHOICES + 1):
            text = self._line(f"Choice {number}", "choice", self._set_choices)
            when = self._line(f"When choice {number} is right", "check", self._set_choices, "Right when…")
            when.setToolTip(
                'A condition, such as winner == "A" or `test error` < 0.1; or “always”. '
                "Leave it empty for a wrong choice"
            )
            row = QHBoxLayout()
            row.addWidget(text)
            row.addWidget(when)
            self._form.addRow(f"Choice {number}", row)
            self._choices.append((row, text, when))
        self._solution = Button("", "Take the solution", "Page Down will go to what the window shows now")
        self._solution.clicked.connect(lambda: draft.set("solution", present_scene()))
        self._form.addRow("Solution", self._solution)
        self._form.addRow("Hint", self._hint)
        self._is_typing = False
        draft.changed.connect(self._fill)
        self._fill()

    @property
    def _exercise(self) -> Exercise | None:
        return self._draft.step.exercise if self._draft.step else None

    def _line(self, name: str, limit: str, edited: Callable[[str], object], hint: str = "") -> QLineEdit:
        line = named(LiveLine(maxLength=LONGEST[limit], placeholderText=hint), name)
        line.textEdited.connect(edited)
        return line

    def _insert_name(self, phrase: str) -> None:
        is_condition = list(_KINDS)[self._kind.currentIndex()] == "goal"
        self._check.insert(quoted_name(phrase) if is_condition else phrase)

    def _choose_kind(self, place: int) -> None:
        kind, step = list(_KINDS)[place], self._draft.step
        self._draft.set("exercise", kind and replace(self._exercise or Exercise(kind), kind=kind))
        if step and kind == "sketch":
            self._draft.set("controls", replace(step.controls, tool="Guess"))

    def _set(self, **fields: Any) -> None:
        if self._exercise and (changed := replace(self._exercise, **fields)) != self._exercise:
            self._is_typing = True
            self._draft.set("exercise", changed, typing_in=next(iter(fields)))
            self._is_typing = False

    def _set_tolerance(self, text: str) -> None:
        try:
            self._set(tolerance=min(abs(typed_number(text)), 1e300))
        except InputError:
            self._set(tolerance=None)

    def _set_choices(self, _: str) -> None:
        self._set(
            choices=tuple(
                Choice(text.text(), when.text()) for _, text, when in self._choices if text.text().strip()
            )
        )

    def _fill(self) -> None:
        if self._is_typing:  # or half a number, and a gap between choices, would be tidied away
            return
        exercise = self._exercise
        kind, shown = exercise.kind if exercise else None, exercise or Exercise("sketch")
        self._kind.setCurrentIndex(list(_KINDS).index(kind))
        self._check.setPlaceholderText(_EXAMPLES.get(shown.kind, ""))
        texts = {self._check: shown.check, self._hint: shown.hint}
        texts[self._tolerance] = "" if shown.tolerance is None else f"{shown.tolerance:.12g}"
        for place, (row, text, when) in enumerate(self._choices):
            choice = shown.choices[place] if place < len(shown.choices) else Choice("")
            texts |= {text: choice.text, when: choice.when}
            self._form.setRowVisible(row, kind == "choice")
        for line, words in texts.items():
            if line.text() != words:
                line.setText(words)
        for widget, kinds in (
            (self._check, _EXAMPLES),
            (self._numbers, _EXAMPLES),
            (self._tolerance, ["number"]),
            (self._solution, ["goal"]),
        ):
            self._form.setRowVisible(widget, kind in kinds)
        has_solution = self._draft.step and self._draft.step.solution
        self._solution.setText(
            "Replace it with the window's scene" if has_solution else "Take the window's scene"
        )
        self._form.setRowVisible(self._hint, kind is not None)
