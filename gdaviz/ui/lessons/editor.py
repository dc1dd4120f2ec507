"""The panel in which a teacher writes a lesson, beside the plot on which its scenes are made."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDockWidget,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from gdaviz.files.lessons.lesson import LONGEST, MOST_STEPS, Lesson, Step
from gdaviz.model.basics.wording import only_if
from gdaviz.ui.core.turns import Action
from gdaviz.ui.lessons import saving
from gdaviz.ui.lessons.draft import Draft
from gdaviz.ui.lessons.host import LessonHost
from gdaviz.ui.lessons.player import Player
from gdaviz.ui.lessons.step_form import StepForm
from gdaviz.ui.lessons.step_list import StepList, push_button
from gdaviz.ui.widgets import messages
from gdaviz.ui.widgets.inputs import LiveLine
from gdaviz.ui.widgets.labels import menu_text


class Editor(QDockWidget):
    """Closing it only puts it away: the draft stays, and is asked about when the main window closes."""

    def __init__(self, host: LessonHost, player: Player) -> None:
        super().__init__(host.window)
        self._host, self._player = host, player
        self.draft = Draft(self)
        self._is_wanted = False  # it gives way while presenting
        player.kept_elsewhere = lambda: [self.draft.lesson]
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.toggleViewAction().setVisible(False)
        self.hide()
        host.window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self)
        host.store.changed.connect(self._give_way)
        host.autosaver.lessons.add(self.draft)
        self.draft.changed.connect(host.autosaver.watch)
        self._fields = {field: LiveLine(maxLength=LONGEST[field]) for field in ("title", "summary")}
        self.steps = StepList(self.draft, host.store, self.add_step, self._replace_scene)
        self.form = StepForm(self.draft, lambda: self._player.scene)
        self._needing_steps = [
            push_button("&Play step", "Show this step in the window, as a class will", self._play),
            push_button(
                "Handout…", "Export the lesson as a PDF", self._in_turn("Export a handout", self._export)
            ),
            push_button(
                "Save as…",
                "Save the lesson under another name",
                self._in_turn("Save the lesson", partial(self._save, anew=True)),
            ),
            push_button("Save", "Save the lesson as one file", self._in_turn("Save the lesson", self._save)),
        ]
        self._arrange()
        self.steps.list.itemDoubleClicked.connect(self._play)
        self.draft.changed.connect(self._fill)
        self._fill()
        host.files.before_closing.append(self._may_discard)

    def appear(self) -> None:
        if not self._is_wanted:
            self._host.panels.make_room(True)
        self._is_wanted = True
        self._give_way()

    def _give_way(self) -> None:
        self.setVisible(self._is_wanted and not self._host.store.presenting)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._is_wanted = False
        self._host.panels.make_room(False)
        self._host.canvas.setFocus()

    def event(self, event: QEvent) -> bool:
        """While it has the focus, Save is the lesson's and not the scene's."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Save):
            if event.type() == QEvent.Type.KeyPress and self.draft.lesson.steps:
                self._host.store.turns.alone("Save the lesson", self._save)
            event.accept()
            return True
        return super().event(event)

    async def replace_with(self, lesson: Lesson, path: Path | None, row: int = 0) -> None:
        if lesson is self.draft.lesson:
            self.draft.choose(row)
        elif await self._may_discard():
            self.draft.start(lesson, path, row)
        self.appear()

    def add_step(self) -> None:
        self._host.store.interrupt()
        if len(self.draft.lesson.steps) < MOST_STEPS:
            self.draft.add(Step(self._player.scene, controls=self._host.panels.controls()))
            self.appear()
            self.form.start_typing()
        else:
            self._host.store.show_message(f"A lesson holds at most {MOST_STEPS} steps.")

    def _in_turn(self, title: str, action: Action) -> Callable[[], None]:
        return lambda: self._host.store.turns.alone(title, action)

    def _arrange(self) -> None:
        heading, foot, body, whole = QFormLayout(verticalSpacing=4), QHBoxLayout(), QWidget(), QWidget()
        for field, label, hint in (("title", "Lesson", "Its title"), ("summary", "Summary", "One sentence")):
            line = self._fields[field]
            line.setAccessibleName(label)
            line.setPlaceholderText(hint)
            line.textEdited.connect(partial(self.draft.describe, field))
            heading.addRow(label, line)
        column = QVBoxLayout(body)
        column.setContentsMargins(8, 4, 8, 0)
        column.addLayout(heading)
        column.addWidget(self.steps)
        column.addWidget(self.form, 1)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setWidget(body)
        foot.setContentsMargins(8, 0, 8, 6)
        foot.setSpacing(3)
        new = push_button(
            "&New",
            "Start another lesson",
            self._in_turn("New lesson", partial(self.replace_with, Lesson(), None)),
        )
        for button in (
            new,
            push_button("&Open…", "Open a lesson to change it", self._in_turn("Open a lesson", self._open)),
            *self._needing_steps,
        ):
            button.setMinimumWidth(button.fontMetrics().horizontalAdvance(button.text()) + 8)
            foot.addWidget(button)
        column = QVBoxLayout(whole)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(area)
        column.addWidget(self.form.card)
        column.addLayout(foot)
        self.setWidget(whole)

    def _fill(self) -> None:
        draft = self.draft
        for field, line in self._fields.items():
            if line.text() != getattr(draft.lesson, field):
                line.setText(getattr(draft.lesson, field))
        for button in self._needing_steps:
            button.setEnabled(bool(draft.lesson.steps))
        name = draft.path.name if draft.path else draft.lesson.name
        self.setWindowTitle(
            menu_text(name.replace("[*]", "")) + only_if(draft.is_unsaved, "*") + " – Write a lesson"
        )

    def _replace_scene(self) -> None:
        self.draft.set_scene(self._player.scene)

    def _play(self) -> None:
        self._player.play(self.draft.lesson, self.draft.path, self.draft.row)

    async def _open(self) -> None:
        if path := messages.path_to_open(self, "Open a lesson"):
            with messages.reporting(self, f"{path.name} cannot be opened."):
                await self.replace_with(await saving.load(path), path)

    async def _save(self, anew: bool = False) -> bool:
        """Say whether the draft is now saved. It may have been changed while its file was written."""
        lesson, path = self.draft.lesson, None if anew else self.draft.path
        if saved := await saving.save(self, lesson, path):
            self.draft.mark_saved(lesson, saved)
            self._host.store.show_message(f"Saved {saved.name}.")
        return saved is not None and self.draft.lesson is lesson

    async def _export(self) -> None:
        await saving.export_handout(self, self._host.store, self.draft.lesson)

    async def _may_discard(self) -> bool:
        if not self.draft.unsaved:
            return True
        self.appear()
        question = f"Save your changes to the lesson “{self.draft.lesson.name}”?"
        return await messages.may_discard(self, question, self._save)
