"""The errors of shuffled labels, with the real one marked."""

import math

import numpy as np

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Rect
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.chart import Chart, chart_area, notice
from gdaviz.figure.views.view import HOW_GOOD, Drawing, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.evaluation.permutation import PermutationTest

_MOST_BINS = 25


class PermutationView(View):
    title, question, aspect, options = "Permutation test", HOW_GOOD, 1.5, ("folds", "permutations")
    help = "Is the error better than chance? The labels are shuffled, and cross-validation is repeated"

    def why_not(self, analysis: Analysis) -> str | None:
        if analysis.document.drawn or len(analysis.document.points.moments) < 2:
            return "This is for a table with two classes or more."
        return None

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style = context.analysis, context.style
        known = context.result(PermutationTest.job(analysis.full, analysis.document.validation))
        test: PermutationTest | str | None = known.latest
        if not isinstance(test, PermutationTest):
            return notice(self.title, known.value or known.waiting, rect, style)
        low, high = int(test.shuffled.min()), int(test.shuffled.max())
        width = math.ceil((high - low + 1) / _MOST_BINS)  # in whole errors, or the bins would be uneven
        edges = np.arange(low, high + width + 1, width) - 0.5
        counts, edges = np.histogram(test.shuffled, edges)[0], 100 * edges / test.total
        real, top = 100 * test.errors / test.total, 1.1 * counts.max()
        left, right = min(real, edges[0]), max(real, edges[-1])
        pad = 0.06 * (right - left)
        transform = Transform.spanning(chart_area(rect, style), left - pad, right + pad, 0, top)
        chart, colour = Chart(transform, style, is_stale=known.value is None), style.muted.faded(0.5)
        chart.marks.append(Area([chart.at(edges.repeat(2), np.pad(counts.repeat(2), 1))], colour))
        chart.keys.append(LegendEntry(f"{len(test.shuffled):,} shuffles", colour, 9 * style.scale))
        chart.curve(chart.at([real, real], [0, top]), f"real labels: {real:.1f}%", style.accent)
        chart.keys.append(LegendEntry(f"{int((test.shuffled <= test.errors).sum()):,} did as well"))
        title = f"Permutation test of {analysis.full.title}: p = {test.p:.3g}"
        return chart.drawing(title, f"{analysis.document.folds.count}-fold error (%)", "shuffles")
