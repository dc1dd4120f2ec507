"""Opening and saving. Whatever goes wrong, the open work and the files on disk stay as they were."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gdaviz.model.document import Document
from gdaviz.model.edits import data
from gdaviz.model.errors import InputError
from gdaviz.ui.background import Cancelled, run_with_progress
from gdaviz.ui.dialogs import messages
from gdaviz.ui.dialogs.messages import Button
from gdaviz.ui.recent import remember
from gdaviz.ui.store import Store
from gdaviz.ui.work import Work

# The readers are imported where they are used: they would slow the window's start.


class Filing(QObject):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self.openers: dict[str, Callable[[Path], object]] = {}  # by suffix, for files that are not work
        self.before_discarding: list[Callable[[], bool]] = []  # each can call it off

    @contextmanager
    def reporting(self, headline: str) -> Iterator[None]:
        try:
            yield
        except InputError as refusal:
            messages.tell(self._window, headline, str(refusal))
        except Cancelled:
            return

    def may_discard(self) -> bool:
        """Asks about unsaved work, if there is any."""
        if not all(agrees() for agrees in self.before_discarding):
            return False
        work = self._store.work
        if not work.is_worth_saving:
            return True
        question = f"Save your changes to “{work.name}”{'' if work.path else ' as a new scene file'}?"
        answer = messages.ask(
            self._window, question, Button.Save | Button.Discard | Button.Cancel, Button.Save
        )
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def take_up(self, work: Work) -> bool:
        self._store.interrupt()
        if not self.may_discard():
            return False
        self._store.switch(work)
        if work.document.notes:
            self._store.say(" ".join(work.document.notes))
        return True

    def new(self) -> None:
        self.take_up(Work(Document()))

    def choose_and_open(self) -> None:
        if path := messages.path_to_open(self._window, "Open a table, a scene or a lesson"):
            self.open(path)

    def open(self, path: Path) -> bool:
        with self.reporting(f"{path.name} cannot be opened."):
            opener = self.openers.get(path.suffix.lower())
            if opener(path) if opener else self.take_up(self._read(path)):
                remember(path)
                return True
        return False

    def open_example(self, name: str) -> None:
        from gdaviz.files.examples import load_example

        with self.reporting("That example cannot be opened."):
            self.take_up(Work(load_example(name), name))

    def open_text(self, text: str) -> None:
        from gdaviz.ui.importing.tables import work_from_text

        with self.reporting("What is on the clipboard cannot be pasted."):
            self.take_up(work_from_text(self._window, text))

    def choose_columns(self) -> None:
        from gdaviz.ui.importing.tables import ask_for_columns

        work = self._store.work
        with self.reporting("Those columns cannot be used."):
            if work.source:
                before = work.source
                work.source, chosen = ask_for_columns(self._window, before)
                same = before.table is work.source.table and chosen.schema == work.document.schema
                if not same:
                    edited = [
                        "The table was read afresh; Undo brings back your edits."
                    ] * work.history.canUndo()
                    self._store.apply("Choose columns", lambda now: replace(chosen, settings=now.settings))
                    self._store.say(" ".join([*edited, *chosen.notes]) or "The table was read afresh.")

    def choose_test_file(self) -> None:
        from gdaviz.ui.importing.tables import read_like

        if path := messages.path_to_open(self._window, "Open a table of test rows"):
            with self.reporting(f"{path.name} cannot be used as test rows."):
                tested = data.add_test_rows(
                    self._store.document, read_like(self._window, path, self._store.document)
                )
                added = tested.notes[len(self._store.document.notes) :]
                self._store.apply("Add test rows", lambda _: tested)
                self._store.say(
                    " ".join(["The test rows are drawn hollow; the Errors tab judges them.", *added])
                )

    def save(self) -> bool:
        work = self._store.work
        if work.path and work.is_changed_on_disk:
            question = f"{work.path.name} has been changed by another window or program. Replace it?"
            answer = messages.ask(self._window, question, Button.Yes | Button.No | Button.Cancel, Button.No)
            if answer != Button.Yes:
                return answer == Button.No and self.save_as()
        return self._write(work.path) if work.path else self.save_as()

    def save_as(self) -> bool:
        from gdaviz.files.scene import SCENE_SUFFIX

        name, kinds = self._store.work.stem, {SCENE_SUFFIX: "gdaviz scene"}
        path = messages.path_to_save(self._window, "Save the scene", name + SCENE_SUFFIX, kinds)
        return path is not None and self._write(path)

    def _read(self, path: Path) -> Work:
        from gdaviz.files.scene import SCENE_SUFFIX, load_scene
        from gdaviz.ui.importing.tables import work_from_file

        if path.suffix.lower() != SCENE_SUFFIX:
            return work_from_file(self._window, path)
        return Work(
            run_with_progress(self._window, f"Opening {path.name}…", lambda _: load_scene(path)),
            path.name,
            path,
        )

    def _write(self, path: Path) -> bool:
        from gdaviz.files.scene import save_scene

        work = self._store.work
        with self.reporting(f"{path.name} cannot be saved."):
            save_scene(path, work.scene)
            work.mark_saved(path)
            remember(path)
            self._store.say(f"Saved {path.name}.")
            self._store.announce()
            return True
        return False
