"""The main view: it hands the mouse to the tool, and pans and zooms."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QEnterEvent,
    QFocusEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QResizeEvent,
    QSinglePointEvent,
    QTouchEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from gdaviz.figure.marks import Clipped, Mark
from gdaviz.figure.overlays.points import selection_marks
from gdaviz.figure.pane import Pane
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.registry import draw_stage
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.edits import points
from gdaviz.model.showing.viewport import Viewport
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.cards import CardColumn
from gdaviz.ui.plot.fingers import Touchpad, Touchscreen
from gdaviz.ui.plot.tool import Drag, Pointer, Toolbox
from gdaviz.ui.plot.view_row import ViewRow

Button, Modifier, Cursor = Qt.MouseButton, Qt.KeyboardModifier, Qt.CursorShape
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOM_PER_NOTCH = 1.2
_TOUCHSCREEN = QInputDevice.DeviceType.TouchScreen


class Canvas(ViewRow):
    pointed = Signal()  # `pointer` has changed
    resized = Signal()

    def __init__(self, store: Store, toolbox: Toolbox) -> None:
        super().__init__(store, "Plot", draw_stage)
        self.setObjectName("canvas")
        self._toolbox = toolbox
        self._panes: list[Pane] = []  # as they were last drawn
        self._drawn_viewport: Viewport | None = None
        self._selection = store.selection
        self._selected: list[list[Mark]] = []
        self._mouse: tuple[int, Floats] | None = None  # the pane that it acts on, and its page position
        self.under_cursor: Callable[[Pointer], list[Mark]] = lambda _: []  # whatever the tool
        self._hovered: list[Mark] = []
        self._lit: Callable[[Pane], Iterable[Mark]] | None = None
        self._drag: Drag | None = None
        self._held = Button.NoButton
        self._panning = self._space_down = False
        store.rearranged.connect(self._keep_points_in_sight)
        toolbox.changed.connect(self._display)
        self.cards = CardColumn(store, toolbox)  # which the centre of the window sets beside it
        self._touchpad, self._touchscreen = Touchpad(), Touchscreen(self._as_mouse, store.cancel, self._pinch)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        for tool in toolbox.tools.values():
            tool.canvas = self

    @property
    def panes(self) -> list[Pane]:
        """Of the present document, even if it has changed since the last frame."""
        self._bring_up_to_date()
        return self._panes

    @property
    def _own_panes(self) -> list[Pane]:
        """Those that the viewport moves."""
        return [pane for pane in self.panes if not pane.opens]

    @property
    def pointer(self) -> Pointer | None:
        if self._mouse is None or self._mouse[0] >= len(self._panes):
            return None
        return Pointer(self._panes[self._mouse[0]], self._mouse[1])

    @property
    def in_sight(self) -> Viewport:
        is_alone = len(self.drawings) == 1  # a surface or a slice beside it needs the viewport as it is
        return (
            self._own_panes[0].unwhitened.seen(self.store.viewport)
            if self._own_panes and is_alone
            else self.store.viewport
        )

    def compose(self) -> None:
        self._bring_up_to_date()
        self._display()
        self.pointed.emit()

    def light(self, marks: Callable[[Pane], Iterable[Mark]] | None) -> None:
        """Lay marks over each pane, on screen only, until None takes them away."""
        self._lit = marks
        self._display()

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        if not self._own_panes:
            if viewport := self._viewport:
                self.store.set_viewport(
                    replace(viewport, width=viewport.width / factor, height=viewport.height / factor)
                )
            return
        transform = self._plain_transform()
        self.store.set_viewport(
            zoomed(self.store.viewport, transform, transform.rect.centre if about is None else about, factor)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if self._held & event.buttons() and self._held != event.button():
            return
        self.store.interrupt()
        panes = self.panes
        self._held, self._drag, self._panning = event.button(), None, False
        self._track(event, stay=False)
        if self._mouse is None and self._view_at(event.position()):
            super().mousePressEvent(event)
        elif event.button() == Button.MiddleButton or self._space_down:
            self._panning = True
            self.set_cursor(Cursor.ClosedHandCursor)
        elif panes and self._is_outdated(panes[0]):
            self.store.show_message("The plot is still being drawn.")
        elif self._mouse and event.button() in (Button.LeftButton, Button.RightButton):
            secondary, adding = (
                event.button() == Button.RightButton,
                Modifier.ShiftModifier in event.modifiers(),
            )
            pane = panes[self._mouse[0]]
            self._drag = self._toolbox.tool_in(pane).press(Pointer(pane, self._mouse[1], secondary, adding))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event is not None:
            self._keep_points_in_sight()
        super().resizeEvent(event)
        if event is not None:
            self.resized.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._sliding:
            super().mouseMoveEvent(event)
            return
        before, dragging = self._mouse, self._live_drag()
        self._track(event, stay=self._panning or dragging is not None)
        if self._panning and before and self._mouse:
            self._pan(self._mouse[1] - before[1])
        elif dragging and self.pointer:
            dragging.move(self.pointer)
            self.store.notify()
        else:
            self._hover(self._chart_cursor(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != self._held:
            return
        super().mouseReleaseEvent(event)
        dragging = self._live_drag()
        self._held, self._drag, self._panning = Button.NoButton, None, False
        if dragging:
            dragging.release()
        cursor = self._toolbox.tool.cursor if self._mouse else self._chart_cursor(event.position())
        self.set_cursor(Cursor.OpenHandCursor if self._space_down else cursor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._track(event, stay=self._live_drag() is not None)
        if (pixels := self._touchpad.pan_of(event)) is not None:
            self._pan(pixels)
        elif self._mouse or not self._panes:
            notches = min(max(event.angleDelta().y() / 120, -10), 10)
            self.zoom(_ZOOM_PER_NOTCH**notches, self._mouse[1] if self._mouse else None)

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(max(1 + event.value(), 0.1), _position(event))
            return True
        if isinstance(event, QTouchEvent | QMouseEvent) and event.deviceType() == _TOUCHSCREEN:
            if isinstance(event, QTouchEvent):  # the mouse events are the system's echo of these
                self._touchscreen.handle(event)
            event.accept()
            return True
        return bool(super().viewportEvent(event))

    def _as_mouse(self, event: QMouseEvent) -> None:
        super().viewportEvent(event)

    def _pinch(self, shift: Floats, factor: float, about: Floats) -> None:
        self._pan(shift)
        self.zoom(factor, about)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._space_down = True
            self.set_cursor(Cursor.ClosedHandCursor if self._panning else Cursor.OpenHandCursor)
        elif (arrow := _ARROWS.get(Qt.Key(event.key()))) and self._own_panes:
            step = np.array(arrow) * (10.0 if Modifier.ShiftModifier in event.modifiers() else 2.0)
            if len(self.store.selection):
                self._nudge(step)
            else:
                self._pan(-12 * step)
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_down = False
            self._hover()

    def enterEvent(self, event: QEnterEvent) -> None:
        """Take the keys unless text is being typed, so that Space pans and presses no button."""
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

    def _keep_points_in_sight(self) -> None:
        """Widen the viewport to hold all the points in sight, before the panes change their shape."""
        drawn = [pane for pane in self._panes if not pane.opens]
        if drawn and self._drawn_viewport == self.store.viewport:
            self.store.set_viewport(keeping_points(self.store.viewport, drawn[0]))

    def _nudge(self, pixels: Floats) -> None:
        """Move the selection. A run of nudges is one undo step."""
        self.store.interrupt()
        pane, selection = self._own_panes[0], self.store.selection
        offset = (pane.transform.inverse @ pixels)[: pane.dimension]
        self.store.apply(
            "Nudge", partial(points.shift_in_plane, indices=selection, offset=offset), Canvas, merge=True
        )

    def _bring_up_to_date(self) -> None:
        store = self.store
        if is_new := self.redraw():
            self._panes = [pane for drawing in self.drawings.values() for pane in drawing.panes]
            self._drawn_viewport = store.viewport
        if is_new or store.selection is not self._selection:
            self._selection = store.selection
            self._selected = [
                [] if self._is_outdated(pane) else list(selection_marks(pane, store.selection))
                for pane in self._panes
            ]

    def _is_outdated(self, pane: Pane) -> bool:
        """Say whether a pane shows other rows or features than there are, as it may during a slow drawing."""
        if not self.is_drawing:
            return False
        drawn, now = pane.document, self.store.document
        return drawn.features != now.features or not drawn.points.has_rows_of(now.points)

    def _live_drag(self) -> Drag | None:
        return self._drag if self._drag and self._drag.gesture.is_live else None

    def _track(self, event: QSinglePointEvent, stay: bool) -> None:
        """Note where the mouse is. With `stay`, it keeps to its pane even outside it."""
        position = _position(event)
        if stay and self._mouse:
            self._mouse = self._mouse[0], position
        else:
            under = (place for place, pane in enumerate(self._panes) if pane.transform.rect.holds(*position))
            self._mouse = next(((place, position) for place in under), None)

    def _plain_transform(self) -> Transform:
        """Map the viewport as it is now, unwhitened: several wheel steps can arrive within one frame."""
        pointer = self.pointer
        follows = pointer is not None and self.store.document.show.compare != "planes"
        pane = pointer.pane if pointer and follows and not pointer.pane.opens else self._own_panes[0]
        return Pane.of(pane.analysis, self.store.viewport, pane.transform.rect, pane.style).unwhitened

    def _pan(self, pixels: Floats) -> None:
        if self._own_panes:
            self.store.set_viewport(panned(self.store.viewport, self._plain_transform(), pixels))

    def _hover(self, off_the_plane: Qt.CursorShape = Cursor.ArrowCursor) -> None:
        tool, pointer = self._toolbox.tool, self.pointer
        if not self._space_down:
            own = Cursor.PointingHandCursor if pointer and pointer.pane.opens else None
            self.set_cursor((own or tool.cursor_at(pointer)) if pointer else off_the_plane)
        if tool.follows_mouse or self._hovered or (pointer and pointer.pane.analysis.pictures):
            self._display()
        self.pointed.emit()

    def _display(self) -> None:
        marks, pointer, dragging = self.marks, self.pointer, self._live_drag()
        self._hovered = self.under_cursor(pointer) if pointer and not (dragging or self._panning) else []
        for pane, selected in zip(self._panes, self._selected, strict=True):
            here = pointer if pointer and pointer.pane is pane else None
            live = [
                *selected,
                *(self._lit(pane) if self._lit else ()),
                *(() if pane.opens else self._toolbox.tool.marks(pane, here)),
                *(dragging.marks() if dragging and here else ()),
                *(self._hovered if here else ()),
            ]
            if live:
                marks.append(Clipped(pane.transform.rect, live))
        self.display(self.store.style.background, marks)


def _position(event: QSinglePointEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


_MARGIN = 1.06


def panned(viewport: Viewport, transform: Transform, pixels: Floats) -> Viewport:
    """Move a viewport by some pixels. `transform` is an unwhitened one of it."""
    across, up = (transform.inverse @ pixels).tolist()
    return replace(viewport, x=viewport.x - across, y=viewport.y - up)


def zoomed(viewport: Viewport, transform: Transform, about: Floats, factor: float) -> Viewport:
    """Zoom a viewport so that what is at the page position `about` stays there."""
    closer = replace(viewport, width=viewport.width / factor, height=viewport.height / factor)
    if not np.isclose(closer.limited().width / closer.width * closer.limited().height / closer.height, 1):
        return viewport
    return panned(closer, transform, (transform.rect.centre - about) * (1 - 1 / factor))


def keeping_points(viewport: Viewport, pane: Pane) -> Viewport:
    """Widen a viewport whose pane shows every point, so that it shows them all at any other shape too."""
    if pane.dimension != 2 or not len(pane.points):
        return viewport
    seen = pane.unwhitened.seen(viewport)
    width, height = (2 * np.abs(pane.points.bounds - [viewport.x, viewport.y]).max(axis=0)).tolist()
    if width > seen.width or height > seen.height:
        return viewport
    width, height = min(_MARGIN * width, seen.width), min(_MARGIN * height, seen.height)
    return replace(viewport, width=max(width, viewport.width), height=max(height, viewport.height))
