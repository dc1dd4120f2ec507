"""A lesson as it is being gone through: each step's own work, and what has been revealed."""

from __future__ import annotations

from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from gdaviz.files.lessons.lesson import Lesson, Step
from gdaviz.model.document import Document
from gdaviz.ui.core.open_document import OpenDocument


class Turn(Enum):
    """Tags of the undo steps that show and hide a step's boundary."""

    REVEAL = auto()
    RESET = auto()


class StepState:
    def __init__(self, step: Step, name: str) -> None:
        self.step = step
        self.open_document = OpenDocument(step.opening, name)
        self.start = self.open_document.document
        self.answered = False

    @property
    def is_hidden(self) -> bool:
        """Read from the history, so that Undo hides the boundary again."""
        document, tags = (
            self.open_document.document,
            (step.tag for step in reversed(self.open_document.history.done)),
        )
        last = next((tag for tag in tags if isinstance(tag, Turn)), Turn.RESET)
        return self.step.guess and last == Turn.RESET and self.step.revealed(document) != document

    @property
    def withholds_answer(self) -> bool:
        return bool(self.step.answer.strip()) and not self.answered

    @property
    def scene(self) -> Document:
        """As it is now, with nothing hidden."""
        return self.step.revealed(self.open_document.scene) if self.is_hidden else self.open_document.scene

    @property
    def has_own_points(self) -> bool:
        """Whether it holds points, or true Gaussians, that no file does. Settings are quickly set again."""
        now = self.open_document.document
        return not any(
            kept and kept.points is now.points and _truths(kept) == _truths(now)
            for kept in (self.start, self.open_document.saved)
        )


class LessonState:
    def __init__(self, lesson: Lesson, path: Path | None, index: int) -> None:
        self.lesson, self.path, self.index = lesson, path, index
        self.visits: dict[int, StepState] = {}

    @property
    def visit(self) -> StepState:
        if self.index not in self.visits:
            name = f"{self.lesson.name}, step {self.index + 1}"
            self.visits[self.index] = StepState(self.lesson.steps[self.index], name)
        return self.visits[self.index]

    @property
    def is_last(self) -> bool:
        return self.index == len(self.lesson.steps) - 1

    def as_edited(self) -> Lesson:
        lesson = self.lesson
        for index, visit in self.visits.items():
            lesson = lesson.with_step(index, replace(visit.step, scene=visit.scene))
        return lesson


def _truths(document: Document) -> list[object]:
    return [each.truth for each in document.classes if each.truth]
