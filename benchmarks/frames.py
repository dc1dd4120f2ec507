"""From a mouse event to the finished paint of the window, for each kind of gesture."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider, QWidget

from benchmarks.data import sample
from gdaviz.figure.overlays.fisher_axis import drawn_axis
from gdaviz.model.arrays import Floats
from gdaviz.model.document import Document, named_classes
from gdaviz.model.points import Points
from gdaviz.ui.application import qt_application
from gdaviz.ui.window import Window
from gdaviz.ui.work import Work

LEFT, MIDDLE, PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.KeyboardModifier.NoModifier
_WARM_UP = 3


class Bench(QObject):
    def __init__(self, frames: int) -> None:
        self.app = qt_application()
        super().__init__()
        self.frames, self.window, self._painted = frames, Window(), False
        self.window.resize(1440, 900)
        self.window.show()
        QTest.qWaitForWindowExposed(self.window)
        self.window.canvas.viewport().installEventFilter(self)
        self.repaint_all = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self._painted |= event.type() == QEvent.Type.Paint
        return False

    def load(self, count: int, classes: int = 3) -> None:
        points, names = Points.of(*sample(count, classes)), named_classes("ABCDEFGHIJK"[:classes])
        self.window.store.switch(Work(Document(points, names, home=None)))
        self.window.toolbox.choose("Point")
        self.window.right.choose("Model")
        self.window.left.open_only(())
        QTest.qWait(100)

    def frame(self, event: Callable[[], object]) -> float:
        """Until the plot has been painted, and nothing else waits to be."""
        self._painted, start = False, time.perf_counter()
        event()
        if self.repaint_all:
            self.window.update()
        self.app.processEvents()
        while not self._painted:
            assert time.perf_counter() < start + 30, "the event changed nothing"
            self.app.processEvents()
        self.app.processEvents()
        return time.perf_counter() - start

    def median(self, step: Callable[[int], object]) -> float:
        times = [self.frame(lambda n=n: step(n)) for n in range(_WARM_UP + self.frames)]  # type: ignore[misc]
        return float(np.median(times[_WARM_UP:]))

    def at(self, pixel: Floats, on: QWidget | None = None) -> QPoint:
        return (on or self.window.canvas).mapTo(self.window, QPointF(*pixel).toPoint())

    def page(self, position: Floats) -> Floats:
        return self.window.canvas.stages[0].frame.to_page(position)

    @contextmanager
    def holding(self, at: QPoint, button: Qt.MouseButton = LEFT) -> Iterator[None]:
        QTest.mousePress(self.window.windowHandle(), button, PLAIN, at)
        self.app.processEvents()
        yield
        QTest.mouseRelease(self.window.windowHandle(), button, PLAIN, at)
        self.app.processEvents()

    def drag(self, start: Floats, button: Qt.MouseButton = LEFT) -> float:
        """Round a circle, in steps of about 9 pixels."""
        handle = self.window.windowHandle()
        with self.holding(self.at(start), button):
            return self.median(lambda n: QTest.mouseMove(handle, self.at(start + _round_a_circle(n))))

    def click(self) -> float:
        """The press and the release together."""
        start, handle = self.page(np.zeros(2)), self.window.windowHandle()

        def press_and_release(n: int) -> None:
            with self.holding(self.at(start + 3 * _round_a_circle(n))):
                pass

        before = len(self.window.store.document.points)
        QTest.mouseMove(handle, self.at(start))
        seconds = self.median(press_and_release)
        assert len(self.window.store.document.points) == before + _WARM_UP + self.frames
        return seconds

    def drag_point(self) -> float:
        store = self.window.store
        values = store.document.points.blocks[0].values
        seconds = self.drag(self.page(values[values[:, 0].argmin()]))
        assert store.work.history.undoText() == "Move a point"
        return seconds

    def plain(self) -> float:
        return max(self.drag_point(), self.click())


def _round_a_circle(step: int) -> Floats:
    angle = 0.3 * (step + 1)
    return 30 * np.array([np.sin(angle), np.cos(angle)])


def _pan(bench: Bench) -> float:
    return bench.drag(bench.page(np.zeros(2)), MIDDLE)


def _zoom(bench: Bench) -> float:
    viewport, at = bench.window.canvas.viewport(), QPointF(*bench.page(np.zeros(2)))

    def turn(n: int) -> None:
        notch = QPoint(0, 60 if n % 8 < 4 else -60)
        event = QWheelEvent(
            at, at, QPoint(), notch, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(viewport, event)

    return bench.median(turn)


def _spray(bench: Bench) -> float:
    bench.window.toolbox.choose("Spray")
    return bench.drag(bench.page(np.zeros(2)))


def _drag_class(bench: Bench) -> float:
    bench.window.toolbox.choose("Move")
    return bench.drag(bench.page(bench.window.store.analysis.gaussians[0].mean))


def _turn_axis(bench: Bench) -> float:
    bench.window.toolbox.choose("Move")
    axis = drawn_axis(bench.window.canvas.stages[0])
    assert axis
    return bench.drag(axis.knob)


def _whiten(bench: Bench) -> float:
    bench.window.left.open_only(["whitening"])
    QTest.qWait(100)
    slider = bench.window.left.folds["whitening"].findChild(QSlider)
    assert slider
    with bench.holding(bench.at(np.array([10, 5]), slider)):
        handle = bench.window.windowHandle()
        return bench.median(
            lambda n: QTest.mouseMove(handle, bench.at(np.array([20 + 7 * n % 150, 5]), slider))
        )


def _side_by_side(bench: Bench) -> float:
    bench.window.commands["compare-models"].trigger()
    return bench.plain()


def _formula_tab(bench: Bench) -> float:
    bench.window.right.choose("Formula")
    QTest.qWait(1500)
    return bench.plain()


def _eleven_classes(bench: Bench) -> float:
    bench.load(len(bench.window.store.document.points), classes=11)
    return bench.plain()


def _every_widget(bench: Bench) -> float:
    bench.repaint_all = True
    seconds, bench.repaint_all = bench.plain(), False
    return seconds


GESTURES: dict[str, Callable[[Bench], float]] = {
    "Panning": _pan,
    "Zooming": _zoom,
    "Spraying": _spray,
    "Dragging a whole class": _drag_class,
    "Turning the Fisher axis": _turn_axis,
    "Whitening": _whiten,
    "Models side by side": _side_by_side,
    "Formula tab open": _formula_tab,
    "11 classes": _eleven_classes,
    "Unchanged widgets repainted too": _every_widget,
}


def measure(count: int, frames: int, with_gestures: bool) -> dict[str, float]:
    bench = Bench(frames)
    bench.load(count)
    seconds = {"plain": bench.plain()}
    for name, gesture in GESTURES.items() if with_gestures else ():
        bench.load(count)
        seconds[name] = gesture(bench)
    return seconds


def peak_megabytes(count: int, edits: int) -> float:
    """After a mixture of edits, among them the ones that copy every row."""
    import resource

    bench = Bench(frames=0)
    if count:
        bench.load(count)
    for edit in range(edits):
        bench.window.toolbox.choose(("Point", "Spray", "Move", "Erase")[edit % 4])
        start = bench.page(bench.window.store.analysis.gaussians[edit % 3].mean + (edit % 4 != 2) * 0.4)
        with bench.holding(bench.at(start)):
            bench.frame(
                lambda start=start, edit=edit: QTest.mouseMove(
                    bench.window.windowHandle(), bench.at(start + _round_a_circle(edit))
                )
            )  # type: ignore[misc]
    QTest.qWait(3000)  # for the recovery copy to be written
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
