"""Probes: the circle and the ellipse through a point, and a card with the terms of each score there."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdaviz.figure.marks import Boxes, Card, Dots, Label, Lines, Mark, Rect, Segments, Symbol
from gdaviz.figure.numbers import fixed, number, to_resolution
from gdaviz.figure.overlays.gaussians import mean_on_page
from gdaviz.figure.overlays.knobs import knobs
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.style import DOTTED
from gdaviz.figure.text import kept_inside, shortened, tag, tag_rect
from gdaviz.model.classifiers.parts import Witnesses
from gdaviz.model.gaussian import covariance_factor
from gdaviz.model.instruments.probe import ProbeReading, read_probe

MOST_CLASSES = 4
_MOST_VOTERS = 500  # that get a line


def readings(pane: Pane, position: tuple[float, float]) -> list[ProbeReading]:
    """Read the probe for the likeliest classes, in class order."""
    every = read_probe(pane.fit, np.array(position[: pane.dimension]))
    likeliest = sorted(every, key=lambda each: (not each.wins, -each.score))[:MOST_CLASSES]
    return sorted(likeliest, key=lambda each: each.index)


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    probes, style, scale = pane.document.instruments.probes, pane.style, pane.style.scale
    measures = bool(probes) and pane.show.probe_shows in ("distances", "scores")
    if measures:
        classifier = pane.fit.classifier
        witnesses = classifier.witnesses(np.array(probes[-1][: pane.dimension])) if classifier else None
        yield from _lines_to(pane, witnesses, probes[-1]) if witnesses else _curves_through(pane, probes[-1])
    for place, position in enumerate(probes):
        at, in_hand = pane.transform.to_page(np.array(position)), place == len(probes) - 1
        if not pane.transform.rect.holds(*at):
            continue
        fill, edge = (style.accent, style.background) if in_hand else (style.background, style.accent)
        yield Dots(at[None], Symbol("diamond", 13 * scale, fill, edge, 1.8 * scale))
        if not measures:
            yield from _tag_under(pane, _coordinates(pane, position), *at)
        elif (found := readings(pane, position)) and pane.fit.is_gaussian:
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


def _lines_to(
    pane: Pane, witnesses: Witnesses, position: tuple[float, float]
) -> Iterator[Mark | LegendEntry]:
    """Join the probe to the rows that decide there, inside the circle that just holds them."""
    style, transform, width = pane.style, pane.transform, 1.4 * pane.style.scale
    centre, at = np.array(position[: pane.dimension]), transform.to_page(np.array(position))
    shown = pane.points.take(np.flatnonzero(pane.points.fitted_labels >= 0)[witnesses.indices[:_MOST_VOTERS]])
    for index in np.unique(shown.labels).tolist():
        ends = transform.to_page(shown.values[shown.labels == index])
        yield Segments(np.broadcast_to(at, ends.shape), ends, pane.line_colour(index), width)
    if pane.dimension == 2 and np.isfinite(witnesses.reach).all():
        yield Lines([ellipse(transform, centre, np.diag(witnesses.reach))], style.accent, width, DOTTED)
        yield LegendEntry("as far as the last neighbour", style.accent, width, DOTTED)


def _distances(pane: Pane, reading: ProbeReading, x: float, y: float) -> list[Mark]:
    style = pane.style
    name = shortened(pane.document.classes[reading.index].name, 70 * style.scale, style, style.small_size)
    text = f"to {name}: Euclid {number(reading.euclidean)}, Mahalanobis {number(reading.mahalanobis)}"
    return _tag_under(pane, text, x, y)


def _coordinates(pane: Pane, position: tuple[float, float]) -> str:
    resolutions = np.abs(pane.transform.inverse).max(axis=1).tolist()
    x, y = (
        re.sub(r"\.0*$|(\.\d*?[1-9])0+$", r"\1", to_resolution(*each))
        for each in zip(position, resolutions, strict=True)
    )
    return f"({x}, {y})" if pane.dimension == 2 else x


def _tag_under(pane: Pane, text: str, x: float, y: float) -> list[Mark]:
    style = pane.style
    rect: Rect = tag_rect(text, x, y + 19 * style.scale, style, align=0.1)
    return tag(text, kept_inside(rect, pane.transform.rect), style.accent, style)


_ROW, _NAMES, _COLUMN, _PAD = 17, 92, 66, 9
_MOST_COVERED = 0.16  # of the plot; the card shrinks to keep to it, while it stays legible
_TERMS = slice(3, 6)  # the rows that add up to a Gaussian's score


class _Row(NamedTuple):
    name: str
    texts: list[str]  # for each class
    bars: Sequence[float] = ()  # as shares of the column
    is_verdict: bool = False  # the winner's is bold


def _rows(pane: Pane, found: Sequence[ProbeReading]) -> list[_Row]:
    def written(values: Iterable[float]) -> list[str]:
        return [fixed(value) if abs(value) < 1e4 else number(value, 2) for value in values]

    fit, scores, shares = pane.fit, [each.score for each in found], [each.posterior for each in found]
    posterior = _Row("posterior", [fixed(share, 3) for share in shares], shares, True)
    if fit.classifier and not fit.is_gaussian:
        texts = [f"{score:.0f}" for score in scores] if fit.classifier.held_rows else written(scores)
        own = _Row(fit.classifier.score_name, texts, (), True)
        return [own, posterior] if fit.classifier.has_posteriors else [own]
    if pane.show.probe_shows == "posteriors":
        priors, densities = [math.exp(each.terms[2]) for each in found], [each.density for each in found]
        products = [prior * density for prior, density in zip(priors, densities, strict=True)]
        named = ("prior", priors), ("density", densities), ("their product", products)
        return [*(_Row(name, [number(value) for value in values]) for name, values in named), posterior]
    terms = list(zip(*(each.terms for each in found), strict=True))
    longest = max((abs(term) for row in terms for term in row if math.isfinite(term)), default=0) or 1
    names = "−½ d² on axis" if fit.settings.kind.on_axes else "−½ d²", "−½ ln |Σ|", "ln π"
    return [
        _Row("Euclid", [number(each.euclidean) for each in found]),
        _Row("Mahalanobis d", [number(each.mahalanobis) for each in found]),
        *(
            _Row(name, written(row), [min(abs(x) / longest, 1) for x in row])
            for name, row in zip(names, terms, strict=True)
        ),
        _Row("score", written(scores), (), True),
        posterior,
    ]


def draw_card(pane: Pane) -> Iterator[Mark]:
    probes = pane.document.instruments.probes
    found = readings(pane, probes[-1]) if probes and pane.show.probe_shows in ("posteriors", "scores") else []
    if len(found) < 2:  # one class has distances, which the probe's tag gives, but nothing to win
        return
    rows, rect = _rows(pane, found), pane.transform.rect
    width, height = _NAMES + _COLUMN * len(found) + 2 * _PAD, (1 + len(rows)) * _ROW + 12
    roomy = math.floor(11 * math.sqrt(_MOST_COVERED * rect.width * rect.height / (width * height))) / 11
    scale = min(pane.style.scale, max(roomy, 0.82))
    pane = replace(pane, style=(style := replace(pane.style, scale=scale)))
    is_rejected = not any(each.wins for each in found)
    names = ["Why rejected?" if is_rejected else "Why this class?", *(row.name for row in rows)]
    card = _corner(pane, width * scale, height * scale)
    if card.width > pane.transform.rect.width:
        return
    middles = (card.top + (6 + _ROW * (np.arange(len(names)) + 0.5)) * scale).tolist()
    yield Card(card, style.background.faded(0.94), style.faint, 6 * scale)
    rules = [
        round(middles[row] - _ROW * scale / 2)
        for row in (_TERMS.start, _TERMS.stop)
        if len(rows) > _TERMS.stop
    ]
    yield Boxes([(card.left + _PAD * scale, y, card.width - 2 * _PAD * scale, 1) for y in rules], style.faint)
    for row, (name, y) in enumerate(zip(names, middles, strict=True)):
        ink = style.muted if row else style.ink
        yield Label(name, card.left + _PAD * scale, y, ink, style.small_size, bold=not row)
    for place, reading in enumerate(found):
        right = card.left + (_PAD + _NAMES + _COLUMN * (place + 1)) * scale
        yield from _column(pane, reading, place, rows, right, middles)


def _corner(pane: Pane, width: float, height: float) -> Rect:
    """Choose a corner for the card that covers no probe or knob. The bottom left belongs to the legend."""
    rect, scale = pane.transform.rect, pane.style.scale
    inner, probes = rect.grown(-8 * scale), pane.transform.to_page(np.array(pane.document.instruments.probes))
    corners = [
        Rect(inner.right - width, inner.top, width, height),
        Rect(inner.left, inner.top, width, height),
        Rect(inner.right - width, inner.bottom - height, width, height),
    ]
    used = [Rect(x - 30 * scale, y - 12 * scale, 230 * scale, 42 * scale) for x, y in probes.tolist()]
    used[:0] = [Rect(x, y, 1, 1) for x, y in knobs(pane).tolist()]
    return min(corners, key=lambda card: (card.overlaps(used[-1]), sum(map(card.overlaps, used))))


def _column(
    pane: Pane,
    reading: ProbeReading,
    place: int,
    rows: Sequence[_Row],
    right: float,
    middles: Sequence[float],
) -> Iterator[Mark]:
    style, room, size = pane.style, (_COLUMN - 6) * pane.style.scale, pane.style.small_size
    lengths = [(row.bars[place] * room, y) for row, y in zip(rows, middles[1:], strict=True) if row.bars]
    bars = [(right - length, y - 6.5 * style.scale, length, 13 * style.scale) for length, y in lengths]
    yield Boxes(bars, pane.colour(reading.index).faded(0.3))
    name, x = (
        shortened(pane.document.classes[reading.index].name, room, style, size, bold=True),
        right - 2 * style.scale,
    )
    yield Label(name, x, middles[0], pane.line_colour(reading.index), size, 1, bold=True)
    for row, y in zip(rows, middles[1:], strict=True):
        yield Label(row.texts[place], x, y, style.ink, size, 1, reading.wins and row.is_verdict)
