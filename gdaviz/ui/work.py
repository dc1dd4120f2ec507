"""One piece of work: a document, its undo history, and where it is saved."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QUndoCommand, QUndoStack

from gdaviz.model.analysis import Analysis
from gdaviz.model.document import Document
from gdaviz.model.viewport import Viewport

if TYPE_CHECKING:
    from gdaviz.ui.importing.tables import Source

UNDO_BYTES = 128_000_000  # of points that only the history holds


def framed(document: Document) -> Document:
    """With a home, where it asks for one around its points."""
    return document if document.home else replace(document, home=Analysis(document).framing())


class Work:
    def __init__(self, document: Document, name: str = "Untitled", path: Path | None = None) -> None:
        self.document = framed(document)
        self.saved: Document | None = self.document  # None where no file holds any version of it
        self.viewport: Viewport = self.document.home or Viewport()
        self.name = name
        self.path = path  # of its scene file
        self.source: Source | None = None  # the table that it was read from
        self.history = QUndoStack()

    @property
    def stem(self) -> str:
        """For the names of the files that are made from it."""
        return Path(self.name).stem

    @property
    def is_unsaved(self) -> bool:
        return self.document is not self.saved

    @property
    def is_worth_saving(self) -> bool:
        """A blank plot is not, whichever model is chosen on it."""
        document = self.document
        blank = not len(document.points) and document.classes == Document().classes and self.path is None
        return self.is_unsaved and not blank

    @property
    def scene(self) -> Document:
        """The document as it is saved and exported: with the view that is on screen."""
        return replace(self.document, home=self.viewport)

    def record(self, title: str, before: Document, merge: bool) -> None:
        """Adds the step that led to the present document. With `merge`, a run of like steps is one."""
        index = self.history.index()
        last = self.history.command(index - 1) if index == self.history.count() else None
        if merge and isinstance(last, _Step) and last.text() == title and last.after is not self.saved:
            last.after = self.document
        else:
            self.history.push(_Step(self, title, before, self.document))
        self._forget_oldest()

    def _forget_oldest(self) -> None:
        """Keeps the newest steps that fit in UNDO_BYTES, and always the last."""
        steps = [self.history.command(index) for index in range(self.history.count())]
        kept: list[tuple[str, Document, Document]] = []
        held = 0
        for step in reversed(steps):
            assert isinstance(step, _Step)
            held += step.bytes_held
            if held > UNDO_BYTES and kept:
                # A QUndoStack cannot drop its oldest steps, so it is filled anew.
                self.history.blockSignals(True)
                self.history.clear()
                for title, before, after in reversed(kept):
                    self.history.push(_Step(self, title, before, after))
                self.history.blockSignals(False)
                return
            kept.append((step.text(), step.before, step.after))


class _Step(QUndoCommand):
    """Holds both documents, so that no edit needs an inverse."""

    def __init__(self, work: Work, title: str, before: Document, after: Document) -> None:
        super().__init__(title)
        self._work, self.before, self.after = work, before, after
        shared = {id(block) for block in after.points.blocks}
        replaced = [block for block in before.points.blocks if id(block) not in shared]
        self.bytes_held = sum(array.nbytes for block in replaced for array in block.arrays)

    def undo(self) -> None:
        self._work.document = self.before

    def redo(self) -> None:
        self._work.document = self.after
