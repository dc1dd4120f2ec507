"""The class Gaussians apart from their contours: means, eigenvectors and densities."""

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.cloud import LANES_TOP
from gdaviz.figure.marks import Area, Card, Dots, Label, Lines, Mark, Rect, Symbol
from gdaviz.figure.numbers import fixed, number
from gdaviz.figure.overlays.knobs import knobs
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.shapes import arrow, ellipse
from gdaviz.figure.style import DASHED, Colour, Style
from gdaviz.figure.text import shortened, tag, tag_rect
from gdaviz.model.arrays import Floats
from gdaviz.model.classifiers.protocol import is_linear
from gdaviz.model.gaussian import covariance_factor, largest_first, principal_axes
from gdaviz.model.matrices import dense


def mean_on_page(pane: Pane, mean: Floats) -> Floats:
    return pane.transform.to_page(mean if pane.dimension == 2 else np.array([mean[0], LANES_TOP]))


def draw_means(pane: Pane) -> Iterator[Mark]:
    """Mark each class's mean with a cross that stands out from its points."""
    style, estimate = pane.style, pane.fit.estimate
    one_line = pane.fit.is_gaussian and is_linear(pane.fit.classifier) and len(pane.fit.classes) == 2
    if pane.show.means and pane.analysis.whitening and one_line:
        # Whitened, LDA's line is square to this one.
        means = np.array([each.mean for each in pane.fit.gaussians.values()])
        yield Lines([pane.transform.to_page(means)], style.ink, 1.2 * style.scale, DASHED)
    for index, gaussian in pane.fit.gaussians.items() if pane.show.means else ():
        # A class's only point is its mean, and should look like the point that was just placed.
        if estimate is None or pane.fit.points.moments[index].count > 1:
            cross = Symbol(
                "cross", 15 * style.scale, pane.line_colour(index), style.background, 1.3 * style.scale
            )
            yield Dots(mean_on_page(pane, gaussian.mean)[None], cross)


def draw_names(pane: Pane) -> Iterator[Mark]:
    for index, name, rect in names_at_means(pane):
        yield from tag(name, rect, pane.line_colour(index), pane.style)


def names_at_means(pane: Pane) -> Iterator[tuple[int, str, Rect]]:
    style = pane.style
    for index, gaussian in pane.fit.gaussians.items() if style.lettering.names_at_means else ():
        name = shortened(pane.document.classes[index].name, 160 * style.scale, style, style.small_size)
        x, y = mean_on_page(pane, gaussian.mean).tolist()
        yield index, name, tag_rect(name, x, y - 17 * style.scale, style)


_MOST_LABELLED = 4  # classes


def draw_eigenvectors(pane: Pane) -> Iterator[Mark]:
    """Draw each covariance's eigenvectors, as arrows of length √λ from its mean."""
    gaussians, style = pane.fit.gaussians, pane.style
    if not pane.show.eigenvectors or pane.dimension != 2:
        return
    for index, gaussian in gaussians.items():
        variances, turn = principal_axes(gaussian.covariance)
        start = pane.transform.to_page(gaussian.mean)
        ends = pane.transform.to_page(gaussian.mean + np.sqrt(variances)[:, None] * turn.T)
        if not (pane.show.contours and 1 in pane.show.distances):  # the arrows end on this one
            yield Lines(
                [ellipse(pane.transform, gaussian.mean, covariance_factor(gaussian.covariance))],
                pane.contour_colour(index),
                style.scale,
            )
        by_size = "₁₂" if variances[0] >= variances[1] else "₂₁"
        for end, variance, subscript in zip(ends, variances, by_size, strict=True):
            yield from arrow(start, end, style.ink, 1.8 * style.scale)
            length = float(np.linalg.norm(end - start))
            if len(gaussians) <= _MOST_LABELLED and length > 8 and not pane.is_narrow:
                across, down = (end - start) / length
                text = f"√λ{subscript} = {number(variance**0.5)}"
                x, y = end + np.array([4 * across, 11 * down]) * style.scale
                yield from tag(
                    text, tag_rect(text, x, y, style, (1 - across) / 2), pane.line_colour(index), style
                )


def draw_decomposition(pane: Pane) -> Iterator[Mark]:
    """Write Σ = QΛQᵀ in numbers, for the class that is chosen for whitening, or else the first."""
    gaussians, style, rect = pane.fit.gaussians, pane.style, pane.transform.rect
    if not (pane.show.decomposition and gaussians) or pane.dimension != 2 or pane.is_narrow:
        return
    index = next(each for each in (pane.document.instruments.whitened_class, *gaussians) if each in gaussians)
    assert index is not None
    covariance, size, scale = dense(gaussians[index].covariance), style.small_size, style.scale
    variances, turn = largest_first(covariance)
    colour = style.ink if pane.fit.settings.pooled_share == 1 else pane.line_colour(index)
    matrices = [
        [list(map(written, row)) for row in matrix.tolist()]
        for matrix, written in (
            (covariance, number),
            (turn, fixed),
            (np.diag(variances), number),
            (turn.T, fixed),
        )
    ]
    widths = [
        2 * max(style.measure("−" + cell.lstrip("−"), size, False) for cell in a + b) + 15 * scale
        for a, b in matrices
    ]
    gaps = np.array([17, 4, 4, 0]) * scale
    card = Rect(
        rect.left + 8 * scale, rect.top + 8 * scale, sum(widths) + gaps.sum() + 16 * scale, 57 * scale
    )
    if any(card.holds(*place) for place in knobs(pane).tolist()):
        card = card._replace(left=rect.right - 8 * scale - card.width)
    yield Card(card, style.background.faded(0.92), style.faint, 6 * scale)
    lefts = (card.left + 8 * scale + np.cumsum([0, *(widths + gaps)[:-1]])).tolist()
    for name, cells, left, width in zip("ΣQΛQ", matrices, lefts, widths, strict=True):
        yield from _matrix(cells, Rect(left, card.top + 20 * scale, width, 30 * scale), colour, style)
        yield Label(name, left + width / 2, card.top + 11 * scale, colour, size, 0.5, bold=True)
    yield Label(
        "T", lefts[3] + widths[3] / 2 + 5 * scale, card.top + 7 * scale, colour, 0.72 * size, bold=True
    )
    yield Label("=", lefts[1] - 8 * scale, card.top + 35 * scale, colour, size, 0.5)


def _matrix(cells: list[list[str]], rect: Rect, colour: Colour, style: Style) -> list[Mark]:
    lip = 3 * style.scale
    brackets = [
        np.array([[x + inward, rect.top], [x, rect.top], [x, rect.bottom], [x + inward, rect.bottom]])
        for x, inward in ((rect.left, lip), (rect.right, -lip))
    ]
    return [Lines(brackets, style.muted, 1)] + [
        Label(
            cells[i][j],
            rect.left + (j + 1) * (rect.width - 5 * style.scale) / 2,
            rect.top + (i + 0.5) * rect.height / 2,
            colour,
            style.small_size,
            1,
        )
        for i, j in np.ndindex(2, 2)
    ]


_LEVELS = 9
_FAINTEST = 4.0  # the lowest level lies this far, in logs, under the lowest peak


def draw_density(pane: Pane) -> Iterator[Mark | LegendEntry]:
    """Shade each class's density times its prior, at levels that all classes share."""
    classifier = pane.fit.classifier
    if pane.show.shading != "density" or classifier is None or pane.dimension != 2:
        return
    gaussians = pane.fit.gaussians
    peaks = {
        index: math.log(prior) - gaussian.log_det / 2
        for (index, gaussian), prior in zip(gaussians.items(), classifier.priors, strict=True)
        if prior
    }
    levels = np.linspace(min(peaks.values()) - _FAINTEST, max(peaks.values()) - 0.12, _LEVELS)
    arms = {index: covariance_factor(gaussians[index].covariance) for index in peaks}
    for level in levels:
        for index, peak in peaks.items():
            if peak > level:
                loop = ellipse(
                    pane.transform, gaussians[index].mean, arms[index] * math.sqrt(2 * (peak - level))
                )
                yield Area([loop], pane.colour(index).faded(0.075), smooth=False)
    yield LegendEntry(
        f"Each shade: prior × density {math.exp(min(levels[1] - levels[0], 99)):.2g} times higher"
    )
