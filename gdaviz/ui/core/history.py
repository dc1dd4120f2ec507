"""Undo and redo for any frozen value. A QUndoStack would do, if it could drop its oldest steps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")
# Keeps the first value, given the second. Returns how to get it back from the second, and its bytes.
Keep = Callable[[T, T], tuple[Callable[[T], T], int]]

UNDO_BYTES = 128_000_000  # besides the largest step, which is always kept


@dataclass(frozen=True)
class UndoStep(Generic[T]):
    title: str
    tag: object  # what kind of step it is, for code that needs to know
    restore: Callable[[T], T]
    size: int


class History(Generic[T]):
    """The steps that led to the present value, and those that were undone. The owner holds that value."""

    def __init__(self, keep: Keep[T] = lambda value, _: (lambda _: value, 0)) -> None:
        self._keep = keep
        self.done: list[UndoStep[T]] = []
        self.undone: list[UndoStep[T]] = []

    def record(self, title: str, before: T, after: T, tag: object = None, merge: bool = False) -> int:
        """Add a step, or with `merge`, extend a last one of that tag. Return how many were dropped."""
        if merge and self.done and not self.undone and self.done[-1].tag == tag:
            before = self.done.pop().restore(before)
        self.done.append(UndoStep(title, tag, *self._keep(before, after)))
        self.undone.clear()
        sizes, dropped = [step.size for step in self.done], 0
        while sum(sizes[dropped:]) - max(sizes[dropped:]) > UNDO_BYTES:
            dropped += 1
        del self.done[:dropped]
        return dropped

    def undo(self, present: T) -> T:
        return self._travel(present, self.done, self.undone)

    def redo(self, present: T) -> T:
        return self._travel(present, self.undone, self.done)

    def _travel(self, present: T, behind: list[UndoStep[T]], ahead: list[UndoStep[T]]) -> T:
        if not behind:
            return present
        step = behind[-1]
        restored = step.restore(present)
        ahead.append(UndoStep(step.title, step.tag, *self._keep(present, restored)))
        behind.pop()
        return restored
