"""A drag, a typed value or a single edit, from its first preview until it is an undo step."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from gdaviz.files.savable import check_savable
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import plural
from gdaviz.model.document import Document, Edit
from gdaviz.model.estimation.estimate import check_width
from gdaviz.ui.core.history import UndoStep
from gdaviz.ui.core.open_document import ReadyToShow, Version
from gdaviz.ui.core.shown import Shown
from gdaviz.ui.core.sizes import is_large

T = TypeVar("T")


class _Ending(NamedTuple):
    tag: object
    merge: bool
    then: Callable[[], object] | None


class Gesture:
    """Previews that become one undo step.

    It is live from its beginning until it is committed or cancelled, and then ignores all but `abandon`.
    While the store is busy it only collects its edits; when its turn comes, it makes them. A slow preview
    gives way to any later one.
    """

    def __init__(self, store: Shown, title: str, on_plot: bool, on_rows: bool) -> None:
        self._store, self.title = store, title
        self._on_plot, self._on_rows = on_plot, on_rows
        self.start = store.document  # as the user saw it, and from the gesture's turn on, as it then was
        self._work = weakref.ref(store.open_document)  # other work may be opened before its turn
        self.is_live = self.took = True
        self.shows_sample = False  # in place of all the points, until its last edit is fitted
        self.on_interrupt: Callable[[], None] = self.cancel
        self._before: tuple[Version, Analysis] | None = None  # from its turn until its end
        self._waiting: list[Edit] = []
        self._ending: _Ending | None = None
        self._must_take = False  # if the work in hand fails, the whole gesture does

    @property
    def wants_turn(self) -> bool:
        return self.is_live or self._ending is not None

    @property
    def is_still_meant(self) -> bool:
        """Whether the store still holds what the user saw when the gesture began."""
        if self._work() is not self._store.open_document:
            return False
        return _is_still_meant(self.start, self._store.document, self._on_plot, self._on_rows)

    def preview(self, edit: Edit) -> bool:
        """Show the edit of the document as the gesture found it. False if it is known not to have taken."""
        return self.is_live and self._attempt([self._afresh(edit)])

    def extend(self, edit: Edit) -> bool:
        """Show the edit on top of the last preview."""
        return self.is_live and self._attempt([*self._waiting, edit])

    def commit(
        self,
        tag: object = None,
        merge: bool = False,
        edit: Edit | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Make the last preview a step. With an `edit`, that is the last preview, and if it fails, all do."""
        if self.is_live:
            self.is_live, self._ending = False, _Ending(tag, merge, then)
            self._attempt([self._afresh(edit)] if edit else self._waiting, is_last=edit is not None)

    def cancel(self) -> None:
        if self.is_live:
            self.abandon()

    def abandon(self) -> None:
        self.is_live, self.took, self._ending, self._waiting = False, False, None, []
        if self._before:
            self._store.turns.drop_task()
            self._store.show(ReadyToShow(self._before[1]))
            self._end()

    def take_turn(self) -> None:
        store = self._store
        if not self.is_still_meant:
            store.refuse(self.title, "plot")
            self.abandon()
            store.gesture_ended.emit()
        else:
            self.start = store.document
            store.open_document.gesture_start = self.start
            self._before = store.open_document.version(self.start), store.analysis
            self._work_on()

    def _afresh(self, edit: Edit) -> Edit:
        return lambda _: edit(self.start)

    def _attempt(self, edits: list[Edit], is_last: bool = False) -> bool:
        self._waiting, self._must_take, self.took = edits, is_last, True
        if self._before and self._store.turns.share is None:
            self._work_on()
        return self.took

    def _work_on(self) -> None:
        if self._waiting:
            self._make_edits()
        elif self._ending:
            self._record(self._ending)

    def _make_edits(self) -> None:
        store, edits, self._waiting = self._store, self._waiting, []
        before, analyse = store.document, store.open_document.analyser(in_gesture=True)
        check_edit = store.open_document.check_edit

        def edited(_: Progress) -> Document:
            document = before
            for edit in edits:
                document = edit(document)
            check_width(document.points)
            if check_edit:
                check_edit(before, document)
            return document

        def fit(result: Callable[[], Document]) -> None:
            if document := self._taken(result):
                prepare = store.preparer(is_slow := is_large(document))
                store.turns.work(is_slow, lambda progress: prepare(analyse(document, None), progress), show)

        def show(result: Callable[[], ReadyToShow]) -> None:
            if prepared := self._taken(result):
                store.show(prepared)
                self._work_on()

        store.turns.work(is_large(before), edited, fit)

    def _taken(self, result: Callable[[], T]) -> T | None:
        """Return the result, or else say why there is none and go on with the rest of the gesture."""
        try:
            return result()
        except InputError as refusal:
            self.took = bool(self._waiting)
            if self._must_take and not self._waiting:
                self.abandon()
            else:
                self._work_on()
            self._store.show_message(str(refusal))
            return None
        except Exception:
            self.abandon()
            raise

    def _record(self, ending: _Ending) -> None:
        assert self._before
        store, work, (before, analysis) = self._store, self._store.open_document, self._before
        if store.document == self.start:
            work.show(analysis)
            self._end()
            return
        after, can_merge = work.version(store.document), ending.merge and self.start is not work.saved
        extended = work.history.last_step_tagged(ending.tag) if can_merge else None

        def step(_: Progress) -> UndoStep[Version]:
            _check_savable(after.document, before.document)
            return work.history.step_from(before, after, self.title, ending.tag, extended)

        def add(result: Callable[[], UndoStep[Version]]) -> None:
            self._must_take = True
            if not (made := self._taken(result)):
                return
            if dropped := work.history.add(made, extended):
                kept = plural(len(work.history.done), "step")
                store.warned.emit(
                    f"To save memory, Undo forgot its oldest {plural(dropped, 'step')}. It holds {kept}."
                )
            self._end()

        store.turns.work(
            is_large(after.document) and after.document.points is not self.start.points, step, add
        )

    def _end(self) -> None:
        store, ending = self._store, self._ending
        self._before = self._ending = None
        self.on_interrupt = lambda: None  # it referred to this gesture, which kept `start` alive in a cycle
        store.gesture_ended.emit()
        store.open_document.release()
        store.notify()
        if ending and ending.then:
            ending.then()


def _is_still_meant(seen: Document, now: Document, on_plot: bool, on_rows: bool) -> bool:
    """Say whether the rows, classes and places that a user saw in one version are the same in a later one."""
    if seen is now:
        return True
    if on_plot and (seen.features, seen.plane, seen.reduction) != (now.features, now.plane, now.reduction):
        return False
    if now.levels[: len(seen.levels)] != seen.levels:
        return False
    if not on_rows or now.points.has_rows_of(seen.points):
        return True
    return np.array_equal(seen.points.rows, now.points.rows[: len(seen.points)])


def _check_savable(document: Document, sound: Document) -> None:
    try:
        check_savable(document, sound)
    except InputError as error:
        raise InputError(f"That was not done, since the work could not then be saved. {error}") from error
