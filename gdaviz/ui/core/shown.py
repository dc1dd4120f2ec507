"""The version of a document that is on show, and how another takes its place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.cache import Progress, part_of
from gdaviz.model.basics.wording import listed
from gdaviz.model.document import Document
from gdaviz.model.showing.viewport import Viewport
from gdaviz.ui.core.open_document import OpenDocument, ReadyToShow, work_out
from gdaviz.ui.core.turns import Turns

NOTHING: Ints = np.empty(0, int)
# Draws an analysis on the worker's thread, and returns what puts that drawing on screen.
Draw = Callable[[Analysis, Viewport], Callable[[], None]]


class Shown(QObject):
    """Holds a document and its analysis. The two always belong together, and change together."""

    changed = Signal()  # once for a burst of changes to anything held here
    message_shown = Signal(str)  # for the status line
    warned = Signal(str)  # for a notice that stays until it is closed
    gesture_ended = Signal()
    rearranged = Signal()  # the plot is about to be laid out anew, in the same window

    def __init__(self, document: Document, parent: QObject | None) -> None:
        super().__init__(parent)
        self.open_document = OpenDocument(document)
        self.selection = NOTHING  # ascending indices of points
        self.turns = Turns(self)
        self.reverted = object()  # a new one whenever controls may show what was asked for and not done
        self.refused: dict[str, Counter[str]] = {}  # of the present queue: the titles, by what had changed
        self.drawers: list[Callable[[], Draw | None]] = []  # each is asked just before a Task starts
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self.changed)

    @property
    def document(self) -> Document:
        return self.open_document.analysis.document

    @property
    def analysis(self) -> Analysis:
        return self.open_document.analysis

    @property
    def viewport(self) -> Viewport:
        return self.open_document.viewport

    def show_message(self, message: str) -> None:
        self.message_shown.emit(message)

    def refuse(self, title: str, changed: str) -> None:
        """Say that what waited was not done. One notice replaces another, so each names the earlier too."""
        self.refused.setdefault(changed, Counter())[title.lower()] += 1
        sentences = []
        for what, counts in self.refused.items():
            titles = [each if count == 1 else f"{each} ({count} times)" for each, count in counts.items()]
            sentences.append(f"Not done, as the {what} changed meanwhile: {listed(titles)}.")
        self.warned.emit(" ".join(sentences))

    def revert_controls(self) -> None:
        self.reverted = object()
        self.notify()

    def notify(self) -> None:
        self._timer.start()

    def preparer(self, is_slow: bool) -> Callable[[Analysis, Progress], ReadyToShow]:
        """Return how to make an analysis ready to be shown. A quick one can be left to the window."""
        if not is_slow:
            return lambda analysis, _: ReadyToShow(analysis)
        draws = [draw for each in self.drawers if (draw := each())]
        home, viewport = self.document.home, self.viewport

        def prepare(analysis: Analysis, progress: Progress) -> ReadyToShow:
            work_out(analysis, part_of(progress, 0, 1.25))
            own = analysis.document.home
            return ReadyToShow(
                analysis,
                tuple(draw(analysis, own if own and own is not home else viewport) for draw in draws),
            )

        return prepare

    def show(self, prepared: ReadyToShow) -> None:
        """Show another version, and bring the view and the selection along."""
        before, now = self.document, prepared.analysis.document
        self.open_document.show(prepared.analysis)
        if now.home is not before.home and now.home:
            self.open_document.viewport = now.home
        elif now.show.layout != before.show.layout:
            self.rearranged.emit()
        if len(self.selection) and not now.points.has_rows_of(before.points):
            self.selection = np.flatnonzero(np.isin(now.points.rows, before.points.take(self.selection).rows))
        for display in prepared.displays:
            display()
        self.notify()
