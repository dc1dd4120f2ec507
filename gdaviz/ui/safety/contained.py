"""For steps whose failure must not stop the steps after them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def contained(but: type[Exception] | tuple[()] = ()) -> Iterator[None]:
    """An exception is reported as if nothing had caught it, and the caller carries on."""
    try:
        yield
    except but:
        raise
    except Exception:
        sys.excepthook(*sys.exc_info())
