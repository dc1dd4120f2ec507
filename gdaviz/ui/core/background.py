"""Slow work, kept off the GUI thread. It is handed frozen values, never widgets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QDeadlineTimer, QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QProgressDialog, QWidget

from gdaviz.model.cache import Job, Known, Progress, on_checkpoint

T = TypeVar("T")

_POLL_MS = 30
_INSTANT_SECONDS = 0.04  # for which the window simply waits
QUIET_MS = 250  # work that is done by then shows no progress


class Cancelled(Exception):
    pass


class Run:
    """Work on a thread of its own, which stops at its next checkpoint once it is unwanted."""

    def __init__(self, work: Callable[[Progress], Any], orphaned: Event | None = None) -> None:
        self._orphaned = orphaned or Event()
        self.future: Future[Any] = Future()
        self.unwanted = Event()
        self.share = 0.0
        Thread(target=self._run, args=(work,), daemon=True).start()

    def ends_at_once(self) -> bool:
        return bool(wait([self.future], _INSTANT_SECONDS).done)

    def _run(self, work: Callable[[Progress], Any]) -> None:
        on_checkpoint.set(lambda: self._report(self.share))
        try:
            self.future.set_result(work(self._report))
        except Exception as error:
            self.future.set_exception(error)

    def _report(self, share: float) -> None:
        if self.unwanted.is_set() or self._orphaned.is_set():
            raise Cancelled
        self.share = share


def process_events_until(is_over: Callable[[], bool], milliseconds: int | None = None) -> bool:
    """Keep the window alive until something is over, and say if it is. With a time limit, input waits."""
    loop, clock = QEventLoop(), QDeadlineTimer(-1 if milliseconds is None else milliseconds)
    timer = QTimer(loop, interval=_POLL_MS // 3)
    timer.timeout.connect(lambda: loop.quit() if is_over() or clock.hasExpired() else None)
    timer.start()
    flags = QEventLoop.ProcessEventsFlag
    loop.exec(flags.AllEvents if milliseconds is None else flags.ExcludeUserInputEvents)
    timer.stop()
    loop.deleteLater()
    return is_over()


def run_aside(work: Callable[[], T]) -> T:
    """Wait for a short piece of work while the window goes on painting. Input waits too."""
    run = Run(lambda _: work())
    while not (run.ends_at_once() or process_events_until(run.future.done, QUIET_MS)):
        pass
    result: T = run.future.result()
    return result


def run_with_progress(parent: QWidget, title: str, work: Callable[[Progress], T]) -> T:
    """Wait for the work with the window alive. Raises what it raises, or Cancelled."""
    run = Run(work)
    if not (run.ends_at_once() or process_events_until(run.future.done, QUIET_MS)):
        dialog = QProgressDialog("", "Cancel", 0, 0, parent)
        dialog.setLabel(QLabel(title, textFormat=Qt.TextFormat.PlainText))
        dialog.setWindowTitle("gdaviz")
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.setMinimumWidth(360)
        dialog.setAutoReset(False)
        dialog.canceled.connect(run.unwanted.set)

        def is_over() -> bool:
            if run.share and not run.unwanted.is_set():
                dialog.setMaximum(1000)
                dialog.setValue(round(1000 * run.share))
            return run.future.done() or run.unwanted.is_set()

        dialog.show()
        process_events_until(is_over)
        dialog.hide()
        dialog.deleteLater()
        if run.unwanted.is_set() or not run.future.done():
            raise Cancelled
    result: T = run.future.result()
    return result


class LatestJob(QObject, Generic[T]):
    """Runs one Job at a time in the background, and keeps the result of the one that was asked for last."""

    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.value: T | None = None  # the last result, which may be that of an earlier job
        self._done: Job[T] | None = None
        self._wanted: Job[T] | None = None
        self._run: Run | None = None
        self._gone = gone = Event()  # so that its work stops when its window closes
        self.destroyed.connect(lambda: gone.set())
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def share(self) -> float | None:
        """How much of the wanted job is done; None if there is none."""
        if self._wanted is None:
            return None
        return self._run.share if self._run and not self._run.unwanted.is_set() else 0.0

    def result(self, job: Job[T], start: bool = True) -> T | None:
        """Return the job's result if it is known. If not, and with `start`, have it worked out."""
        if job != self._wanted:
            self.cancel()
            if start and job != self._done:
                self._wanted = job
                self._timer.start()
        return self.value if job == self._done else None

    def cancel(self) -> None:
        self._wanted = None
        if self._run:
            self._run.unwanted.set()

    def _poll(self) -> None:
        run = self._run
        if run and not run.future.done():
            return
        self._run = None
        if self._wanted and (run is None or run.unwanted.is_set()):
            self._run = Run(self._wanted.run, self._gone)
            return
        self._timer.stop()
        if run and self._wanted:
            job, self._wanted = self._wanted, None
            self.value, self._done = run.future.result(), job
            self.finished.emit()


class Jobs(QObject):
    """The background work behind something that is drawn again and again, and asks for its Jobs each time."""

    changed = Signal()  # there is something new to draw
    started = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.has_deferred = False  # some work waits for a drawing that may start it
        self._runners: dict[
            tuple[object, int], LatestJob[Any]
        ] = {}  # by function, and its place among equals
        self._asked: list[Job[Any]] = []
        self._stopped: list[Job[Any]] = []

    @property
    def share(self) -> float | None:
        """How much of the slowest running job is done; None if there is none."""
        return min((each.share for each in self._runners.values() if each.share is not None), default=None)

    @property
    def is_stopped(self) -> bool:
        return bool(self._stopped)

    @contextmanager
    def asking(self, start: bool) -> Iterator[Callable[[Job[Any]], Known[Any]]]:
        """Answer one drawing's questions. Work that it does not ask for is cancelled."""
        idle, self._asked, self.has_deferred = dict(self._runners), [], False

        def known(job: Job[T]) -> Known[T]:
            if job.is_quick:
                return Known.now(job)
            key = job.function, sum(each.function is job.function for each in self._asked)
            self._asked.append(job)
            if idle.pop(key, None) is None:
                self._runners[key] = LatestJob(self)
                self._runners[key].finished.connect(self.changed)
            runner, is_stopped = self._runners[key], job in self._stopped
            value = runner.result(job, start and not is_stopped)
            self.has_deferred |= value is None and not start
            return Known(value, runner.value, *["Stopped before it was worked out."] * is_stopped)

        yield known
        self._stopped = [job for job in self._stopped if job in self._asked]
        for runner in idle.values():
            runner.cancel()
        if self.share is not None:
            self.started.emit()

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
