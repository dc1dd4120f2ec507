"""Drags out a true Gaussian for a class, and samples from it."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QSpinBox, QWidget

from gdaviz.figure.marks import Mark
from gdaviz.figure.pane import Pane
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.wording import plural
from gdaviz.model.document import Document
from gdaviz.model.edits import shaping
from gdaviz.model.edits.shaping import HANDLE_DISTANCE, Shape
from gdaviz.ui.plot.tool import Drag, EditDrag, Grip, Pointer, Tool
from gdaviz.ui.tools.handles import arm_grips, handle_marks, mean_grips, within_reach

_BREADTH = 0.5  # of a new Gaussian, as a share of its length
_SHORTEST = 4.0  # pixels


class GaussianTool(Tool):
    name, key, icon = "Gaussian", "G", "gaussian"
    places_points = True
    hint = (
        "Drag out a true Gaussian from its centre; its sample replaces the class's points. R draws another."
    )
    count = 40

    def grips(self, pointer: Pointer) -> Iterable[Grip]:
        shapes = self._truths(pointer.pane)
        return [*mean_grips(pointer.pane, shapes), *arm_grips(pointer.pane, shapes)]

    def marks(self, pane: Pane, pointer: Pointer | None) -> Iterable[Mark]:
        return handle_marks(pane, self._truths(pane))

    def press(self, pointer: Pointer) -> Drag | None:
        if not self.can_place():
            return None
        # The right button passes handles by, so that a second Gaussian can start on the first one's mean.
        if not pointer.secondary and (grip := self.grip_at(pointer)):
            return self.take(grip, pointer)
        draw = partial(self._drawn, self.class_for(pointer), pointer)
        gesture = self.store.begin(f"Draw a Gaussian with {plural(self.count, 'point')}")
        return EditDrag(
            gesture, pointer, lambda now: partial(draw, now), lambda: self.store.show_message(self.hint)
        )

    def options(self) -> QWidget:
        box = QSpinBox(suffix=" points", minimum=0, maximum=100_000, singleStep=10, value=self.count)
        box.setAccessibleName("Sample size")
        box.setToolTip("How many points to sample from a new Gaussian. With 0, the class keeps its points.")
        box.valueChanged.connect(lambda count: setattr(self, "count", count))
        return box

    def _truths(self, pane: Pane) -> list[Shape]:
        return [shape for shape in within_reach(pane, self.store.current_class) if shape.true]

    def _drawn(self, index: int, press: Pointer, now: Pointer, document: Document) -> Document:
        along = now.page - press.page
        if np.linalg.norm(along) < _SHORTEST:
            along = np.array([_SHORTEST, 0])
        on_page = np.column_stack([along, _BREADTH * along[::-1] * [-1, 1]]) / HANDLE_DISTANCE
        arms = press.pane.transform.inverse @ on_page
        if press.pane.dimension == 1:
            arms = press.pane.transform.inverse[:1, :1] * max(abs(along[0]), _SHORTEST)
        document = shaping.set_truth(document, index, Gaussian.of(press.data, arms @ arms.T))
        return shaping.sample_truth(document, index, self.count) if self.count else document
