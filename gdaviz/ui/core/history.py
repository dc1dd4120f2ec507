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
    """The steps that led to the present value, and those that were undone. The owner holds that value.

    Working out a step can be slow, and changes nothing, so another thread may do it: see `step_from` and
    `travelled`. `add` and `move` then take no time.
    """

    def __init__(self, keep: Keep[T] = lambda value, _: (lambda _: value, 0)) -> None:
        self._keep = keep
        self.done: list[UndoStep[T]] = []
        self.undone: list[UndoStep[T]] = []

    def last_step_tagged(self, tag: object) -> UndoStep[T] | None:
        """Return the last step, if a new one with that tag could extend it."""
        return self.done[-1] if self.done and not self.undone and self.done[-1].tag == tag else None

    def step_from(
        self, before: T, after: T, title: str, tag: object, extended: UndoStep[T] | None
    ) -> UndoStep[T]:
        return UndoStep(title, tag, *self._keep(extended.restore(before) if extended else before, after))

    def add(self, step: UndoStep[T], extended: UndoStep[T] | None) -> int:
        """Add a step, in place of any that it extends. Return how many old steps had to be dropped."""
        if extended:
            self.done.pop()
        self.done.append(step)
        self.undone.clear()
        sizes, dropped = [each.size for each in self.done], 0
        while sum(sizes[dropped:]) - max(sizes[dropped:]) > UNDO_BYTES:
            dropped += 1
        del self.done[:dropped]
        return dropped

    def record(self, title: str, before: T, after: T, tag: object = None, merge: bool = False) -> int:
        """Add a step, or with `merge`, extend a last one of that tag."""
        extended = self.last_step_tagged(tag) if merge else None
        return self.add(self.step_from(before, after, title, tag, extended), extended)

    def travelled(self, step: UndoStep[T], present: T) -> tuple[T, UndoStep[T]]:
        """Return the value that a step brings back, and the step that returns from there."""
        restored = step.restore(present)
        return restored, UndoStep(step.title, step.tag, *self._keep(present, restored))

    def move(self, back: UndoStep[T], is_undo: bool) -> None:
        """Note that the last step was undone, or redone."""
        behind, ahead = (self.done, self.undone) if is_undo else (self.undone, self.done)
        behind.pop()
        ahead.append(back)

    def undo(self, present: T) -> T:
        if not self.done:
            return present
        restored, back = self.travelled(self.done[-1], present)
        self.move(back, is_undo=True)
        return restored
