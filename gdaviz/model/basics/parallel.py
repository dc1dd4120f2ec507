"""Shares independent pieces of heavy arithmetic between two threads. The results do not depend on it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_WORTH_A_THREAD = 5e6  # multiplications in one piece


def each_of(function: Callable[[T], R], items: Iterable[T], size: float) -> list[R]:
    """Return the function of each item. `size` is about how many multiplications one takes."""
    # Unless it is held to one thread, as gdaviz's own processes hold it, numpy uses every core already.
    if size < _WORTH_A_THREAD or os.environ.get("OPENBLAS_NUM_THREADS") != "1":
        return [function(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    context = copy_context()  # so that cancelling reaches the threads
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda item: context.copy().run(function, item), items))
