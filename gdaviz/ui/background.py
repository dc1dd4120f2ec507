"""Slow work, kept off the GUI thread. It is handed frozen snapshots, never widgets."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Event, Thread
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QLabel, QProgressDialog, QWidget

T = TypeVar("T")
Progress = Callable[[float], None]  # takes the share done; raises Cancelled once the work is unwanted

_POLL_MS = 30
_QUICK_SECONDS = 0.15  # work that is done by then shows no dialog


class Cancelled(Exception):
    pass


class _Run:
    def __init__(self, work: Callable[[Progress], Any]) -> None:
        self.future: Future[Any] = Future()
        self.unwanted = Event()
        self.share = 0.0
        Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.future.set_result(work(self._report))
        except Exception as error:
            self.future.set_exception(error)

    def _report(self, share: float) -> None:
        if self.unwanted.is_set():
            raise Cancelled
        self.share = share


def run_with_progress(parent: QWidget, title: str, work: Callable[[Progress], T]) -> T:
    """Waits for the work with the window alive. Raises what it raises, or Cancelled."""
    run = _Run(work)
    if not wait([run.future], _QUICK_SECONDS).done:
        dialog, loop = QProgressDialog("", "Cancel", 0, 0, parent), QEventLoop()
        dialog.setLabel(QLabel(title, textFormat=Qt.TextFormat.PlainText))
        dialog.setWindowTitle("gdaviz")
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.setMinimumWidth(360)
        dialog.setAutoReset(False)
        dialog.canceled.connect(run.unwanted.set)

        def poll() -> None:
            if run.future.done() or run.unwanted.is_set():
                loop.quit()
            elif run.share:
                dialog.setMaximum(1000)
                dialog.setValue(round(1000 * run.share))

        timer = QTimer(dialog, interval=_POLL_MS)
        timer.timeout.connect(poll)
        timer.start()
        dialog.show()
        loop.exec()
        timer.stop()
        dialog.hide()
        dialog.deleteLater()
        if run.unwanted.is_set() or not run.future.done():
            raise Cancelled
    result: T = run.future.result()
    return result


class Latest(QObject):
    """Runs one job at a time, and delivers only the result of the one that was asked for last."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._run: _Run | None = None
        self._waiting: Callable[[Progress], Any] | None = None
        self._deliver: Callable[[Any], None] = lambda _: None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def share(self) -> float | None:
        """How much of the wanted job is done; None if there is none."""
        if self._run and not self._run.unwanted.is_set():
            return self._run.share
        return 0.0 if self._waiting else None

    def start(self, work: Callable[[Progress], T], deliver: Callable[[T], None]) -> None:
        """`deliver` is called on the GUI thread."""
        self.cancel()
        self._waiting, self._deliver = work, deliver
        self._timer.start()

    def cancel(self) -> None:
        self._waiting = None
        if self._run:
            self._run.unwanted.set()

    def _poll(self) -> None:
        run = self._run
        if run and not run.future.done():
            return
        self._run, self._waiting = _Run(self._waiting) if self._waiting else None, None
        if self._run is None:
            self._timer.stop()
        if run and not run.unwanted.is_set():
            self._deliver(run.future.result())
