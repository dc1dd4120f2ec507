"""Results that are looked up by what they depend on, so that none can go stale."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

T = TypeVar("T")
Progress = Callable[[float], None]  # takes the share done, and cancels by raising

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """A cached_property without Python 3.11's lock, on which the window would wait for other threads."""

        def __init__(self, function):
            self._function, self.__doc__ = function, function.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self._function.__name__, self._function(instance))


__all__ = [
    "Cache",
    "Job",
    "Known",
    "Progress",
    "checkpoint",
    "if_worked_out",
    "lazy",
    "on_checkpoint",
    "part_of",
]

# What a thread that can be cancelled does between the steps of a long computation: it raises.
on_checkpoint: ContextVar[Callable[[], None]] = ContextVar("on_checkpoint", default=lambda: None)


def if_worked_out(owner: object, name: str) -> Any:
    """Return a lazy attribute if it has been asked for already, and otherwise None."""
    return getattr(owner, "__dict__", {}).get(name)


def checkpoint() -> None:
    on_checkpoint.get()()


class Cache:
    """Remembers the results of pure functions, for one document and the next.

    A result is keyed by its function and its inputs, so none can go stale, and nothing is ever invalidated.
    Each analysis gets a new Cache, which takes over its predecessor's results. Once a function is asked
    again, only the results that are asked for pass on, so old ones die out.

    Any thread may fill it. At worst, two of them work out the same result.
    """

    def __init__(self, earlier: Cache | None = None) -> None:
        self._now: dict[Hashable, dict[Hashable, Any]] = {}
        self._before: dict[Hashable, dict[Hashable, Any]] = (
            {**earlier._before, **earlier._now} if earlier else {}
        )

    def __call__(self, function: Callable[..., T], *inputs: object, **hints: object) -> T:
        """Return `function(*inputs, **hints)`. Inputs must be hashable; hints never change the result."""
        known = self._now.setdefault(function, {})
        if inputs not in known:
            checkpoint()
            before = self._before.get(function, {})
            known[inputs] = before[inputs] if inputs in before else function(*inputs, **hints)
        result: T = known[inputs]
        return result


@dataclass(frozen=True)
class Job(Generic[T]):
    """Work that is too slow for a frame. Equal jobs have equal results."""

    function: Callable[..., T]  # takes the inputs, and then a Progress
    inputs: tuple[object, ...]
    is_quick: bool = False  # with these inputs it fits into a frame after all

    def run(self, progress: Progress = lambda _: None) -> T:
        """Work it out, unless an equal job that has been run is still held somewhere."""
        if self.is_quick:
            return self.function(*self.inputs, progress)
        result: T | None = _results.get(self)
        if result is None:
            result = _results[self] = self.function(*self.inputs, progress)
        return result


_results: WeakKeyDictionary[Job[Any], Any] = WeakKeyDictionary()


class Known(NamedTuple, Generic[T]):
    """What is known so far of a job's result."""

    value: T | None  # None until it has ended
    latest: T | None  # the same, or until then the result of the job before it
    waiting: str = "Working it out…"  # what to say until then

    @staticmethod
    def now(job: Job[T]) -> Known[T]:
        result = job.run()
        return Known(result, result)


def part_of(progress: Progress, number: float, count: float) -> Progress:
    """Return the Progress of one of several equal parts, counted from 0."""
    return lambda share: progress((number + share) / count)
