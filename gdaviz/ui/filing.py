"""Opening and saving. Whatever goes wrong, the open work and the files on disk stay as they were."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gdaviz.model.document import Document
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.fitting import check_width
from gdaviz.ui.background import Cancelled, run_with_progress
from gdaviz.ui.dialogs import messages
from gdaviz.ui.dialogs.messages import Button
from gdaviz.ui.recent import remember
from gdaviz.ui.store import Store
from gdaviz.ui.work import Work

# The readers are imported where they are used: they would slow the window's start.


class Filing(QObject):
    opened = Signal()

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
        self.opened.emit()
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
        from gdaviz.ui.importing.tables import choose_columns

        store, work = self._store, self._store.work
        with self.reporting("Those columns cannot be used."):
            if work.source:
                source, chosen = choose_columns(self._window, work.source, work.document)
                if chosen is not work.document and store.apply("Choose columns", lambda _: chosen):
                    work.source = source
                    store.say(" ".join(chosen.notes) or "The new columns are in use.")

    def choose_test_file(self) -> None:
        from gdaviz.ui.importing.tables import read_test_table, with_test_rows

        store, work = self._store, self._store.work
        if path := messages.path_to_open(self._window, "Open a table of test rows"):
            with self.reporting(f"{path.name} cannot be used as test rows."):
                table, before = read_test_table(self._window, path), work.document
                tested = with_test_rows(before, table)
                if store.apply("Add test rows", lambda _: tested) and work.source:
                    work.source = replace(work.source, tests=(*work.source.tests, (table, before.next_row)))
                added = tested.notes[len(before.notes) :]
                store.say(" ".join(["The test rows are drawn hollow; the Errors tab judges them.", *added]))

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
        document = run_with_progress(self._window, f"Opening {path.name}…", lambda _: load_scene(path))
        check_width(document.dimension)
        return Work(document, path.name, path)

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
