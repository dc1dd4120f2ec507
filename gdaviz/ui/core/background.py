"""The one way to do slow work: frozen values go to a thread, and a queued signal brings the result back."""

from __future__ import annotations

import gc
import weakref
from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from functools import cache
from threading import Event, Thread
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from gdaviz.model.basics.cache import Progress, on_checkpoint

T = TypeVar("T")

INSTANT_SECONDS = 0.025  # for which the window simply waits
_LEAST_STEP = 0.01  # of progress that is worth a signal


class Cancelled(Exception):
    pass


class _Courier(QObject):
    """Carries calls from any thread to the GUI's. It is never deleted, so a worker can always reach it.

    It also holds back Python's collector of cycles while any worker runs. The collector starts on whichever
    thread allocates, and Qt's objects must be deleted on the GUI thread.
    """

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._workers, self._was_collecting = 0, False

    def add_worker(self) -> None:
        if not self._workers:
            self._was_collecting = gc.isenabled()
            gc.disable()
        self._workers += 1

    def remove_worker(self) -> None:
        self._workers -= 1
        if not self._workers and self._was_collecting:
            gc.enable()

    def _deliver(self, call: Callable[[], None]) -> None:
        call()


@cache
def _courier() -> _Courier:
    return _Courier()


class _Worker(Generic[T]):
    """The half of a Task that the other thread sees.

    The work and its result may refer to Qt's objects, so only the GUI thread lets go of them.
    """

    def __init__(self, task: Task[T], work: Callable[[Progress], T]) -> None:
        self.future: Future[T] = Future()
        self._work: Callable[[Progress], T] | None = work
        self.unwanted, self.share = Event(), 0.0
        self._task, self._courier = weakref.ref(task), _courier()
        self._courier.add_worker()

    def release(self) -> None:
        self._work, self.future = None, Future()

    def run(self) -> None:
        assert self._work
        token = on_checkpoint.set(lambda: self._report(self.share))
        try:
            self.future.set_result(self._work(self._report))
        except Exception as error:
            self.future.set_exception(error)
        on_checkpoint.reset(token)
        self._courier.posted.emit(self._finish)

    def _report(self, share: float) -> None:
        if self.unwanted.is_set():
            raise Cancelled
        if abs(share - self.share) >= _LEAST_STEP:
            self.share = share
            self._courier.posted.emit(self._progress)

    def _progress(self) -> None:
        if not self.unwanted.is_set() and (task := self._task()):
            task.progressed.emit()

    def _finish(self) -> None:
        self._courier.remove_worker()
        if not self.unwanted.is_set() and (task := self._task()):
            task.cancel()
            task.finished.emit()
        self.release()


class Task(QObject, Generic[T]):
    """One piece of work on another thread. It must touch no widget, and change nothing that the window reads.

    `finished` and `progressed` come on the GUI thread, and never after `cancel`. A task that is cancelled, or
    whose parent is deleted, stops at its next checkpoint. It deletes itself once it has finished.
    """

    finished = Signal()
    progressed = Signal()

    def __init__(
        self, parent: QObject, work: Callable[[Progress], T], executor: Executor | None = None
    ) -> None:
        """Start the work: on a thread of its own, or in its turn on the executor's."""
        super().__init__(parent)
        self._worker = _Worker(self, work)
        self._future, unwanted = self._worker.future, self._worker.unwanted
        self.destroyed.connect(lambda: unwanted.set())
        if executor:
            executor.submit(self._worker.run)
        else:
            Thread(target=self._worker.run, daemon=True).start()

    @property
    def share(self) -> float:
        return self._worker.share

    def wait(self) -> bool:
        """Block for a moment, and say if the work has ended. If so, `finished` no longer comes."""
        if has_ended := bool(wait([self._future], INSTANT_SECONDS).done):
            self.cancel()
        return has_ended

    def result(self) -> T:
        """Hand over, once, what the work returned or raised. It blocks until the work has ended."""
        wait([future := self._future])
        self._future = Future()  # a task outlives its use by an event
        self._worker.release()
        return future.result()

    def cancel(self) -> None:
        if not self._worker.unwanted.is_set():
            self._worker.unwanted.set()
            self.deleteLater()
