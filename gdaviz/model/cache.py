"""Results that are looked up by what they depend on, so that none can go stale."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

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


__all__ = ["Cache", "Job", "Progress", "lazy"]


class Cache:
    """Remembers the results of pure functions, for one document and the next."""

    def __init__(self, earlier: Cache | None = None) -> None:
        self._now: dict[Hashable, dict[Hashable, Any]] = {}
        self._before: dict[Hashable, dict[Hashable, Any]] = (
            {**earlier._before, **earlier._now} if earlier else {}
        )

    def __call__(self, function: Callable[..., T], *inputs: object, **hints: object) -> T:
        """Return `function(*inputs, **hints)`. Inputs must be hashable; hints never change the result."""
        known = self._now.setdefault(function, {})
        if inputs not in known:
            before = self._before.get(function, {})
            known[inputs] = before[inputs] if inputs in before else function(*inputs, **hints)
        result: T = known[inputs]
        return result


@dataclass(frozen=True)
class Job(Generic[T]):
    """Work that is too slow for a frame. Equal jobs have equal results."""

    function: Callable[..., T]  # takes the inputs, and then a Progress
    inputs: tuple[object, ...]

    def run(self, progress: Progress = lambda _: None) -> T:
        return self.function(*self.inputs, progress)
