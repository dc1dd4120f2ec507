"""The window's one source of truth. Everything reads it, and changes it by handing it an edit."""

from __future__ import annotations

import math
from collections.abc import Callable
from weakref import WeakSet

import numpy as np
from PySide6.QtCore import QAbstractAnimation, QObject, QTimer, QVariantAnimation, Signal

from gdaviz.figure.style import Colour, Style
from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Ints
from gdaviz.model.document import Document, Edit
from gdaviz.model.errors import InputError
from gdaviz.model.remarks import plural
from gdaviz.model.viewport import Viewport
from gdaviz.ui.core.open_document import OpenDocument, Version, framed

NOTHING: Ints = np.empty(0, int)


class Store(QObject):
    """An edit that raises InputError changes nothing, and its message is said."""

    changed = Signal()  # once for a burst of changes to anything held here
    message_shown = Signal(str)  # for the status line
    warned = Signal(str)  # for a notice that stays until it is closed
    rearranged = Signal()  # the plot is about to be laid out anew, in the same window

    def __init__(self, style: Style, document: Document | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.open_document = OpenDocument(document or Document())
        self.open_documents = WeakSet(
            [self.open_document]
        )  # all that it has shown, for as long as anything holds them
        self.style = style
        self.presenting = False  # nothing is then asked, and hints for the operator stay out of sight
        self.selection = NOTHING  # ascending indices of points
        self.gesture: Gesture | None = None
        self._chosen_class = 0
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self.changed)

    @property
    def document(self) -> Document:
        return self.open_document.document

    @property
    def viewport(self) -> Viewport:
        return self.open_document.viewport

    @property
    def analysis(self) -> Analysis:
        return self.open_document.analysis(self.gesture is not None)

    @property
    def current_class(self) -> int:
        return min(self._chosen_class, len(self.document.classes) - 1)

    def class_colour(self, index: int) -> Colour:
        return self.style.class_colour(index, self.document.classes[index])

    def apply(self, title: str, edit: Edit, tag: object = None, merge: bool = False) -> bool:
        """Make an edit as one undo step, and say whether it took. `merge` joins steps with one tag."""
        gesture = self.begin(title)
        took = gesture.preview(edit)
        gesture.commit(tag, merge)
        return took

    def begin(self, title: str) -> Gesture:
        self.interrupt()
        self.gesture = Gesture(self, title)
        self.open_document.gesture_start = self.document
        return self.gesture

    def animate(self, title: str, at: Callable[[Document, float], Document], seconds: float) -> None:
        """Play an edit as one undo step. `at` gives the document a share of the way along."""
        gesture = self.begin(title)
        animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=math.ceil(1000 * seconds))

        def show(share: float) -> None:
            if not gesture.preview(lambda document: at(document, share)):
                gesture.cancel()
                animation.stop()

        def finish() -> None:
            show(1.0)
            gesture.commit()

        gesture.on_interrupt = finish
        animation.valueChanged.connect(show)
        animation.finished.connect(finish)
        animation.start(QAbstractAnimation.DeletionPolicy.DeleteWhenStopped)

    def interrupt(self) -> None:
        """End any gesture, to make way for something else."""
        if self.gesture:
            self.gesture.on_interrupt()

    def cancel(self) -> None:
        if self.gesture:
            self.gesture.cancel()

    def undo(self) -> None:
        """Undo the last step, or in mid-gesture, the gesture alone."""
        if self.gesture:
            self.cancel()
        else:
            self._travel(self.open_document.history.undo)

    def redo(self) -> None:
        self.cancel()
        self._travel(self.open_document.history.redo)

    def switch(self, open_document: OpenDocument) -> None:
        """Show other work. Whoever still holds the earlier work can switch back to it."""
        self.cancel()
        self.open_document, self.selection, self._chosen_class = open_document, NOTHING, 0
        self.open_documents.add(open_document)
        self.notify()

    def set_viewport(self, viewport: Viewport) -> None:
        self.open_document.viewport = viewport.limited()
        self.notify()

    def select(self, indices: Ints) -> None:
        self.selection = indices
        self.notify()

    def choose_class(self, index: int) -> None:
        self._chosen_class = index
        self.notify()

    def restyle(self, style: Style) -> None:
        self.style = style
        self.rearranged.emit()
        self.notify()

    def show_message(self, message: str) -> None:
        self.message_shown.emit(message)

    def notify(self) -> None:
        self._timer.start()

    def _travel(self, step: Callable[[Version], Version]) -> None:
        before = self.document
        self.open_document.travel(step)
        self._follow(before)

    def _show(self, document: Document) -> None:
        before, self.open_document.document = self.document, document
        self._follow(before)

    def _follow(self, before: Document) -> None:
        """Bring the view and the selection along to the present document."""
        now = self.document
        if now.home is not before.home and now.home:
            self.open_document.viewport = now.home
        elif now.show.layout != before.show.layout:
            self.rearranged.emit()
        if len(self.selection) and not now.points.has_rows_of(before.points):
            self.selection = np.flatnonzero(np.isin(now.points.rows, before.points.take(self.selection).rows))
        self.notify()


class Gesture:
    """Previews that become one undo step. Once committed or cancelled, it ignores everything."""

    def __init__(self, store: Store, title: str) -> None:
        self._store, self._title, self.start = store, title, store.document
        self._before = store.open_document.version(self.start)
        self.on_interrupt: Callable[[], None] = self.cancel

    @property
    def is_live(self) -> bool:
        return self._store.gesture is self

    def preview(self, edit: Edit) -> bool:
        """Show the edit of the document as the gesture found it."""
        return self._attempt(edit, self.start)

    def extend(self, edit: Edit) -> bool:
        """Show the edit on top of the last preview."""
        return self._attempt(edit, self._store.document)

    def commit(self, tag: object = None, merge: bool = False) -> None:
        if not self.is_live:
            return
        store = self._store
        if store.document == self.start:
            store.open_document.document = self.start
        elif dropped := store.open_document.record(self._title, self._before, tag, merge):
            kept = plural(len(store.open_document.history.done), "step")
            store.warned.emit(
                f"To save memory, Undo forgot its oldest {plural(dropped, 'step')}. It holds {kept}."
            )
        self._end()

    def cancel(self) -> None:
        if self.is_live:
            self._store._show(self.start)
            self._end()

    def _attempt(self, edit: Edit, document: Document) -> bool:
        if not self.is_live:
            return False
        try:
            edited = framed(edit(document))
        except InputError as refusal:
            self._store.show_message(str(refusal))
            return False
        except Exception:
            self.cancel()
            raise
        self._store._show(edited)
        return True

    def _end(self) -> None:
        store = self._store
        store.gesture = None
        self.on_interrupt = lambda: None  # it referred to this gesture, which kept `start` alive in a cycle
        store.open_document.release()
        store.notify()
