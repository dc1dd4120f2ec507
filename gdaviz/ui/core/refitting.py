"""Works out a large document away from the GUI thread, while the window goes on showing the last one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from gdaviz.figure.marks import Rect
from gdaviz.figure.style import Style
from gdaviz.figure.views.table import draw_band, draw_stage
from gdaviz.figure.views.view import ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.cache import Known
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.document import Document
from gdaviz.model.viewport import Viewport
from gdaviz.ui.core.background import QUIET_MS, Cancelled, Run, process_events_until

_FEW_NUMBERS = 200_000  # rows × features × classes
_FEW_IN_A_PLANE = 1_500_000  # likewise, for Gaussians, which an edit refits from one block
_FEW_PARAMETERS = 60  # features × classes
_REHEARSAL = Rect(0, 0, 400, 300)
Type = QEvent.Type
_INPUT = {
    *(Type.MouseButtonPress, Type.MouseButtonDblClick, Type.Wheel, Type.ContextMenu, Type.Drop, Type.Close),
    *(Type.KeyPress, Type.ShortcutOverride, Type.TouchBegin, Type.TabletPress, Type.NativeGesture),
}


def is_large(document: Document) -> bool:
    """Say whether an edit, or the fit after it, might take longer than a frame."""
    size, settings = document.dimension * len(document.classes), document.settings
    models = settings.model, *(document.show.compared if document.show.compares_models else ())
    rows = max(len(document.points), len(document.table.rows) if document.table else 0)
    if document.dimension <= 2 and not any(MODELS[each].reads_rows for each in models):
        return rows * size > _FEW_IN_A_PLANE
    neighbours = settings.neighbours if any("neighbours" in MODELS[each].options for each in models) else 0
    return size > _FEW_PARAMETERS or rows * size * max(neighbours / 10, 1) > _FEW_NUMBERS


def rehearse(analysis: Analysis, style: Style, viewport: Viewport) -> None:
    """Work out what the window will ask for, by drawing its views small and without fonts."""
    rough = replace(style, measure=_rough_width)
    context = ViewContext(analysis, rough, viewport, lambda _: Known(None, None), 1.0)
    try:
        analysis.work_out()
        draw_stage(context, _REHEARSAL)
        draw_band(context, _REHEARSAL)
    except Cancelled:
        raise
    except Exception:  # the window meets the same fault, and reports it
        return


def _rough_width(text: str, size: float, bold: bool = False) -> float:
    return len(text) * size / 2


class Refitter(QObject):
    """Runs one piece of work at a time, and hands its result over on the GUI thread."""

    slow = Signal(bool)  # whether what is on screen has been out of date for long enough to say so
    stop_asked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_waiting = False  # inside `wait`
        self.stop_button: QObject | None = None  # the one thing that takes clicks meanwhile
        self._running: tuple[Run, Callable[[Callable[[], Any]], None]] | None = None
        self._poll = QTimer(self, interval=4)
        self._poll.timeout.connect(self._collect)
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(lambda: self.slow.emit(True))

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def start(self, work: Callable[[], Any], done: Callable[[Callable[[], Any]], None]) -> None:
        """Begin the work. `done` gets a function that returns its result, or raises what it raised."""
        self.stop()
        run = Run(lambda _: work())
        if run.ends_at_once():
            done(run.future.result)
        else:
            self._running = run, done
            self._poll.start()
            self._quiet.start()

    def stop(self) -> None:
        """Drop the work in hand. Its `done` is never called."""
        if self._running:
            self._running[0].unwanted.set()
            self._running = None
            self._poll.stop()
            self._quiet.stop()
            self.slow.emit(False)

    def wait(self) -> None:
        """Keep the window alive, but deaf to all except Cancel and Esc, until no work is left."""
        application = QCoreApplication.instance()
        if not (application and self.is_busy):
            return
        self.is_waiting = True
        try:
            if not process_events_until(lambda: not self.is_busy, QUIET_MS):
                application.installEventFilter(self)
                process_events_until(lambda: not self.is_busy)
        finally:
            application.removeEventFilter(self)
            self.is_waiting = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _INPUT or not watched.isWidgetType() or watched is self.stop_button:
            return False
        if QApplication.activeModalWidget():  # such as the report of a fault
            return False
        event.setAccepted(event.type() != Type.Close)  # an accepted override keeps shortcuts from firing
        if isinstance(event, QKeyEvent) and (event.type(), event.key()) == (Type.KeyPress, Qt.Key.Key_Escape):
            self.stop_asked.emit()
        return True

    def _collect(self) -> None:
        if self._running and self._running[0].future.done():
            run, done = self._running
            self.stop()
            done(run.future.result)
