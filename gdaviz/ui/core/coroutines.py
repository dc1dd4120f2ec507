"""For a command of several steps, some slow: it is an `async def` that awaits `in_background`.

All but the awaited work runs on the GUI thread. `Turns` resumes the coroutine when its Task has ended, so no
event loop is nested. The command line, which has no window to keep alive, uses `run_here`.
"""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from gdaviz.model.basics.cache import Progress

T = TypeVar("T")


@dataclass(frozen=True)
class Work(Generic[T]):
    """What a coroutine waits for. It is resumed with a function that returns the result, or raises."""

    title: str
    run: Callable[[Progress], T]
    done: float | None

    def __await__(self) -> Generator[Work[T], Callable[[], T], T]:
        result = yield self
        return result()


async def in_background(title: str, work: Callable[[Progress], T], done: float | None = None) -> T:
    """Return what the work returns on another thread. Raises what it raises, or Cancelled.

    The title, such as "Saving a.gdaviz", is shown with the progress. For one of many short steps, `done` is
    the share of them that came before.
    """
    result: T = await Work(title, work, done)
    return result


def run_here(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end, and do its slow work on this thread."""
    result = None
    while True:
        try:
            work = coroutine.send(result)
        except StopIteration as end:
            returned: T = end.value
            return returned
        result = partial(work.run, lambda _: None)
