"""Plays a lesson in the window. The user's own work waits aside, and comes back afterwards."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject

from gdaviz.files.lessons.lesson import Lesson
from gdaviz.model.document import Document
from gdaviz.model.remarks import listed
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.lessons.bar import LessonBar
from gdaviz.ui.lessons.host import LessonHost
from gdaviz.ui.lessons.playing import LessonState, Turn
from gdaviz.ui.lessons.saving import save
from gdaviz.ui.widgets import messages
from gdaviz.ui.widgets.actions import Actions


class Player(QObject):
    def __init__(self, host: LessonHost, actions: Actions) -> None:
        super().__init__(window := host.window)
        self._host, self._store, self._panels = host, host.store, host.panels
        self.playing: LessonState | None = None
        self._aside: OpenDocument | None = None
        self.bar = LessonBar(actions)
        self.bar.hide()
        # Across the whole window, so that its lines do not break anew as the panels come and go.
        window.addToolBarBreak()
        window.addToolBar(self.bar)
        self.bar.step_chosen.connect(self.go_to)
        host.files.before_discarding.append(self.leave)
        self._store.changed.connect(self._refresh)

    @property
    def scene(self) -> Document:
        """What the window shows, with nothing hidden."""
        return self.playing.visit.scene if self.playing else self._store.open_document.scene

    def play(self, lesson: Lesson, path: Path | None = None, index: int = 0) -> bool:
        if not self._may_drop_edits(lesson):
            return False
        self._aside = self._aside or self._store.open_document
        self.playing = LessonState(lesson, path, index)
        self.go_to(index)
        self.bar.show()
        if self._aside.unsaved:
            self._store.show_message(
                f"“{self._aside.name}” is set aside, and comes back when you leave the lesson."
            )
        return True

    def leave(self) -> bool:
        if self._aside is None:
            return True
        if not self._may_drop_edits(Lesson()):
            return False
        self._store.switch(self._aside)
        self.playing = self._aside = None
        self.bar.hide()
        self._panels.put_back()
        self._host.canvas.setFocus()
        return True

    def forward(self) -> None:
        """Go on as a clicker does: show the boundary, then the answer, then the next step."""
        assert self.playing
        visit = self.playing.visit
        if visit.is_hidden:
            was_saved = not visit.open_document.is_unsaved
            self._store.apply("Reveal the boundary", visit.step.revealed, Turn.REVEAL)
            if was_saved:
                visit.open_document.saved = visit.open_document.document
            if visit.step.controls.tab:
                self._set_controls()
        elif visit.withholds_answer:
            visit.answered = True
            self._store.notify()
        elif not self.playing.is_last:
            self.go_to(self.playing.index + 1)

    def back(self) -> None:
        assert self.playing
        self.go_to(max(self.playing.index - 1, 0))

    def go_to(self, index: int) -> None:
        assert self.playing
        self._store.interrupt()
        self.playing.index = index
        self._store.switch(self.playing.visit.open_document)
        self._set_controls()
        self._refresh()
        self._host.canvas.setFocus()

    def reset(self) -> None:
        """Put the step back as it began, by an edit that Undo can take back."""
        assert self.playing
        visit = self.playing.visit
        visit.answered = False
        self._store.apply("Reset the step", lambda _: visit.start, Turn.RESET)
        self._store.set_viewport(visit.start.home or self._store.viewport)
        self._set_controls()

    def _set_controls(self) -> None:
        """Take up the step's controls, without the tab while it would give a hidden boundary away."""
        assert self.playing
        visit = self.playing.visit
        controls = visit.step.controls
        self._panels.set_for(replace(controls, tab=None) if visit.is_hidden else controls)

    def _refresh(self) -> None:
        if self.playing and not self._store.gesture:
            self.bar.follow(self.playing, self._store.style.scale)

    def _may_drop_edits(self, coming: Lesson) -> bool:
        """Ask about points that are in no file, nor in the lesson that is coming."""
        self._store.interrupt()
        if self.playing is None:
            return True
        visits = self.playing.visits
        numbers = [
            str(index + 1)
            for index, visit in sorted(visits.items())
            if visit.has_own_points
            and all(step.scene.points is not visit.open_document.document.points for step in coming.steps)
        ]
        if numbers:
            steps = f"step{'s' * (len(numbers) > 1)} {listed(numbers, 10)}"
            question = f"You changed the points in {steps}. Save a copy of the lesson with your changes?"
            edited, window = self.playing.as_edited(), self._host.window
            if not messages.may_discard(
                window, question, lambda: bool(save(window, edited, name=f"{edited.name} (my copy)"))
            ):
                return False
        for visit in visits.values():
            visit.open_document.saved = (
                visit.open_document.document
            )  # or it would be offered back after a crash
        return True
