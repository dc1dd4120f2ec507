"""Markers: as paths for vector files, and stamped from a small image everywhere else."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from gdaviz.figure.marks import Symbol, marker_outline
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.ui.plot.buffers import as_c_array


def draw_symbols(painter: QPainter, positions: Floats, which: Ints, symbols: Sequence[Symbol]) -> None:
    chosen = None
    for (x, y), index in zip(positions.tolist(), which.tolist(), strict=True):
        symbol = symbols[index]
        if symbol is not chosen:
            chosen, pen = symbol, QPen(Qt.PenStyle.NoPen)
            if symbol.edge:
                pen = QPen(QColor(*symbol.edge), symbol.edge_width, j=Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            painter.setBrush(QColor(*symbol.fill) if symbol.fill else Qt.BrushStyle.NoBrush)
        outline = marker_outline(symbol.marker)
        if outline is None:
            painter.drawEllipse(QPointF(x, y), symbol.size / 2, symbol.size / 2)
        else:
            corners = (outline * symbol.size).tolist()
            painter.drawPolygon(QPolygonF([QPointF(x + across, y + down) for across, down in corners]))


def stamp_symbols(
    painter: QPainter, positions: Floats, which: Ints | int, symbols: tuple[Symbol, ...], ratio: float
) -> None:
    """Copy symbols onto whole device pixels, of which there are `ratio` to a page pixel."""
    if not len(positions):
        return
    sheet, side = _sheet(symbols, ratio)
    if len(positions) == 1 and isinstance(which, int):
        left, top = (round(at * ratio) - side // 2 for at in positions[0].tolist())
        painter.drawPixmap(
            QRectF(left / ratio, top / ratio, side / ratio, side / ratio), sheet, QRectF(0, 0, side, side)
        )
        return
    table = np.empty((len(positions), 10))  # the fields of a PixmapFragment
    table[:] = 0, 0, 0, 0, side, side, 1, 1, 0, 1
    table[:, :2] = np.rint(positions * ratio)
    table[:, 2] = np.multiply(which, side, dtype=float)
    painter.save()
    painter.scale(1 / ratio, 1 / ratio)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPixmapFragments(*as_c_array(table, QPainter.PixmapFragment), sheet)
    painter.restore()


@lru_cache(maxsize=256)
def _sheet(symbols: tuple[Symbol, ...], ratio: float) -> tuple[QPixmap, int]:
    """Return the symbols in a row of squares, and a square's side."""
    reach = max(
        (0.5 if each.marker == "circle" else 0.72) * each.size + each.edge_width / 2 for each in symbols
    )
    side = 2 * math.ceil(reach * ratio)
    sheet = QPixmap(side * len(symbols), side)
    sheet.fill(Qt.GlobalColor.transparent)
    places = np.arange(len(symbols))
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        centres = np.column_stack([places + 0.5, np.full(len(symbols), 0.5)]) * side / ratio
        draw_symbols(painter, centres, places, symbols)
    return sheet, side
