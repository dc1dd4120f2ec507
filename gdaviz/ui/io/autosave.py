"""Keeps a recovery copy of each scene and each lesson that a window holds unsaved."""

from __future__ import annotations

import gc
import os
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject, QTimer, Signal

from gdaviz.files.lessons.lesson import Lesson, PlayedLesson
from gdaviz.model.basics.cache import Progress, on_checkpoint
from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document
from gdaviz.ui.core.background import Task
from gdaviz.ui.core.open_document import Unsaved
from gdaviz.ui.core.settings import recovery_folder
from gdaviz.ui.core.store import Store

if TYPE_CHECKING:
    from gdaviz.ui.io.recovery_copy import RecoveryCopy

Work = Document | Lesson | PlayedLesson
DELAY_MS = 400
_BYTES_A_MS = 10_000  # after a large write the disk gets a rest, so that it averages no more than this
disk = ThreadPoolExecutor(1, "recovery")  # one thread, so that writes and removals keep their order


class Recoverable(Protocol):
    @property
    def unsaved(self) -> Unsaved | None: ...

    def to_recover(self) -> Work:
        """Return the unsaved work as a file would hold it."""


@dataclass(eq=False)
class _Tracked:
    owner: weakref.ref[Recoverable]  # one that nothing holds any more has been discarded
    folder: Path
    copy: RecoveryCopy | None = None  # this, `write` and `remove` belong to the disk thread
    sent: Unsaved | None = None

    def write(self, content: Work, name: str, path: Path | None) -> int:
        from gdaviz.ui.io.recovery_copy import RecoveryCopy  # the file formats would slow the window's start

        self.copy = self.copy or RecoveryCopy(self.folder)
        return self.copy.write(content, name, path)

    def remove(self) -> int:
        if self.copy:
            self.copy.remove()
        return 0


class Autosaver(QObject):
    failed = Signal(str)  # once, until a copy has been written again

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self.lessons: weakref.WeakSet[Recoverable] = weakref.WeakSet()  # their changes must reach `watch`
        self._tracked: list[_Tracked] = []
        self._jobs: list[Task[int]] = []
        self._failing = self._closed = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._send)
        store.changed.connect(self.watch)

    @property
    def is_idle(self) -> bool:
        """Whether the disk has caught up."""
        return not (self._timer.isActive() or self._jobs or self._outdated())

    def adopt(self, owner: Recoverable, copy: RecoveryCopy) -> None:
        """Keep restored work in the copy that it came from, so that it is never without one."""
        self._tracked = [each for each in self._tracked if each.owner() is not owner or each.sent]
        self._tracked.append(_Tracked(weakref.ref(owner), copy.folder, copy, owner.unsaved))

    def close(self) -> None:
        """Remove the copies of what was just saved or given up.

        Nobody was asked about the others, so they stay.
        """
        self._closed = True
        self._timer.stop()
        self._store.open_documents.discard(self._store.open_document)
        self.lessons.clear()
        if self._store.open_documents:
            gc.collect()  # discarded work could still be lingering in a cycle
        self._send()
        for job in self._jobs:
            with suppress(InputError):
                job.result()
            job.cancel()
        self._jobs = []
        for tracked in self._tracked:
            if tracked.copy:
                tracked.copy.release()

    def watch(self) -> None:
        # A running timer is left to run out, or a long run of edits would put the copy off for ever.
        if not (self._closed or self._timer.isActive() or self._jobs) and self._outdated():
            self._timer.start(DELAY_MS)

    def _collect(self) -> None:
        """Take the result of the oldest job. After the last, rest the disk, and look for more to write."""
        written = 0
        try:
            written = self._jobs.pop(0).result()
            self._failing = self._failing and not written
        except InputError as refusal:
            if not self._failing:
                self.failed.emit(
                    f"gdaviz cannot keep a recovery copy, so save your work now and then. {refusal}"
                )
            self._failing = True
        if not self._jobs and self._outdated():
            self._timer.start(max(DELAY_MS, written // _BYTES_A_MS))

    def _on_disk(self, work: Callable[..., int], *arguments: object) -> None:
        def to_its_end(_: Progress) -> int:
            on_checkpoint.set(lambda: None)  # a copy is never left half written
            return work(*arguments)

        self._jobs.append(Task(self, to_its_end, disk))
        self._jobs[-1].finished.connect(self._collect)

    def _send(self) -> None:
        for tracked, unsaved in self._outdated():
            tracked.sent, owner = unsaved, tracked.owner()
            if unsaved and owner:
                self._on_disk(tracked.write, owner.to_recover(), unsaved.name, unsaved.path)
            else:
                self._on_disk(tracked.remove)
        self._tracked = [tracked for tracked in self._tracked if tracked.owner()]

    def _outdated(self) -> list[tuple[_Tracked, Unsaved | None]]:
        """List each copy that is not as it should be, with what it should hold."""
        scenes = [each for each in self._store.open_documents if not each.is_step]
        wanted = {owner: owner.unsaved for owner in (*scenes, *self.lessons)}
        for owner in wanted.keys() - {tracked.owner() for tracked in self._tracked}:
            self._tracked.append(_Tracked(weakref.ref(owner), recovery_folder() / os.urandom(8).hex()))
        pairs = (
            (tracked, wanted.get(alive) if (alive := tracked.owner()) else None) for tracked in self._tracked
        )
        return [(tracked, unsaved) for tracked, unsaved in pairs if unsaved != tracked.sent]
