"""Each class's squared Mahalanobis distances against χ², which they follow if the class is Gaussian."""

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Dots, Rect, Symbol
from gdaviz.figure.style import DASHED
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.chart import Chart, chart_area, notice
from gdaviz.figure.views.view import LOOKS, Drawing, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.wording import listed, plural
from gdaviz.model.evaluation.discriminants import Quantiles

_MOST_NAMED = 8  # classes in the legend


class QuantileView(View):
    question = LOOKS
    title, aspect = "Q–Q plot of distances", 1.3
    help = "Each class's squared distances against χ². A Gaussian class lies along the line"

    def why_not(self, analysis: Analysis) -> str | None:
        least, moments = analysis.document.dimension + 1, analysis.document.points.moments
        has_enough = any(each.count > least for each in moments.values())
        return None if has_enough else f"This needs a class with more than {least:,} rows."

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        document, style = context.analysis.document, context.style
        known = context.result(Quantiles.job(document.points))
        found = known.latest.by_class if known.latest else {}
        if not found or max(found) >= len(document.classes):
            return notice(
                self.title,
                "No class is spread in every direction." if known.value else known.waiting,
                rect,
                style,
            )
        right, top = (1.06 * max(pairs[-1, axis] for pairs in found.values()) for axis in (0, 1))
        chart = Chart(
            Transform.spanning(chart_area(rect, style), 0, right, 0, max(top, right)),
            style,
            is_stale=not known.value,
        )
        chart.curve(chart.at([0, right], [0, right]), "a Gaussian class", style.muted, DASHED)
        for index, pairs in found.items():
            info, page = document.classes[index], chart.transform.to_page(pairs)
            colour = style.class_colour(index, info)
            chart.marks.append(Dots(page, Symbol(info.marker, 6.5 * style.scale, colour, None)))
            if len(found) <= _MOST_NAMED:
                chart.keys.append(LegendEntry(info.name, colour, 5 * style.scale))
        if lacking := [
            document.classes[index].name for index in document.points.moments if index not in found
        ]:
            chart.keys.append(LegendEntry(f"too few rows, or no spread: {listed(lacking, 3)}"))
        across = f"quantile of χ² on {plural(document.dimension, 'degree')} of freedom"
        return chart.drawing(
            "Squared distances from each class's own mean, by its own covariance", across, "d²"
        )
