"""Sprays a cloud of points along the stroke."""

import math

import numpy as np
from PySide6.QtCore import QTimer

from gdaviz.model.arrays import Floats
from gdaviz.model.edits import sampling
from gdaviz.ui.store import Store
from gdaviz.ui.tools.base import Drag, Pointer
from gdaviz.ui.tools.brush import Brush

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
            _Stroke(self.store, pointer, self.class_for(pointer), self.radius) if self.can_place() else None
        )


class _Stroke(Drag):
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
        frame, dimension = self._last.stage.frame, self._last.stage.dimension
        centres, spread = frame.to_data(pages)[:, :dimension], frame.inverse[:dimension] * self._radius
        self.gesture.extend(lambda document: sampling.spray(document, centres, spread, self._label))
        self._drip.start()
