"""The slow results that a drawing or a tab asks for each time it is drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from gdaviz.model.basics.cache import Job, Known
from gdaviz.ui.core.background import Task

T = TypeVar("T")
Key = tuple[object, int]  # a job's function, and its place among those with that function
_SETTLE_MS = 30  # a job that is no longer wanted by then is never started


class LatestJob(QObject, Generic[T]):
    """Runs one Job at a time in the background, and keeps the result of the one that was asked for last."""

    finished = Signal()
    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.value: T | None = None  # the last result, which may be that of an earlier job
        self.done: Job[T] | None = None  # whose result that is
        self._wanted: Job[T] | None = None
        self._task: Task[T] | None = None
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._start)

    @property
    def share(self) -> float | None:
        """How much of the wanted job is done; None if there is none."""
        if self._wanted is None:
            return None
        return self._task.share if self._task else 0.0

    def result(self, job: Job[T], start: bool = True) -> T | None:
        """Return the job's result if it is known. If not, and with `start`, have it worked out."""
        if job != self._wanted:
            self.cancel()
            if start and job != self.done:
                self._wanted = job
                self._settle.start()
        return self.value if job == self.done else None

    def cancel(self) -> None:
        self._settle.stop()
        if self._task:
            self._task.cancel()
        self._wanted = self._task = None

    def _start(self) -> None:
        assert self._wanted
        self._task = Task(self, self._wanted.run)
        self._task.finished.connect(self._take)
        self._task.progressed.connect(self.progressed)

    def _take(self) -> None:
        assert self._task
        task, job, self._task, self._wanted = self._task, self._wanted, None, None
        self.progressed.emit()
        self.value, self.done = task.result(), job
        self.finished.emit()


class Asking:
    """Answers one drawing's questions, on any thread, from what was known at its start, and notes them."""

    def __init__(self, known: Mapping[Key, tuple[Job[Any] | None, Any]], stopped: Sequence[Job[Any]]) -> None:
        self._known, self._stopped = known, stopped
        self.asked: dict[Key, Job[Any]] = {}

    def __call__(self, job: Job[T]) -> Known[T]:
        if job.is_quick:
            return Known.now(job)
        alike = [each for (function, _), each in self.asked.items() if function is job.function]
        key = job.function, alike.index(job) if job in alike else len(alike)
        self.asked[key] = job
        done, latest = self._known.get(key, (None, None))
        if job in self._stopped:
            return Known(latest if job == done else None, latest, "Stopped before it was worked out.")
        return Known(latest if job == done else None, latest)


class Jobs(QObject):
    """The background work behind something that is drawn again and again, and asks for its Jobs each time."""

    changed = Signal()  # there is something new to draw
    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.has_deferred = False  # some work waits for a drawing that may start it
        self._runners: dict[Key, LatestJob[Any]] = {}
        self._asked: list[Job[Any]] = []
        self._drawing: Task[Any] | None = None
        self._stopped: list[Job[Any]] = []

    @property
    def share(self) -> float | None:
        """How much of the slowest running job is done; None if there is none."""
        shares = [each.share for each in self._runners.values() if each.share is not None]
        return min(shares, default=self._drawing.share if self._drawing else None)

    def watch(self, drawing: Task[Any] | None) -> None:
        """Count a slow drawing as work that is under way."""
        self._drawing = drawing
        self.progressed.emit()

    @property
    def is_stopped(self) -> bool:
        return bool(self._stopped)

    def answers(self) -> Asking:
        return Asking({key: (each.done, each.value) for key, each in self._runners.items()}, self._stopped)

    def take_on(self, asking: Asking, start: bool) -> None:
        """Work out what a drawing asked for, if `start` allows. Work that it did not ask for is cancelled."""
        self._asked, self.has_deferred = list(asking.asked.values()), False
        self._stopped = [job for job in self._stopped if job in self._asked]
        for key in self._runners.keys() - asking.asked.keys():
            self._runners[key].cancel()
        for key, job in asking.asked.items():
            if key not in self._runners:
                self._runners[key] = LatestJob(self)
                self._runners[key].finished.connect(self.changed)
                self._runners[key].progressed.connect(self.progressed)
            value = self._runners[key].result(job, start and job not in self._stopped)
            self.has_deferred |= value is None and not start
        if self._runners:
            self.progressed.emit()

    @contextmanager
    def asking(self, start: bool) -> Iterator[Callable[[Job[Any]], Known[Any]]]:
        yield (asking := self.answers())
        self.take_on(asking, start)

    def stop(self) -> None:
        """Cancel all work, and do not start the same again until `resume`."""
        self._stopped = list(self._asked) if self.share is not None else self._stopped
        for runner in self._runners.values():
            runner.cancel()
        self.changed.emit()

    def resume(self) -> None:
        self._stopped = []
        self.changed.emit()

    def forget(self) -> None:
        """Let go of all results, and of the data that they came from."""
        for runner in self._runners.values():
            runner.cancel()
            runner.deleteLater()
        self._runners, self._asked, self._stopped = {}, [], []
        self.progressed.emit()
