"""What every tool is made of."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gdaviz.figure.marks import Mark
from gdaviz.figure.stage import Stage
from gdaviz.model.arrays import Floats
from gdaviz.model.edits.points import why_fixed
from gdaviz.ui.store import Edit, Gesture, Store

REACH = 8  # pixels from which a point or a handle can be taken
_SLOP = 4  # pixels that a click may wander without becoming a drag


@dataclass(frozen=True, eq=False)
class Pointer:
    stage: Stage
    page: Floats
    secondary: bool = False  # pressed with the right button
    adding: bool = False  # pressed with Shift

    @property
    def data(self) -> Floats:
        """With as many coordinates as are drawn."""
        return self.stage.frame.to_data(self.page)[: self.stage.dimension]


class Drag:
    """From a press to its release. It is dropped as soon as its gesture is cancelled."""

    def __init__(self, gesture: Gesture) -> None:
        self.gesture = gesture

    def move(self, pointer: Pointer) -> None:
        raise NotImplementedError

    def release(self) -> None:
        self.gesture.commit()

    def marks(self) -> Iterable[Mark]:
        return ()


class EditDrag(Drag):
    """Previews the edit for wherever the mouse is, once it has really moved. Until then it is a click."""

    def __init__(
        self,
        gesture: Gesture,
        press: Pointer,
        edit_at: Callable[[Pointer], Edit],
        click: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(gesture)
        self._press, self._edit_at, self.click, self._moved = press, edit_at, click, False

    def move(self, pointer: Pointer) -> None:
        self._moved = self._moved or has_moved(self._press, pointer)
        if self._moved:
            self.gesture.preview(self._edit_at(pointer))

    def release(self) -> None:
        super().release()
        if self.click and not self._moved:
            self.click()


def has_moved(press: Pointer, now: Pointer) -> bool:
    return math.dist(press.page, now.page) > _SLOP


@dataclass(frozen=True, eq=False)
class Grip:
    """Something on the plot that can be taken hold of."""

    page: Floats
    title: str
    drag: Callable[[Pointer], Callable[[Pointer], Edit]]  # from the press, to the edit for each position


class Tool:
    name: str
    key: str
    icon: str
    hint: str
    cursor = Qt.CursorShape.CrossCursor
    follows_mouse = False  # whether its marks do

    def __init__(self, store: Store) -> None:
        self.store = store

    def press(self, pointer: Pointer) -> Drag | None:
        raise NotImplementedError

    def grips(self, pointer: Pointer) -> Iterable[Grip]:
        return ()

    def marks(self, stage: Stage, pointer: Pointer | None) -> Iterable[Mark]:
        return ()

    def options(self) -> QWidget | None:
        """For the toolbar."""
        return None

    def cursor_at(self, pointer: Pointer) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor if self.grip_at(pointer) else self.cursor

    def grip_at(self, pointer: Pointer) -> Grip | None:
        reach = REACH * pointer.stage.style.scale
        near = [grip for grip in self.grips(pointer) if math.dist(grip.page, pointer.page) <= reach]
        return min(near, key=lambda grip: math.dist(grip.page, pointer.page), default=None)

    def take(self, grip: Grip, pointer: Pointer, click: Callable[[], object] | None = None) -> Drag:
        return EditDrag(self.store.begin(grip.title), pointer, grip.drag(pointer), click)

    def class_for(self, pointer: Pointer) -> int:
        """The right button stands for the class after the current one."""
        return (self.store.current_class + pointer.secondary) % len(self.store.document.classes)

    def can_place(self) -> bool:
        """Says why, if not."""
        if reason := why_fixed(self.store.document):
            self.store.say(reason)
        return reason is None
