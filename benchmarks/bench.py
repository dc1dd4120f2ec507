"""From a mouse event to the finished paint of the window."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from benchmarks.data import sample
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.data.points import Points
from gdaviz.model.document import Document, named_classes, plain_schema
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.shell.window import Window
from gdaviz.ui.widgets.theme import qt_application

LEFT, MIDDLE, PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.KeyboardModifier.NoModifier
_CLICK = QTest.mousePress, QTest.mouseRelease
WARM_UP = 3
_PAUSE_MS = 40


class Bench(QObject):
    def __init__(self, frames: int) -> None:
        gc.freeze()  # as the command does
        self.app = qt_application()
        super().__init__()
        self.frames, self.window, self.paints = frames, Window(), 0
        self.window.resize(1440, 900)
        self.window.show()
        QTest.qWaitForWindowExposed(self.window)
        self.window.canvas.viewport().installEventFilter(self)
        self.repaint_all = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.paints += event.type() == QEvent.Type.Paint
        return False

    def load(self, count: int, classes: int = 3, dimension: int = 2) -> None:
        points, names = (
            Points.of(*sample(count, classes, dimension)),
            named_classes([f"c{n}" for n in range(classes)]),
        )
        schema = plain_schema([f"x{number + 1}" for number in range(dimension)], "class")
        self.window.store.switch(OpenDocument(Document(points, names, schema, home=None)))
        self.window.toolbox.choose("Point")
        self.window.right.choose("Model")
        self.window.left.open_only(())
        self.rest(100)
        self.finish()

    def frame(self, event: Callable[[], object]) -> float:
        """Until the store has told of its change, and nothing waits to be painted or put on screen."""
        start = time.perf_counter()
        event()
        if self.repaint_all:
            self.window.update()
        self.finish()
        painted = -1
        while painted != self.paints:
            painted = self.paints
            self.app.processEvents()
        return time.perf_counter() - start

    def finish(self) -> None:
        """Handle events until nothing is being fitted or drawn."""
        while True:
            self.app.processEvents()
            if self.window.store.turns.share is None and not self.window.canvas.is_drawing:
                return
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def rest(self, milliseconds: int) -> None:
        """Wait as an idle window does. QTest.qWait would keep other threads from Python."""
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop, loop.quit)
        loop.exec()

    def median(self, step: Callable[[int], object]) -> float:
        before = self.paints
        times = [self.frame(partial(step, n)) for n in range(WARM_UP + self.frames)]
        assert self.paints - before >= len(times) - 1, "some events changed nothing"
        return float(np.median(times[WARM_UP:]))

    def at(self, pixel: Floats, on: QWidget | None = None) -> QPoint:
        return (on or self.window.canvas).mapTo(self.window, QPointF(*pixel).toPoint())

    def page(self, position: Floats) -> Floats:
        return self.window.canvas.panes[0].transform.to_page(position)

    @contextmanager
    def holding(self, at: QPoint, button: Qt.MouseButton = LEFT) -> Iterator[None]:
        QTest.mousePress(self.window.windowHandle(), button, PLAIN, at)
        self.app.processEvents()
        yield
        QTest.mouseRelease(self.window.windowHandle(), button, PLAIN, at)
        self.finish()

    def drag(self, start: Floats, button: Qt.MouseButton = LEFT) -> float:
        """Round a circle, in steps of about 9 pixels."""
        handle = self.window.windowHandle()
        with self.holding(self.at(start), button):
            return self.median(lambda n: QTest.mouseMove(handle, self.at(start + round_a_circle(n))))

    def click(self, together: bool = False) -> float:
        """The slower of the press and the release, each a mouse event of its own; or the two together."""
        start, handle, times = self.page(np.zeros(2)), self.window.windowHandle(), []
        before, painted = len(self.window.store.document.points), self.paints
        for step in range(WARM_UP + self.frames):
            at = self.at(start + (2 + step / 20) * round_a_circle(step))
            QTest.mouseMove(handle, at)
            self.app.processEvents()
            if together:
                self.rest(_PAUSE_MS)
            pair = [self.frame(partial(send, handle, LEFT, PLAIN, at)) for send in _CLICK]
            times.append(sum(pair) if together else max(pair))
        assert len(self.window.store.document.points) == before + len(times)
        assert self.paints - painted >= len(times)
        return float(np.median(times[WARM_UP:]))

    def drag_point(self) -> float:
        store = self.window.store
        values = store.document.points.blocks[0].values
        seconds = self.drag(self.page(values[values[:, 0].argmin()]))
        assert store.open_document.history.done[-1].title == "Move a point"
        return seconds

    def plain(self) -> float:
        return max(self.drag_point(), self.click())


def round_a_circle(step: int) -> Floats:
    angle = 0.3 * (step + 1)
    return 30 * np.array([np.sin(angle), np.cos(angle)])
