"""Plays lessons in the window. The user's own work waits aside, and comes back afterwards."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt

from gdaviz.figure.live_numbers import filled
from gdaviz.files.lessons.lesson import Lesson
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.wording import agreeing, listed, only_if, plural
from gdaviz.model.course.reading import Reader
from gdaviz.model.document import Document
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.core.open_document import OpenDocument, work_out
from gdaviz.ui.core.sizes import is_large
from gdaviz.ui.io.file_controller import Question
from gdaviz.ui.lessons.bar import LessonBar
from gdaviz.ui.lessons.derivation_card import DerivationCard
from gdaviz.ui.lessons.exercise_card import ExerciseCard
from gdaviz.ui.lessons.host import LessonHost
from gdaviz.ui.lessons.movement import Movement
from gdaviz.ui.lessons.playing import Deal, LessonState, Revealing, StepState, carried_on
from gdaviz.ui.lessons.saving import save
from gdaviz.ui.widgets import messages
from gdaviz.ui.widgets.actions import Actions


class Player(QObject):
    """Every lesson that has been played keeps its changed steps, until they are asked about on leaving."""

    def __init__(self, host: LessonHost, actions: Actions, moves: Callable[[], bool]) -> None:
        super().__init__(window := host.window)
        self._host, self._store, self._panels, self._actions = host, host.store, host.panels, actions
        self._moves = moves
        self.playing: LessonState | None = None
        self.kept_elsewhere: Callable[[], Iterable[Lesson]] = tuple  # such as the editor's draft
        self._played: list[LessonState] = []
        self._aside: OpenDocument | None = None
        self.bar = LessonBar(self._store, actions)
        self.bar.hide()
        # Across the whole window, so that its lines do not break anew as the panels come and go.
        window.addToolBarBreak()
        window.addToolBar(self.bar)
        self.bar.step_chosen.connect(self.go_to)
        self.exercise = ExerciseCard(self._store, host.canvas)
        self.derivation = DerivationCard(self._store, host.canvas)
        self.exercise.dealt.connect(self.deal)
        self.exercise.help_asked.connect(self.forward)
        self.exercise.solved.connect(self.show_answer)
        self.exercise.marked.connect(host.autosaver.watch)
        host.files.with_own_work = self._leave_to_ask
        self._store.changed.connect(self._refresh)
        host.canvas.resized.connect(self._refresh, Qt.ConnectionType.QueuedConnection)

    @property
    def scene(self) -> Document:
        """What the window shows, with nothing hidden."""
        return self.playing.visit.scene if self.playing else self._store.open_document.scene

    def play(self, lesson: Lesson, path: Path | None = None, index: int = 0) -> None:
        async def start() -> None:
            earlier = (each for each in self._played if each.lesson is lesson)
            await self._play(next(earlier, LessonState(lesson, path)), index)

        self._store.turns.alone("Play the lesson", start)

    async def restore(self, lesson: Lesson) -> LessonState:
        """Play a lesson from its recovery copy, at the last step that was worked on."""
        state = LessonState.recovered(lesson)
        await self._play(state, max(state.unsaved_steps(), default=0))
        return state

    async def _play(self, playing: LessonState, index: int) -> None:
        store = self._store
        await _fit(playing.visit_to(index))
        movement = self._movement() if self.playing else None
        self._aside = self._aside or store.open_document
        self._keep(
            [*(each for each in self._played if each is not playing and self._own_steps(each)), playing]
        )
        self.playing = playing
        self._show(index, movement)
        self.bar.show()
        if self._aside.unsaved and not store.presenting:
            store.show_message(
                f"“{self._aside.name}” is set aside, and comes back when you leave the lesson."
            )

    def _keep(self, played: list[LessonState]) -> None:
        """Hold on to these lessons alone, and have recovery copies kept of them."""
        self._host.autosaver.lessons.difference_update(self._played)
        self._host.autosaver.lessons.update(played)
        self._played = played

    async def leave(self) -> bool:
        """Go back to the user's own work. While presenting, the changed steps are kept without a question."""
        if not self._store.presenting:
            for played in self._played:
                if not await self._may_drop(played):
                    return False
            self._keep([])
        if self._aside:
            self._store.switch(self._aside)
            self.playing = self._aside = None
            self.bar.hide()
            self.exercise.follow(None)
            self.derivation.follow(None)
            self._panels.put_back()
            self._host.canvas.setFocus()
        return True

    async def _leave_to_ask(self, ask: Question) -> bool:
        """Leave the lesson to ask about the user's own work, and come back to it if that is to be kept."""
        left = self.playing
        if not await self.leave():
            return False
        if not (is_agreed := await ask()) and left:
            await self._play(left, left.index)
        return is_agreed

    def forward(self) -> None:
        """Go on as a clicker does: the next line, the hint, the boundary, the answer, and the next step."""
        assert self.playing
        visit = self.playing.visit
        if visit.withholds_lines:
            visit.lines_shown += 1
        elif visit.withholds_hint:
            visit.hinted = True
        elif visit.step.exercise and not visit.is_done:
            self.show_answer()
        elif visit.is_hidden:
            self._reveal()
        elif visit.withholds_answer:
            visit.answered = True
        else:
            self._step(1)
        self._store.notify()

    def back(self) -> None:
        self._step(-1)

    def show_answer(self) -> None:
        assert self.playing
        visit, store = self.playing.visit, self._store
        visit.answered, visit.open_document.check_edit = True, None
        if visit.step.is_goal:
            solved = visit.step.solved(store.document, self.exercise.is_goal_met)
            visit.solved = Analysis(solved)
            if solved is not store.document:
                store.apply("Show the solution", lambda _: solved)
        if visit.is_hidden:
            self._reveal()
        self._store.notify()

    def go_to(self, index: int) -> None:
        playing = self.playing

        async def go() -> None:
            if playing and playing is self.playing:
                await _fit(playing.visit_to(index))
                self._show(index, self._movement())

        self._store.turns.alone("Go to the step", go)

    def reset(self) -> None:
        """Put the step back as it began, by an edit that Undo can take back."""
        assert self.playing
        self._begin_again("Reset the step", self.playing.visit.deal, Revealing.RESET)

    def deal(self, number: int) -> None:
        self._begin_again("New numbers", number, Deal(number))

    def _begin_again(self, title: str, deal: int, tag: object) -> None:
        assert self.playing
        visit, start = self.playing.visit, self.playing.visit.start(deal)
        visit.hinted = visit.answered = False
        visit.lines_shown = 1
        visit.open_document.check_edit = None
        self._store.apply(title, lambda _: start, tag)
        self._store.set_viewport(start.home or self._store.viewport)
        self.exercise.clear()
        self._set_controls()

    def _reveal(self) -> None:
        assert self.playing
        visit = self.playing.visit
        was_saved = not visit.open_document.is_unsaved
        self._store.apply("Reveal the boundary", visit.step.revealed, Revealing.REVEAL)
        if was_saved:
            visit.open_document.saved = visit.open_document.document
        if visit.step.controls.tab:
            self._set_controls()

    def _step(self, way: int) -> None:
        assert self.playing
        if (found := self.playing.neighbour(way)) and found[0] is self.playing.lesson:
            self.go_to(found[1])
        elif found:
            self.play(found[0], index=found[1])

    def _movement(self) -> Movement | None:
        return (
            Movement(self._store, self._host.canvas.parentWidget() or self._host.canvas)
            if self._moves()
            else None
        )

    def _show(self, index: int, movement: Movement | None) -> None:
        assert self.playing
        playing, store = self.playing, self._store
        playing.index = index
        visit, earlier = playing.visit, playing.visits.get(index - 1)
        store.switch(visit.open_document)
        history = visit.open_document.history
        if visit.step.carries_on and earlier and not (history.done or history.undone or visit.step.work):
            before = earlier.open_document.document
            if before.points is not earlier.start(1).points:
                store.apply("Carry on with the points", partial(carried_on, earlier=before))
        self._set_controls()
        self._refresh()
        self._host.canvas.setFocus()
        if movement:
            self._actions.refresh()  # which waits during a movement, when Page Down must still work
            movement.play()

    def _set_controls(self) -> None:
        """Take up the step's controls, without the tab while it would give a hidden boundary away."""
        assert self.playing
        visit = self.playing.visit
        controls = visit.step.controls
        self._panels.set_for(replace(controls, tab=None) if visit.is_hidden else controls)

    def _refresh(self) -> None:
        if self.playing:
            self.bar.follow(self.playing)
            self.exercise.follow(self.playing.visit)
            self.playing.visit.open_document.check_edit = self.playing.visit.edit_check
            reader = Reader(self._store.analysis, start=self.playing.visit.began)
            self.derivation.follow(self.playing.visit, partial(filled, reader=reader))

    async def save_with_answers(self) -> None:
        assert self.playing
        await self._save_copy(self.playing, "my answers")

    async def _save_copy(self, played: LessonState, ending: str) -> bool:
        """Save a lesson with the work on it. Say if that is all of it: more may be answered meanwhile."""
        edited, attempts = played.as_saved(), _attempts(played)
        if not (path := await save(self._host.window, edited, name=f"{edited.name} ({ending})")):
            return False
        marks = [each.is_right for step in edited.steps for each in step.attempts]
        score = only_if(marks, f", with {sum(marks)} right of {plural(len(marks), 'answer')}")
        self._store.show_message(f"Saved {path.name}{score}.")
        if _attempts(played) != attempts:
            return False
        played.mark_saved()
        self._store.notify()
        return True

    def _own_steps(self, played: LessonState) -> list[int]:
        """Number the steps whose work is in no file, nor in any other lesson at hand."""
        others = (*(each.lesson for each in self._played if each is not played), *self.kept_elsewhere())
        kept = [step.scene for lesson in others for step in lesson.steps]
        return [index + 1 for index in played.unsaved_steps(kept)]

    async def _may_drop(self, played: LessonState) -> bool:
        if numbers := self._own_steps(played):
            steps = f"{agreeing(len(numbers), 'step', 'steps')} {listed(list(map(str, numbers)), 10)}"
            did = "changed" if any(each.has_own_work() for each in played.visits.values()) else "answered"
            question = (
                f"You {did} {steps} of “{played.lesson.name}”. Save a copy of the lesson with your work?"
            )
            save_copy = partial(self._save_copy, played, "my copy")
            if not await messages.may_discard(self._host.window, question, save_copy):
                return False
        played.mark_saved()  # or it would be offered back after a crash
        return True


async def _fit(visit: StepState) -> None:
    """Fit a large step before it is shown."""
    work = visit.open_document
    if is_large(work.document):
        await in_background(f"Fitting {work.name}", partial(work_out, work.analysis))


def _attempts(played: LessonState) -> list[object]:
    return [visit.attempts for visit in played.visits.values()]
