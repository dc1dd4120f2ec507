"""The line under the window: what is under the mouse, the errors, and a message."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QPalette, QResizeEvent
from PySide6.QtWidgets import QLabel, QStatusBar, QWidget

from gdaviz.figure.numbers import to_resolution
from gdaviz.figure.views.table import VIEWS
from gdaviz.model.edits.points import why_fixed
from gdaviz.model.remarks import barely_enough_rows, remarks
from gdaviz.model.wording import plural
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.tool import REACH, Pointer, Toolbox
from gdaviz.ui.tabs.cells import brief
from gdaviz.ui.tools.picking import nearest
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.labels import Link, tip

_SAID_MS = 9_000
_SELECTION_HINT = "Delete removes them; Shift+L gives them to the current class."
_MOST_POSTERIORS = 2
_MOST_SEARCHED = 200_000  # points, for the one under the mouse
_READOUT_DIGITS, _ERRORS_DIGITS = 44, 17  # widths


class _Cell(QLabel):
    """Placed by hand: in a layout, each new text would lay the whole window out again."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName(name)
        self.whole = ""

    def write(self, text: str) -> None:
        if text != self.whole:
            self.whole = text
            self._cut_to_fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._cut_to_fit()

    def _cut_to_fit(self) -> None:
        metrics, room = self.fontMetrics(), self.width() - 8
        surely_fits = 1.2 * len(self.whole) * metrics.averageCharWidth() < room
        self.setText(
            self.whole if surely_fits else metrics.elidedText(self.whole, Qt.TextElideMode.ElideRight, room)
        )
        self.setToolTip("" if self.text() == self.whole else tip(self.whole))


class StatusLine(QStatusBar):
    def __init__(self, store: Store, toolbox: Toolbox, canvas: Canvas, actions: Actions) -> None:
        super().__init__(sizeGripEnabled=False)
        self._store, self._toolbox, self._canvas = store, toolbox, canvas
        cells = QWidget()
        self.readout, self.errors, self.message = (
            _Cell(cells, name) for name in ("Position", "Errors", "Message")
        )
        self.addWidget(cells, 1)
        self._offers = {name: _offer(actions[name]) for name in ("shrink-automatically", "flatten")}
        for link in self._offers.values():
            self.addPermanentWidget(link)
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

    def _place(self) -> None:
        if layout := self.layout():
            layout.activate()
        digit, left = self.fontMetrics().horizontalAdvance("0"), 8
        for cell, digits in (
            (self.readout, _READOUT_DIGITS),
            (self.errors, _ERRORS_DIGITS),
            (self.message, 0),
        ):
            cell.setGeometry(
                left, 0, digit * digits or max(self._cells.width() - left, 0), self._cells.height()
            )
            left += digit * digits

    def _say(self, message: str) -> None:
        self._said = message, self._store.document
        self._forget.start(max(_SAID_MS, 90 * len(message)))
        self._refresh()

    def _refresh(self) -> None:
        store = self._store
        analysis, document = store.analysis, store.document
        predictions = (
            analysis.full.predictions
            if len(document.points.moments) > 1 and document.show.tells_decisions
            else None
        )
        counted = plural(len(document.points), "point") if len(document.points) else ""
        if predictions:
            out_of = f" of {predictions.training.total:,}" * (
                predictions.training.total < 10_000
            )  # more would not fit
            counted = f"{predictions.training.errors:,}{out_of} wrong"
        self.errors.write(counted)
        if self._said and self._said[1] is document and self._forget.isActive():
            message, pressing = self._said[0], True
        elif store.presenting:
            message, pressing = "", False
        elif len(store.selection):
            message, pressing = f"{plural(len(store.selection), 'point')} selected. {_SELECTION_HINT}", False
            message += " Arrows nudge them." * (not why_fixed(document))
        else:
            found = remarks(document, analysis.full)
            message, pressing = " ".join(found) or self._hint, bool(found)
        self.message.write(" ".join(message.split()))
        role = QPalette.ColorRole.WindowText if pressing else QPalette.ColorRole.PlaceholderText
        if role != self.message.foregroundRole():
            self.message.setForegroundRole(role)
        is_noisy = analysis.full.settings.kind.blends and bool(barely_enough_rows(analysis.full))
        offered = is_noisy, store.analysis.projection is not None and not is_noisy
        for link, applies in zip(self._offers.values(), offered, strict=True):
            if link.isHidden() == (wanted := applies and not store.presenting):
                link.setVisible(wanted)
                self._place()

    @property
    def _hint(self) -> str:
        stage = self._store.document.show.stage
        return self._toolbox.tool.present_hint if "plane" in stage else f"{VIEWS[stage[0]].help}."

    def _read_out(self) -> None:
        pointer = self._canvas.pointer
        self.readout.write(_readout(pointer) if pointer else "")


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
        parts += ["plane:"] * bool(pane.analysis.projection)
        posteriors = classifier.posteriors(position[None])[0]
        for place in sorted(np.argsort(-posteriors, kind="stable")[:_MOST_POSTERIORS].tolist()):
            name = pane.document.classes[classifier.classes[place]].name
            parts.append(
                f"P({name if len(name) <= 10 else name[:6] + '…' + name[-3:]}) {posteriors[place]:.2f}"
            )
    return "   ".join(parts)
