"""The model along one line through the plane: its weighted densities, its posteriors and their log odds."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.axes import x_ticks
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Boxes, Lines, Mark, Rect
from gdaviz.figure.numbers import NO_TICKS
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.chart import MOST_FILLED, Chart, chart_area
from gdaviz.figure.views.view import DECIDES, Drawing, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.decision import REJECTED
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.describing.remarks import why_no_posteriors
from gdaviz.model.fit import Fit
from gdaviz.model.instruments.landscape import densities

_SAMPLES = 400
_MOST_LOG_ODDS = 60.0  # that the axis reaches


class SliceView(View):
    question = DECIDES
    title, aspect, options, follows_viewport = "Slice", 1.1, ("compare", "models"), True
    help = "The densities, the posteriors and the log odds along a line that you drag across the plane"

    def why_not(self, analysis: Analysis) -> str | None:
        if analysis.document.dimension < 2:
            return "A slice needs two features. With one, the plane shows these curves itself."
        if analysis.slice is None or analysis.pair is None:
            return "A slice needs two classes, and a line with some length."
        return why_no_posteriors(analysis.plane)

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, fit, ends = (
            context.analysis,
            context.style,
            context.analysis.plane,
            context.analysis.slice,
        )
        assert ends is not None and analysis.pair and fit.rule
        # The line is measured by whichever coordinate it covers more of, on the plot.
        axis = int(
            np.argmax(
                np.abs(ends[1] - ends[0])
                / ([1, 1] if context.viewport.equal else [context.viewport.width, context.viewport.height])
            )
        )
        start, stop = ends[np.argsort(ends[:, axis])]
        values = np.linspace(start, stop, _SAMPLES)
        along, classifier, document = values[:, axis], fit.rule.classifier, analysis.document
        others = [
            each.plane
            for each in analysis.compared
            if document.show.compares_models and each.plane.settings != fit.settings
        ]
        others = [each for each in others if each.classifier and each.classifier.has_posteriors]
        first, second = analysis.pair
        odds = [_log_odds(each, values, first, second) for each in (fit, *others)]
        reach = 1.1 * min(max(float(np.abs(odds[0]).max()), 1), _MOST_LOG_ODDS)
        heights = densities(classifier, values) if isinstance(classifier, GaussianClassifier) else None
        ranges = [
            (-0.06, 1.06),
            (
                max(min(1.1 * odds[0].min(), -0.15 * reach), -reach),
                min(max(1.1 * odds[0].max(), 0.15 * reach), reach),
            ),
        ]
        ranges[:0] = [] if heights is None else [(0.0, 1.12 * max(float(heights.max()), 1e-300))]
        area, gap = chart_area(rect, style), 10 * style.scale
        pitch, decisions = (area.height + gap) / len(ranges), fit.rule.predict(values)
        charts = []
        for row, limits in enumerate(ranges):
            part = area.inset(0, row * pitch, 0, (len(ranges) - 1 - row) * pitch)
            charts.append(Chart(Transform.spanning(part, along[0], along[-1], *limits), style))
            charts[-1].marks += _regions(charts[-1], along, decisions, context)
        *_, shares, logs = charts
        for place, (index, curve) in enumerate(
            zip(fit.classes, classifier.posteriors(values).T, strict=True)
        ):
            colour = style.text_colour(style.class_colour(index, document.classes[index]))
            shares.marks.append(Lines([shares.at(along, curve)], colour, 2 * style.scale))
            if heights is not None:
                hill = charts[0].at(along, heights[place])
                if len(fit.classes) <= MOST_FILLED:
                    outline = np.vstack([hill, charts[0].at(along[[-1, 0]], [0, 0])])
                    charts[0].marks.append(Area([outline], colour.faded(0.2), smooth=False))
                charts[0].marks.append(Lines([hill], colour, 2 * style.scale))
        logs.marks.append(Lines([logs.at(along[[0, -1]], [0, 0])], style.muted, 1))
        for each, curve in zip((fit, *others), odds, strict=True):
            assert each.classifier
            colour, dashes = style.model_look(each.settings, each is fit)
            logs.curve(logs.at(along, curve), each.title, colour, dashes)
            if each is not fit:
                shares.marks.append(
                    Lines(
                        [shares.at(along, each.classifier.posteriors(values)[:, second])],
                        colour,
                        1.8 * style.scale,
                        dashes,
                    )
                )
        logs.keys *= bool(others)
        names = [document.classes[fit.classes[place]].name for place in (second, first)]
        titles = [
            *only_if(heights is not None, ["prior × density" if pitch > 100 * style.scale else "density"]),
            "posterior",
            "log odds",
        ]
        legend = [LegendEntry(f"log odds of {names[0]} to {names[1]}"), *logs.keys]
        marks: list[Mark] = []
        for chart, title in zip(charts, titles, strict=True):
            heading, is_last = only_if(chart is charts[0], f"{fit.title} along the slice"), chart is logs
            ticks = x_ticks(chart.transform, style) if is_last else NO_TICKS
            marks += chart.drawing(
                heading, only_if(is_last, f"{analysis.axis_titles[axis]} on the line"), title, ticks
            ).marks
        return Drawing(marks, transform=shares.transform, text=f"{fit.title} along the slice", legend=legend)


def _log_odds(fit: Fit, values: Floats, first: int, second: int) -> Floats:
    assert fit.classifier
    scores = fit.classifier.scores(values).clip(-1e300)
    odds: Floats = (scores[second] - scores[first]).clip(-1e6, 1e6)
    return odds


def _regions(chart: Chart, along: Floats, decisions: Ints, context: ViewContext) -> Iterator[Mark]:
    """Tint each stretch of the line as the plane does, and mark where it crosses a boundary."""
    style, rect, document = context.style, chart.transform.rect, context.analysis.document
    if not document.show.tells_decisions:
        return
    changes = np.flatnonzero(np.diff(decisions))
    cuts = [
        rect.left,
        *(chart.transform.page_x((along[at] + along[at + 1]) / 2) for at in changes),
        rect.right,
    ]
    for left, right, index in zip(
        cuts, cuts[1:], [*decisions[changes].tolist(), int(decisions[-1])], strict=False
    ):
        colour = style.ink if index == REJECTED else style.class_colour(index, document.classes[index])
        yield Boxes([(left, rect.top, right - left, rect.height)], colour.faded(0.08))
    yield Lines(
        [np.array([[x, rect.top], [x, rect.bottom]]) for x in cuts[1:-1]], style.ink, 1.3 * style.scale
    )
