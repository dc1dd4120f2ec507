"""Keeps a recovery copy of each piece of unsaved work that a window has shown."""

from __future__ import annotations

import gc
import os
import weakref
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from gdaviz.model.document import Document
from gdaviz.model.errors import InputError
from gdaviz.ui.folders import recovery_folder
from gdaviz.ui.store import Store
from gdaviz.ui.work import Work

if TYPE_CHECKING:
    from gdaviz.ui.safety.copies import Copy

DELAY_MS = 400
_BYTES_A_MS = 10_000  # after a large write the disk gets a rest, so that it averages no more than this
disk = ThreadPoolExecutor(1, "recovery")  # one thread, so that writes and removals keep their order


class _Version(NamedTuple):
    document: Document
    name: str
    path: Path | None


@dataclass(eq=False)
class _Kept:
    work: weakref.ref[Work]  # work that nothing holds any more has been discarded
    folder: Path
    copy: Copy | None = None  # this, `write` and `remove` are the disk thread's
    version: _Version | None = None  # the last that was sent there

    def write(self, version: _Version) -> int:
        from gdaviz.ui.safety.copies import Copy  # the scene format would slow the window's start

        self.copy = self.copy or Copy(self.folder)
        return self.copy.write(*version)

    def remove(self) -> int:
        if self.copy:
            self.copy.remove()
        return 0


class Keeper(QObject):
    failed = Signal(str)  # once, until a copy has been written again

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._kept: list[_Kept] = []
        self._jobs: list[Future[int]] = []
        self._failing = self._closed = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._catch_up)
        store.changed.connect(self._watch)

    @property
    def is_idle(self) -> bool:
        """Whether the disk has caught up."""
        return not (self._timer.isActive() or self._jobs or self._outdated())

    def adopt(self, work: Work, copy: Copy) -> None:
        """Restored work goes on in the copy that it came from, so that it is never without one."""
        self._kept.append(_Kept(weakref.ref(work), copy.folder, copy, self._version(work)))

    def close(self) -> None:
        """The work on show has been saved or given up. Nobody was asked about any other, so that stays."""
        self._closed = True
        self._timer.stop()
        self._store.works.discard(self._store.work)
        if self._store.works:
            gc.collect()  # discarded work could still be lingering in a cycle
        self._send()
        wait(self._jobs)
        self._jobs = []
        for kept in self._kept:
            if kept.copy:
                kept.copy.release()

    def _watch(self) -> None:
        # A running timer is left to run out, or a long run of edits would put the copy off for ever.
        if not (self._closed or self._timer.isActive()) and self._outdated():
            self._timer.start(DELAY_MS)

    def _catch_up(self) -> None:
        if not all(job.done() for job in self._jobs):
            self._timer.start(DELAY_MS)
        elif (rest := self._collect() // _BYTES_A_MS) > DELAY_MS:
            self._timer.start(rest)
        else:
            self._send()
            if self._jobs:
                self._timer.start(DELAY_MS)

    def _collect(self) -> int:
        """The number of bytes that the finished jobs wrote."""
        jobs, self._jobs, written = self._jobs, [], 0
        try:
            for job in jobs:
                written += job.result()
        except InputError as refusal:
            if not self._failing:
                self.failed.emit(
                    f"gdaviz cannot keep a recovery copy, so save your work now and then. {refusal}"
                )
            self._failing = True
            return 0
        self._failing = self._failing and not written
        return written

    def _send(self) -> None:
        for kept, version in self._outdated():
            kept.version, work = version, kept.work()
            if version and work:
                scene = work.as_scene(version.document)
                self._jobs.append(disk.submit(kept.write, version._replace(document=scene)))
            else:
                self._jobs.append(disk.submit(kept.remove))
        self._kept = [kept for kept in self._kept if kept.work()]

    def _outdated(self) -> list[tuple[_Kept, _Version | None]]:
        """Each copy that is not as it should be, with what it should hold."""
        for work in set(self._store.works) - {kept.work() for kept in self._kept}:
            self._kept.append(_Kept(weakref.ref(work), recovery_folder() / os.urandom(8).hex()))
        wanted = ((kept, self._version(kept.work())) for kept in self._kept)
        return [(kept, version) for kept, version in wanted if version != kept.version]

    def _version(self, work: Work | None) -> _Version | None:
        store = self._store
        if work is None or work not in store.works:
            return None
        document = store.gesture.start if store.gesture and work is store.work else work.document
        return _Version(document, work.name, work.path) if work.is_worth_keeping(document) else None
