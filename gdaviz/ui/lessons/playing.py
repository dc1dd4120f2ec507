"""A lesson as it is being gone through: each step's own work, and what has been revealed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from gdaviz.files.examples import lesson_names, shipped_lesson
from gdaviz.files.lessons.lesson import LONGEST, Lesson, PlayedLesson, Step
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Job, Known
from gdaviz.model.course.derivation import lines_of
from gdaviz.model.course.exercise import Attempt
from gdaviz.model.course.locking import check_probes_stand, check_question_stands
from gdaviz.model.course.reading import Reader
from gdaviz.model.document import Document, named_classes
from gdaviz.model.edits.following import without_table
from gdaviz.ui.core.open_document import EditCheck, OpenDocument, Unsaved, framed


class Revealing(Enum):
    """Tags of the undo steps that show and hide a step's boundary."""

    REVEAL = auto()
    RESET = auto()


class Deal(NamedTuple):
    """The tag of an undo step that dealt fresh numbers. It hides the boundary as a reset does."""

    number: int


class StepState:
    """The deal and the reveal are read from the history, so that Undo takes them back."""

    def __init__(self, step: Step, name: str) -> None:
        self._deals = {1: step}
        resumed = self._dealt(step.last_deal)
        self.open_document = OpenDocument(resumed.resumed or resumed.opening, name)
        self.open_document.is_step = True
        self._starts = {} if step.work else {step.last_deal: self.open_document.document}
        self.hinted = self.answered = False
        self.lines_shown = 1
        self.attempts = self.saved_attempts = step.attempts
        self._began: Analysis | None = None
        self.solved: Analysis | None = None  # the scene of which a goal's answer speaks
        self._reader: Reader | None = None

    @property
    def deal(self) -> int:
        return next((tag.number for tag in self._tags if isinstance(tag, Deal)), self._deals[1].last_deal)

    @property
    def attempt(self) -> Attempt | None:
        return next((each for each in self.attempts if each.deal == self.deal), None)

    @property
    def step(self) -> Step:
        return self._dealt(self.deal)

    @property
    def began(self) -> Analysis:
        """The scene that the words were written for, with nothing hidden."""
        if self._began is None or self._began.document is not self.step.scene:
            self._began = Analysis(self.step.scene)
        return self._began

    def reader(self, now: Analysis, result: Callable[[Job[Any]], Known[Any]]) -> Reader:
        """Read the step's numbers. A question is about the scene as it began, whatever is moved since."""
        analysis = self.began if self.step.is_question and not self.step.carries_on else now
        if self._reader is None or self._reader.analysis is not analysis:
            self._reader = Reader(analysis, result, self.began)
        self._reader.result = result
        return self._reader

    @property
    def edit_check(self) -> EditCheck | None:
        """What locks the scene while its question is open."""
        if not self.step.is_question or self.step.carries_on or self.answered:
            return None
        return check_probes_stand if self.step.scene.instruments.probes else check_question_stands

    def record(self, answer: str, is_right: bool) -> None:
        """Keep an answer, unless the right one has been shown or given."""
        earlier = self.attempt
        if self.answered or (earlier and earlier.is_right):
            return
        attempt = Attempt(
            answer[: LONGEST["check"]], is_right, earlier.tries + 1 if earlier else 1, self.deal
        )
        self.attempts = (*(each for each in self.attempts if each is not earlier), attempt)

    @property
    def has_unsaved_answer(self) -> bool:
        return self.step.is_question and self.attempts != self.saved_attempts

    @property
    def withholds_lines(self) -> bool:
        return self.lines_shown < len(lines_of(self.step.derivation))

    def start(self, deal: int) -> Document:
        """Return the document with which the step begins, on that deal."""
        if deal not in self._starts:
            self._starts[deal] = framed(Analysis(self._dealt(deal).opening)).document
        return self._starts[deal]

    @property
    def is_hidden(self) -> bool:
        document = self.open_document.settled
        last = next((tag for tag in self._tags if isinstance(tag, Revealing | Deal)), Revealing.RESET)
        return self.step.hides and last != Revealing.REVEAL and self.step.revealed(document) != document

    @property
    def withholds_hint(self) -> bool:
        return bool(self.step.hint) and not (self.hinted or self.answered)

    @property
    def withholds_answer(self) -> bool:
        return bool(self.step.answer.strip() or self.step.solution) and not self.answered

    @property
    def is_done(self) -> bool:
        return not (self.withholds_lines or self.is_hidden or self.withholds_hint or self.withholds_answer)

    @property
    def scene(self) -> Document:
        """As it is now, with nothing hidden."""
        return self.step.revealed(self.open_document.scene) if self.is_hidden else self.open_document.scene

    def has_own_work(self, kept: Iterable[Document] = ()) -> bool:
        """Say whether it holds work that no file does, nor `kept`.

        Work is points, true Gaussians, writing, a guess, kept results or a report. Settings are quickly made
        again.
        """
        return self._differs_from(self.open_document.saved, *kept)

    def as_saved(self) -> Step:
        """Return the step with its answer, and with the scene as it is now if that is the student's doing."""
        own = self.open_document
        is_changed = self._differs_from() if self.step.exercise else own.settled is not self.start(self.deal)
        work = own.to_recover() if is_changed else None
        if work and self.is_hidden:
            work = self.step.revealed(work)
        return replace(self._deals[1], work=work, attempts=self.attempts, last_deal=self.deal)

    def mark_saved(self) -> None:
        self.open_document.saved, self.saved_attempts = self.open_document.document, self.attempts

    def _differs_from(self, *others: Document | None) -> bool:
        """Say whether the work is neither the step's own, nor that of any of the others."""
        now = _work(self.open_document.settled)
        known = (self.start(self.deal), *self._starts.values(), self.step.solution, *others)
        return all(each is None or _work(each) != now for each in known)

    @property
    def _tags(self) -> Iterator[object]:
        return (step.tag for step in reversed(self.open_document.history.done))

    def _dealt(self, deal: int) -> Step:
        if deal not in self._deals:
            self._deals[deal] = self._deals[1].dealt(deal)
        return self._deals[deal]


class LessonState:
    """A lesson and its visited steps. One recovery copy keeps the work and the answers of them all."""

    def __init__(self, lesson: Lesson, path: Path | None) -> None:
        self.lesson, self.path, self.index = lesson, path, 0
        self.visits: dict[int, StepState] = {}

    @property
    def visit(self) -> StepState:
        return self.visit_to(self.index)

    def visit_to(self, index: int) -> StepState:
        if index not in self.visits:
            self.visits[index] = StepState(self.lesson.steps[index], f"{self.lesson.name}, step {index + 1}")
        return self.visits[index]

    def neighbour(self, way: int) -> tuple[Lesson, int] | None:
        """Return the next step, or with −1 the one before. The shipped lessons run on into each other."""
        if 0 <= self.index + way < len(self.lesson.steps):
            return self.lesson, self.index + way
        names = lesson_names()
        for place, name in enumerate(names if self.path is None else ()):
            if shipped_lesson(name) is self.lesson and 0 <= place + way < len(names):
                other = shipped_lesson(names[place + way])
                return other, 0 if way > 0 else len(other.steps) - 1
        return None

    def as_saved(self) -> Lesson:
        lesson = self.lesson
        for index, visit in self.visits.items():
            lesson = lesson.with_step(index, visit.as_saved())
        return lesson

    def unsaved_steps(self, kept: Sequence[Document] = ()) -> list[int]:
        """List the steps whose answer or work is in no file, nor in any of the scenes that are `kept`."""
        return [
            index
            for index, visit in sorted(self.visits.items())
            if visit.has_unsaved_answer or visit.has_own_work(kept)
        ]

    @property
    def unsaved(self) -> Unsaved | None:
        visits = [self.visits[index] for index in self.unsaved_steps()]
        version = [(visit.open_document.settled, visit.attempts) for visit in visits]
        return Unsaved(version, self.lesson.name, None) if visits else None

    def to_recover(self) -> PlayedLesson:
        return PlayedLesson(self.as_saved())

    @classmethod
    def recovered(cls, lesson: Lesson) -> LessonState:
        """Take up a recovery copy, whose work and answers are in no file of the user's."""
        state = cls(lesson, None)
        for index, step in enumerate(lesson.steps):
            if step.work or step.attempts:
                visit = state.visit_to(index)
                visit.open_document.saved, visit.saved_attempts = None, ()
        return state

    def mark_saved(self) -> None:
        for visit in self.visits.values():
            visit.mark_saved()


def carried_on(document: Document, earlier: Document) -> Document:
    """Give a step's document the points of the step before, and any classes that were added there."""
    classes = named_classes(earlier.class_names[len(document.classes) :], document.classes)
    if earlier.features != document.features or len(classes) < len(earlier.classes):
        return document
    if earlier.table is None:
        return replace(without_table(document, earlier.points), classes=classes)
    if document.levels != earlier.levels[: len(document.classes)]:
        return document
    data = ("points", "table", "recipe", "schema", "reduction", "omissions", "notes", "last_row", "drawn")
    classes = named_classes(earlier.levels, document.classes)
    return replace(document, classes=classes, **{name: getattr(earlier, name) for name in data})


def _work(document: Document) -> tuple[object, ...]:
    own = document.instruments.annotations
    truths = [each.truth for each in document.classes if each.truth]
    return document.points, own.strokes, own.texts, own.guess, document.kept, document.report, *truths
