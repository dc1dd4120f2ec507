"""One piece of work: a document, its undo history, and where it is saved."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gdaviz.model.analysis import Analysis
from gdaviz.model.continuity import Continuity
from gdaviz.model.display import Bearing
from gdaviz.model.document import Document
from gdaviz.model.errors import InputError
from gdaviz.model.snapshot import Snapshot
from gdaviz.model.viewport import Viewport
from gdaviz.ui.history import History
from gdaviz.ui.safety.contained import contained

if TYPE_CHECKING:
    from gdaviz.ui.importing.tables import Source


class Version(NamedTuple):
    """All that undo brings back."""

    document: Document
    bearing: Bearing | None  # so that the picture comes back as it was, and not its mirror image
    source: Source | None


def _keep(version: Version, beside: Version) -> tuple[Callable[[Version], Version], int]:
    snapshot, rest = Snapshot(version.document, beside.document), version[1:]
    return lambda now: Version(snapshot.restore(now.document), *rest), snapshot.size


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
        self.history = History(_keep)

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

    def version(self, document: Document) -> Version:
        self._note_bearing()
        return Version(document, self._bearings.get(document), self.source)

    def record(self, title: str, before: Version, tag: object, merge: bool) -> int:
        """Add the step that led to the present document. Return how many old steps had to be dropped."""
        merge = merge and before.document is not self.saved
        return self.history.record(title, before, self.version(self.document), tag, merge)

    def travel(self, step: Callable[[Version], Version]) -> None:
        """Go where the history's `undo` or `redo` leads."""
        self.document, bearing, self.source = step(self.version(self.document))
        if bearing:
            self._bearings[self.document] = bearing

    def _note_bearing(self) -> None:
        if bearing := self._analysis.bearing:
            self._bearings[self._analysis.document] = bearing


def _stamp(path: Path | None) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns if path else None
    return None
