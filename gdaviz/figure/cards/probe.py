"""The terms of each class's score where the probe stands."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gdaviz.figure.cards.card import FigureCard
from gdaviz.figure.marks import Boxes, Dots, Label, Mark, Rect, Symbol
from gdaviz.figure.numbers import fixed, number
from gdaviz.figure.overlays.probe import MOST_CLASSES, readings
from gdaviz.figure.rooms import Size, card_scale, card_width
from gdaviz.figure.style import Style
from gdaviz.figure.text import one_line, wrapped
from gdaviz.model.analysis import Analysis
from gdaviz.model.document import ClassInfo
from gdaviz.model.instruments.probe import ProbeReading

_ROW, _NAMES, _PAD = 17, 88, 9
_NARROWEST, _WIDEST = 54, 76  # of a class's column. A longer name gives way to its marker
_TERMS = slice(3, 6)  # the rows that add up to a Gaussian's score
_TITLE = "Why this class?"


class _Row(NamedTuple):
    name: str
    texts: list[str]  # for each class
    bars: Sequence[float] = ()  # as shares of the column
    is_verdict: bool = False  # the winner's is bold


def probe_card(analysis: Analysis, style: Style, is_probing: bool) -> FigureCard | None:
    document, scale = analysis.document, card_scale(style.scale)
    shows, count = document.show.probe_shows, min(len(analysis.plane.classes), MOST_CLASSES)
    # One class has distances, which the probe's label gives, but nothing to win.
    if not (is_probing or document.instruments.probes) or shows not in ("posteriors", "scores") or count < 2:
        return None
    names = (document.classes[index].name for index in analysis.plane.classes)
    longest = max(style.measure(one_line(name), 11 * scale, True) for name in names) / scale
    column = max(longest + 8, _NARROWEST) if longest + 8 <= _WIDEST else _NARROWEST
    rows = 7 if shows == "scores" else 4
    size = Size(
        max(card_width(style.scale), math.ceil((_NAMES + column * count + 2 * _PAD) * scale)),
        round(((1 + rows) * _ROW + 12) * scale),
    )
    return FigureCard(_TITLE, size, partial(_contents, analysis, replace(style, scale=scale)))


def _contents(analysis: Analysis, style: Style, card: Rect) -> Iterator[Mark]:
    probes, scale, size = analysis.document.instruments.probes, style.scale, style.small_size
    left, inner = card.left + _PAD * scale, card.width - 2 * _PAD * scale
    middles = (card.top + (6 + _ROW * (np.arange(8) + 0.5)) * scale).tolist()
    found = readings(analysis.plane, probes[-1]) if probes else []
    is_rejected = found and not any(each.wins for each in found)
    yield Label("Why rejected?" if is_rejected else _TITLE, left, middles[0], style.ink, size, bold=True)
    if not found:
        for line, y in zip(
            wrapped("Click the plot to put the probe there.", inner, style, size), middles[1:], strict=False
        ):
            yield Label(line, left, y, style.muted, size)
        return
    rows = _rows(analysis, found)
    if len(rows) > _TERMS.stop:
        rules = [round(middles[row] - _ROW * scale / 2) for row in (_TERMS.start, _TERMS.stop)]
        yield Boxes([(left, y, inner, 1) for y in rules], style.faint)
    for row, y in zip(rows, middles[1:], strict=False):
        yield Label(row.name, left, y, style.muted, size)
    pitch = (inner - _NAMES * scale) / len(found)
    for place, reading in enumerate(found):
        right, room = left + _NAMES * scale + pitch * (place + 1), pitch - 4 * scale
        info = analysis.document.classes[reading.index]
        yield _heading(reading.index, info, Rect(right - room, middles[0], room - 2 * scale, 0), style)
        for row, y in zip(rows, middles[1:], strict=False):
            if row.bars:
                bar = right - row.bars[place] * room, y - 6.5 * scale, row.bars[place] * room, 13 * scale
                yield Boxes([bar], style.class_colour(reading.index, info).faded(0.3))
            is_bold = reading.wins and row.is_verdict
            yield Label(row.texts[place], right - 2 * scale, y, style.ink, size, 1, is_bold)


def _heading(index: int, info: ClassInfo, line: Rect, style: Style) -> Mark:
    colour, name = style.class_colour(index, info), one_line(info.name)
    if style.measure(name, style.small_size, True) <= line.width:
        return Label(name, line.right, line.top, style.text_colour(colour), style.small_size, 1, bold=True)
    marker = Symbol(info.marker, 10 * style.scale, colour, None)
    return Dots(np.array([[line.right - 10 * style.scale, line.top]]), marker)


def _rows(analysis: Analysis, found: Sequence[ProbeReading]) -> list[_Row]:
    def written(values: Iterable[float]) -> list[str]:
        return [fixed(value) if abs(value) < 1e4 else number(value, 2) for value in values]

    fit, scores, shares = analysis.plane, [each.score for each in found], [each.posterior for each in found]
    posterior = _Row("posterior", [fixed(share, 3) for share in shares], shares, True)
    if fit.classifier and not fit.is_gaussian:
        texts = [f"{score:.0f}" for score in scores] if fit.classifier.held_rows else written(scores)
        own = _Row(fit.classifier.score_name, texts, (), True)
        return [own, posterior] if fit.classifier.has_posteriors else [own]
    if analysis.document.show.probe_shows == "posteriors":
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
