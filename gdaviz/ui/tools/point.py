"""Click to add a point; drag one to move it."""

from collections.abc import Iterable

from gdaviz.model.edits import points
from gdaviz.ui.store import Edit
from gdaviz.ui.tools.base import Drag, EditDrag, Grip, Pointer, Tool
from gdaviz.ui.tools.grips import instrument_grips, point_grip
from gdaviz.ui.tools.handles import mean_grips, within_reach


class PointTool(Tool):
    name, key, icon = "Point", "P", "mouse-pointer-click"
    places_points = True
    hint = "Click to add a point, right-click for the next class. Drag a point or a mean to move it."

    def grips(self, pointer: Pointer) -> Iterable[Grip]:
        stage = pointer.stage
        shapes = within_reach(stage, self.store.current_class) if stage.show.means else []
        own = [shape for shape in shapes if not shape.true]
        return [*instrument_grips(stage), *point_grip(pointer), *mean_grips(stage, own)]

    def press(self, pointer: Pointer) -> Drag | None:
        label = self.class_for(pointer)

        def adding(at: Pointer) -> Edit:
            return lambda document: points.add(document, at.data, label)

        if grip := self.grip_at(pointer):
            # Only the release tells a drag of this from a second click on the same spot.
            return self.take(
                grip, pointer, lambda: self.can_place() and self.store.apply("Add a point", adding(pointer))
            )
        if not self.can_place():
            return None
        gesture = self.store.begin("Add a point")
        gesture.preview(adding(pointer))
        return EditDrag(gesture, pointer, adding)
