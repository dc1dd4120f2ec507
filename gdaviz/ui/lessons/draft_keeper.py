"""Keeps a recovery copy of the lesson that is being written, and finds those that a crash left."""

from __future__ import annotations

import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from gdaviz.files.lessons.lesson import LESSON_SUFFIX, Lesson
from gdaviz.files.lessons.storing import save_lesson
from gdaviz.model.errors import InputError
from gdaviz.ui.folders import drafts_folder
from gdaviz.ui.lessons.draft import Draft
from gdaviz.ui.safety.keeper import DELAY_MS, disk


class DraftCopy:
    """Its lock, held for as long as the object lives, keeps other windows from offering it."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, QLockFile(f"{path}.lock")
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def write(self, lesson: Lesson) -> None:
        with suppress(OSError):  # writing says what is wrong
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.claim()
        save_lesson(self.path, lesson)

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self._lock.unlock()


def orphaned_drafts() -> Iterator[DraftCopy]:
    copies = map(DraftCopy, sorted(drafts_folder().glob(f"*{LESSON_SUFFIX}")))
    return (copy for copy in copies if copy.claim())


class DraftKeeper(QObject):
    failed = Signal(str)

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._draft, self.copy = draft, DraftCopy(drafts_folder() / (os.urandom(8).hex() + LESSON_SUFFIX))
        self._has_failed = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._keep)
        draft.changed.connect(self._watch)

    def close(self) -> None:
        """The draft has been saved or given up."""
        self._timer.stop()
        disk.submit(self.copy.remove).result()

    def _watch(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        if self._draft.is_worth_saving:
            disk.submit(self.copy.write, self._draft.lesson).add_done_callback(self._written)
        else:
            disk.submit(self.copy.remove)

    def _written(self, job: Future[None]) -> None:
        try:
            job.result()
        except InputError as refusal:
            if not self._has_failed:
                self._has_failed = True
                self.failed.emit(
                    f"gdaviz cannot keep a recovery copy of the lesson, so save it often. {refusal}"
                )
