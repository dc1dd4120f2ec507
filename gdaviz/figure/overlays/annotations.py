"""Pen strokes and text, over everything else."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Label, Lines, Mark, Rect, RoundedBox
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import Colour
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.showing.annotations import Stroke, Text

_PEN, _DARK_PEN = Colour(200, 20, 90), Colour(255, 120, 170)
_TEXT_PIXELS = 15


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    if not pane.is_own_plane:
        return
    own, style = pane.document.instruments.annotations, pane.style
    pen = style.ink if style.greyscale else _DARK_PEN if style.dark else _PEN
    if own.guess:
        look = pen.faded(0.6), 5 * style.scale
        yield Lines(paths(pane, own.guess), *look)
        yield LegendEntry("your guess", *look)
    if own.strokes:
        yield Lines(paths(pane, own.strokes), pen, 2.6 * style.scale)
    for each in own.texts:
        rect = text_rect(pane, each)
        yield RoundedBox(rect, style.background.faded(0.8), None, 4 * style.scale)
        yield Label(
            each.text, rect.centre[0], rect.centre[1], pen, _TEXT_PIXELS * style.scale, 0.5, bold=True
        )


def paths(pane: Pane, strokes: Sequence[Stroke]) -> list[Floats]:
    """Put strokes on the page. One of a single position is drawn as a dot."""
    on_page = [pane.transform.to_page(np.array(stroke)) for stroke in strokes]
    return [path if len(path) > 1 else path + np.array([[-0.5, 0], [0.5, 0]]) for path in on_page]


def text_rect(pane: Pane, text: Text) -> Rect:
    size = _TEXT_PIXELS * pane.style.scale
    width, height = pane.style.measure(text.text, size, True) + 0.6 * size, 1.5 * size
    x, y = pane.transform.to_page(np.array(text.position)).tolist()
    return Rect(x - width / 2, y - height / 2, width, height)
