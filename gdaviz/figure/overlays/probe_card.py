"""“Why this class?”: the terms of each score at the probe in hand, as bars."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdaviz.figure.marks import Boxes, Card, Label, Mark, Rect
from gdaviz.figure.numbers import fixed, number
from gdaviz.figure.overlays.probe import readings
from gdaviz.figure.stage import Stage
from gdaviz.figure.text import shortened
from gdaviz.model.instruments.reading import Reading

_ROW, _NAMES, _COLUMN, _PAD = 17, 92, 66, 9
_MOST_COVERED = 0.16  # of the plot; the card shrinks to keep to it, while it stays legible
_TERMS = slice(3, 6)  # the rows that add up to the score


def draw(stage: Stage) -> Iterator[Mark]:
    probes = stage.document.instruments.probes
    found = readings(stage, probes[-1]) if probes else []
    if not found:
        return
    width, height, rect = _NAMES + _COLUMN * len(found) + 2 * _PAD, 8 * _ROW + 12, stage.frame.rect
    roomy = math.floor(11 * math.sqrt(_MOST_COVERED * rect.width * rect.height / (width * height))) / 11
    scale = min(stage.style.scale, max(roomy, 0.82))
    stage = replace(stage, style=(style := replace(stage.style, scale=scale)))
    on_axis = stage.analysis.fit is not None and stage.document.settings.model == "fisher"
    names = ["Why this class?", "Euclid", "Mahalanobis d", "−½ d² on axis" if on_axis else "−½ d²"]
    names += ["−½ ln |Σ|", "ln π", "score", "posterior"]
    card = _corner(stage, width * scale, height * scale)
    if card.width > stage.frame.rect.width:
        return
    middles = (card.top + (6 + _ROW * (np.arange(len(names)) + 0.5)) * scale).tolist()
    yield Card(card, style.ground.faded(0.94), style.faint, 6 * scale)
    rules = [round(middles[row] - _ROW * scale / 2) for row in (_TERMS.start, _TERMS.stop)]
    yield Boxes([(card.left + _PAD * scale, y, card.width - 2 * _PAD * scale, 1) for y in rules], style.faint)
    for row, (name, y) in enumerate(zip(names, middles, strict=True)):
        ink = style.muted if row else style.ink
        yield Label(name, card.left + _PAD * scale, y, ink, style.small_size, bold=not row)
    longest = max((abs(term) for each in found for term in each.terms if math.isfinite(term)), default=0) or 1
    for place, reading in enumerate(found):
        right = card.left + (_PAD + _NAMES + _COLUMN * (place + 1)) * scale
        yield from _column(stage, reading, right, middles, longest)


def _corner(stage: Stage, width: float, height: float) -> Rect:
    """The first that covers neither a probe nor its label. The bottom left belongs to the key."""
    rect, scale = stage.frame.rect, stage.style.scale
    inner, probes = rect.grown(-8 * scale), stage.frame.to_page(np.array(stage.document.instruments.probes))
    corners = [
        Rect(inner.right - width, inner.top, width, height),
        Rect(inner.left, inner.top, width, height),
        Rect(inner.right - width, inner.bottom - height, width, height),
    ]
    used = [Rect(x - 30 * scale, y - 12 * scale, 230 * scale, 42 * scale) for x, y in probes.tolist()]
    return min(corners, key=lambda card: (card.overlaps(used[-1]), sum(map(card.overlaps, used))))


def _column(
    stage: Stage, reading: Reading, right: float, middles: Sequence[float], longest: float
) -> Iterator[Mark]:
    style, room = stage.style, (_COLUMN - 6) * stage.style.scale
    shares = [min(abs(term) / longest, 1) for term in reading.terms] + [reading.posterior]
    bars = [
        (right - share * room, y - 6.5 * style.scale, share * room, 13 * style.scale)
        for share, y in zip(shares, [*middles[_TERMS], middles[-1]], strict=True)
    ]
    yield Boxes(bars, stage.colour(reading.index).faded(0.3))
    name = shortened(stage.document.classes[reading.index].name, room, style, style.small_size, bold=True)
    scores = [
        fixed(value) if abs(value) < 1e4 else number(value, 2) for value in (*reading.terms, reading.score)
    ]
    texts = [
        name,
        number(reading.euclidean),
        number(reading.mahalanobis),
        *scores,
        fixed(reading.posterior, 3),
    ]
    for row, (text, y) in enumerate(zip(texts, middles, strict=True)):
        ink = style.ink if row else stage.line_colour(reading.index)
        bold = not row or (reading.wins and row >= _TERMS.stop)
        yield Label(text, right - 2 * style.scale, y, ink, style.small_size, 1, bold)
