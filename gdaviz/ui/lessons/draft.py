"""A lesson that is being written. Each change can be taken back."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from gdaviz.files.lessons.lesson import Lesson, Step
from gdaviz.model.document import Document
from gdaviz.ui.core.history import History
from gdaviz.ui.core.open_document import Unsaved


class Draft(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.start(Lesson(), None)

    def start(self, lesson: Lesson, path: Path | None, row: int = 0) -> None:
        self.lesson, self.saved, self.path, self.row = lesson, lesson, path, row
        self.history: History[tuple[Lesson, int]] = History()
        self.changed.emit()

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.row] if self.lesson.steps else None

    @property
    def is_unsaved(self) -> bool:
        return self.lesson is not self.saved

    @property
    def unsaved(self) -> Unsaved | None:
        return Unsaved(self.lesson, self.lesson.name, None) if self.is_unsaved and self.lesson.steps else None

    def to_recover(self) -> Lesson:
        return self.lesson

    def restore(self, lesson: Lesson) -> None:
        """Start from a recovery copy, which is in no file of the user's."""
        self.start(Lesson(), None)
        self.lesson = lesson
        self.changed.emit()

    def mark_saved(self, lesson: Lesson, path: Path) -> None:
        self.saved, self.path = lesson, path
        self.changed.emit()

    def choose(self, row: int) -> None:
        if row != self.row and 0 <= row < len(self.lesson.steps):
            self.row = row
            self.changed.emit()

    def describe(self, field: str, text: str) -> None:
        change: dict[str, Any] = {field: text}
        self._become(replace(self.lesson, **change), self.row, typing_in=field)

    def set(self, field: str, value: Any, typing_in: str = "") -> None:
        """Set a field of the chosen step. `typing_in` names the part of it that is being typed."""
        if self.step:
            lesson = self.lesson.with_step(self.row, replace(self.step, **{field: value}))
            self._become(
                lesson,
                self.row,
                (self.row, field, typing_in) if typing_in or isinstance(value, str) else None,
            )

    def set_scene(self, scene: Document) -> None:
        """Give the chosen step another scene, which then opens in place of any work that was kept on it."""
        if self.step:
            self._become(
                self.lesson.with_step(self.row, replace(self.step, scene=scene, work=None)), self.row
            )

    def add(self, step: Step) -> None:
        """Add a step after the chosen one."""
        steps = self.lesson.steps
        row = min(self.row + 1, len(steps))
        self._become(replace(self.lesson, steps=(*steps[:row], step, *steps[row:])), row)

    def move(self, by: int) -> None:
        steps, row = list(self.lesson.steps), self.row + by
        steps.insert(row, steps.pop(self.row))
        self._become(replace(self.lesson, steps=tuple(steps)), row)

    def delete(self) -> None:
        steps = (*self.lesson.steps[: self.row], *self.lesson.steps[self.row + 1 :])
        self._become(replace(self.lesson, steps=steps), max(min(self.row, len(steps) - 1), 0))

    def undo(self) -> None:
        self.lesson, self.row = self.history.undo((self.lesson, self.row))
        self.changed.emit()

    def _become(self, lesson: Lesson, row: int, typing_in: object = None) -> None:
        """Change the lesson as one undo step. A run of typing in one field is one step."""
        merge = typing_in is not None and self.is_unsaved
        self.history.record("Edit the lesson", (self.lesson, self.row), (lesson, row), typing_in, merge)
        self.lesson, self.row = lesson, row
        self.changed.emit()
