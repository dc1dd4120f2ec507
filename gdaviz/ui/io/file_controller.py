"""Opening and saving. Whatever goes wrong, the open work and the files on disk stay as they were."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import plural
from gdaviz.model.describing.provenance import data_notes
from gdaviz.model.document import Document
from gdaviz.model.edits.sharing import kept_for_conditions, only_what_is_in_use, what_is_unused
from gdaviz.model.estimation.estimate import check_width
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.core.store import Store
from gdaviz.ui.io.recent import remember
from gdaviz.ui.widgets import messages
from gdaviz.ui.widgets.messages import Button, paths_to_open

# The readers are imported where they are used: they would slow the window's start.

Question = Callable[[], Awaitable[bool]]


class FileController(QObject):
    """`open` and `open_example` wait for their turn. The coroutines are for a command that has it."""

    opened = Signal()

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self._parent, self._store = parent, store
        self.openers: dict[
            str, Callable[[Path], Awaitable[bool]]
        ] = {}  # by suffix, for files that are not work
        self.takers: list[Callable[[Path], bool]] = []  # each may take a single file into the open work
        self.before_closing: list[Question] = []  # each can call it off; New and Open do not ask them
        # Asks a question with the user's own work on show. A lesson steps aside for it.
        self.with_own_work: Callable[[Question], Awaitable[bool]] = lambda ask: ask()
        self._shelved: list[OpenDocument] = []  # unsaved work that was left while presenting

    async def may_close(self) -> bool:
        for agrees in self.before_closing:
            if not await agrees():
                return False
        return await self.may_discard()

    async def may_discard(self) -> bool:
        """Ask about unsaved work, if there is any. While presenting it is kept, to be asked about later."""
        return await self.with_own_work(self._may_discard_own)

    async def _may_discard_own(self) -> bool:
        store, work = self._store, self._store.open_document
        if store.presenting:
            if work.unsaved:
                self._shelved.append(work)
            return True
        while self._shelved:
            store.switch(self._shelved.pop())
            if not await self._may_discard_shown():
                if work.unsaved:
                    self._shelved.append(work)
                return False
            store.open_document.saved = store.document  # or it would be offered back after a crash
            store.switch(work)
        return await self._may_discard_shown()

    async def _may_discard_shown(self) -> bool:
        work = self._store.open_document
        if not work.unsaved:
            return True
        question = f"Save your changes to “{work.name}”{'' if work.path else ' as a new scene file'}?"
        return await messages.may_discard(self._parent, question, self.save)

    async def replace_with(self, work: OpenDocument) -> bool:
        if not await self.may_discard():
            return False
        self._store.switch(work)
        self.opened.emit()
        if notes := data_notes(work.document):
            self._store.show_message(" ".join(notes))
        return True

    async def new(self) -> None:
        await self.replace_with(OpenDocument(Document()))

    def choose_and_open(self) -> None:
        if paths := paths_to_open(self._parent, "Open a table, a scene or a lesson"):
            self.open(*paths)

    def open(self, *paths: Path) -> None:
        """Open a file, or several tables as one."""
        self._store.turns.alone("Open", partial(self._open, paths))

    def open_example(self, name: str) -> None:
        self._store.turns.alone("Open the example", partial(self._open_example, name))

    async def _open(self, paths: Sequence[Path]) -> None:
        what = (
            f"{paths[0].name} cannot be opened."
            if len(paths) == 1
            else "These files cannot be opened together."
        )
        with messages.reporting(self._parent, what):
            if len(paths) == 1 and any(takes(paths[0]) for takes in self.takers):
                return
            opener = self.openers.get(paths[0].suffix.lower()) if len(paths) == 1 else None
            is_open = await opener(paths[0]) if opener else await self.replace_with(await self._read(paths))
            if is_open:
                remember(*paths)

    async def _open_example(self, name: str) -> None:
        from gdaviz.files.examples import staged_example

        with messages.reporting(self._parent, "That example cannot be opened."):
            await self.replace_with(await OpenDocument.fitted(staged_example(name), name))

    async def open_text(self, text: str) -> None:
        from gdaviz.ui.io.importing.tables import open_pasted_table

        with messages.reporting(self._parent, "What is on the clipboard cannot be pasted."):
            await self.replace_with(await open_pasted_table(self._parent, self._store.style, text))

    async def choose_columns(self) -> None:
        from gdaviz.ui.io.importing.tables import choose_columns

        store, work = self._store, self._store.open_document
        with messages.reporting(self._parent, "Those columns cannot be used."):
            if work.source:
                source, chosen = await choose_columns(self._parent, work.source, work.document)

                def tell() -> None:
                    work.source = source
                    store.show_message(" ".join(data_notes(chosen)) or "The new columns are in use.")

                if chosen is not work.document:
                    store.apply("Choose columns", lambda _: chosen, then=tell)

    async def choose_test_file(self) -> None:
        if paths := paths_to_open(self._parent, "Open a table of test rows"):
            await self.add_test_rows(paths)

    async def add_test_rows(self, paths: Sequence[Path]) -> None:
        from gdaviz.ui.io.importing.tables import read_test_rows

        store, work = self._store, self._store.open_document
        with messages.reporting(self._parent, f"{paths[0].name} cannot be used as test rows."):
            before = work.document
            table, tested = await read_test_rows(self._parent, paths, work)

            def tell() -> None:
                if work.source:
                    work.source = replace(work.source, tests=(*work.source.tests, table))
                said = "The test rows are drawn hollow; the Errors tab judges them."
                if earlier := before.points.test_count:
                    said = (
                        f"The new rows are judged together with the {plural(earlier, 'earlier test row')}. "
                        "To judge them alone, undo this, and first press Train on all or Delete test."
                    )
                added = [note for note in tested.notes if note not in before.notes]
                store.show_message(" ".join([said, *added]))

            store.apply("Add test rows", lambda _: tested, then=tell)

    async def save(self) -> bool:
        work = self._store.open_document
        if work.path and work.is_changed_on_disk:
            question = f"{work.path.name} has been changed by another window or program. Replace it?"
            answer = messages.ask(self._parent, question, Button.Yes | Button.No | Button.Cancel, Button.No)
            if answer != Button.Yes:
                return answer == Button.No and await self.save_as()
        return await self._write(work.path) if work.path else await self.save_as()

    async def save_as(self) -> bool:
        from gdaviz.files.scene import SCENE_SUFFIX

        name, kinds = self._store.open_document.stem, {SCENE_SUFFIX: "gdaviz scene"}
        path = messages.path_to_save(self._parent, "Save the scene", name + SCENE_SUFFIX, kinds)
        return path is not None and await self._write(path)

    async def _read(self, paths: Sequence[Path]) -> OpenDocument:
        from gdaviz.files.scene import SCENE_SUFFIX, load_scene
        from gdaviz.ui.io.importing.tables import open_tables

        path = next((each for each in paths if each.suffix.lower() in (SCENE_SUFFIX, *self.openers)), None)
        if path is None:
            return await open_tables(self._parent, self._store.style, paths)
        if len(paths) > 1:
            raise InputError(f"Only tables can be, as one class a file. Open {path.name} by itself.")
        document = await in_background(f"Opening {path.name}", lambda _: load_scene(path))
        check_width(document.points)
        return await OpenDocument.fitted(document, path.name, path)

    async def _write(self, path: Path) -> bool:
        from gdaviz.files.scene import save_scene

        if (is_whole := self._saves_whole_table()) is None:
            return False
        work = self._store.open_document
        if is_whole != work.document.saves_whole_table and what_is_unused(work.document):
            self._store.restate("Choose what is saved", saves_whole_table=is_whole)
        scene = work.scene
        with messages.reporting(self._parent, f"{path.name} cannot be saved."):
            await in_background(
                f"Saving {path.name}",
                lambda _: save_scene(path, scene if is_whole else only_what_is_in_use(scene)),
            )
            work.mark_saved(path)
            remember(path)
            if not is_whole and (unused := what_is_unused(scene, most=3)):
                self._store.show_message(
                    f"Saved {path.name}, without {unused}. See File > Save the whole table."
                )
            else:
                self._store.show_message(f"Saved {path.name}.")
            self._store.notify()
            return True
        return False

    def _saves_whole_table(self) -> bool | None:
        """Ask whether the scene keeps what is not in use. None if the user calls the saving off.

        The answer is remembered. But a Save that would leave out more than the last one did asks again.
        """
        document, saved = self._store.document, self._store.open_document.saved
        if document.saves_whole_table or not (unused := what_is_unused(document, most=12)):
            return document.saves_whole_table is not False
        if document.saves_whole_table is False and saved and unused == what_is_unused(saved, most=12):
            return False
        question = (
            f"This table also holds {unused}.\n\n"
            "Keep them if the scene is for your own work. Leave them out if you will hand it on. "
            f"{kept_for_conditions(document)}"
        )
        answer = messages.choose(
            self._parent, question.strip(), ["&Keep the whole table", "&Only what is in use"]
        )
        return None if answer is None else answer == 0
