"""A scene or a view as a small picture, with no words."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QPixmap

from gdaviz.figure.marks import Boxes, Clipped, Group, Label, Mark, Rect, RoundedBox
from gdaviz.figure.overlays import OVERLAYS, grid
from gdaviz.figure.page import PIXELS_PER_INCH
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import Style
from gdaviz.model.analysis import Analysis
from gdaviz.model.document import Document
from gdaviz.ui.plot.pictures import as_image

_SCALE = 0.5
_LAYERS = [overlay for overlay in OVERLAYS if overlay is not grid.draw]


def thumbnail(load: Callable[[], Document], style: Style, size: QSize, ratio: float) -> QPixmap:
    scene = load()
    analysis, page = Analysis(scene), Rect(0, 0, size.width(), size.height())
    pane = Pane.of(analysis, scene.home or analysis.framing(), page, replace(style, scale=_SCALE))
    marks = [mark for layer in _LAYERS for mark in layer(pane) if isinstance(mark, Mark)]
    return as_pixmap(list(wordless(marks)), page, style, ratio)


def as_pixmap(marks: list[Mark], page: Rect, style: Style, ratio: float) -> QPixmap:
    image = as_image([Boxes([page], style.background), Clipped(page, marks)], page, PIXELS_PER_INCH * ratio)
    image.setDevicePixelRatio(ratio)
    return QPixmap.fromImage(image)


def wordless(marks: Iterable[Mark]) -> Iterator[Mark]:
    for mark in marks:
        if isinstance(mark, Group | Clipped):
            yield replace(mark, marks=list(wordless(mark.marks)))
        elif not isinstance(mark, Label | RoundedBox):
            yield mark
