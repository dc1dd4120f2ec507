"""The pooled and each class's own covariance, or correlation, as heat maps."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gdaviz.figure.axes import outline
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Label, Mark, Raster, Rect
from gdaviz.figure.numbers import fixed, number
from gdaviz.figure.style import NEGATIVE, POSITIVE, Colour, Style
from gdaviz.figure.text import one_line, shrunk
from gdaviz.figure.views.view import LOOKS, Drawing, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.matrices import dense
from gdaviz.model.data.moments import within_scatter

_MOST_CLASSES, _MOST_FEATURES = 11, 1_100
_TITLE, _GAP, _LONGEST_NAME = 20, 12, 120
_TONES = 255  # of each sign


class CovarianceView(View):
    title, question, aspect, options = "Covariances", LOOKS, 1.4, ("correlations",)
    help = "The pooled and each class's own covariance or correlation, as heat maps on one scale"

    def why_not(self, analysis: Analysis) -> str | None:
        document = analysis.document
        if not 2 <= document.dimension <= _MOST_FEATURES:
            return f"This is for data with 2 to {_MOST_FEATURES:,} features."
        return (
            None
            if any(each.count > 1 for each in document.points.moments.values())
            else "This needs a class with two rows."
        )

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        document, style, scale = context.analysis.document, context.style, context.style.scale
        moments, ddof = document.points.moments, document.settings.ddof
        freedom = sum(each.count - ddof for each in moments.values())
        maps: list[tuple[str, Colour, Floats]] = (
            [("Pooled", style.ink, dense(within_scatter(moments.values())) / freedom)]
            if len(moments) > 1
            else []
        )
        for index, own in [each for each in moments.items() if each[1].count > 1][:_MOST_CLASSES]:
            info = document.classes[index]
            colour = style.text_colour(style.class_colour(index, info))
            maps.append((info.name, colour, dense(own.scatter) / (own.count - ddof)))
        if document.show.correlations:
            maps = [(name, colour, _correlations(matrix)) for name, colour, matrix in maps]
        largest = max(float(np.nan_to_num(np.abs(matrix)).max()) for *_, matrix in maps) or 1.0
        room = rect.inset(8 * scale, 28 * scale, 14 * scale, 0)
        longest = max(style.measure(one_line(name), style.small_size, False) for name in document.features)
        margin = min(longest, _LONGEST_NAME * scale) + 6 * scale
        side, columns = _packed(len(maps), room.inset(margin, 0, 0, 0), scale)
        if not (has_names := side / document.dimension >= 9 * scale):
            margin, (side, columns) = 0, _packed(len(maps), room, scale)
        left = room.left + margin + (room.width - margin - columns * (side + _GAP * scale)) / 2
        marks: list[Mark] = []
        for place, (name, colour, matrix) in enumerate(maps):
            row, column = divmod(place, columns)
            x, y = left + column * (side + _GAP * scale), room.top + row * (side + (_TITLE + _GAP) * scale)
            square = Rect(round(x), round(y + _TITLE * scale), side, side)
            text, size = shrunk(name, side, style, style.text_size, bold=True)
            marks += [
                Label(text, square.left, y + 9 * scale, colour, size, bold=True),
                *_heat_map(matrix, largest, square, style, document.show.correlations),
            ]
            if has_names and not column:
                marks += _names(document.features, square, margin - 6 * scale, style)
        what = "correlation" if document.show.correlations else "covariance"
        legend = [
            LegendEntry(f"{what} of {'−' if way < 0 else '+'}{number(largest)}", colour, 9 * scale)
            for way, colour in ((-1, NEGATIVE), (1, POSITIVE))
        ]
        legend.append(LegendEntry("the columns are in the order of the rows"))
        if len(moments) > _MOST_CLASSES:
            legend.append(LegendEntry(f"the first {_MOST_CLASSES} of {len(moments)} classes"))
        return Drawing(marks, text=f"Heat maps of the {what}s", legend=legend)


def _correlations(covariance: Floats) -> Floats:
    deviations = np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), np.nan))
    return np.asarray(covariance / deviations / deviations[:, None])


def _packed(count: int, room: Rect, scale: float) -> tuple[int, int]:
    """Return the largest side that so many squares can have, and the columns that give it."""

    def side(columns: int) -> int:
        across, down = room.width / columns, room.height / math.ceil(count / columns) - _TITLE * scale
        return max(int(min(across, down) - _GAP * scale), 8)

    return max((side(columns), columns) for columns in range(1, count + 1))


def _heat_map(
    matrix: Floats, largest: float, square: Rect, style: Style, is_correlation: bool
) -> Iterator[Mark]:
    shares, plain = np.nan_to_num(matrix / largest), np.array(style.background)
    steps = np.linspace(-1, 1, 2 * _TONES + 1)[:, None]
    palette = (plain + np.abs(steps) * (np.where(steps < 0, NEGATIVE, POSITIVE) - plain)).astype(np.uint8)
    pixels = palette.take(np.rint((shares + 1) * _TONES).astype(np.intp), axis=0, mode="clip")
    yield Raster(pixels, square, smooth=len(matrix) > square.width)
    yield outline(square, style)
    cell = square.width / len(matrix)
    size = min(style.small_size, int(cell / (3.1 if is_correlation else 4.6)))
    for i, j in np.ndindex(matrix.shape) if size >= 8 else ():
        value = float(matrix[i, j])
        text = "–" if math.isnan(value) else fixed(value) if is_correlation else number(value)
        ink = Colour(255, 255, 255) if abs(shares[i, j]) > 0.6 else style.ink
        yield Label(text, square.left + (j + 0.5) * cell, square.top + (i + 0.5) * cell, ink, size, 0.5)


def _names(features: Sequence[str], square: Rect, room: float, style: Style) -> Iterator[Mark]:
    cell = square.height / len(features)
    for row, name in enumerate(features):
        text, size = shrunk(name, room, style, min(style.small_size, int(cell)))
        yield Label(text, square.left - 5 * style.scale, square.top + (row + 0.5) * cell, style.ink, size, 1)
