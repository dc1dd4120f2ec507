"""The tools that put something down with a click: a point, or the probe."""

from collections.abc import Iterable
from functools import partial

from gdaviz.model.document import Edit
from gdaviz.model.edits import options, points
from gdaviz.ui.plot.tool import Drag, EditDrag, Grip, Pointer, Tool
from gdaviz.ui.tools.handles import mean_grips, within_reach
from gdaviz.ui.tools.picking import boundary_grip, point_grip


class PointTool(Tool):
    name, key, icon = "Point", "P", "mouse-pointer-click"
    places_points = True
    hint = "Click to add a point, right-click for the next class. Drag a point, a mean or the boundary."

    def grips(self, pointer: Pointer) -> Iterable[Grip]:
        pane = pointer.pane
        shapes = within_reach(pane, self.store.current_class) if pane.show.means else []
        own = [shape for shape in shapes if not shape.true]
        return [*self.instrument_grips(pane), *point_grip(pointer), *mean_grips(pane, own)]

    def line_grips(self, pointer: Pointer) -> Iterable[Grip]:
        return boundary_grip(pointer)

    def press(self, pointer: Pointer) -> Drag | None:
        label = self.class_for(pointer)

        def adding(at: Pointer) -> Edit:
            return lambda document: points.add(document, at.data, label)

        def click() -> None:
            if self.can_place():
                self.store.begin("Add a point").commit(edit=adding(pointer))

        if grip := self.grip_at(pointer):
            # Only the release tells a drag of this from a second click on the same spot.
            return self.take(grip, pointer, click)
        if not self.can_place():
            return None
        gesture = self.store.begin("Add a point")
        gesture.preview(adding(pointer))
        return EditDrag(gesture, pointer, adding)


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
