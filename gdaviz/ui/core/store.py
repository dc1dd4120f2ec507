"""The window's one source of truth. Everything reads it, and changes it by handing it an edit."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any
from weakref import WeakSet

import numpy as np
from PySide6.QtCore import QAbstractAnimation, QObject, QTimer, QVariantAnimation, Signal

from gdaviz.figure.style import Colour, Style
from gdaviz.files.savable import check_savable
from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Ints
from gdaviz.model.document import Document, Edit
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.estimate import check_width
from gdaviz.model.viewport import Viewport
from gdaviz.model.wording import plural
from gdaviz.ui.core.open_document import OpenDocument, Version, framed
from gdaviz.ui.core.refitting import Refitter, is_large, rehearse

NOTHING: Ints = np.empty(0, int)


class Store(QObject):
    """An edit that raises InputError changes nothing, and its message is said.

    So does one whose result could not be saved and opened again: no such document is ever kept.
    """

    changed = Signal()  # once for a burst of changes to anything held here
    message_shown = Signal(str)  # for the status line
    warned = Signal(str)  # for a notice that stays until it is closed
    about_to_undo = Signal()  # or to redo: whatever is half typed is given up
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
        self.refitter = Refitter(self)
        self.refitter.stop_asked.connect(self._stop)
        self._frozen: Analysis | None = None  # on show while another thread changes the open document
        self._must_finish = False

    @property
    def document(self) -> Document:
        return self._frozen.document if self._frozen else self.open_document.document

    @property
    def viewport(self) -> Viewport:
        return self.open_document.viewport

    @property
    def analysis(self) -> Analysis:
        return self._frozen or self.open_document.analysis(self.gesture is not None)

    @property
    def current_class(self) -> int:
        return min(self._chosen_class, len(self.document.classes) - 1)

    def class_colour(self, index: int) -> Colour:
        return self.style.class_colour(index, self.document.classes[index])

    def apply(self, title: str, edit: Edit, tag: object = None, merge: bool = False) -> bool:
        """Make an edit as one undo step, and say whether it took. `merge` joins steps with one tag."""
        gesture = self.begin(title)
        took = gesture.preview(edit) and gesture.wait()
        gesture.commit(tag, merge)
        return took and gesture.took

    def begin(self, title: str) -> Gesture:
        if self.refitter.is_waiting:  # only a timer can ask now, and its gesture does nothing
            return Gesture(self, title)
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
        if self.gesture and not self.refitter.is_waiting:
            self.gesture.on_interrupt()

    def cancel(self) -> None:
        if self.gesture:
            self.gesture.cancel()

    def undo(self) -> None:
        """Undo the last step, or in mid-gesture, the gesture alone."""
        if self.gesture:
            self.cancel()
        else:
            self._travel(self.open_document.history.undo, self.open_document.history.redo)

    def redo(self) -> None:
        self.cancel()
        self._travel(self.open_document.history.redo, self.open_document.history.undo)

    def work_out(self, work: OpenDocument) -> bool:
        """Have all that a large document's picture needs ready to be shown. False if that was cancelled."""
        analysis = work.analysis(in_gesture=False)
        return not is_large(work.document) or self._wait_for(
            partial(rehearse, analysis, self.style, work.viewport)
        )

    def switch(self, open_document: OpenDocument) -> None:
        """Show other work. Whoever still holds the earlier work can switch back to it."""
        self.cancel()
        self.work_out(open_document)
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

    def _stop(self) -> None:
        if not self._must_finish:
            self.cancel()
            self.refitter.stop()

    def _wait_for(self, work: Callable[[], object]) -> bool:
        """Do work on another thread, with the window alive. False if it was cancelled."""
        results: list[Callable[[], Any]] = []
        self.refitter.start(work, results.append)
        self.refitter.wait()
        return bool([result() for result in results])

    def _change_history(self, change: Callable[[], object]) -> None:
        """Change the open document's history, which for large data means comparing or copying its rows."""
        if not is_large(self.document):
            change()
            return
        frozen, self._frozen, self._must_finish = self._frozen, self.analysis, True
        try:
            self._wait_for(change)
        finally:
            self._frozen, self._must_finish = frozen, False

    def _travel(self, step: Callable[[Version], Version], back: Callable[[Version], Version]) -> None:
        self.about_to_undo.emit()
        before = self._frozen = self.analysis
        work = self.open_document
        try:
            self._change_history(partial(work.travel, step))
            if work.document is not before.document and not self.work_out(work):
                self._change_history(partial(work.travel, back))
                work.show(before)
        finally:
            self._frozen = None
        self._follow(before.document)

    def _show(self, analysis: Analysis) -> None:
        before = self.document
        self.open_document.show(analysis)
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
        self._start_analysis: Analysis | None = store.analysis  # so that cancelling fits nothing
        self._waiting: list[Edit] = []  # until the fit in hand has ended
        self.took = True
        self.on_interrupt: Callable[[], None] = self.cancel

    @property
    def is_live(self) -> bool:
        return self._store.gesture is self

    def preview(self, edit: Edit) -> bool:
        """Show the edit of the document as the gesture found it. False if it is known not to have taken.

        A slow one shows later, and gives way to any further preview.
        """
        start = self.start
        return self._attempt([lambda _: edit(start)])

    def extend(self, edit: Edit) -> bool:
        """Show the edit on top of the last preview."""
        return self._attempt([*self._waiting, edit])

    def wait(self) -> bool:
        """Return once the last edit is on show, and say whether it took."""
        if self.is_live and not self._store.refitter.is_waiting:
            self._store.refitter.wait()
        return self.is_live and self.took

    def commit(self, tag: object = None, merge: bool = False) -> None:
        store = self._store
        if store.refitter.is_waiting:
            return
        self.wait()
        if not self.is_live:
            return
        if store.document == self.start:
            store.open_document.document = self.start
        elif reason := _why_unsavable(store.document, self.start):
            self.took = False
            self.cancel()
            store.show_message(reason)
            return
        else:
            work, dropped = store.open_document, list[int]()
            store._change_history(lambda: dropped.append(work.record(self._title, self._before, tag, merge)))
            if dropped[0]:
                kept = plural(len(work.history.done), "step")
                store.warned.emit(
                    f"To save memory, Undo forgot its oldest {plural(dropped[0], 'step')}. It holds {kept}."
                )
        self._end()

    def cancel(self) -> None:
        if self.is_live and self._start_analysis and not self._store._must_finish:
            self._store.refitter.stop()
            self._store._show(self._start_analysis)
            self._end()

    def _attempt(self, edits: list[Edit]) -> bool:
        refitter = self._store.refitter
        if not self.is_live or refitter.is_waiting:
            return False
        self._waiting, self.took = edits, True
        if not refitter.is_busy:
            self._work_on()
        return self.took

    def _work_on(self) -> None:
        """Make the waiting edits: at once while the document is small, and otherwise on another thread."""
        store, work, edits, self._waiting = self._store, self._store.open_document, self._waiting, []
        before, style = store.document, store.style

        @cache
        def edited() -> Document:
            document = reduce(lambda document, edit: edit(document), edits, before)
            check_width(document.points)
            return document

        def analysed() -> Analysis:
            return framed(work.analyse(edited(), in_gesture=True))

        def rehearsed() -> Analysis:
            analysis = analysed()
            home = analysis.document.home
            rehearse(analysis, style, home if home and home is not before.home else work.viewport)
            return analysis

        def begin() -> Analysis | None:
            if not (is_large(before) or is_large(edited())):
                return analysed()
            store.refitter.start(rehearsed, self._take)
            return None

        self._take(begin)

    def _take(self, result: Callable[[], Analysis | None]) -> None:
        try:
            if analysis := result():
                self._store._show(analysis)
        except InputError as refusal:
            self.took = bool(self._waiting)
            self._store.show_message(str(refusal))
        except Exception:
            self.cancel()
            raise
        if self._waiting and self.is_live and not self._store.refitter.is_busy:
            self._work_on()

    def _end(self) -> None:
        store = self._store
        store.gesture = self._start_analysis = None
        self.on_interrupt = lambda: None  # it referred to this gesture, which kept `start` alive in a cycle
        store.open_document.release()
        store.notify()


def _why_unsavable(document: Document, sound: Document) -> str | None:
    try:
        check_savable(document, sound)
    except InputError as error:
        return f"That was not done, since the work could not then be saved. {error}"
    return None
