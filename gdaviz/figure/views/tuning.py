"""The errors at each value of a setting. A click chooses that value."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Dots, Lines, Rect, Symbol
from gdaviz.figure.style import DASH_DOTTED, DASHED, Colour, Dashes, Style
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.chart import Chart, chart_area, named_ticks, notice
from gdaviz.figure.views.view import SETTING, Drawing, Slide, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.document import Edit
from gdaviz.model.evaluation.tuning import TUNABLES, ValidationCurve
from gdaviz.model.scoring.predictions import Confusion

_TEST = Colour.of("#c2185b")


class Series(NamedTuple):
    name: str
    confusions: Sequence[Confusion | None]
    colour: Colour
    dashes: Dashes
    marker: str


def error_series(
    training: Sequence[Confusion | None],
    folded: Sequence[Confusion | None],
    test: Sequence[Confusion | None],
    folds: int,
    style: Style,
) -> list[Series]:
    """Give the three kinds of error the looks that they have on every chart."""
    test_colour = style.ink if style.greyscale else _TEST.towards(style.ink, 0.3 * style.dark)
    return [
        Series("training", training, style.muted, DASHED, "circle"),
        Series(f"{folds}-fold", folded, style.accent, (), "square"),
        Series("test", test, test_colour, (), "triangle"),
    ]


class TuningView(View):
    question = SETTING
    aspect, options = 1.5, ("folds",)

    def __init__(self, name: str, axis_title: str) -> None:
        self._name, self._axis_title, self._tunable = name, axis_title, TUNABLES[name]
        self.title = f"Error by {name}"
        self.help = f"Training and held-out error against the {axis_title}. Click to choose"

    def why_not(self, analysis: Analysis) -> str | None:
        if len(analysis.document.points.moments) < 2:
            return "This needs points of two classes."
        if len(self._tunable.values(analysis.full)) > 1:
            return None
        if self._name == "rank":
            return (
                "There is no choice of rank: that takes two features, and three classes whose means differ."
            )
        return "There are too few points to choose the number of neighbours."

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, document = context.analysis, context.style, context.analysis.document
        known = context.result(ValidationCurve.job(self._name, analysis.full, document.validation))
        curve: ValidationCurve | None = known.latest
        if curve is None or curve.name != self._name:
            return notice(self.title, known.waiting, rect, style)
        x = np.array([self._place(value) for value in curve.values])
        series = error_series(curve.training, curve.cross_validated, curve.test, document.folds.count, style)
        rates = [percentages(each[1]) for each in series]
        highest = np.nanmax([*rates, *([] if curve.true is None else [100 * curve.true])])
        pad, top = 0.03 * (x[-1] - x[0]), max(1.12 * highest, 1)
        transform = Transform.spanning(chart_area(rect, style), x[0] - pad, x[-1] + pad, -0.025 * top, top)
        apart = curve.stand_ins & ~curve.stand_ins.all()
        chart = Chart(transform, style, is_stale=known.value is None)
        for (name, confusions, colour, dashes, marker), errors in zip(series, rates, strict=True):
            if np.isnan(errors).all():
                if name != "test":
                    chart.keys.append(LegendEntry(f"{name} is withheld: the Errors tab says why"))
                continue
            page, exact = chart.at(x, errors), np.where(apart, np.nan, errors)
            # Test rows choose nothing.
            is_marked = document.show.marks_best and confusions is curve.cross_validated
            if is_marked and not np.isnan(exact).all():
                best = int(np.nanargmin(exact))
                least = confusions[best]
                name += f": least at {curve.values[best]:g}, {least}"
                chart.marks.append(
                    Dots(
                        page[best][None], Symbol("circle", 16 * style.scale, None, colour, 1.4 * style.scale)
                    )
                )
            chart.curve(chart.at(x, exact), name, colour, dashes, marker)
            if len(hollow := page[apart & ~np.isnan(errors)]):
                chart.marks.append(
                    Dots(hollow, Symbol(marker, 7 * style.scale, None, colour, 1.2 * style.scale))
                )
        if apart.any():
            chart.keys.append(LegendEntry("hollow: too few rows, so a stand-in was fitted"))
        if curve.true is not None:
            best = int(np.where(apart, np.inf, curve.true).argmin())
            text = (
                f"true: least at {curve.values[best]:g} ({curve.true[best]:.1%})"
                if document.show.marks_best
                else "true"
            )
            chart.curve(chart.at(x, np.where(apart, np.nan, 100 * curve.true)), text, style.ink, DASH_DOTTED)
        if (present := self._tunable.present(analysis.full)) is not None:
            line = chart.at([self._place(present)] * 2, transform.ranges[:, 1])
            chart.marks.insert(0, Lines([line], style.accent.faded(0.25), 5 * style.scale))
            chart.keys.append(
                LegendEntry(f"in use: {present:.3g}", style.accent.faded(0.25), 5 * style.scale)
            )

        def choose_at(page: Floats) -> Edit:
            value = curve.values[np.abs(x - transform.to_data(page)[0]).argmin()]
            return lambda document: replace(
                document, settings=self._tunable.applied(document.settings, value)
            )

        is_whole = self._name in ("rank", "neighbours")
        ticks = (
            named_ticks(transform, x.tolist(), [f"{value:g}" for value in curve.values], style)
            if is_whole
            else None
        )
        slide = Slide(f"Choose the {self._name}", choose_at, "choice")
        return chart.drawing(
            ": ".join(filter(None, (self.title, curve.model))), self._axis_title, "wrong (%)", ticks, slide
        )

    def _place(self, value: float) -> float:
        return math.log(value) if self._name == "neighbours" else value


def percentages(confusions: Sequence[Confusion | None]) -> Floats:
    return np.array([100 * each.error_rate if each else math.nan for each in confusions])
