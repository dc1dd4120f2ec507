"""The table of the compared models' errors. A click on a row chooses that model."""

from functools import partial

import numpy as np

from gdaviz.figure.axes import LEFT_MARGIN, RIGHT_MARGIN
from gdaviz.figure.marks import Boxes, Label, Lines, Mark, Rect
from gdaviz.figure.text import fitted, shrunk
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.view import HOW_GOOD, Drawing, Slide, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.document import Edit
from gdaviz.model.edits import keeping, options

_ROW, _HEAD, _FOOT, _SAMPLE = 19, 34, 20, 34
_TIED = "≈ cannot be told from the fewest errors (McNemar's test, p ≥ 0.05)"
_NAMES, _WIDEST_COLUMN = 170, 110


def table_height(analysis: Analysis, scale: float) -> int:
    rows = len(analysis.tabled) + len(analysis.document.kept)
    return round((_HEAD + _ROW * rows + _FOOT) * scale)


class ComparisonView(View):
    question = HOW_GOOD
    title, aspect, options = "Table of errors", 3.0, ("models", "rows", "folds")
    help = "The compared models' training, cross-validated, test and true errors, and their ROC areas"

    def why_not(self, analysis: Analysis) -> str | None:
        return (
            None
            if len(analysis.full.classes) > 1
            else "There is nothing to compare yet: it takes two classes."
        )

    def in_band(self, analysis: Analysis) -> bool:
        show = analysis.document.show
        is_wanted = show.compares_models or bool(analysis.document.kept)
        return show.table and is_wanted and show.tells_decisions and not self.why_not(analysis)

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, document = context.analysis, context.style, context.analysis.document
        table = analysis.comparison(context.result(analysis.comparison_job).value)
        rect = rect.inset(LEFT_MARGIN * style.scale, 0, RIGHT_MARGIN * style.scale, 0)
        count, largest = len(table.models), style.scale * (1.4 if "table" in document.show.stage else 1)
        scale = min(
            largest, rect.height / table_height(analysis, 1), rect.width / (_NAMES + 56 * len(table.columns))
        )
        size, row, top = 12 * scale, _ROW * scale, rect.top + _HEAD * scale
        longest = max(style.measure(name, size, False) for name in table.models) + (_SAMPLE + 4) * scale
        pitch = (rect.width - max(longest, _NAMES * scale)) / len(table.columns)
        pitch = min(max(pitch, 56 * scale), _WIDEST_COLUMN * scale)
        names = min(rect.width - pitch * len(table.columns), (2.4 if document.kept else 1.6) * _NAMES * scale)
        body = Rect(rect.left, top, names + pitch * len(table.columns), row * count)
        corner = "model"
        if analysis.projection:
            corner = "on all their features" if document.kept else f"on all {document.dimension:,} features"
        marks: list[Mark] = [
            Boxes([(body.left, round(y), body.width, 1) for y in (top - 1, body.bottom)], style.faint),
            Label(corner, rect.left + 4 * scale, top - 9 * scale, style.muted, 11 * scale),
        ]
        rights = (rect.left + names + pitch * np.arange(1, len(table.columns) + 1) - 4 * scale).tolist()
        fits = all(
            style.measure(each.title, 11 * scale, False) < pitch - 10 * scale for each in table.columns
        )
        for column, right in zip(table.columns, rights, strict=True):
            for line, word in enumerate([column.title] if fits else column.title.split()[::-1]):
                marks.append(Label(word, right, top - (9 + 13 * line) * scale, style.muted, 11 * scale, 1))
        live, present = [each.document.settings for each in analysis.tabled], keeping.present_result(document)
        looks = [(each, each == document.settings) for each in live]
        looks += [(each.settings, each == present) for each in document.kept]
        for place, (name, (settings, in_use)) in enumerate(zip(table.models, looks, strict=True)):
            y = top + row * (place + 0.5)
            if in_use:
                marks.append(Boxes([(body.left, y - row / 2, body.width, row)], style.accent.faded(0.09)))
            colour, dashes = style.model_look(settings, in_use)
            marks.append(
                Lines(
                    [np.array([[rect.left + 4 * scale, y], [rect.left + 28 * scale, y]])],
                    colour,
                    1.8 * scale,
                    dashes,
                )
            )
            if table.rows[place].is_regularised:
                fits = style.measure(name + " (regularised)", 0.8 * size, False) < names - _SAMPLE * scale
                name += " (regularised)" if fits else "*"
            text, own = shrunk(name, names - _SAMPLE * scale, style, size)
            marks.append(Label(text, rect.left + _SAMPLE * scale, y, style.ink, own))
            for column, right in zip(table.columns, rights, strict=True):
                tie = "≈ " if column.is_folded and table.is_tied(place) else ""
                marks.append(
                    Label(tie + column.marked(place), right, y, style.ink, size, 1, column.is_best(place))
                )

        if any(map(table.is_tied, range(count))):
            text, own = fitted(_TIED, body.width, style, 11 * scale)
            marks.append(Label(text, body.left + 4 * scale, body.bottom + 10 * scale, style.muted, own))

        def choose_at(page: Floats) -> Edit:
            place = min(max(int((page[1] - top) // row), 0), count - 1)
            if looks[place][1]:
                return lambda now: now
            if place >= len(live):
                return partial(keeping.bring_back, result=document.kept[place - len(live)])
            return partial(options.choose_model, model=live[place].model)

        rows = (
            ", ".join([name, *(f"{c.title} {c.written(i)}" for c in table.columns)])
            for i, name in enumerate(table.models)
        )
        slide = Slide("Choose a model", choose_at, "choice")
        return Drawing(
            marks, transform=Transform.spanning(body, 0, 1, 0, 1), slide=slide, text=". ".join(rows)
        )
