"""What the canvas needs of a tool: the pointer, drags and grips, and the toolbox that holds them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from gdaviz.figure.marks import Mark
from gdaviz.figure.pane import Pane
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.document import Edit
from gdaviz.model.edits.points import why_fixed
from gdaviz.model.showing.display import Pair
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.core.store import Store

REACH = 8  # pixels from which a point or a handle can be taken
_SKETCHED = 30_000  # points
_SLOP = 4  # pixels that a click may wander without becoming a drag


@dataclass(frozen=True, eq=False)
class Pointer:
    pane: Pane
    page: Floats
    secondary: bool = False  # pressed with the right button
    adding: bool = False  # pressed with Shift

    @property
    def data(self) -> Floats:
        """With as many coordinates as are drawn."""
        return self.pane.transform.to_data(self.page)[: self.pane.dimension]

    @property
    def position(self) -> Pair:
        """Both coordinates, also where the second is only a height on the plot."""
        x, y = self.pane.transform.to_data(self.page).tolist()
        return x, y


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
        if self.click and not self._moved and self.gesture.is_still_meant:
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
            self.gesture.shows_sample = True
            if self.gesture.preview(lambda _: edit(self._sample)):
                self._store.show_message(
                    f"A sample of {len(self._sample.points):,} points stands in until you let go."
                )

    def release(self) -> None:
        self.gesture.commit(edit=self._edit)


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
    on_toolbar: Literal["always", "presenting", "chosen"] = "always"  # a chosen one is shown anyway
    canvas: QWidget  # set by the canvas that it works on

    def __init__(self, store: Store, instrument_grips: Callable[[Pane], Iterable[Grip]]) -> None:
        self.store, self.instrument_grips = store, instrument_grips

    @property
    def present_hint(self) -> str:
        return (self.places_points and why_fixed(self.store.document)) or self.hint

    def press(self, pointer: Pointer) -> Drag | None:
        raise NotImplementedError

    def grips(self, pointer: Pointer) -> Iterable[Grip]:
        return ()

    def line_grips(self, pointer: Pointer) -> Iterable[Grip]:
        """List the lines under the pointer, which any other grip comes before."""
        return ()

    def marks(self, pane: Pane, pointer: Pointer | None) -> Iterable[Mark]:
        return ()

    def options(self) -> QWidget | None:
        """Build the tool's own control for the toolbar, if it has one."""
        return None

    def cursor_at(self, pointer: Pointer) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor if self.grip_at(pointer) else self.cursor

    def grip_at(self, pointer: Pointer) -> Grip | None:
        reach = REACH * pointer.pane.style.scale
        near = [grip for grip in self.grips(pointer) if math.dist(grip.page, pointer.page) <= reach]
        closest = min(near, key=lambda grip: math.dist(grip.page, pointer.page), default=None)
        return closest or next(iter(self.line_grips(pointer)), None)

    def take(self, grip: Grip, pointer: Pointer, click: Callable[[], object] | None = None) -> Drag:
        store = self.store
        if grip.moves_many and len(store.document.points) > 5 * _SKETCHED and not len(store.selection):
            return SketchDrag(store, grip.title, pointer, grip.drag(pointer))
        return EditDrag(self.store.begin(grip.title), pointer, grip.drag(pointer), click)

    def class_for(self, pointer: Pointer) -> int:
        """Return the class that a press stands for: the current one, or with the right button, the next."""
        return (self.store.current_class + pointer.secondary) % len(self.store.document.classes)

    def can_place(self) -> bool:
        """Say whether points can be placed, and if not, tell the user why."""
        if reason := why_fixed(self.store.document):
            self.store.show_message(reason)
        return reason is None


class Toolbox(QObject):
    changed = Signal()

    def __init__(self, store: Store, tools: Sequence[Tool]) -> None:
        super().__init__(store)
        self.store = store
        self.tools, self.tool = {tool.name: tool for tool in tools}, tools[0]

    def choose(self, name: str) -> None:
        self.tool = self.tools[name]
        self.changed.emit()
        self.store.notify()

    def tool_in(self, pane: Pane) -> Tool:
        """Return the tool for a press. In a small picture of a plane, that is the one which selects."""
        return self.tools["Move"] if pane.opens else self.tool

    def suit_document(self) -> None:
        """Take up Move for measured data, where a stray click must add no row, and Point for drawn ones."""
        self.choose("Point" if self.store.document.drawn else "Move")
