"""The gestures that are timed beside the plain frame."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider

from benchmarks.bench import MIDDLE, PLAIN, Bench
from gdaviz.figure.overlays.fisher_axis import drawn_axis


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
    return bench.drag(bench.page(bench.window.store.analysis.plane.gaussians[0].mean))


def _turn_axis(bench: Bench) -> float:
    bench.window.toolbox.choose("Move")
    axis = drawn_axis(bench.window.canvas.panes[0])
    assert axis
    return bench.drag(axis.knob)


def _whiten(bench: Bench) -> float:
    bench.window.left.open_only(["whitening"])
    bench.rest(100)
    slider = bench.window.left.sections["whitening"].contents.findChild(QSlider)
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
    bench.rest(1500)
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
