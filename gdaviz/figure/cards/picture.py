"""The picture that the probe's place stands for."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gdaviz.figure.cards.card import FigureCard
from gdaviz.figure.marks import Boxes, Label, Mark, Rect
from gdaviz.figure.pictures import framed, sized
from gdaviz.figure.rooms import Size, card_scale, card_width
from gdaviz.figure.style import Style
from gdaviz.model.analysis import Analysis

_TITLE = "The picture at the probe"
_SIDE, _HEADING, _PAD = 144, 28, 9


def picture_card(analysis: Analysis, style: Style, is_probing: bool) -> FigureCard | None:
    if not (analysis.pictures and (is_probing or analysis.document.instruments.probes)):
        return None
    scale = card_scale(style.scale)
    _, height = sized(analysis.pictures.format.shown_shape, _SIDE * scale)
    size = Size(card_width(style.scale), round(height + (_HEADING + _PAD) * scale))
    return FigureCard(_TITLE, size, partial(_contents, analysis, style))


def _contents(analysis: Analysis, style: Style, card: Rect) -> Iterator[Mark]:
    assert analysis.pictures
    scale, probes = card_scale(style.scale), analysis.document.instruments.probes
    width, height = sized(analysis.pictures.format.shown_shape, _SIDE * scale)
    rect = Rect(round(card.centre[0] - width / 2), round(card.top + _HEADING * scale), width, height)
    yield Label(_TITLE, card.left + _PAD * scale, card.top + 14 * scale, style.ink, 11 * scale, bold=True)
    if probes:
        yield from framed(analysis.picture_at(np.array(probes[-1])), rect, style.faint, 1)
    else:
        yield Boxes([rect], style.faint)
