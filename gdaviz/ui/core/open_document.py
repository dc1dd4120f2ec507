"""One piece of work: a document, its undo history, and where it is saved."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.carry_over import CarryOver
from gdaviz.model.document import Document
from gdaviz.model.edits.snapshot import Snapshot
from gdaviz.model.showing.display import Orientation
from gdaviz.model.showing.viewport import Viewport
from gdaviz.ui.core.background import Cancelled
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.core.history import History
from gdaviz.ui.core.sizes import is_large

if TYPE_CHECKING:
    from gdaviz.files.tables.source import Source


# Takes a document before and after an edit, on any thread. It refuses the edit by raising InputError.
EditCheck = Callable[[Document, Document], None]


class Version(NamedTuple):
    """All that undo brings back."""

    document: Document
    orientation: Orientation | None  # so that the picture comes back as it was, and not its mirror image
    source: Source | None


class ReadyToShow(NamedTuple):
    """An analysis that is ready to be shown, and what puts the drawings that came with it on screen."""

    analysis: Analysis
    displays: tuple[Callable[[], None], ...] = ()


class Unsaved(NamedTuple):
    """Work that is in no file. Two are equal if one recovery copy serves for both."""

    version: object
    name: str
    path: Path | None


def _keep(version: Version, beside: Version) -> tuple[Callable[[Version], Version], int]:
    snapshot, rest = Snapshot(version.document, beside.document), version[1:]
    return lambda now: Version(snapshot.restore(now.document), *rest), snapshot.size


def framed(analysis: Analysis) -> Analysis:
    """Give the document a home viewport around its points, if it has none."""
    if analysis.document.home:
        return analysis
    try:
        return analysis.restated(home=analysis.framing())
    except (InputError, Cancelled):
        raise
    except Exception:  # it can still be opened, edited and saved; drawing it reports the fault
        return analysis.restated(home=Viewport())


def work_out(analysis: Analysis, progress: Progress) -> None:
    """Work out the slow parts. A fault is left for the window, which meets it too and reports it."""
    try:
        analysis.work_out(progress)
    except Cancelled:
        raise
    except Exception:
        return


class OpenDocument:
    """A document together with all that is not part of it: its history, its viewport and its file.

    The store shows one at a time, and a lesson has one for each step. It is the one mutable holder of a
    user's work, and only the GUI thread changes it. Workers get frozen values from it, through `analyser` and
    `version`.
    """

    def __init__(
        self,
        document: Document,
        name: str = "Untitled",
        path: Path | None = None,
        source: Source | None = None,
    ) -> None:
        self.analysis = framed(Analysis(document))
        self.saved: Document | None = self.document  # None where no file holds any version of it
        self.viewport: Viewport = self.document.home or Viewport()
        self.name = name
        self.path = path  # of its scene file
        self.source = source  # the table that it was read from
        self.stamp = _stamp(path)  # of that file, as it was read or written
        # So that undo, and a saved scene, bring back the same picture and not its mirror image.
        self._orientations: weakref.WeakKeyDictionary[Document, Orientation] = weakref.WeakKeyDictionary()
        self.history = History(_keep)
        self.gesture_start: Document | None = None  # while a gesture previews its edits
        self.check_edit: EditCheck | None = None  # while a lesson's question locks the scene
        self.is_step = False  # of a lesson, whose recovery copy then holds it

    @staticmethod
    async def fitted(
        document: Document, name: str, path: Path | None = None, source: Source | None = None
    ) -> OpenDocument:
        """Open a document that may need a slow fit to be framed. Raises Cancelled."""

        def opened(progress: Progress) -> OpenDocument:
            work = OpenDocument(document, name, path, source)
            work_out(work.analysis, progress)
            return work

        if is_large(document):
            return await in_background(f"Fitting {name}", opened)
        return OpenDocument(document, name, path, source)

    @property
    def stem(self) -> str:
        """For the names of the files that are made from it."""
        return Path(self.name).stem

    @property
    def is_unsaved(self) -> bool:
        return self.settled is not self.saved

    @property
    def settled(self) -> Document:
        """The document without any gesture that is under way."""
        return self.gesture_start or self.document

    @property
    def unsaved(self) -> Unsaved | None:
        """What would be lost if the window closed now, leaving out any gesture under way."""
        document = self.settled
        if document is self.saved or self.is_blank(document):
            return None
        return Unsaved(document, self.name, self.path)

    def to_recover(self) -> Document:
        return self.as_scene(self.settled)

    @property
    def is_changed_on_disk(self) -> bool:
        return _stamp(self.path) not in (self.stamp, None)

    @property
    def scene(self) -> Document:
        with suppress(Exception):  # what cannot be fitted can still be saved
            # These settle the way round of a picture that is not yet drawn.
            _ = self.analysis.full.estimate, self.analysis.plane.estimate
        return self.as_scene(self.document)

    def as_scene(self, document: Document) -> Document:
        """Return that version as it is saved: with the view that is on screen, the way round that it is."""
        self._note_orientation()
        return replace(
            document, home=self.viewport, orientation=self._orientations.get(document, document.orientation)
        )

    @property
    def document(self) -> Document:
        return self.analysis.document

    def analyser(self, in_gesture: bool) -> Callable[[Document, Orientation | None], Analysis]:
        """Return how to begin the analysis of another version, from what is known of the present one now.

        It takes that version, and the way round that it was last shown, if it has been.
        """
        earlier, carry_over = self.analysis, self.analysis.carry_over(in_gesture)

        def analyse(document: Document, orientation: Orientation | None) -> Analysis:
            if earlier.document is document:
                return earlier
            own = carry_over
            if earlier.document.home is not document.home:  # another picture, though perhaps of the same fit
                own = CarryOver(points=own.points, cache=own.cache).facing(document.orientation)
            return framed(Analysis(document, own.facing(orientation) if orientation else own))

        return analyse

    def show(self, analysis: Analysis) -> None:
        self._note_orientation()
        self.analysis = analysis

    def release(self) -> None:
        """Let go of what a gesture held still."""
        self.analysis, self.gesture_start = self.analysis.released(), None

    def mark_saved(self, path: Path) -> None:
        self.saved, self.path, self.name, self.stamp = self.document, path, path.name, _stamp(path)

    def is_blank(self, document: Document) -> bool:
        """Say whether a version is an empty plot that belongs to no file, whichever model is chosen on it."""
        return not len(document.points) and document.classes == Document().classes and self.path is None

    def version(self, document: Document) -> Version:
        self._note_orientation()
        return Version(document, self._orientations.get(document), self.source)

    def _note_orientation(self) -> None:
        if orientation := self.analysis.orientation:
            self._orientations[self.analysis.document] = orientation


def _stamp(path: Path | None) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns if path else None
    return None
