"""The window's one source of truth. Everything reads it, and changes it by handing it an edit."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, Literal
from weakref import WeakSet

import numpy as np
from PySide6.QtCore import QAbstractAnimation, QObject, QVariantAnimation, Signal

from gdaviz.figure.style import Colour, Style
from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.wording import listed
from gdaviz.model.document import Document, Edit
from gdaviz.model.showing.viewport import Viewport
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.core.history import UndoStep
from gdaviz.ui.core.open_document import OpenDocument, ReadyToShow, Version
from gdaviz.ui.core.shown import NOTHING, Shown
from gdaviz.ui.core.sizes import is_large
from gdaviz.ui.core.turns import Action

Choice = Literal["selection", "current class"]  # what the user picks, besides the document, for commands


class Store(Shown):
    """What is on show, the edits to it, and their order.

    A small document changes at once. A large one is edited, fitted and drawn by a Task, while the last one
    stays on show. Whatever is asked for meanwhile waits in a queue, and then happens in its order.

    An edit that raises InputError changes nothing, and its message is said. So does one whose result could
    not be saved and opened again: no such document is ever kept.
    """

    about_to_switch = Signal()  # to another version or other work: whatever is half typed is given up

    def __init__(self, style: Style, document: Document | None = None, parent: QObject | None = None) -> None:
        super().__init__(document or Document(), parent)
        self.open_documents = WeakSet([self.open_document])  # all that it has shown and that is still held
        self.style = style
        self.presenting = False  # nothing is then asked, and hints for the operator stay out of sight
        self.gesture: Gesture | None = None  # whose turn it is
        self._queued_gestures: WeakSet[Gesture] = WeakSet()
        self._chosen_class = 0
        self.choices_while_busy = Counter[Choice]()  # how often the user has made each during slow work
        self.gesture_ended.connect(self._forget_gesture)

    @property
    def current_class(self) -> int:
        return min(self._chosen_class, len(self.document.classes) - 1)

    @property
    def is_busy(self) -> bool:
        return self.turns.is_busy

    def class_colour(self, index: int) -> Colour:
        return self.style.class_colour(index, self.document.classes[index])

    def when_ready(self, title: str, action: Action) -> None:
        if not (self.is_busy or self.turns.waiting):
            self.refused.clear()
        self.turns.when_ready(title, action)

    def apply(
        self,
        title: str,
        edit: Edit,
        tag: object = None,
        merge: bool = False,
        then: Callable[[], object] | None = None,
        on_rows: bool = True,
    ) -> bool:
        """Make an edit as one undo step. `merge` joins steps with one tag, and `then` runs if it takes.

        `on_rows` is as in `begin`. False if it is known already not to have taken.
        """
        gesture = self.begin(title, on_plot=False, on_rows=on_rows)
        gesture.commit(tag, merge, edit, then)
        return gesture.took

    def restate(self, title: str, **fields: Any) -> None:
        """Set fields on which nothing fitted or drawn depends, as one undo step that never waits."""
        assert self.gesture is None
        work = self.open_document
        before = work.version(self.document)
        self.show(ReadyToShow(self.analysis.restated(**fields)))
        work.history.record(title, before, work.version(self.document))

    def begin(self, title: str, on_plot: bool = True, on_rows: bool = True) -> Gesture:
        """Begin a gesture. If it has to wait, it is refused once what it depends on has changed.

        It always depends on the classes. With `on_plot` it depends on the plane that is on show, and with
        `on_rows` on which point each index stands for.
        """
        self.interrupt()
        gesture = Gesture(self, title, on_plot, on_rows)
        self._queued_gestures.add(gesture)
        self.when_ready(title, partial(self._wait_for_turn, gesture))
        return gesture

    def animate(self, title: str, at: Callable[[Document, float], Document], seconds: float) -> None:
        """Play an edit as one undo step. `at` gives the document a share of the way along."""
        if is_large(self.document):  # each frame would be a slow fit
            self.apply(title, lambda document: at(document, 1.0))
            return
        gesture = self.begin(title, on_plot=False)
        animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=math.ceil(1000 * seconds))

        def show(share: float) -> None:
            if not gesture.preview(lambda document: at(document, share)):
                gesture.cancel()
                animation.stop()

        def finish() -> None:
            gesture.commit(edit=lambda document: at(document, 1.0))

        gesture.on_interrupt = finish
        animation.valueChanged.connect(show)
        animation.finished.connect(finish)
        animation.start(QAbstractAnimation.DeletionPolicy.DeleteWhenStopped)

    def interrupt(self) -> None:
        self.turns.interrupt()

    def cancel(self) -> None:
        """Take back a gesture that is still in hand."""
        if self.gesture and self.gesture.is_live:
            self.gesture.cancel()

    def stop(self) -> None:
        """Take back whatever is under way, and drop all that waits for it."""
        title, dropped = self.turns.title, self.turns.waiting_titles
        self.turns.stop()
        if self.gesture:
            self.gesture.abandon()
        for gesture in list(self._queued_gestures):
            gesture.abandon()
        self.revert_controls()
        if dropped:
            what = title or "The change"
            self.warned.emit(f"{what} was cancelled, together with what waited for it: {listed(dropped)}.")
        elif title:
            self.show_message(f"{title} was cancelled.")

    def undo(self, then: Callable[[], object] | None = None) -> None:
        """Undo the last step, or in mid-gesture, the gesture alone."""
        if self.gesture and self.gesture.is_live:
            self.cancel()
        else:
            self.when_ready("Undo", partial(self._travel, True, then))

    def redo(self) -> None:
        self.cancel()
        self.when_ready("Redo", partial(self._travel, False, None))

    def switch(self, open_document: OpenDocument) -> None:
        """Show other work. Whoever still holds the earlier work can switch back to it."""
        self.about_to_switch.emit()
        self.turns.drop_task()
        if self.gesture:
            self.gesture.abandon()
        self.open_document, self.selection, self._chosen_class = open_document, NOTHING, 0
        self.open_documents.add(open_document)
        self.notify()

    def set_viewport(self, viewport: Viewport) -> None:
        self.open_document.viewport = viewport.limited()
        self.notify()

    def select(self, indices: Ints) -> None:
        if self.is_busy and not np.array_equal(indices, self.selection):
            self.choices_while_busy["selection"] += 1
        self.selection = indices
        self.notify()

    def choose_class(self, index: int) -> None:
        if self.is_busy and index != self.current_class:
            self.choices_while_busy["current class"] += 1
        self._chosen_class = index
        self.notify()

    def restyle(self, style: Style) -> None:
        self.style = style
        self.rearranged.emit()
        self.notify()

    def _wait_for_turn(self, gesture: Gesture) -> None:
        if gesture.wants_turn:
            self.turns.next_alone(gesture.title, partial(self._give_turn, gesture))

    def _give_turn(self, gesture: Gesture) -> None:
        self._queued_gestures.discard(gesture)
        if gesture.wants_turn:
            self.gesture = self.turns.gesture = gesture
            gesture.take_turn()

    def _forget_gesture(self) -> None:
        self.gesture = self.turns.gesture = None

    def _travel(self, is_undo: bool, then: Callable[[], object] | None) -> None:
        self.about_to_switch.emit()
        work, is_slow = self.open_document, is_large(self.document)
        if not (steps := work.history.done if is_undo else work.history.undone):
            return
        step, present, analyse = steps[-1], work.version(self.document), work.analyser(in_gesture=False)
        version, back = (None, None) if is_slow else work.history.travelled(step, present)
        is_slow = is_slow or (version is not None and is_large(version.document))
        prepare = self.preparer(is_slow)

        def travel(progress: Progress) -> tuple[Version, UndoStep[Version], ReadyToShow]:
            own, returning = (version, back) if version and back else work.history.travelled(step, present)
            return own, returning, prepare(analyse(own.document, own.orientation), progress)

        def arrive(result: Callable[[], tuple[Version, UndoStep[Version], ReadyToShow]]) -> None:
            own, returning, prepared = result()
            work.history.move(returning, is_undo)
            work.source = own.source
            self.show(prepared)
            if then:
                then()

        self.turns.work(is_slow, travel, arrive)
