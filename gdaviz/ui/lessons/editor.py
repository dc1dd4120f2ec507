"""The window in which a teacher writes a lesson. The main window stays live, to make its scenes in."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QFrame, QHBoxLayout, QLabel, QLineEdit, QVBoxLayout

from gdaviz.files.lessons.lesson import LONGEST, MOST_STEPS, Lesson, Step
from gdaviz.files.lessons.storing import load_lesson
from gdaviz.ui.lessons import saving
from gdaviz.ui.lessons.draft import Draft
from gdaviz.ui.lessons.host import LessonHost
from gdaviz.ui.lessons.player import Player
from gdaviz.ui.lessons.step_form import StepForm
from gdaviz.ui.lessons.step_list import StepList, push_button
from gdaviz.ui.widgets import messages


class Editor(QDialog):
    """Closing it only puts it away: the draft stays, and is asked about when the main window closes."""

    def __init__(self, host: LessonHost, player: Player) -> None:
        super().__init__(host.window)
        self._host, self._player = host, player
        self.draft = Draft(self)
        host.autosaver.drafts.add(self.draft)
        self.draft.changed.connect(host.autosaver.watch)
        self._fields = {field: QLineEdit(maxLength=LONGEST[field]) for field in ("title", "summary")}
        self.steps = StepList(self.draft, host.store, self.add_step, self._replace_scene)
        self.form = StepForm(self.draft)
        self._needing_steps = [
            push_button("&Play from this step", "Show this step in the window, as a class will", self._play),
            push_button("&Handout…", "Export the lesson as a PDF", self._export),
            push_button("Save as…", "Save the lesson under another name", partial(self._save, anew=True)),
            push_button("Save", "Save the lesson as one file", self._save),
        ]
        self._needing_steps[-1].setShortcut(QKeySequence(QKeySequence.StandardKey.Save))
        self._arrange()
        self.steps.list.itemDoubleClicked.connect(self._play)
        self.draft.changed.connect(self._fill)
        self._fill()
        host.window.installEventFilter(self)

    def appear(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def replace_with(self, lesson: Lesson, path: Path | None, row: int = 0) -> None:
        if lesson is self.draft.lesson:
            self.draft.choose(row)
        elif self._may_discard():
            self.draft.start(lesson, path, row)
        self.appear()

    def add_step(self) -> None:
        if len(self.draft.lesson.steps) < MOST_STEPS:
            self.draft.add(Step(self._player.scene, controls=self._host.panels.controls()))
            self.appear()
            self.form.start_typing()
        else:
            self._host.store.show_message(f"A lesson holds at most {MOST_STEPS} steps.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Ask about the draft when the main window closes. New and Open leave it alone."""
        if event.type() == QEvent.Type.Close and not self._may_discard():
            event.ignore()
            return True
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            self.hide()
        return False

    def _arrange(self) -> None:
        heading, middle, foot = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        for field, label, hint, stretch in (
            ("title", "Lesson", "Its title", 2),
            ("summary", "Summary", "One sentence, for the handout", 3),
        ):
            line = self._fields[field]
            line.setAccessibleName(label)
            line.setPlaceholderText(hint)
            line.textEdited.connect(partial(self.draft.describe, field))
            heading.addWidget(QLabel(label))
            heading.addWidget(line, stretch)
        middle.setSpacing(14)
        middle.addWidget(self.steps, 1)
        middle.addWidget(self.form, 3)
        foot.addWidget(push_button("&New", "Start another lesson", lambda: self.replace_with(Lesson(), None)))
        foot.addWidget(push_button("&Open…", "Open a lesson to change it", self._open))
        foot.addStretch()
        for button in self._needing_steps:
            foot.addWidget(button)
        column = QVBoxLayout(self)
        column.addLayout(heading)
        column.addWidget(QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken))
        column.addLayout(middle, 1)
        column.addLayout(foot)
        self.resize(820, 500)

    def _fill(self) -> None:
        draft = self.draft
        for field, line in self._fields.items():
            if line.text() != getattr(draft.lesson, field):
                line.setText(getattr(draft.lesson, field))
        for button in self._needing_steps:
            button.setEnabled(bool(draft.lesson.steps))
        name = draft.path.name if draft.path else draft.lesson.name
        self.setWindowTitle(f"{name.replace('[*]', '')}[*] – Write a lesson")
        self.setWindowModified(draft.is_unsaved)

    def _replace_scene(self) -> None:
        self.draft.set("scene", self._player.scene)

    def _play(self) -> None:
        if self._player.play(self.draft.lesson, self.draft.path, self.draft.row):
            self.hide()
            self._host.window.activateWindow()

    def _open(self) -> None:
        if path := messages.path_to_open(self, "Open a lesson"):
            with messages.reporting(self, f"{path.name} cannot be opened."):
                self.replace_with(load_lesson(path), path)

    def _save(self, anew: bool = False) -> bool:
        lesson, path = self.draft.lesson, None if anew else self.draft.path
        if saved := saving.save(self, lesson, path):
            self.draft.mark_saved(saved)
            self._host.store.show_message(f"Saved {saved.name}.")
        return saved is not None

    def _export(self) -> None:
        saving.export_handout(self, self._host.store, self.draft.lesson)

    def _may_discard(self) -> bool:
        if not self.draft.unsaved:
            return True
        self.appear()
        question = f"Save your changes to the lesson “{self.draft.lesson.name}”?"
        return messages.may_discard(self, question, self._save)
