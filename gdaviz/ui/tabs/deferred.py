"""Figures that are too slow for a frame."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject

from gdaviz.ui.background import Latest
from gdaviz.ui.store import Store

T = TypeVar("T")

_QUICK_PRODUCTS = 150_000  # of rows, features and classes that can be classified anew in every frame


def keeps_up(store: Store) -> bool:
    """Whether the error counts, which read every row, can be had now without slowing a drag."""
    document = store.document
    products = len(document.points) * document.dimension * len(document.classes)
    needed = {"tally", "full_tally"} if document.dimension > 2 else {"tally"}
    counted_already = all(map(store.analysis.knows, needed))
    return store.gesture is None or products <= _QUICK_PRODUCTS or counted_already


class Deferred(Generic[T]):
    """Worked out in the background once the gesture is over. Until then, `value` is the last one."""

    def __init__(self, parent: QObject, store: Store, arrived: Callable[[], None]) -> None:
        self.value: T | None = None
        self._store, self._arrived, self._latest = store, arrived, Latest(parent)
        self._have: object = None
        self._asked: object = None

    def is_current(self, key: object, work: Callable[[], T]) -> bool:
        """Whether `value` is the one for this key. If not, sees to it that it will be."""
        if key == self._have:
            self._ask(None)
        elif key != self._asked:
            self._ask(None if self._store.gesture else key)
            if self._asked:
                self._latest.start(lambda _: work(), self._take)
        return key == self._have

    def _ask(self, key: object) -> None:
        self._latest.cancel()
        self._asked = key

    def _take(self, value: T) -> None:
        self.value, self._have, self._asked = value, self._asked, None
        self._arrived()
