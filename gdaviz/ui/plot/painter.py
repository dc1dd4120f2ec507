"""The one routine that paints marks: on screen, and into PNG, SVG and PDF."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from gdaviz.figure.marks import (
    Area,
    Boxes,
    Clipped,
    Cloud,
    Dots,
    Group,
    Label,
    Lines,
    Mark,
    Raster,
    RoundedBox,
    Segments,
    Typeset,
)
from gdaviz.figure.style import Colour, Dashes
from gdaviz.model.basics.arrays import Floats
from gdaviz.ui.plot.buffers import as_c_array, polygon
from gdaviz.ui.plot.cloud_layer import CloudLayer, draw_raster
from gdaviz.ui.plot.symbols import draw_symbols, stamp_symbols
from gdaviz.ui.widgets.fonts import font, measure, qt_colour

_SMOOTH = QPainter.RenderHint.Antialiasing
_MIDDLE_TO_BASELINE = 0.36  # of the text's size


class MarkPainter:
    """`ratio` is device pixels to a page pixel. `layers` carries images of the points between frames."""

    def __init__(
        self, painter: QPainter, ratio: float, vector: bool = False, layers: list[CloudLayer] | None = None
    ) -> None:
        self._painter, self._ratio, self._vector = painter, ratio, vector
        self._layers, self._clouds_painted = [] if layers is None else layers, 0

    def paint(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            match mark:
                case Label():
                    self._label(mark)
                case Lines():
                    self._lines(mark)
                case Area():
                    self._area(mark)
                case Dots():
                    self._dots(mark)
                case Boxes():
                    self._boxes(mark)
                case RoundedBox():
                    self._card(mark)
                case Segments():
                    self._segments(mark.starts, mark.ends, _pen(mark.colour, mark.width))
                case Cloud():
                    self._cloud(mark)
                case Raster():
                    draw_raster(self._painter, mark)
                case Typeset():
                    mark.paint(self._painter)
                case Group():
                    self.paint(mark.marks)
                case Clipped():
                    self._painter.save()
                    self._painter.setClipRect(QRectF(*mark.rect).toRect(), Qt.ClipOperation.IntersectClip)
                    if mark.outline is not None:
                        path = QPainterPath()
                        path.addPolygon(polygon(mark.outline))
                        self._painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
                    self.paint(mark.marks)
                    self._painter.restore()

    def _label(self, label: Label) -> None:
        painter = self._painter
        painter.setFont(font(round(label.size), label.bold))
        painter.setPen(_pen(label.colour))
        across = -label.align * measure(label.text, label.size, label.bold) if label.align else 0
        down = _MIDDLE_TO_BASELINE * label.size
        if not label.angle:
            painter.drawText(QPointF(label.x + across, round(label.y + down)), label.text)
        else:
            painter.save()
            painter.translate(round(label.x + down) - down, label.y)
            painter.rotate(-label.angle)
            painter.drawText(QPointF(across, down), label.text)
            painter.restore()

    def _lines(self, lines: Lines) -> None:
        if not lines.paths:
            return
        pen = _pen(lines.colour, lines.width, lines.dashes)
        if not (self._vector or lines.dashes) and lines.colour.alpha == 255 and lines.width * self._ratio > 1:
            # Qt fills a wide polyline as one outline, which takes three times as long as its pieces do.
            self._segments(
                np.concatenate([path[:-1] for path in lines.paths]),
                np.concatenate([path[1:] for path in lines.paths]),
                pen,
            )
            return
        self._painter.setRenderHint(_SMOOTH)
        self._painter.setPen(pen)
        for path in lines.paths:
            self._painter.drawPolyline(polygon(path))

    def _segments(self, starts: Floats, ends: Floats, pen: QPen) -> None:
        if len(starts):
            table = np.empty((len(starts), 4))
            table[:, :2], table[:, 2:] = starts, ends
            self._painter.setRenderHint(_SMOOTH)
            self._painter.setPen(pen)
            self._painter.drawLines(*as_c_array(table, QLineF))

    def _area(self, area: Area) -> None:
        painter, (first, *others) = self._painter, area.loops
        corners = first
        if others:  # the way to each further loop and back again encloses nothing
            corners = np.concatenate(
                [first, first[:1], *(p for loop in others for p in (loop, loop[:1], first[:1]))]
            )
        painter.setRenderHint(_SMOOTH, area.smooth or self._vector)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(qt_colour(area.colour))
        painter.drawPolygon(polygon(corners), Qt.FillRule.OddEvenFill)

    def _dots(self, dots: Dots) -> None:
        if self._vector:
            self._painter.setRenderHint(_SMOOTH)
            draw_symbols(self._painter, dots.positions, np.zeros(len(dots.positions), int), [dots.symbol])
        else:
            stamp_symbols(self._painter, dots.positions, 0, (dots.symbol,), self._ratio)

    def _boxes(self, boxes: Boxes) -> None:
        self._painter.setRenderHint(_SMOOTH, self._vector)
        colour = qt_colour(boxes.colour)
        for rect in boxes.rects:
            self._painter.fillRect(QRectF(*rect), colour)

    def _card(self, card: RoundedBox) -> None:
        self._painter.setRenderHint(_SMOOTH)
        self._painter.setPen(_pen(card.edge) if card.edge else Qt.PenStyle.NoPen)
        self._painter.setBrush(qt_colour(card.colour))
        self._painter.drawRoundedRect(QRectF(*card.rect), card.radius, card.radius)

    def _cloud(self, cloud: Cloud) -> None:
        if self._clouds_painted == len(self._layers):
            self._layers.append(CloudLayer())
        self._painter.setRenderHint(_SMOOTH, self._vector)
        self._layers[self._clouds_painted].paint(self._painter, cloud, self._ratio, self._vector)
        self._clouds_painted += 1


@lru_cache(maxsize=512)
def _pen(colour: Colour, width: float = 1.0, dashes: Dashes = ()) -> QPen:
    pen = QPen(qt_colour(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin)
    if dashes:
        pen.setDashPattern(dashes)
    return pen
