"""A scene as a small picture, with no axes and no words."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QPixmap

from gdaviz.figure.marks import Boxes, Card, Clipped, Label, Rect
from gdaviz.figure.overlays import OVERLAYS, grid, probe
from gdaviz.figure.page import PIXELS_PER_INCH
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.style import Style
from gdaviz.model.analysis import Analysis
from gdaviz.model.document import Document
from gdaviz.ui.plot.pictures import as_image

_SCALE = 0.5
_LAYERS = [overlay for overlay in OVERLAYS if overlay not in (grid.draw, probe.draw_card)]


def thumbnail(load: Callable[[], Document], style: Style, size: QSize, ratio: float) -> QPixmap:
    scene = load()
    analysis, page = Analysis(scene), Rect(0, 0, size.width(), size.height())
    pane = Pane.of(analysis, scene.home or analysis.framing(), page, replace(style, scale=_SCALE))
    marks = [
        mark for layer in _LAYERS for mark in layer(pane) if not isinstance(mark, LegendEntry | Label | Card)
    ]
    image = as_image([Boxes([page], style.background), Clipped(page, marks)], page, PIXELS_PER_INCH * ratio)
    image.setDevicePixelRatio(ratio)
    return QPixmap.fromImage(image)
