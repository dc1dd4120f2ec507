"""One piece of work at a time, and a queue for what is asked for meanwhile."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, NamedTuple, NoReturn, Protocol, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from gdaviz.model.basics.cache import Progress
from gdaviz.ui.core.background import Cancelled, Task
from gdaviz.ui.core.coroutines import Work
from gdaviz.ui.core.guards import contained

T = TypeVar("T")
Action = Callable[[], object]  # it may return a coroutine, which is then run to its end
Steps = Coroutine[Any, Any, object]


class Queued(NamedTuple):
    title: str
    run: Action


class Interruptible(Protocol):
    """A gesture, as far as the queue knows one."""

    is_live: bool
    on_interrupt: Callable[[], None]


class Turns(QObject):
    """Runs one Task at a time, and then the actions that waited for it, in their order.

    A window's store has one, and so has each dialog that does slow work. While a coroutine waits for its
    Task, nothing else gets a turn, so it finds the document as it left it. Only the GUI thread uses this.
    """

    progressed = Signal()  # `share` or `waiting` has changed

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting: deque[Queued] = deque()
        self.gesture: Interruptible | None = None  # whose turn it is
        self._task: Task[Any] | None = None
        self._paused: tuple[Steps, Work[Any]] | None = None  # the coroutine whose task that is

    @property
    def share(self) -> float | None:
        """How much of the work in the background is done; None if there is none."""
        if self._paused and self._paused[1].done is not None:
            return self._paused[1].done
        return self._task.share if self._task else None

    @property
    def title(self) -> str:
        """What a coroutine is waiting for, if one is."""
        return self._paused[1].title if self._paused else ""

    @property
    def waiting_titles(self) -> list[str]:
        return list(dict.fromkeys(each.title for each in self.waiting))

    @property
    def is_busy(self) -> bool:
        """Whether work is under way that is no longer in the user's hand."""
        return self._task is not None and not (self.gesture and self.gesture.is_live)

    def when_ready(self, title: str, action: Action) -> None:
        """Do something now, or else after all that was asked for before it."""
        if self.is_busy:
            self.waiting.append(Queued(title, action))
            self.progressed.emit()
        else:
            self.start(action)

    def alone(self, title: str, action: Action) -> None:
        """Do something in its turn, once any gesture has been ended to make way for it."""
        self.interrupt()
        self.when_ready(title, partial(self.next_alone, title, action))

    def next_alone(self, title: str, action: Action) -> None:
        """End any gesture, and do something before all else that waits."""
        self.interrupt()
        if self.is_busy:
            self.waiting.appendleft(Queued(title, partial(self.next_alone, title, action)))
        else:
            self.start(action)

    def start(self, action: Action) -> None:
        if isinstance(steps := action(), Coroutine):
            self._resume(steps, None)

    def interrupt(self) -> None:
        """End any gesture that is still in hand."""
        if self.gesture and self.gesture.is_live:
            self.gesture.on_interrupt()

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
        else:
            self._follow(task, done)

    def drop_task(self) -> None:
        """Cancel the work in the background. A coroutine that waits for it gets Cancelled."""
        if self._task:
            self._task.cancel()
            paused, self._task, self._paused = self._paused, None, None
            self.progressed.emit()
            if paused:
                self._resume(paused[0], _cancelled)

    def stop(self) -> None:
        """Cancel the work in the background, and drop all that waits for it."""
        self.waiting.clear()
        self.drop_task()

    def _follow(self, task: Task[T], done: Callable[[Callable[[], T]], None]) -> None:
        def finish() -> None:
            self._task = self._paused = None
            QTimer.singleShot(0, self, self.progressed.emit)  # a coroutine may now stop to ask a question
            try:
                done(task.result)
            finally:
                self.progressed.emit()
                while self.waiting and not self.is_busy:
                    with contained():  # or the rest would wait on, and happen after some later work
                        self.start(self.waiting.popleft().run)

        self._task = task
        task.finished.connect(finish)
        task.progressed.connect(self.progressed)
        self.progressed.emit()

    def _resume(self, steps: Steps, result: Callable[[], object] | None) -> None:
        try:
            work = steps.send(result)
        except (StopIteration, Cancelled):
            return
        self.next_alone(work.title, partial(self._pause, steps, work))

    def _pause(self, steps: Steps, work: Work[Any]) -> None:
        self._paused = steps, work
        self._follow(Task(self, work.run), partial(self._resume, steps))


def _cancelled() -> NoReturn:
    raise Cancelled
