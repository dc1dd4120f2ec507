"""One piece of work: a document, its undo history, and where it is saved."""

from __future__ import annotations

import weakref
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QUndoCommand, QUndoStack

from gdaviz.model.analysis import Analysis
from gdaviz.model.continuity import Continuity
from gdaviz.model.display import Bearing
from gdaviz.model.document import Document
from gdaviz.model.errors import InputError
from gdaviz.model.viewport import Viewport
from gdaviz.ui.safety.contained import contained

if TYPE_CHECKING:
    from gdaviz.ui.importing.tables import Source

UNDO_BYTES = 128_000_000  # of points that only the history holds


def framed(document: Document) -> Document:
    """With a home, where it asks for one around its points."""
    if document.home:
        return document
    home = Viewport()
    # A document that cannot be analysed can still be opened, edited and saved.
    with contained(but=InputError):
        home = Analysis(document).framing()
    return replace(document, home=home)


class Work:
    def __init__(self, document: Document, name: str = "Untitled", path: Path | None = None) -> None:
        self.document = framed(document)
        self.saved: Document | None = self.document  # None where no file holds any version of it
        self.viewport: Viewport = self.document.home or Viewport()
        self.name = name
        self.path = path  # of its scene file
        self.source: Source | None = None  # the table that it was read from
        self.stamp = _stamp(path)  # of that file, as it was read or written
        self._analysis = Analysis(self.document)
        # So that undo, and a saved scene, bring back the same picture and not its mirror image.
        self._bearings: weakref.WeakKeyDictionary[Document, Bearing] = weakref.WeakKeyDictionary()
        self.history = QUndoStack()
        self._steps: list[_Step] = []  # the history's own

    @property
    def stem(self) -> str:
        """For the names of the files that are made from it."""
        return Path(self.name).stem

    @property
    def is_unsaved(self) -> bool:
        return self.document is not self.saved

    @property
    def is_worth_saving(self) -> bool:
        return self.is_worth_keeping(self.document)

    @property
    def is_changed_on_disk(self) -> bool:
        return _stamp(self.path) not in (self.stamp, None)

    @property
    def scene(self) -> Document:
        return self.as_scene(self.document)

    def as_scene(self, document: Document) -> Document:
        """That version as it is saved: with the view that is on screen, the way round that it is."""
        self._note_bearing()
        return replace(document, home=self.viewport, bearing=self._bearings.get(document, document.bearing))

    def analysis(self, in_gesture: bool) -> Analysis:
        """The same object until the document changes."""
        earlier, document = self._analysis, self.document
        if earlier.document is not document:
            self._note_bearing()
            same_picture = earlier.document.home is document.home
            continuity = (
                earlier.continuity(in_gesture) if same_picture else Continuity().facing(document.bearing)
            )
            known = self._bearings.get(document)
            self._analysis = Analysis(document, continuity.facing(known) if known else continuity)
        return self._analysis

    def release(self) -> None:
        """Lets go of what a gesture held still."""
        self._analysis = self._analysis.released()

    def mark_saved(self, path: Path) -> None:
        self.saved, self.path, self.name, self.stamp = self.document, path, path.name, _stamp(path)

    def is_blank(self, document: Document) -> bool:
        """An empty plot that belongs to no file, whichever model is chosen on it."""
        return not len(document.points) and document.classes == Document().classes and self.path is None

    def is_worth_keeping(self, document: Document) -> bool:
        """Whether anything would be lost with that version of it."""
        return document is not self.saved and not self.is_blank(document)

    def record(self, title: str, before: Document, merge: bool) -> None:
        """Adds the step that led to the present document. With `merge`, a run of like steps is one."""
        index = self.history.index()
        last = self._steps[-1] if 0 < index == len(self._steps) else None
        if merge and last and last.text() == title and last.after is not self.saved:
            last.lead_to(self.document)
        else:
            self._push(title, before, self.document)
        self._forget_oldest()

    def _note_bearing(self) -> None:
        if bearing := self._analysis.bearing:
            self._bearings[self._analysis.document] = bearing

    def _push(self, title: str, before: Document, after: Document) -> None:
        self._steps[self.history.index() :] = [_Step(self, title, before, after)]
        self.history.push(self._steps[-1])

    def _forget_oldest(self) -> None:
        """Keeps the newest steps that fit in UNDO_BYTES, and always the last."""
        totals = accumulate(step.bytes_held for step in reversed(self._steps))
        fitting = max(sum(total <= UNDO_BYTES for total in totals), 1)
        if fitting < len(self._steps):
            # A QUndoStack cannot drop its oldest steps, so it is filled anew.
            kept = [(step.text(), step.before, step.after) for step in self._steps[-fitting:]]
            self.history.clear()
            for step in kept:
                self._push(*step)


def _stamp(path: Path | None) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns if path else None
    return None


class _Step(QUndoCommand):
    """Holds both documents, so that no edit needs an inverse."""

    def __init__(self, work: Work, title: str, before: Document, after: Document) -> None:
        super().__init__(title)
        # Weakly, so that work is freed, history and all, the moment that it is let go.
        self._work, self.before = weakref.proxy(work), before
        self.lead_to(after)

    def lead_to(self, after: Document) -> None:
        self.after = after
        self.bytes_held = self.before.points.bytes_beyond(after.points)

    def undo(self) -> None:
        self._work.document = self.before

    def redo(self) -> None:
        self._work.document = self.after
