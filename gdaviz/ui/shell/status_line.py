"""The line under the window: what is under the mouse, a message, and the way to all the notes."""

from __future__ import annotations

import re

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QFont, QFontInfo, QFontMetrics, QPalette, QResizeEvent
from PySide6.QtWidgets import QLabel, QStatusBar, QToolButton, QWidget

from gdaviz.figure.numbers import to_resolution
from gdaviz.figure.views.registry import VIEWS
from gdaviz.model.basics.cache import Job, Progress
from gdaviz.model.basics.wording import plural
from gdaviz.model.data.points import Points
from gdaviz.model.describing.provenance import data_notes
from gdaviz.model.describing.remarks import remarks
from gdaviz.model.edits.points import why_fixed
from gdaviz.model.evaluation.repeats import repeated_rows
from gdaviz.ui.core.jobs import LatestJob
from gdaviz.ui.core.sizes import is_large
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.tool import REACH, Pointer, Toolbox
from gdaviz.ui.tabs.cells import brief
from gdaviz.ui.tools.picking import nearest
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.labels import Link, named, tip

_SAID_MS = 9_000
_SELECTION_HINT = "Delete removes them; Shift+L gives them to the current class."
_MOST_POSTERIORS = 2
_MOST_SEARCHED = 200_000  # points, for the one under the mouse
_READOUT_DIGITS = 46  # its width
_LAST_PART = re.compile(r"(.+\.) ")
_TOO_LONG = "See Notes."


class _Cell(QLabel):
    """Placed by hand: in a layout, each new text would lay the whole window out again."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName(name)
        self.setWordWrap(True)
        self.whole = ""

    def write(self, text: str) -> None:
        if text != self.whole:
            self.whole = text
            self._cut_to_fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._cut_to_fit()

    def _cut_to_fit(self) -> None:
        """Show it on one line, or in smaller type on two, or as many of its sentences as fit there."""
        text, room, own = self.whole, self.width() - 8, QFont(self.window().font())
        if QFontMetrics(own).horizontalAdvance(text) > room:
            own.setPixelSize(round(QFontInfo(own).pixelSize() * 0.86))
            metrics, wrap = QFontMetrics(own), Qt.TextFlag.TextWordWrap
            while text and metrics.boundingRect(0, 0, room, 0, wrap, text).height() > 2.5 * metrics.height():
                shorter = _LAST_PART.match(text)
                text = shorter[1] if shorter else _TOO_LONG if text != _TOO_LONG else ""
        if own.pixelSize() != self.font().pixelSize():
            self.setFont(own)
        self.setText(text)
        self.setToolTip("" if text == self.whole else tip(self.whole))


class StatusLine(QStatusBar):
    def __init__(self, store: Store, toolbox: Toolbox, canvas: Canvas, actions: Actions) -> None:
        super().__init__(sizeGripEnabled=False)
        self._store, self._toolbox, self._canvas = store, toolbox, canvas
        cells = QWidget()
        cells.installEventFilter(self)  # they have less room while work shows its progress
        self.readout, self.message = _Cell(cells, "Position"), _Cell(cells, "Message")
        self.addWidget(cells, 1)
        self._actions, self._flatten, self.notes = (
            actions,
            _offer(actions["flatten"]),
            named(QToolButton(), "Notes"),
        )
        self.notes.setToolTip("Read every note in full, with its remedy")
        self.notes.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.notes.clicked.connect(self.show_notes)
        self._data_notes = 0
        self._repeats: LatestJob[int] = LatestJob(self)
        self._repeats.finished.connect(self._refresh)
        for part in (self._flatten, self.notes):
            self.addPermanentWidget(part)
        self._cells = cells
        self._said: tuple[str, object] | None = None  # and the document that it was said of
        self._forget = QTimer(self, singleShot=True, interval=_SAID_MS)
        self._forget.timeout.connect(self._refresh)
        store.message_shown.connect(self._say)
        store.changed.connect(self._refresh)
        canvas.pointed.connect(self._read_out)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place()

    def show_notes(self) -> None:
        from gdaviz.ui.shell.notes import NotesPopup  # on first use, to keep the start quick

        NotesPopup(self, self._store, self._actions, self._message, self._repeated_rows()).show()

    def _repeated_rows(self) -> int:
        """Count a table's repeated rows. A large one's count is 0 until it has been worked out."""
        document = self._store.document
        if document.drawn or document.validation.why_seen:
            self._repeats.cancel()
            return 0
        job = Job(_count_repeats, (document.validation.unreduced,))
        return (self._repeats.result(job) or 0) if is_large(document) else job.run()

    def _place(self) -> None:
        metrics = self.fontMetrics()
        self.setFixedHeight(round(1.72 * metrics.height()) + 5)
        self.notes.setFixedWidth(metrics.horizontalAdvance("00 notes") + 16)
        if layout := self.layout():
            layout.activate()
        self._place_cells()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place_cells()
        return False

    def _place_cells(self) -> None:
        metrics = self.fontMetrics()
        left, height = 8 + _READOUT_DIGITS * metrics.horizontalAdvance("0"), self._cells.height()
        self.readout.setGeometry(8, 0, left - 8, height)
        self.message.setGeometry(left, 0, max(self._cells.width() - left, 0), height)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._place()

    @property
    def _message(self) -> str:
        """What was last said, while that still holds."""
        is_fresh = self._said and self._said[1] is self._store.document and self._forget.isActive()
        return self._said[0] if self._said and is_fresh else ""

    def _say(self, message: str) -> None:
        self._said = message, self._store.document
        self._forget.start(max(_SAID_MS, 90 * len(message)))
        self._refresh()

    def _refresh(self) -> None:
        store = self._store
        analysis, document = store.analysis, store.document
        found = remarks(document, analysis.full)
        if not store.gesture:
            self._data_notes = len(data_notes(document)) + bool(self._repeated_rows())
        count = len(found) + self._data_notes
        self.notes.setText(plural(count, "note") if count else "Notes")
        if self._message:
            message, pressing = self._message, True
        elif store.presenting:
            message, pressing = "", False
        elif len(store.selection):
            message, pressing = f"{plural(len(store.selection), 'point')} selected. {_SELECTION_HINT}", False
            if not why_fixed(document):
                message += " Arrows nudge them."
        else:
            message, pressing = found[0] if found else self._hint, bool(found)
        self.message.write(" ".join(message.split()))
        role = QPalette.ColorRole.WindowText if pressing else QPalette.ColorRole.PlaceholderText
        if role != self.message.foregroundRole():
            self.message.setForegroundRole(role)
        if self._flatten.isHidden() == (wanted := analysis.projection is not None and not store.presenting):
            self._flatten.setVisible(wanted)
            self._place()

    @property
    def _hint(self) -> str:
        stage = self._store.document.show.stage
        return self._toolbox.tool.present_hint if "plane" in stage else f"{VIEWS[stage[0]].help}."

    def _read_out(self) -> None:
        pointer = self._canvas.pointer
        self.readout.write(_readout(pointer) if pointer else "")


def _count_repeats(points: Points, _: Progress) -> int:
    return repeated_rows(points)


def _offer(action: QAction) -> Link:
    link = Link(f'<a href="#">{action.iconText()}</a>')
    link.setContentsMargins(8, 0, 10, 0)
    link.setAccessibleName(action.iconText())
    link.setToolTip(action.whatsThis())
    link.linkActivated.connect(action.trigger)
    return link


def _readout(pointer: Pointer) -> str:
    pane, position = pointer.pane, pointer.data
    resolutions = np.abs(pane.transform.inverse).max(axis=1).tolist()
    parts = [
        f"{name} {to_resolution(*each)}"
        for name, *each in zip("xy", position.tolist(), resolutions, strict=False)
    ]
    ids, classifier = pane.document.ids, pane.fit.classifier
    if (
        ids
        and len(pane.points) <= _MOST_SEARCHED
        and (found := nearest(pane, pointer.page, REACH * pane.style.scale))
    ):
        (name,) = ids.of_rows(pane.points.rows_at(np.array([found[0]])))
        parts = [f"{brief(ids.name, 8)} {brief(name, 18)}"] if name else parts
    if classifier and np.any(classifier.undefined(position[None]) or False):
        classifier = None
    if classifier and classifier.has_posteriors and len(classifier.classes) > 1 and pane.show.tells_decisions:
        if pane.analysis.projection:
            parts.append("plane:")
        posteriors = classifier.posteriors(position[None])[0]
        for place in sorted(np.argsort(-posteriors, kind="stable")[:_MOST_POSTERIORS].tolist()):
            name = pane.document.classes[classifier.classes[place]].name
            parts.append(f"P({brief(name, 30)}) {posteriors[place]:.2f}")
    return "   ".join(parts)
