"""Selects points and moves them, and takes hold of whole classes."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from gdaviz.figure.marks import Area, Lines, Mark
from gdaviz.figure.pane import Pane
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.edits import data, options
from gdaviz.model.edits.shaping import Shape
from gdaviz.ui.core.shown import NOTHING
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.tool import REACH, Drag, EditDrag, Grip, Pointer, Tool, has_moved
from gdaviz.ui.tools.handles import arm_grips, handle_marks, mean_grips, within_reach
from gdaviz.ui.tools.picking import boundary_grip, inside, moving, nearest, point_grip
from gdaviz.ui.widgets.icons import icon


class MoveTool(Tool):
    name, key, icon = "Move", "M", "move"
    hint = "Drag a point, a mean or a handle. Drag round points to select them; Shift adds to the selection."
    cursor = Qt.CursorShape.ArrowCursor
    lasso = False

    def grips(self, pointer: Pointer) -> Iterable[Grip]:
        pane = pointer.pane
        shapes = self._shapes(pane)
        return [*self.instrument_grips(pane), *mean_grips(pane, shapes), *arm_grips(pane, shapes)]

    def line_grips(self, pointer: Pointer) -> Iterable[Grip]:
        return boundary_grip(pointer)

    def cursor_at(self, pointer: Pointer) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor if any(point_grip(pointer)) else super().cursor_at(pointer)

    def marks(self, pane: Pane, pointer: Pointer | None) -> Iterable[Mark]:
        return handle_marks(pane, self._shapes(pane))

    def press(self, pointer: Pointer) -> Drag | None:
        store = self.store
        if pointer.secondary or pointer.pane.opens:
            return _Surround(store, pointer, pointer.secondary or self.lasso)
        if grip := self.grip_at(pointer):
            return self.take(grip, pointer)
        found = nearest(pointer.pane, pointer.page, REACH * pointer.pane.style.scale)
        if found is None:
            return _Surround(store, pointer, self.lasso)
        one = np.array([found[0]])
        if pointer.adding:
            store.select(np.setxor1d(store.selection, one))
            return None
        if found[0] not in store.selection:
            store.select(one)
        gesture = store.begin("Move points")
        return EditDrag(gesture, pointer, moving(store.selection, pointer), lambda: store.select(one))

    def options(self) -> QWidget:
        shapes = QComboBox()
        shapes.addItem(icon("square-dashed"), "Box")
        shapes.addItem(icon("lasso"), "Lasso")
        shapes.setAccessibleName("Selection shape")
        shapes.setToolTip("How a drag selects. The right button always draws a lasso.")
        shapes.currentIndexChanged.connect(lambda index: setattr(self, "lasso", bool(index)))
        return shapes

    def _shapes(self, pane: Pane) -> list[Shape]:
        """List the shapes to move. A true Gaussian is among them only if its class has no points."""
        fitted = pane.document.points.moments
        return [s for s in within_reach(pane, self.store.current_class) if not (s.true and s.index in fitted)]


class _Surround(Drag):
    def __init__(self, store: Store, press: Pointer, lasso: bool) -> None:
        super().__init__(store.begin("Select"))
        self._store, self._lasso, self._path = store, lasso, [press]

    def move(self, pointer: Pointer) -> None:
        if has_moved(self._path[-1], pointer) or len(self._path) > 1:
            self._path = [*(self._path if self._lasso else self._path[:1]), pointer]

    def release(self) -> None:
        super().release()
        if len(self._path) == 1 and (pane := self._path[0].pane).opens:
            self._store.apply(
                "Open the plane",
                lambda now: options.stage(data.choose_plane(now, pane.document.plane), "plane"),
            )
            return
        kept = self._store.selection if self._path[0].adding else NOTHING
        self._store.select(np.union1d(kept, inside(self._path[-1].pane, self._outline())))

    def marks(self) -> Iterable[Mark]:
        style, outline = self._store.style, self._outline()
        yield Area([outline], style.accent.faded(0.1), smooth=False)
        yield Lines([np.vstack([outline, outline[:1]])], style.accent, style.scale)

    def _outline(self) -> Floats:
        if self._lasso:
            return np.array([pointer.page for pointer in self._path])
        (left, top), (right, bottom) = self._path[0].page, self._path[-1].page
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
