"""What every tool is made of."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gdaviz.figure.marks import Mark
from gdaviz.figure.stage import Stage
from gdaviz.model.arrays import Floats
from gdaviz.model.edits.points import why_fixed
from gdaviz.ui.store import Edit, Gesture, Store

REACH = 8  # pixels from which a point or a handle can be taken
_SKETCHED = 30_000  # points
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


class SketchDrag(Drag):
    """For an edit that moves very many points: a sample of them stands in until the release."""

    def __init__(self, store: Store, title: str, press: Pointer, edit_at: Callable[[Pointer], Edit]) -> None:
        super().__init__(store.begin(title))
        self._store, self._press, self._edit_at = store, press, edit_at
        self._sample = replace(store.document, points=store.document.points.thinned(_SKETCHED))
        self._edit: Edit | None = None

    def move(self, pointer: Pointer) -> None:
        if self._edit or has_moved(self._press, pointer):
            edit = self._edit = self._edit_at(pointer)
            if self.gesture.preview(lambda _: edit(self._sample)):
                self._store.say(
                    f"A sample of {len(self._sample.points):,} points stands in until you let go."
                )

    def release(self) -> None:
        if self._edit and self.gesture.preview(self._edit):
            super().release()
        self.gesture.cancel()


def has_moved(press: Pointer, now: Pointer) -> bool:
    return math.dist(press.page, now.page) > _SLOP


@dataclass(frozen=True, eq=False)
class Grip:
    """Something on the plot that can be taken hold of."""

    page: Floats
    title: str
    drag: Callable[[Pointer], Callable[[Pointer], Edit]]  # from the press, to the edit for each position
    moves_many: bool = False


class Tool:
    name: str
    key: str
    icon: str
    hint: str
    cursor = Qt.CursorShape.CrossCursor
    places_points = False
    follows_mouse = False  # whether its marks do

    def __init__(self, store: Store) -> None:
        self.store = store

    @property
    def present_hint(self) -> str:
        return (self.places_points and why_fixed(self.store.document)) or self.hint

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
        store = self.store
        if grip.moves_many and len(store.document.points) > 5 * _SKETCHED and not len(store.selection):
            return SketchDrag(store, grip.title, pointer, grip.drag(pointer))
        return EditDrag(self.store.begin(grip.title), pointer, grip.drag(pointer), click)

    def class_for(self, pointer: Pointer) -> int:
        """The right button stands for the class after the current one."""
        return (self.store.current_class + pointer.secondary) % len(self.store.document.classes)

    def can_place(self) -> bool:
        """Says why, if not."""
        if reason := why_fixed(self.store.document):
            self.store.say(reason)
        return reason is None
