"""The pad on which a new case is drawn, where the rows are pictures."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen

from gdaviz.figure.marks import Label, Rect
from gdaviz.figure.pictures import framed, sized
from gdaviz.figure.text import shrunk
from gdaviz.model.classifiers.decision import REJECTED, REJECTED_NAME
from gdaviz.model.document import Edit
from gdaviz.model.edits.picturing import set_case
from gdaviz.model.instruments.case import case_features
from gdaviz.model.instruments.handwriting import Handwriting
from gdaviz.model.instruments.pictures import Pictures
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.painter import MarkPainter
from gdaviz.ui.widgets.panel import Panel

_HEIGHT, _SEEN, _GAP, _PEN = 132, 56, 8, 7


class Pad(Panel):
    """It shows the strokes, and beside them the picture that the model is given."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.setAccessibleName("Drawing pad")
        self.setToolTip("Draw here with the mouse. A right click clears it.")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFixedHeight(_HEIGHT)
        self._strokes: list[list[QPointF]] = []
        self._drawn: dict[int, list[list[QPointF]]] = {}  # by the hash of the case that they made, for Undo
        self._gesture: Gesture | None = None
        self._last: Edit = lambda document: document
        self._measured: tuple[Pictures, Handwriting] | None = None

    def refresh(self) -> None:
        if not (self._gesture and self._gesture.wants_turn) and not self.store.is_busy:
            self._strokes = self._drawn.get(hash(self.store.document.case), [])
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.store.apply("Clear the new case", lambda document: replace(document, case=()))
        elif self.store.analysis.pictures:
            self._gesture = self.store.begin("Draw a new case")
            self._strokes = [*self._strokes, []]
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pictures, sheet, at = self.store.analysis.pictures, self._sheet, event.position()
        if not (pictures and self._gesture and self._gesture.is_live):
            return
        self._strokes[-1].append(
            QPointF(min(max(at.x(), 0), sheet.width()), min(max(at.y(), 0), sheet.height()))
        )
        if self._measured is None or self._measured[0] is not pictures:
            self._measured = pictures, Handwriting.of(pictures)
        shown = self._measured[1].written(
            [np.array([each.toTuple() for each in own]) for own in self._strokes]
        )
        self._last = partial(set_case, shown=shown)
        self._gesture.preview(self._last)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and self._gesture.is_live:
            self._drawn[hash(self._last(self.store.document).case)] = self._strokes
            self._gesture.commit()

    def paintEvent(self, event: QPaintEvent) -> None:
        store, palette, sheet = self.store, self.palette(), self._sheet
        pictures, values = store.analysis.pictures, case_features(store.document.schema, store.document.case)
        with QPainter(self) as painter:
            if pictures and values is not None:
                width, height = sized(pictures.format.shown_shape, _SEEN)
                rect = Rect(self.width() - width - 1, 1, width, height)
                MarkPainter(painter, self.devicePixelRatioF()).paint(
                    framed(pictures.greys(values), rect, store.style.faint, 1)
                )
                MarkPainter(painter, self.devicePixelRatioF()).paint(list(self._verdict(rect)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(palette.mid().color())
            painter.setBrush(palette.base())
            painter.drawRoundedRect(sheet.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            if not self._strokes:
                painter.setPen(palette.placeholderText().color())
                painter.drawText(sheet, Qt.AlignmentFlag.AlignCenter, "Draw here,\nor drop a picture")
            painter.setClipRect(sheet)
            painter.setPen(
                QPen(palette.text().color(), _PEN, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            )
            for stroke in self._strokes:
                painter.drawPoint(stroke[0])
                painter.drawPolyline(stroke)

    def _verdict(self, under: Rect) -> Iterator[Label]:
        """Write the class and its posterior, since the table of all of them may be out of sight."""
        style, analysis, x = self.store.style, self.store.analysis, under.centre[0]
        if (
            analysis.case is None
            or not (rule := analysis.full.rule)
            or not analysis.document.show.tells_decisions
        ):
            return
        scores = rule.classifier.scores(analysis.case[None])
        index = int(rule.choose(scores)[0])
        name = REJECTED_NAME if index == REJECTED else analysis.document.classes[index].name
        text, size = shrunk(name, _SEEN + _GAP, style, 26 if len(name) < 3 else 13, bold=True)
        yield Label(text, x, under.bottom + 24, style.ink, size, 0.5, bold=True)
        if rule.classifier.has_posteriors:
            yield Label(
                f"P {rule.posterior_of_choice(scores)[0]:.2f}", x, under.bottom + 50, style.muted, 12, 0.5
            )

    @property
    def _sheet(self) -> QRectF:
        return QRectF(0, 0, self.width() - _SEEN - _GAP, self.height())
