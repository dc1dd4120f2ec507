"""The card on which a step's exercise is answered, and marked against the live scene."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QToolButton, QVBoxLayout, QWidget

from gdaviz.figure.live_numbers import filled, written
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import only_if
from gdaviz.model.course.exercise import MOST_CHOICES, Exercise, calculated
from gdaviz.model.course.quantities import Waiting
from gdaviz.model.course.reading import Reader, comparisons
from gdaviz.model.course.sketch import GuessScore
from gdaviz.model.data.expressions import Formula
from gdaviz.model.edits.dealing import MOST_DEALS
from gdaviz.ui.core.jobs import Jobs
from gdaviz.ui.core.store import Store
from gdaviz.ui.lessons.playing import StepState
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.cards import Card
from gdaviz.ui.widgets.inputs import LineEdit, SpinBox, typed_number
from gdaviz.ui.widgets.labels import heading, menu_text, named, plain

_TITLES = {"sketch": "Your guess", "number": "Your answer", "choice": "Choose one", "goal": "Your goal"}
# Lines that are kept for how things stand, so that an answer moves nothing.
_STATUS_LINES = {"sketch": 5, "goal": 2}
_WANTED = {"==": "", "!=": "not ", "<": "below ", ">": "above ", "<=": "at most ", ">=": "at least "}
_RIGHT, _WRONG = "✓", "✗"
_SYMBOLS = {"phi": "Φ", "auc": "AUC", "full errors": "Errors on all the ticked features"}


class ExerciseCard(QObject):
    solved = Signal()
    marked = Signal()  # an answer was given, right or wrong
    help_asked = Signal()  # for the hint, and after that the answer
    dealt = Signal(int)

    def __init__(self, store: Store, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._store, self._canvas, self._jobs = store, canvas, Jobs(self)
        self._visit: StepState | None = None
        self._shown_deal = 1
        self._given: str | int | None = None  # a typed number or a choice's place, until it is marked
        self._marked, self.is_goal_met = "", False
        self._jobs.changed.connect(self._refresh)
        self.field = named(LineEdit(placeholderText="A number"), "Your answer")
        self.field.returnPressed.connect(self._enter)
        self._check = _button("Check", self._enter)
        self.choices = [_button("", partial(self._give, place)) for place in range(MOST_CHOICES)]
        self.status, self.verdict = plain(), heading("")
        self.status.setAccessibleName("How it stands")
        self.verdict.setAccessibleName("Verdict")
        self._help = QToolButton()  # flat, so that it is not taken for a choice
        self._help.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._help.clicked.connect(self.help_asked)
        self._deal = SpinBox(prefix="Set ", minimum=1, maximum=MOST_DEALS)
        self._deal.setKeyboardTracking(False)
        self._deal.setAccessibleName("New numbers")
        self._deal.setToolTip("New numbers. The same set gives everyone the same ones")
        self._deal.valueChanged.connect(self.dealt)
        self.card = canvas.cards.add(Card("Exercise", self._arrange()), on_top=True)

    def follow(self, visit: StepState | None) -> None:
        deal = visit.deal if visit else 1  # Undo can change it
        if visit is not self._visit or deal != self._shown_deal:
            self._visit, self._shown_deal = visit, deal
            self.clear()
        self._refresh()

    def clear(self) -> None:
        """Start afresh, but for an answer that was kept with the lesson."""
        self._given, self._marked, self.is_goal_met = None, "", False
        self.field.clear()
        if self._visit and self._visit.step.is_question and (attempt := self._visit.attempt):
            self._marked = f"{_RIGHT if attempt.is_right else _WRONG} Your answer was: {attempt.answer}"

    def _arrange(self) -> QWidget:
        body, typing, foot = QWidget(), QHBoxLayout(), QHBoxLayout()
        typing.addWidget(self.field, 1)
        typing.addWidget(self._check)
        foot.addWidget(self._deal)
        foot.addStretch()
        foot.addWidget(self._help)
        column = QVBoxLayout(body)
        column.setContentsMargins(6, 5, 4, 6)
        column.setSpacing(5)
        column.addLayout(typing)
        for widget in (*self.choices, self.status, self.verdict):
            column.addWidget(widget)
        for label in (self.status, self.verdict):
            label.setWordWrap(True)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        column.addLayout(foot)
        return body

    def _enter(self) -> None:
        self._give(self.field.text())

    def _give(self, answer: str | int) -> None:
        self._store.interrupt()
        self._given = answer
        self._refresh()

    def _refresh(self) -> None:
        visit, store = self._visit, self._store
        exercise = visit.step.exercise if visit else None
        self.card.setVisible(bool(visit and (exercise or visit.step.deals)))
        if visit is None or self.card.isHidden():
            return
        kind = exercise.kind if exercise else ""
        with self._jobs.asking(start=store.gesture is None) as result:
            reader = (
                visit.reader(store.analysis, result)
                if visit.step.is_question
                else Reader(store.analysis, result)
            )
            status, is_solved = self._stand(visit, exercise, reader) if exercise else ("", False)
            texts = (
                [filled(choice.text, reader) for choice in exercise.choices]
                if exercise and kind == "choice"
                else []
            )
        self.card.title.setText(_TITLES.get(kind, "New numbers"))
        for place, button in enumerate(self.choices):
            button.setVisible(place < len(texts))
            if place < len(texts):
                button.setText(menu_text(texts[place]))
                button.setAccessibleName(texts[place])
        for widget in (self.field, self._check):
            widget.setVisible(kind == "number")
        for label, text, lines in (
            (self.status, status, _STATUS_LINES.get(kind, 0)),
            (self.verdict, self._marked, 1 if kind in ("number", "choice", "goal") else 0),
        ):
            label.setText(text)
            label.setVisible(bool(text or lines))
            label.setMinimumHeight(lines * label.fontMetrics().lineSpacing())
        is_right = self._marked.startswith(_RIGHT)
        self.verdict.setForegroundRole(QPalette.ColorRole.Link if is_right else QPalette.ColorRole.BrightText)
        self._help.setText(
            "Hint…" if visit.withholds_hint else "Compare…" if kind == "sketch" else "Show the answer…"
        )
        self._help.setAccessibleName(self._help.text().removesuffix("…"))
        policy = self._help.sizePolicy()
        policy.setRetainSizeWhenHidden(kind in _STATUS_LINES)  # otherwise the answer's line takes its place
        self._help.setSizePolicy(policy)
        self._help.setVisible(bool(exercise) and not visit.is_done)
        self._deal.setVisible(visit.step.deals)
        if self._deal.value() != visit.deal:
            with QSignalBlocker(self._deal):
                self._deal.setValue(visit.deal)
        if is_solved and store.gesture is None and not visit.answered:
            self._canvas.setFocus()
            self.solved.emit()

    def _stand(self, visit: StepState, exercise: Exercise, reader: Reader) -> tuple[str, bool]:
        """Mark whatever has been given. Return how things stand, and whether the exercise is solved."""
        try:
            if exercise.kind == "sketch":
                return _score(visit, reader), False
            if exercise.kind == "goal":
                self.is_goal_met = False  # while it is worked out
                is_met = self.is_goal_met = reader.holds(exercise.check)
                if is_met and self._store.gesture is None:
                    visit.record("the goal was met", True)
                is_own = visit.attempt and visit.attempt.is_right
                self._marked = f"{_RIGHT} {'Goal met' if is_own else 'This is a solution'}." if is_met else ""
                return _progress(exercise.check, reader), is_met
            is_right = self._given is not None and self._mark(visit, exercise, reader, self._given)
            self._given = None
            if exercise.kind == "number" and visit.answered:
                is_fixed = calculated(exercise.check) is not None
                return (
                    f"The answer is {exercise.check if is_fixed else written(reader, exercise.check)}.",
                    is_right,
                )
            if visit.answered:
                right = [each.text for each in exercise.choices if exercise.is_right(reader, each)]
                return f"The answer: {filled('; '.join(right), reader) or 'none of them'}", is_right
        except Waiting:
            return "Working it out…", False
        except InputError as error:
            self._given, self._marked = None, str(error)
            return "", False
        return "", is_right

    def _mark(self, visit: StepState, exercise: Exercise, reader: Reader, given: str | int) -> bool:
        if isinstance(given, int):
            answer = filled(exercise.choices[given].text, reader)
            fault = "" if exercise.is_right(reader, exercise.choices[given]) else f"Not “{answer}”."
        else:
            is_arithmetic = not re.fullmatch(r"[-−+\d.,/% ]*", given)
            typed = calculated(given.replace("−", "-").replace("^", "**")) if is_arithmetic else None
            answer, fault = given, exercise.fault_of(reader, typed_number(given) if typed is None else typed)
        visit.record(answer, not fault)
        self.marked.emit()
        now, start = self._store.document, visit.start(visit.deal)
        is_moved = now.points is not start.points or now.instruments.probes != start.instruments.probes
        is_counted = visit.attempt is not None and visit.attempt.is_right
        self._marked = f"{_WRONG} {fault}" if fault else f"{_RIGHT} Right."
        if not (fault or is_counted):
            self._marked += " It was shown, so it does not count."
        if is_moved and not visit.step.carries_on:
            self._marked += " The question is about the step as it began."
        return not fault


def _progress(goal: str, reader: Reader) -> str:
    def now(phrase: str) -> str:
        name = _SYMBOLS.get(phrase, phrase[0].upper() + phrase[1:])
        if reader.analysis.projection and phrase.split()[0].lower() in ("error", "errors"):
            name += " in this plane"
        return f"{name}: {written(reader, phrase)}"

    parts = comparisons(goal)
    if parts is None:
        return "\n".join([*map(now, Formula(goal).columns), f"Wanted: {goal.replace('`', '')}"])
    lines = []
    for phrase, sign, other in parts:
        if isinstance(other, float):
            other = f"{100 * other:g}%" if reader.read(phrase).kind == "share" else f"{other:g}"
        lines.append(f"{now(phrase)}\nWanted: {_WANTED[sign]}{other}")
    return "\n".join(lines)


def _score(visit: StepState, reader: Reader) -> str:
    fit, strokes = reader.analysis.plane, reader.analysis.document.instruments.annotations.guess
    if visit.is_hidden and not (strokes and len(fit.classes) > 1):
        return "Draw the boundary on the plot. The right button rubs out."
    if not strokes or len(fit.classes) < 2:
        return "Nothing was drawn. Reset the step to guess again."
    verdict: GuessScore | None = reader.result(GuessScore.job(strokes, fit)).value
    if verdict is None:
        raise Waiting
    model = "Bayes' rule" if fit.is_bayes else fit.short_title
    if visit.is_hidden:
        wrong = (
            f"{verdict.errors[0]:,} of these points"
            if verdict.errors
            else f"{(verdict.true_errors or [0])[0]:.1%} of new points"
        )
        return f"Your boundary gets {wrong} wrong. The right button rubs out."
    lines = [
        f"You and {model} agree on {verdict.agreement:.0%} of {'these' if verdict.errors else 'new'} points."
    ]
    if verdict.errors:
        lines.append(f"Wrong here: you {verdict.errors[0]:,}, {model} {verdict.errors[1]:,}.")
    if verdict.true_errors:
        yours, its, best = verdict.true_errors
        lines.append(
            f"True error: you {yours:.1%}, "
            + only_if(not fit.is_bayes, f"{model} {its:.1%}, ")
            + f"Bayes' rule {best:.1%}."
        )
    return "\n".join(lines)


def _button(text: str, run: Callable[[], object]) -> QPushButton:
    button = named(QPushButton(text), text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: run())
    return button
