"""The errors after each step of selection, or by the number of principal components. A click chooses one."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from gdaviz.figure.labels import uncrowded
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Label, Lines, Rect
from gdaviz.figure.style import DOTTED
from gdaviz.figure.text import shrunk
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.chart import Chart, chart_area, named_ticks, notice
from gdaviz.figure.views.tuning import error_series, percentages
from gdaviz.figure.views.view import SETTING, Drawing, Slide, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.document import Document, Edit
from gdaviz.model.edits import data, preparing
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.model.evaluation.reduction_curve import ReductionCurve

_NAMES = 84  # pixels under the chart, for the features' slanted names


class ReductionView(View):
    question, aspect, options = SETTING, 1.5, ("folds",)

    def __init__(self, kind: Literal["stepwise", "pca"]) -> None:
        self._kind = kind
        if kind == "stepwise":
            self.title, self.help = (
                "Stepwise selection",
                "Wilks' Λ and the errors as features enter. Click a step",
            )
        else:
            self.title, self.help = (
                "Error by components",
                "The errors on the first principal components. Click to choose",
            )

    def why_not(self, analysis: Analysis) -> str | None:
        document = analysis.document
        if len(document.schema.features) < 3 or len(document.points.moments) < 2:
            return "This needs two classes, and three features or more."
        return preparing.why_not_prepared(document) or document.why_seen

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, document = context.analysis, context.style, context.analysis.document
        reducer = self._reducer(document)
        known = context.result(ReductionCurve.job(reducer, analysis.full, document.validation))
        curve: ReductionCurve | str | None = known.latest
        if not isinstance(curve, ReductionCurve) or curve.reducer.kind != self._kind:
            return notice(self.title, known.value or known.waiting, rect, style)
        if not curve.counts:
            return notice(self.title, "No feature parts the classes well enough to enter.", rect, style)
        counts = np.array(curve.counts, float)
        x = counts if curve.steps else np.log(counts)
        wilks = np.array([100 * step.wilks for step in curve.steps[: len(x)]])
        series = error_series(curve.training, curve.cross_validated, curve.test, document.folds.count, style)
        top = max(
            1.12 * np.nanmax(np.concatenate([wilks, *(percentages(each.confusions) for each in series)])), 1
        )
        area = chart_area(rect.inset(0, 0, 0, (_NAMES - 24) * style.scale) if curve.steps else rect, style)
        pad = max(0.04 * (x[-1] - x[0]), 0.5 if curve.steps else 0.05)
        transform = Transform.spanning(area, x[0] - pad, x[-1] + pad, -0.025 * top, top)
        chart = Chart(transform, style, is_stale=known.value is None)
        for name, confusions, colour, dashes, marker in series:
            if not np.isnan(errors := percentages(confusions)).all():
                chart.curve(chart.at(x, errors), name, colour, dashes, marker)
        if len(wilks):
            chart.curve(chart.at(x, wilks), "Wilks' Λ × 100", style.ink, DOTTED, "diamond")
        if document.reducer and document.reducer.kind == self._kind:
            count = (
                min(document.reducer.count or curve.counts[-1], curve.counts[-1])
                if curve.steps
                else document.reducer.count
            )
            look = style.accent.faded(0.25), 5 * style.scale
            chart.marks.insert(
                0, Lines([chart.at([count if curve.steps else np.log(count)] * 2, [-top, top])], *look)
            )
            chart.keys.append(LegendEntry(f"in use: {count}", *look))

        def choose_at(page: Floats) -> Edit:
            count = curve.counts[np.abs(x - transform.to_data(page)[0]).argmin()]
            return partial(data.set_reducer, reducer=replace(reducer, count=count))

        ticks = named_ticks(transform, x.tolist(), list(map(str, curve.counts)), style)
        slide = Slide("Choose the features", choose_at, "choice")
        if not curve.steps:
            return chart.drawing(
                f"{analysis.full.title} on the first principal components",
                "number of components",
                "wrong (%)",
                ticks,
                slide,
            )
        names = []
        for place, step in zip(x.tolist(), curve.steps, strict=False):
            name = (
                document.schema.features[step.feature] if step.feature < len(document.schema.features) else ""
            )
            text, size = shrunk(
                name if step.has_entered else f"− {name}", 1.3 * _NAMES * style.scale, style, style.small_size
            )
            names.append(
                Label(
                    text,
                    transform.page_x(place),
                    area.bottom + 27 * style.scale,
                    style.ink,
                    size,
                    1,
                    angle=35,
                )
            )
        chart.on_top += uncrowded(names, rect, style)
        return chart.drawing(
            f"{analysis.full.title} after each step of selection", "", "wrong (%), and Λ × 100", ticks, slide
        )

    def _reducer(self, document: Document) -> Reducer:
        if document.reducer and document.reducer.kind == self._kind:
            return document.reducer
        return Reducer(self._kind, standardise=self._kind == "stepwise" or document.plane.standardise)
