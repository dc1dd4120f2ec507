"""The main plot: it shows the store, and hands the mouse to the tool."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QEnterEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from gdaviz.figure.frame import Frame
from gdaviz.figure.marks import Clipped, Mark
from gdaviz.figure.plot import Plot, compose_plot
from gdaviz.figure.selection import selection_marks
from gdaviz.figure.stage import Stage
from gdaviz.model.arrays import Floats
from gdaviz.model.viewport import Viewport
from gdaviz.ui.plot.navigation import keeping_points, panned, zoomed
from gdaviz.ui.plot.sheet import Sheet
from gdaviz.ui.store import Store
from gdaviz.ui.tools.base import Drag, Pointer
from gdaviz.ui.tools.nudge import nudge
from gdaviz.ui.tools.toolbox import Toolbox

Button, Modifier, Cursor = Qt.MouseButton, Qt.KeyboardModifier, Qt.CursorShape
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOM_PER_NOTCH = 1.2


class Canvas(Sheet):
    pointed = Signal()  # `pointer` has changed

    def __init__(self, store: Store, toolbox: Toolbox) -> None:
        super().__init__()
        self.setObjectName("canvas")
        self.setAccessibleName("Plot")
        self.setMinimumSize(280, 200)
        self.store, self._toolbox = store, toolbox
        self._plot = Plot([], [])
        self._composed_from: tuple[object, ...] = ()
        self._layout: tuple[object, ...] = ()
        self._selection = store.selection
        self._selected: list[list[Mark]] = []
        self._mouse: tuple[int, Floats] | None = None  # the pane that it acts on, and its page position
        self._drag: Drag | None = None
        self._held = Button.NoButton
        self._panning = self._space_down = False
        store.changed.connect(self.compose)
        toolbox.changed.connect(self._display)

    @property
    def stages(self) -> list[Stage]:
        """Of the present document, even if it has changed since the last frame."""
        self._bring_up_to_date()
        return self._plot.stages

    @property
    def pointer(self) -> Pointer | None:
        if self._mouse is None or self._mouse[0] >= len(self._plot.stages):
            return None
        return Pointer(self._plot.stages[self._mouse[0]], self._mouse[1])

    @property
    def in_sight(self) -> Viewport:
        return self.stages[0].unwhitened.seen(self.store.viewport)

    def compose(self) -> None:
        self._bring_up_to_date()
        self._display()
        self.pointed.emit()

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        frame = self._plain_frame()
        self.store.look_at(
            zoomed(self.store.viewport, frame, frame.rect.centre if about is None else about, factor)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if self._held & event.buttons() and self._held != event.button():
            return
        self.store.interrupt()
        stages = self.stages
        self._held, self._drag, self._panning = event.button(), None, False
        self._track(event, stay=False)
        if event.button() == Button.MiddleButton or self._space_down:
            self._panning = True
            self.point_with(Cursor.ClosedHandCursor)
        elif self._mouse and event.button() in (Button.LeftButton, Button.RightButton):
            secondary, adding = (
                event.button() == Button.RightButton,
                Modifier.ShiftModifier in event.modifiers(),
            )
            self._drag = self._toolbox.tool.press(
                Pointer(stages[self._mouse[0]], self._mouse[1], secondary, adding)
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, dragging = self._mouse, self._live_drag()
        self._track(event, stay=self._panning or dragging is not None)
        if self._panning and before and self._mouse:
            self._pan(self._mouse[1] - before[1])
        elif dragging and self.pointer:
            dragging.move(self.pointer)
            self.store.announce()
        else:
            self._hover()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != self._held:
            return
        dragging = self._live_drag()
        self._held, self._drag, self._panning = Button.NoButton, None, False
        if dragging:
            dragging.release()
        self.point_with(Cursor.OpenHandCursor if self._space_down else self._toolbox.tool.cursor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._track(event, stay=self._live_drag() is not None)
        by_fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase and not event.pixelDelta().isNull()
        if by_fingers and Modifier.ControlModifier not in event.modifiers():
            self._pan(np.array([event.pixelDelta().x(), event.pixelDelta().y()], dtype=float))
        elif self._mouse:
            self.zoom(_ZOOM_PER_NOTCH ** min(max(event.angleDelta().y() / 120, -10), 10), self._mouse[1])

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(max(1 + event.value(), 0.1), _position(event))
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._space_down = True
            self.point_with(Cursor.ClosedHandCursor if self._panning else Cursor.OpenHandCursor)
        elif arrow := _ARROWS.get(Qt.Key(event.key())):
            step = np.array(arrow) * (10.0 if Modifier.ShiftModifier in event.modifiers() else 2.0)
            if len(self.store.selection):
                nudge(self.store, self.stages[0], step)
            else:
                self._pan(-12 * step)
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_down = False
            self._hover()

    def enterEvent(self, event: QEnterEvent) -> None:
        """Takes the keys unless text is being typed, so that Space pans and presses no button."""
        holder = QApplication.focusWidget()
        typing = holder is not None and holder.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        if self.isActiveWindow() and not typing:
            self.setFocus()

    def leaveEvent(self, event: QEvent) -> None:
        if not (self._live_drag() or self._panning):
            self._mouse = None
            self._hover()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_down = self._panning = False
        if self._live_drag():
            self.store.cancel()

    def _bring_up_to_date(self) -> None:
        store = self.store
        layout = self.page, store.style, store.document.show.compare
        if layout != self._layout and self._composed_from[1:2] == (store.viewport,):
            store.work.viewport = keeping_points(store.viewport, self._plot.stages[0])
        self._layout = layout
        inputs = store.analysis, store.viewport, self.page, store.style
        is_new = inputs != self._composed_from
        if is_new:
            self._plot, self._composed_from = compose_plot(*inputs), inputs
        if is_new or store.selection is not self._selection:
            self._selection = store.selection
            self._selected = [list(selection_marks(stage, store.selection)) for stage in self._plot.stages]

    def _live_drag(self) -> Drag | None:
        return self._drag if self._drag and self._drag.gesture.is_live else None

    def _track(self, event: QSinglePointEvent, stay: bool) -> None:
        """With `stay`, the mouse keeps to its pane even outside it."""
        position = _position(event)
        if stay and self._mouse:
            self._mouse = self._mouse[0], position
        else:
            under = (
                place for place, stage in enumerate(self._plot.stages) if stage.frame.rect.holds(*position)
            )
            self._mouse = next(((place, position) for place in under), None)

    def _plain_frame(self) -> Frame:
        """Of the viewport as it is now: several wheel steps can arrive within one frame."""
        pointer = self.pointer
        follows = pointer is not None and self.store.document.show.compare != "planes"
        stage = pointer.stage if pointer and follows else self._plot.stages[0]
        return Stage.of(stage.analysis, self.store.viewport, stage.frame.rect, stage.style).unwhitened

    def _pan(self, pixels: Floats) -> None:
        self.store.look_at(panned(self.store.viewport, self._plain_frame(), pixels))

    def _hover(self) -> None:
        tool, pointer = self._toolbox.tool, self.pointer
        if not self._space_down:
            self.point_with(tool.cursor_at(pointer) if pointer else Cursor.ArrowCursor)
        if tool.follows_mouse:
            self._display()
        self.pointed.emit()

    def _display(self) -> None:
        marks, pointer, dragging = list(self._plot.marks), self.pointer, self._live_drag()
        for stage, selected in zip(self._plot.stages, self._selected, strict=True):
            here = pointer if pointer and pointer.stage is stage else None
            live = [
                *selected,
                *self._toolbox.tool.marks(stage, here),
                *(dragging.marks() if dragging and here else ()),
            ]
            if live:
                marks.append(Clipped(stage.frame.rect, live))
        self.display(self.store.style.ground, marks)


def _position(event: QSinglePointEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])
