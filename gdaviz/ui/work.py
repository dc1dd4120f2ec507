"""One piece of work: a document, its undo history, and where it is saved."""

from __future__ import annotations

import weakref
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QUndoCommand, QUndoStack

from gdaviz.model.analysis import Analysis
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
    def scene(self) -> Document:
        """The document as it is saved and exported: with the view that is on screen."""
        return replace(self.document, home=self.viewport)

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


class _Step(QUndoCommand):
    """Holds both documents, so that no edit needs an inverse."""

    def __init__(self, work: Work, title: str, before: Document, after: Document) -> None:
        super().__init__(title)
        # Weakly, so that work is freed, history and all, the moment that it is let go.
        self._work, self.before = weakref.proxy(work), before
        self.lead_to(after)

    def lead_to(self, after: Document) -> None:
        self.after = after
        shared = {id(array) for block in after.points.blocks for array in block.arrays}
        arrays = (array for block in self.before.points.blocks for array in block.arrays)
        self.bytes_held = sum(array.nbytes for array in arrays if id(array) not in shared)

    def undo(self) -> None:
        self._work.document = self.before

    def redo(self) -> None:
        self._work.document = self.after
