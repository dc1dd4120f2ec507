"""Puts the probe down, and drags it about."""

from collections.abc import Iterable
from functools import partial

from gdaviz.model.document import Edit
from gdaviz.model.edits import options
from gdaviz.ui.plot.tool import Drag, EditDrag, Grip, Pointer, Tool


class ProbeTool(Tool):
    name, key, icon = "Probe", "O", "crosshair"
    hint = "Click or drag to see a point's distances and scores. Right-click pins it and takes another."

    def grips(self, pointer: Pointer) -> Iterable[Grip]:
        return self.instrument_grips(pointer.pane)

    def press(self, pointer: Pointer) -> Drag | None:
        if not pointer.pane.is_own_plane:
            self.store.show_message("The probe works in the left-hand plane.")
            return None
        if grip := self.grip_at(pointer):
            return self.take(grip, pointer)

        def placing(at: Pointer) -> Edit:
            pin = pointer.adding or pointer.secondary
            return partial(options.place_probe, position=at.position, pin_last=pin)

        if pointer.pane.fit.rule is None:
            self.store.show_message("The probe measures from the classes' means. Add some points first.")
        gesture = self.store.begin("Move the probe")
        gesture.preview(placing(pointer))
        return EditDrag(gesture, pointer, placing)
