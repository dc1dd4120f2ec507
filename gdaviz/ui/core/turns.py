"""One piece of work at a time, and a queue for what is asked for meanwhile."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from gdaviz.model.basics.cache import Progress
from gdaviz.ui.core.background import Task

T = TypeVar("T")


class Queued(NamedTuple):
    title: str
    run: Callable[[], object]


class Turns(QObject):
    """Holds the store's one running Task, and the actions that wait for it.

    It only keeps them. The store decides what has to wait, and runs the queue when `freed` comes.
    """

    progressed = Signal()  # `share` or `waiting` has changed
    freed = Signal()  # the work in the background has ended, and its result was taken

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting: deque[Queued] = deque()
        self._task: Task[Any] | None = None

    @property
    def share(self) -> float | None:
        """How much of the work in the background is done; None if there is none."""
        return self._task.share if self._task else None

    def work(
        self, is_slow: bool, work: Callable[[Progress], T], done: Callable[[Callable[[], T]], None]
    ) -> None:
        """Do work, here or as a Task. `done` gets a function that returns its result, or raises."""
        if not is_slow:
            done(partial(work, lambda _: None))
            return
        task = Task(self, work)
        if task.wait():
            done(task.result)
            return

        def finish() -> None:
            self._task = None
            try:
                done(task.result)
            finally:
                self.progressed.emit()
                self.freed.emit()

        self._task = task
        task.finished.connect(finish)
        task.progressed.connect(self.progressed)
        self.progressed.emit()

    def drop_task(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None
            self.progressed.emit()
