"""What each cut-off would do to two classes: the ROC curve, and each kind of error against the cut-off."""

import math
from functools import partial

import numpy as np

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Lines, Mark, Rect
from gdaviz.figure.shapes import knob_at
from gdaviz.figure.style import DASHED, Style
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.chart import Chart, chart_area
from gdaviz.figure.views.view import HOW_GOOD, Drawing, Slide, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.wording import only_if
from gdaviz.model.describing.remarks import why_no_threshold
from gdaviz.model.document import Edit
from gdaviz.model.edits import decisions
from gdaviz.model.scoring.threshold import Roc, threshold_at
from gdaviz.model.settings import cutoff_of, threshold_of

_LEGEND_WIDTH = 230
_NEAR_ENDS = np.geomspace(1e-5, 0.004, 12)
_CUTOFFS = np.concatenate([_NEAR_ENDS, np.linspace(0.005, 0.995, 397), 1 - _NEAR_ENDS[::-1]])


class RocView(View):
    question = HOW_GOOD
    title, aspect, options = "ROC curve", 1.25, ("rows", "compare", "models")
    help = "The share of the second class that is found, against the false alarms, at every cut-off"

    def why_not(self, analysis: Analysis) -> str | None:
        return _why_no_curve(analysis)

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style = context.analysis, context.style
        roc, of_test = _curve(analysis)
        room = chart_area(rect, style)
        room = room.inset(0, 0, 0, max(room.height - 1.15 * room.width, 0))
        left_over = max(room.width - room.height, 0)
        before = max(left_over - _LEGEND_WIDTH * style.scale, 0) / 2
        transform = Transform.spanning(room.inset(before, 0, left_over - before, 0), 0, 1, 0, 1)
        spare = room.inset(transform.rect.right + 18 * style.scale - room.left, 0, 0, 0)
        if (below := rect.bottom - room.bottom - 46 * style.scale) > 0:
            spare = room._replace(top=rect.bottom - below, height=below)

        def point_at(page: Floats) -> Edit:
            cuts = roc.cuts()
            nearest = cuts[np.square(transform.to_page(roc.rates(cuts)) - page).sum(axis=1).argmin()]
            return partial(decisions.set_threshold, threshold=threshold_at(float(nearest)))

        slide = why_no_threshold(analysis.full) or Slide("Move the cut-off", point_at)
        return _roc(analysis, roc, of_test, Chart(transform, style, spare=spare), slide)


class CutoffView(View):
    question = HOW_GOOD
    title, aspect, options = "Error by cut-off", 1.5, ("rows",)
    help = "How often each class is missed, at every cut-off on the second class's posterior"

    def why_not(self, analysis: Analysis) -> str | None:
        return _why_no_curve(analysis) or why_no_threshold(analysis.full)

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, document = context.analysis, context.style, context.analysis.document
        (roc, of_test), rule = _curve(analysis), analysis.full.rule
        assert rule
        chart = Chart(Transform.spanning(chart_area(rect, style), 0, 1, 0, 100), style)
        cutoff = cutoff_of(rule.threshold) if rule.threshold else None
        cuts = np.append(np.log(1 / _CUTOFFS - 1), math.log(rule.threshold or 1))
        alarms, found = 100 * roc.rates(cuts).T
        share = len(roc.positives) / (len(roc.positives) + len(roc.negatives))
        first, second = (document.classes[i].name for i in rule.classes)
        colours = [style.text_colour(style.class_colour(i, document.classes[i])) for i in rule.classes]
        for errors, text, colour, dashes in (
            (100 - found, f"{second} taken for {first} (1 − sensitivity)", colours[1], ()),
            (alarms, f"{first} taken for {second} (1 − specificity)", colours[0], DASHED),
            (share * (100 - found) + (1 - share) * alarms, "all errors", style.ink, ()),
        ):
            chart.curve(
                chart.at(_CUTOFFS, errors[:-1]),
                text + only_if(cutoff, f": {errors[-1]:.1f}%"),
                colour,
                dashes,
            )
            if cutoff:
                chart.on_top.append(knob_at(chart.at([cutoff], errors[-1:])[0], colour, style))
        if cutoff:
            line = chart.at([cutoff, cutoff], [0, 100])
            chart.marks.insert(0, Lines([line], style.muted, style.scale))

        def cut_at(page: Floats) -> Edit:
            chosen = min(max(round(float(chart.transform.to_data(page)[0]), 2), 0.005), 0.995)
            return partial(decisions.set_threshold, threshold=threshold_of(chosen))

        title = f"{analysis.full.title} on the {_rows(of_test)}" + (
            f", at a cut-off of {cutoff:.3g}" if cutoff else ""
        )
        across = f"cut-off: {second} is chosen where its posterior exceeds this"
        return chart.drawing(
            title + _ignoring(analysis), across, "wrong (%)", slide=Slide("Move the cut-off", cut_at)
        )


def _why_no_curve(analysis: Analysis) -> str | None:
    if len(analysis.document.points.moments) != 2:
        return "This needs points of exactly two classes."
    return None if analysis.full.has_log_ratio else "A prior of 0 leaves no choice to tilt."


def _curve(analysis: Analysis) -> tuple[Roc, bool]:
    """Return the curve that the document asks for, and whether it is the test rows'."""
    test = analysis.full.roc(of_test=True) if analysis.document.show.of_test else None
    roc = test or analysis.full.roc()
    assert roc
    return roc, test is not None


def _rows(of_test: bool) -> str:
    return "test rows" if of_test else "training rows"


def _ignoring(analysis: Analysis) -> str:
    return only_if(analysis.full.rule and analysis.full.rule.rejects, ", with none rejected")


def _present_cut(analysis: Analysis) -> list[float]:
    rule = analysis.full.rule
    return [math.log(rule.threshold)] if rule and rule.threshold else []


def _path(roc: Roc, transform: Transform, most: int, through: list[float]) -> Floats:
    return transform.to_page(roc.rates(np.union1d(roc.cuts(most), through)))


def _under(curve: Floats, transform: Transform, style: Style) -> list[Mark]:
    rect = transform.rect
    return [
        Area([np.vstack([curve, [[rect.right, rect.bottom]]])], style.accent.faded(0.1), smooth=False),
        Lines([transform.to_page(np.array([[0.0, 0], [1, 1]]))], style.faint, style.scale),
    ]


def _roc(analysis: Analysis, roc: Roc, of_test: bool, chart: Chart, slide: Slide | str) -> Drawing:
    style, transform, document, cut = chart.style, chart.transform, analysis.document, _present_cut(analysis)
    compared = [each.full for each in analysis.compared] if document.show.compares_models else [analysis.full]
    chart.marks += _under(_path(roc, transform, 600, cut), transform, style)[len(compared) > 1 :]
    for fit in compared:
        if curve := fit.roc(of_test):
            look = style.model_look(fit.settings, fit.settings == document.settings)
            chart.curve(_path(curve, transform, 600, cut), f"{fit.title}: area {curve.area:.3f}", *look)
    for alarms, found in roc.rates(np.array(cut)).tolist():
        if len(compared) > 1:
            chart.keys.append(LegendEntry(f"The dot is {analysis.full.title}'s"))
        if analysis.full.has_threshold:
            chart.keys.append(LegendEntry(f"at the cut-off {cutoff_of(math.exp(cut[0])):.3g}:"))
        chart.keys += [LegendEntry(f"sensitivity {found:.1%}"), LegendEntry(f"specificity {1 - alarms:.1%}")]
        chart.on_top.append(knob_at(transform.to_page(np.array([alarms, found])), style.ink, style))
    first, second = (document.classes[index].name for index in analysis.full.classes)
    return chart.drawing(
        f"ROC curve of the {_rows(of_test)}{_ignoring(analysis)}",
        f"false positive rate: {first} taken for {second}",
        f"true positive rate: {second} found",
        slide=slide,
    )
