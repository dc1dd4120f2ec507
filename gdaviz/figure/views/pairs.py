"""Every pair of features with its own boundary, and each feature's distribution on the diagonal."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from gdaviz.figure.axes import outline
from gdaviz.figure.labels import Tag
from gdaviz.figure.legend import ROW_HEIGHT, LegendEntry, class_legend
from gdaviz.figure.marks import Area, Boxes, Clipped, Label, Lines, Mark, Rect
from gdaviz.figure.numbers import number
from gdaviz.figure.overlays import boundary, case, points, regions
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened, shrunk
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.chart import MOST_FILLED
from gdaviz.figure.views.view import LOOKS, Drawing, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.wording import only_if, plural
from gdaviz.model.evaluation.discriminants import one_way_wilks
from gdaviz.model.scoring.predictions import Predictions
from gdaviz.model.showing.viewport import Viewport

_MOST = 6  # features; of more, those that part the classes best by themselves

_GAP, _BINS = 5, 24
_LAYERS = (regions.draw, points.draw, boundary.draw, case.draw)


class PairsView(View):
    question = LOOKS
    title, aspect = "Pairs of features", 1.15
    help = "Each pair with its own boundary and errors. Click one to open it, or drag to select points"

    def why_not(self, analysis: Analysis) -> str | None:
        if analysis.document.dimension <= 2:
            return "This is for data with more than two features."
        return None if analysis.document.points.moments else "There are no labelled points yet."

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, scale = context.analysis, context.style, context.style.scale
        document, shown = analysis.document, _shown_features(analysis)
        inner = rect.inset(60 * scale, 6 * scale, 14 * scale, 6 * scale)
        legend, rows = class_legend(analysis, inner, style)
        inner = inner.inset(-46 * scale, (rows * ROW_HEIGHT + 6) * scale, 0, 0)
        width, height = ((length + _GAP) / len(shown) for length in (inner.width, inner.height))

        def cell(row: int, column: int) -> Rect:
            return Rect(inner.left + column * width, inner.top + row * height, width, height).inset(
                0, 0, _GAP, _GAP
            )

        marks: list[Mark] = [legend]
        panes, errors = [], {}
        for column, row in combinations(range(len(shown)), 2):
            own = analysis.on_features(shown[column], shown[row])
            viewport = Viewport.around(own.plane.points.bounds, equal=False)
            panes.append(
                pane := Pane.of(own, viewport, cell(row, column), style, is_own_plane=False, opens=True)
            )
            marks += [
                Clipped(
                    cell(row, column),
                    [
                        each
                        for layer in _LAYERS
                        for each in layer(pane)
                        if not isinstance(each, Tag | LegendEntry)
                    ],
                )
            ]
            marks.append(outline(cell(row, column), style))
            if own.plane.predictions and len(own.plane.classes) > 1 and document.show.tells_decisions:
                errors[cell(column, row)] = own.plane.predictions
        fewest = min((each.training.errors for each in errors.values()), default=0)
        for mirror, predictions in errors.items():
            marks += _errors(predictions, mirror, predictions.training.errors == fewest, style)
        for place, feature in enumerate(shown):
            marks += _distribution(analysis, feature, cell(place, place), style)
        text = f"{analysis.full.title} on each pair" + only_if(
            len(shown) < document.dimension, f" of the {len(shown)} features with the largest F"
        )
        return Drawing(marks, panes, text=text, legend=[LegendEntry(text)])


def _shown_features(analysis: Analysis) -> list[int]:
    wilks = one_way_wilks(tuple(analysis.document.points.moments.values()))
    return sorted(np.argsort(np.nan_to_num(wilks, nan=2), kind="stable")[:_MOST].tolist())


def _errors(predictions: Predictions, rect: Rect, is_best: bool, style: Style) -> Iterator[Mark]:
    """Write a pair's errors in the cell that mirrors its own."""
    (x, y), test = rect.centre.tolist(), predictions.test
    yield Boxes(
        [rect],
        style.accent.towards(style.background, 0.88)
        if is_best
        else style.ink.towards(style.background, 0.97),
    )
    lines = [plural(predictions.training.errors, "error"), *([f"test {test.error_rate:.1%}"] if test else [])]
    for place, line in enumerate(lines):
        down = (place - (len(lines) - 1) / 2) * 15 * style.scale
        text = shortened(line, rect.width, style, style.text_size, is_best)
        yield Label(
            text,
            x,
            y + down,
            style.muted if place else style.ink,
            style.text_size,
            0.5,
            is_best and not place,
        )


def _distribution(analysis: Analysis, feature: int, rect: Rect, style: Style) -> Iterator[Mark]:
    """Draw each class's histogram on the scale of the cells below, under the feature's name and range."""
    document = analysis.document
    low, high = document.points.bounds[:, feature].tolist()
    across = Viewport.around(np.array([[low, 0], [high, 1]]), equal=False)
    edges = (
        np.linspace(low, high, _BINS + 1) if high > low else across.x + np.array([-0.05, 0.05]) * across.width
    )
    counts = np.zeros((len(document.classes) + 1, len(edges) - 1))
    for block in document.points.blocks:
        bins = np.searchsorted(edges[1:-1], block.values[:, feature], "right")
        counts += np.bincount(
            (block.fitted_labels + 1).astype(int) * counts.shape[1] + bins, minlength=counts.size
        ).reshape(counts.shape)
    top = counts[1:].max() * rect.height / max(rect.height - 30 * style.scale, 0.3 * rect.height)
    transform = Transform.of(replace(across, y=top / 2, height=top), rect)
    for index in document.points.moments:
        colour = style.class_colour(index, document.classes[index])
        steps = transform.to_page(np.column_stack([edges.repeat(2), np.pad(counts[index + 1].repeat(2), 1)]))
        if len(document.points.moments) <= MOST_FILLED:
            yield Area([steps], colour.faded(0.3))
        yield Lines([steps], colour, style.scale)
    yield outline(rect, style)
    name, size = shrunk(document.features[feature], rect.width - 4, style, style.small_size, bold=True)
    yield Label(name, rect.centre[0], rect.top + 9 * style.scale, style.ink, size, 0.5, bold=True)
    span = f"{number(low)} to {number(high)}"
    if style.measure(span, style.small_size, False) < rect.width - 4:
        yield Label(span, rect.centre[0], rect.top + 22 * style.scale, style.muted, style.small_size, 0.5)
