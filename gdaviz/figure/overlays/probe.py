"""Probes: the circle and the ellipse through a point, and a card with the terms of each score there."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdaviz.figure.marks import Boxes, Card, Dots, Label, Lines, Mark, Rect, Symbol
from gdaviz.figure.numbers import fixed, number
from gdaviz.figure.overlays.gaussians import mean_on_page
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.style import DOTTED
from gdaviz.figure.text import kept_inside, shortened, tag, tag_rect
from gdaviz.model.gaussian import covariance_factor
from gdaviz.model.instruments.probe import ProbeReading, read_probe

MOST_CLASSES = 4


def readings(pane: Pane, position: tuple[float, float]) -> list[ProbeReading]:
    """Read the probe for the likeliest classes, in class order."""
    every = read_probe(pane.fit, np.array(position[: pane.dimension]))
    likeliest = sorted(every, key=lambda each: -each.score)[:MOST_CLASSES]
    return sorted(likeliest, key=lambda each: each.index)


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    probes, style, scale = pane.document.instruments.probes, pane.style, pane.style.scale
    if probes:
        yield from _curves_through(pane, probes[-1])
    for place, position in enumerate(probes):
        at, in_hand = pane.transform.to_page(np.array(position)), place == len(probes) - 1
        if not pane.transform.rect.holds(*at):
            continue
        fill, edge = (style.accent, style.background) if in_hand else (style.background, style.accent)
        yield Dots(at[None], Symbol("diamond", 13 * scale, fill, edge, 1.8 * scale))
        if found := readings(pane, position):
            yield from _distances(pane, max(found, key=lambda each: each.score), *at)


def _curves_through(pane: Pane, position: tuple[float, float]) -> Iterator[Mark | LegendEntry]:
    style, transform, width = pane.style, pane.transform, 1.6 * pane.style.scale
    at = transform.to_page(np.array(position))
    for reading in readings(pane, position):
        gaussian, colour = pane.fit.gaussians[reading.index], pane.line_colour(reading.index)
        yield Lines([np.array([mean_on_page(pane, gaussian.mean), at])], colour, style.scale)
        if pane.dimension == 2:
            yield Lines(
                [ellipse(transform, gaussian.mean, np.eye(2) * reading.euclidean)], colour, width, DOTTED
            )
            arms = covariance_factor(gaussian.covariance) * reading.mahalanobis
            yield Lines([ellipse(transform, gaussian.mean, arms)], colour, width)
            yield LegendEntry("as far as the probe, by Euclid", style.muted, width, DOTTED)
            yield LegendEntry("as far as the probe, by Mahalanobis", style.muted, width)


def _distances(pane: Pane, reading: ProbeReading, x: float, y: float) -> list[Mark]:
    style = pane.style
    name = shortened(pane.document.classes[reading.index].name, 70 * style.scale, style, style.small_size)
    text = f"to {name}: Euclid {number(reading.euclidean)}, Mahalanobis {number(reading.mahalanobis)}"
    rect: Rect = tag_rect(text, x, y + 19 * style.scale, style, align=0.1)
    return tag(text, kept_inside(rect, pane.transform.rect), style.accent, style)


_ROW, _NAMES, _COLUMN, _PAD = 17, 92, 66, 9
_MOST_COVERED = 0.16  # of the plot; the card shrinks to keep to it, while it stays legible
_TERMS = slice(3, 6)  # the rows that add up to the score


def draw_card(pane: Pane) -> Iterator[Mark]:
    probes = pane.document.instruments.probes
    found = readings(pane, probes[-1]) if probes else []
    if not found:
        return
    width, height, rect = _NAMES + _COLUMN * len(found) + 2 * _PAD, 8 * _ROW + 12, pane.transform.rect
    roomy = math.floor(11 * math.sqrt(_MOST_COVERED * rect.width * rect.height / (width * height))) / 11
    scale = min(pane.style.scale, max(roomy, 0.82))
    pane = replace(pane, style=(style := replace(pane.style, scale=scale)))
    on_axis = pane.fit.settings.kind.on_axes
    names = ["Why this class?", "Euclid", "Mahalanobis d", "−½ d² on axis" if on_axis else "−½ d²"]
    names += ["−½ ln |Σ|", "ln π", "score", "posterior"]
    card = _corner(pane, width * scale, height * scale)
    if card.width > pane.transform.rect.width:
        return
    middles = (card.top + (6 + _ROW * (np.arange(len(names)) + 0.5)) * scale).tolist()
    yield Card(card, style.background.faded(0.94), style.faint, 6 * scale)
    rules = [round(middles[row] - _ROW * scale / 2) for row in (_TERMS.start, _TERMS.stop)]
    yield Boxes([(card.left + _PAD * scale, y, card.width - 2 * _PAD * scale, 1) for y in rules], style.faint)
    for row, (name, y) in enumerate(zip(names, middles, strict=True)):
        ink = style.muted if row else style.ink
        yield Label(name, card.left + _PAD * scale, y, ink, style.small_size, bold=not row)
    longest = max((abs(term) for each in found for term in each.terms if math.isfinite(term)), default=0) or 1
    for place, reading in enumerate(found):
        right = card.left + (_PAD + _NAMES + _COLUMN * (place + 1)) * scale
        yield from _column(pane, reading, right, middles, longest)


def _corner(pane: Pane, width: float, height: float) -> Rect:
    """Choose a corner for the card that covers no probe. The bottom left belongs to the legend."""
    rect, scale = pane.transform.rect, pane.style.scale
    inner, probes = rect.grown(-8 * scale), pane.transform.to_page(np.array(pane.document.instruments.probes))
    corners = [
        Rect(inner.right - width, inner.top, width, height),
        Rect(inner.left, inner.top, width, height),
        Rect(inner.right - width, inner.bottom - height, width, height),
    ]
    used = [Rect(x - 30 * scale, y - 12 * scale, 230 * scale, 42 * scale) for x, y in probes.tolist()]
    return min(corners, key=lambda card: (card.overlaps(used[-1]), sum(map(card.overlaps, used))))


def _column(
    pane: Pane, reading: ProbeReading, right: float, middles: Sequence[float], longest: float
) -> Iterator[Mark]:
    style, room = pane.style, (_COLUMN - 6) * pane.style.scale
    shares = [min(abs(term) / longest, 1) for term in reading.terms] + [reading.posterior]
    bars = [
        (right - share * room, y - 6.5 * style.scale, share * room, 13 * style.scale)
        for share, y in zip(shares, [*middles[_TERMS], middles[-1]], strict=True)
    ]
    yield Boxes(bars, pane.colour(reading.index).faded(0.3))
    name = shortened(pane.document.classes[reading.index].name, room, style, style.small_size, bold=True)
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
        ink = style.ink if row else pane.line_colour(reading.index)
        bold = not row or (reading.wins and row >= _TERMS.stop)
        yield Label(text, right - 2 * style.scale, y, ink, style.small_size, 1, bold)
