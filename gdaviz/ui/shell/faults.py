"""Unexpected exceptions: each is logged, ends any gesture, and is mentioned calmly."""

from __future__ import annotations

import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal

from gdaviz.ui.core.settings import own_folder

Answer = Callable[[str, Path | None], None]  # takes a message, which is empty for a repeat, and the log
LOG_BYTES = 200_000  # a longer log becomes the old one, so that there is at most about twice this
_QUIET_SECONDS = 20  # a fault that recurs within this time of its last occurrence is no news
_MESSAGE = (
    "Something went wrong in gdaviz. Your work is still here, and can be saved. "
    "If the plot looks wrong, undo the last step."
)


class _Faults(QObject):
    _arose = Signal(str, object)

    def __init__(self, answer: Answer) -> None:
        super().__init__()
        self._answer = answer
        self._last_seen: dict[object, float] = {}
        # Queued: it may arise in another thread, or in the middle of a paint.
        self._arose.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)

    def report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(trace)]
        fault, now = (kind, *places[-1:]), time.monotonic()
        is_news = fault not in self._last_seen or now - self._last_seen[fault] > _QUIET_SECONDS
        self._last_seen[fault] = now
        logged = is_news and _log("".join(traceback.format_exception(kind, error, trace)))
        # Python keeps these for a debugger, and with them every document that the frames could see.
        for name in ("last_exc", "last_type", "last_value", "last_traceback"):
            vars(sys).pop(name, None)
        self._arose.emit(_MESSAGE if is_news else "", log_path() if logged else None)

    def _pass_on(self, message: str, log: Path | None) -> None:
        self._answer(message, log)


@contextmanager
def catching_faults(answer: Answer) -> Iterator[None]:
    """Catch whatever a slot, an event handler or a paint raises, which Qt hands to sys.excepthook."""
    faults, before = _Faults(answer), (sys.excepthook, threading.excepthook)
    sys.excepthook = faults.report
    threading.excepthook = lambda hook: faults.report(hook.exc_type, hook.exc_value, hook.exc_traceback)
    try:
        yield
    finally:
        sys.excepthook, threading.excepthook = before


def log_path() -> Path:
    return own_folder() / "errors.log"


def _log(details: str) -> bool:
    """Write to the log, or else to the terminal, and say whether the log took it."""
    entry = f"{time.strftime('%Y-%m-%d %H:%M:%S')}\n{details[-LOG_BYTES // 10 :]}\n"
    path = log_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
        path.touch(0o600)
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(entry)
    except OSError:
        print(entry, file=sys.stderr)
        return False
    return True
