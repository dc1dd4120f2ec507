"""What the spray and the eraser share: a reach, shown as a ring under the mouse."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gdaviz.figure.marks import Dots, Mark, Symbol
from gdaviz.figure.stage import Stage
from gdaviz.ui.controls.slider import JumpSlider
from gdaviz.ui.tools.base import Pointer, Tool


class Brush(Tool):
    follows_mouse = True
    radius: int  # pixels

    def marks(self, stage: Stage, pointer: Pointer | None) -> Iterable[Mark]:
        if pointer:
            ink = stage.style.ink
            yield Dots(pointer.page[None], Symbol("circle", 2 * self.radius, ink.faded(0.05), ink.faded(0.6)))

    def options(self) -> QWidget:
        slider = JumpSlider(Qt.Orientation.Horizontal)
        slider.setRange(6, 140)
        slider.setValue(self.radius)
        slider.setAccessibleName(f"{self.name}'s reach")
        slider.setToolTip(f"How far the {self.name.lower()} tool reaches")
        slider.valueChanged.connect(lambda radius: setattr(self, "radius", radius))
        return slider
