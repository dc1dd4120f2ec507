"""The charts under the plot. The cut, the ROC point and the angle can each be dragged there."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QShowEvent, QWheelEvent

from gdaviz.figure.charts import Charts, band_height, compose_charts
from gdaviz.figure.frame import Frame
from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Floats
from gdaviz.model.edits import options
from gdaviz.model.instruments.threshold import log_ratio, threshold_at
from gdaviz.ui.plot.sheet import Sheet
from gdaviz.ui.store import Edit, Gesture, Store

_REACH = 8  # pixels beyond a chart's rim from which its knob can still be taken


def _cut_to(analysis: Analysis, frame: Frame, page: Floats) -> Edit:
    score = frame.to_data(page)[:1]
    if analysis.axis and not analysis.shows_log_ratio:
        score = log_ratio(analysis.axis.on_scores, score[None])
    return lambda document: options.settings(document, threshold=threshold_at(float(score[0])))


def _roc_point_to(analysis: Analysis, frame: Frame, page: Floats) -> Edit:
    assert analysis.roc
    cuts = analysis.roc.cuts()
    nearest = cuts[np.square(frame.to_page(analysis.roc.rates(cuts)) - page).sum(axis=1).argmin()]
    return lambda document: options.settings(document, threshold=threshold_at(float(nearest)))


def _angle_to(analysis: Analysis, frame: Frame, page: Floats) -> Edit:
    angle = math.radians(frame.to_data(page)[0])
    return lambda document: options.turn_axis(document, np.array([math.cos(angle), math.sin(angle)]))


_DRAGS = {
    "histogram": ("Move the threshold", _cut_to),
    "roc": ("Move the threshold", _roc_point_to),
    "phi": ("Turn the axis", _angle_to),
}


class ChartBand(Sheet):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("histogram")
        self.setAccessibleName("Histogram")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.store = store
        self.charts = Charts([], {})
        self._composed_from: tuple[object, ...] = ()
        self._dragging: tuple[Gesture, str, Analysis, Frame] | None = None
        store.changed.connect(self.compose)

    def compose(self) -> None:
        store = self.store
        inputs = store.analysis, store.style, self.page
        if self.isVisible() and inputs != self._composed_from:
            self._composed_from = inputs
            self.charts = compose_charts(store.analysis, self.page, store.style)
            self.display(store.style.ground, self.charts.marks)

    def fit_height(self) -> None:
        self.setFixedHeight(band_height(self.store.style.scale))

    def showEvent(self, event: QShowEvent) -> None:
        self.compose()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.store.interrupt()
        self.compose()
        name, analysis = self._chart_at(event), self.store.analysis
        if name == "histogram" and not analysis.has_threshold:
            self.store.say("A threshold needs exactly two classes. With more, the priors move the cuts.")
        elif name and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = self.store.begin(_DRAGS[name][0]), name, analysis, self.charts.frames[name]
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            gesture, name, analysis, frame = self._dragging
            x = min(max(event.position().x(), frame.rect.left), frame.rect.right)
            gesture.preview(_DRAGS[name][1](analysis, frame, np.array([x, event.position().y()])))
        else:
            under = self._chart_at(event)
            movable = under is not None and (under == "phi" or self.store.analysis.has_threshold)
            self.point_with(Qt.CursorShape.SizeHorCursor if movable else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging[0].commit()
        self._dragging = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _chart_at(self, event: QMouseEvent) -> str | None:
        x, y = event.position().x(), event.position().y()
        return next(
            (name for name, frame in self.charts.frames.items() if frame.rect.grown(_REACH).holds(x, y)), None
        )
