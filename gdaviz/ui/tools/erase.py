"""Rubs out the points along the stroke."""

import numpy as np

from gdaviz.model.arrays import Ints
from gdaviz.model.edits import points
from gdaviz.ui.store import Gesture
from gdaviz.ui.tools.base import Drag, Pointer
from gdaviz.ui.tools.brush import Brush
from gdaviz.ui.tools.picking import near_stroke


class EraseTool(Brush):
    name, key, icon = "Erase", "E", "eraser"
    hint = "Click or drag over points to remove them."
    radius = 16

    def press(self, pointer: Pointer) -> Drag:
        return _Stroke(self.store.begin("Erase"), pointer, self.radius)


class _Stroke(Drag):
    def __init__(self, gesture: Gesture, press: Pointer, radius: int) -> None:
        super().__init__(gesture)
        self._last, self._radius = press, radius
        self.move(press)

    def move(self, pointer: Pointer) -> None:
        # The frame on screen can be a step behind the document, so rows are named by their numbers.
        hit = near_stroke(pointer.stage, self._last.page, pointer.page, self._radius)
        rows: Ints = pointer.stage.points.take(hit).rows
        self._last = pointer
        if len(rows):
            self.gesture.extend(
                lambda doc: points.remove(doc, np.flatnonzero(np.isin(doc.points.rows, rows)))
            )
