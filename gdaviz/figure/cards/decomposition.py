"""Σ = QΛQᵀ in numbers, for the covariance that is chosen for whitening."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gdaviz.figure.cards.card import FigureCard
from gdaviz.figure.marks import Dots, Label, Lines, Mark, Rect, Symbol
from gdaviz.figure.numbers import fixed, number
from gdaviz.figure.rooms import Size, card_scale, card_width
from gdaviz.figure.style import Colour, Style
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.gaussian import largest_first
from gdaviz.model.basics.matrices import dense

_PAD, _HEIGHT, _BETWEEN = 8, 106, 4


def decomposition_card(analysis: Analysis, style: Style) -> FigureCard | None:
    if not analysis.document.show.decomposition or analysis.document.dimension < 2:
        return None
    size = Size(card_width(style.scale), round(_HEIGHT * card_scale(style.scale)))
    return FigureCard("Decomposition of Σ", size, partial(_contents, analysis, style))


def _contents(analysis: Analysis, style: Style, rect: Rect) -> Iterator[Mark]:
    fit, document = analysis.plane, analysis.document
    style = replace(style, scale=(scale := card_scale(style.scale)))
    if not fit.gaussians:
        x, y = rect.centre.tolist()
        yield Label("Σ needs a class with points.", x, y, style.muted, style.small_size, 0.5)
        return
    index, name, colour = document.instruments.whitened_class, "pooled Σ =", style.ink
    if (
        fit.estimate
        and len(fit.gaussians) > 1
        and (index not in fit.gaussians or fit.settings.pooled_share == 1)
    ):
        covariance = dense(fit.estimate.pooled.gaussian.covariance)
    else:
        index = index if index is not None and index in fit.gaussians else next(iter(fit.gaussians))
        covariance, info = dense(fit.gaussians[index].covariance), document.classes[index]
        name, colour = "Σ =", style.text_colour(style.class_colour(index, info))
        marker = Symbol(info.marker, 9 * scale, style.class_colour(index, info), None)
        yield Dots(np.array([[rect.left + 22 * scale, rect.top + 24 * scale]]), marker)
    variances, turn = largest_first(covariance)
    width = (rect.width - (2 * _PAD + 2 * _BETWEEN) * scale) / 3
    lefts = (rect.left + _PAD * scale + (width + _BETWEEN * scale) * np.arange(3)).tolist()
    upper = Rect(lefts[1] + 0.1 * width, rect.top + 9 * scale, 1.3 * width, 30 * scale)
    y = upper.centre[1]
    yield Label(name, upper.left - 5 * scale, y, colour, style.small_size, 1, bold=True)
    yield Label("=", upper.right + 5 * scale, y, colour, style.small_size, bold=True)
    yield from _matrix([list(map(number, row)) for row in covariance.tolist()], upper, colour, style)
    factors = ("Q", turn, fixed), ("Λ", np.diag(variances), number), ("Q", turn.T, fixed)
    for (name, matrix, written), left in zip(factors, lefts, strict=True):
        cells = [list(map(written, row)) for row in matrix.tolist()]
        yield from _matrix(cells, Rect(left, rect.top + 66 * scale, width, 30 * scale), colour, style)
        yield Label(name, left + width / 2, rect.top + 56 * scale, colour, style.small_size, 0.5, bold=True)
    raised = lefts[2] + width / 2 + 5 * scale, rect.top + 52 * scale
    yield Label("T", *raised, colour, 0.72 * style.small_size, bold=True)


def _matrix(cells: list[list[str]], rect: Rect, colour: Colour, style: Style) -> list[Mark]:
    lip = 3 * style.scale
    widths = [max(style.measure(row[j], style.small_size, False) for row in cells) for j in (0, 1)]
    shrink = min((rect.width - 10 * style.scale) / sum(widths), 1)
    rights = rect.left + lip + (rect.width - 2 * lip) * widths[0] / sum(widths) - lip / 2, rect.right - lip
    brackets = [
        np.array([[x + inward, rect.top], [x, rect.top], [x, rect.bottom], [x + inward, rect.bottom]])
        for x, inward in ((rect.left, lip), (rect.right, -lip))
    ]
    return [Lines(brackets, style.muted, 1)] + [
        Label(
            cells[i][j],
            rights[j],
            rect.top + (i + 0.5) * rect.height / 2,
            colour,
            int(shrink * style.small_size),
            1,
        )
        for i, j in np.ndindex(2, 2)
    ]
