"""Keeps an unexpected exception from stopping the steps after it, or from passing through Qt.

When Python calls Qt, as in `show()`, and Qt calls back into a handler that raises, PySide6 6.12 carries on
with the exception pending. The next handler that it looks up is then released twice, and the process dies.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QObject, QSize


@contextmanager
def contained(but: type[Exception] | tuple[()] = ()) -> Iterator[None]:
    """Report an exception as if nothing had caught it, and let the caller carry on."""
    try:
        yield
    except but:
        raise
    except Exception:
        sys.excepthook(*sys.exc_info())


# What Qt gets from each when it fails. Every other method whose name ends in Event gives None.
_FALLBACKS: dict[str, object] = {
    **dict.fromkeys(("event", "eventFilter", "viewportEvent", "setData"), False),
    **dict.fromkeys(("rowCount", "columnCount", "heightForWidth"), 0),
    **dict.fromkeys(("sizeHint", "minimumSizeHint"), QSize()),
    **dict.fromkeys(("paint", "paintSection", "data", "headerData"), None),
}


def guard_overrides() -> None:
    """Keep exceptions from leaving the methods of gdaviz's QObjects that Qt calls.

    Call it before any is made.
    """
    waiting = [QObject]
    while waiting:
        _guard(kind := waiting.pop())
        waiting += kind.__subclasses__()
    QObject.__init_subclass__ = classmethod(_guard)  # type: ignore[assignment, method-assign]


def _guard(kind: type[QObject]) -> None:
    if kind.__module__.startswith("gdaviz."):
        for name, method in list(vars(kind).items()):
            if isfunction(method) and (name.endswith("Event") or name in _FALLBACKS):
                setattr(kind, name, _guarded(method, _FALLBACKS.get(name)))


def _guarded(method: Callable[..., Any], fallback: object) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except Exception:
            sys.excepthook(*sys.exc_info())
            return fallback

    return guarded
