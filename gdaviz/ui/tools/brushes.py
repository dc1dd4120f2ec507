"""The spray and the eraser, which act on all within a ring under the mouse."""

import math
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gdaviz.figure.marks import Dots, Mark, Symbol
from gdaviz.figure.pane import Pane
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.edits import points, sampling
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.tool import Drag, Pointer, Tool
from gdaviz.ui.tools.picking import near_stroke
from gdaviz.ui.widgets.inputs import JumpSlider
from gdaviz.ui.widgets.labels import caption


class Brush(Tool):
    follows_mouse = True
    radius: int  # pixels

    def marks(self, pane: Pane, pointer: Pointer | None) -> Iterable[Mark]:
        if pointer:
            ink = pane.style.ink
            yield Dots(pointer.page[None], Symbol("circle", 2 * self.radius, ink.faded(0.05), ink.faded(0.6)))

    def options(self) -> QWidget:
        slider = JumpSlider(Qt.Orientation.Horizontal)
        slider.setRange(6, 140)
        slider.setValue(self.radius)
        slider.setAccessibleName(f"{self.name}'s size")
        slider.setToolTip(f"How far the {self.name.lower()} tool reaches")
        slider.valueChanged.connect(lambda radius: setattr(self, "radius", radius))
        row = QHBoxLayout(options := QWidget())
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(caption("Size"))
        row.addWidget(slider, 1)
        return options


_AT_PRESS = 3
_SPACING = 6  # pixels of stroke to a point
_DRIP_MS = 90  # between points while the mouse rests


class SprayTool(Brush):
    name, key, icon = "Spray", "S", "spray-can"
    places_points = True
    hint = "Drag to spray points of the current class, or with the right button, of the next."
    radius = 44

    def press(self, pointer: Pointer) -> Drag | None:
        return (
            _SprayStroke(self.store, pointer, self.class_for(pointer), self.radius)
            if self.can_place()
            else None
        )


class _SprayStroke(Drag):
    def __init__(self, store: Store, press: Pointer, label: int, radius: int) -> None:
        super().__init__(store.begin("Spray"))
        self._last, self._label, self._radius = press, label, radius
        self._drip = QTimer(interval=_DRIP_MS)
        self._drip.timeout.connect(self._rest)
        self._spray(np.tile(press.page, (_AT_PRESS, 1)))

    def move(self, pointer: Pointer) -> None:
        start = self._last.page
        if count := min(int(math.dist(start, pointer.page) / _SPACING), 300):
            self._last = pointer
            self._spray(np.linspace(pointer.page, start, count, endpoint=False))

    def release(self) -> None:
        self._drip.stop()
        super().release()

    def _rest(self) -> None:
        if self.gesture.is_live:
            self._spray(self._last.page[None])
        else:
            self._drip.stop()

    def _spray(self, pages: Floats) -> None:
        transform, dimension = self._last.pane.transform, self._last.pane.dimension
        centres, spread = (
            transform.to_data(pages)[:, :dimension],
            transform.inverse[:dimension] * self._radius,
        )
        self.gesture.extend(lambda document: sampling.spray(document, centres, spread, self._label))
        self._drip.start()


class EraseTool(Brush):
    name, key, icon = "Erase", "E", "eraser"
    hint = "Click or drag over points to remove them."
    radius = 16

    def press(self, pointer: Pointer) -> Drag:
        return _EraseStroke(self.store.begin("Erase"), pointer, self.radius)


class _EraseStroke(Drag):
    def __init__(self, gesture: Gesture, press: Pointer, radius: int) -> None:
        super().__init__(gesture)
        self._last, self._radius = press, radius
        self.move(press)

    def move(self, pointer: Pointer) -> None:
        # The frame on screen can be a step behind the document, so rows are named by their numbers.
        hit = near_stroke(pointer.pane, self._last.page, pointer.page, self._radius)
        rows: Ints = pointer.pane.points.take(hit).rows
        self._last = pointer
        if len(rows):
            self.gesture.extend(
                lambda doc: points.remove(doc, np.flatnonzero(np.isin(doc.points.rows, rows)))
            )
