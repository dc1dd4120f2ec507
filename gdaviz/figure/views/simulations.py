"""The compared models' true errors over many samples: as box plots, and against the size of the sample."""

import numpy as np

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Dots, Label, Lines, Rect, Symbol
from gdaviz.figure.numbers import NO_TICKS
from gdaviz.figure.style import DASH_DOTTED, Colour, Dashes, Style
from gdaviz.figure.text import shrunk
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.chart import Chart, chart_area, named_ticks, notice
from gdaviz.figure.views.view import HOW_GOOD, Drawing, View, ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.wording import listed, only_if, plural
from gdaviz.model.document import MARKERS
from gdaviz.model.evaluation.learning import learning_job
from gdaviz.model.evaluation.simulation import Simulation
from gdaviz.model.settings import Settings

_FEWEST_ROWS = 6  # of a class, from which smaller sets can be drawn
_MOST_BANDS = 3  # models; more bands would hide each other


class LearningCurveView(View):
    question = HOW_GOOD
    title, aspect, options = "Learning curve", 1.5, ("models", "repeats")
    help = "The compared models' errors on fresh rows, against the number of rows that they are fitted to"

    def why_not(self, analysis: Analysis) -> str | None:
        counts = [each.count for each in analysis.document.points.moments.values()]
        if not _why_no_truth(analysis):
            return None
        if len(counts) < 2 or min(counts) < _FEWEST_ROWS:
            return f"This needs two classes, with {_FEWEST_ROWS} training rows or a true Gaussian each."
        return analysis.document.why_seen

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, document = context.analysis, context.style, context.analysis.document
        if analysis.truth and not _why_no_truth(analysis):
            job = Simulation.by_size(
                analysis.truth, analysis.compared_settings, document.seed, document.show.repeats
            )
        else:
            job = learning_job(analysis.full, analysis.compared_settings, document.validation)
        known = context.result(job)
        found: Simulation | None = known.latest
        if found is None or len(found.sizes) == 1:
            return notice(self.title, known.waiting, rect, style)
        sizes = [sum(each) if found.bayes_error is None else each[0] for each in found.sizes]
        x, means, quartiles = (
            np.log(sizes),
            100 * found.errors.mean(axis=2),
            100 * np.quantile(found.errors, [0.25, 0.75], axis=2),
        )
        has_bands = len(found.models) <= _MOST_BANDS
        top = max(1.12 * max(means.max(), quartiles.max() * has_bands), 0.1)
        chart = Chart(
            Transform.spanning(chart_area(rect, style), x[0] - 0.2, x[-1] + 0.2, 0, top),
            style,
            is_stale=known.value is None,
        )
        for place, settings in enumerate(found.models):
            colour, dashes = _look(settings, analysis, style)
            low, high = (chart.at(x, each[place]) for each in quartiles)
            chart.marks[:0] = only_if(has_bands, [Area([np.vstack([low, high[::-1]])], colour.faded(0.12))])
            chart.curve(
                chart.at(x, means[place]), _name(settings), colour, dashes, MARKERS[place % len(MARKERS)]
            )
        if has_bands:
            chart.keys.append(LegendEntry("Shaded: the middle half of the samples"))
        if min(filter(None, found.sizes[0])) <= document.dimension and document.dimension > 2:
            chart.keys.append(
                LegendEntry(f"A covariance from {document.dimension} rows or fewer is regularised")
            )
        ticks = named_ticks(chart.transform, x.tolist(), list(map(str, sizes)), style)
        draws = found.errors.shape[2]
        if found.bayes_error is None:
            judges = "the test rows" if document.points.has_test else "rows left out"
            title = f"Mean error on {judges}, over {draws} draws of each size"
            return chart.drawing(title, "training rows", "wrong (%)", ticks)
        chart.level(
            100 * found.bayes_error, f"Bayes error, {found.bayes_error:.2%}", style.muted, DASH_DOTTED
        )
        title = f"Mean true error over {draws:,} samples of each size"
        return chart.drawing(title, "points in each class", "true error (%)", ticks)


class SamplesView(View):
    question = HOW_GOOD
    title, aspect, options = "Error over many samples", 1.5, ("models", "repeats")
    help = "Box plots of the compared models' true errors, over samples of the present size"

    def why_not(self, analysis: Analysis) -> str | None:
        return _why_no_truth(analysis)

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, document = context.analysis, context.style, context.analysis.document
        assert analysis.truth
        models = analysis.compared_settings
        known = context.result(
            Simulation.like(document.points, analysis.truth, models, document.seed, document.show.repeats)
        )
        found: Simulation | None = known.latest
        if found is None or found.bayes_error is None or len(found.sizes) > 1:
            return notice(self.title, known.waiting, rect, style)
        errors, floor, area = 100 * found.errors[:, 0], 100 * found.bayes_error, chart_area(rect, style)
        reach = max(errors.max() - floor, 0.1)
        transform = Transform.spanning(
            area, -0.5, len(errors) - 0.5, floor - 0.08 * reach, floor + 1.08 * reach
        )
        chart = Chart(transform, style, is_stale=known.value is None)
        chart.level(floor, f"Bayes error, {found.bayes_error:.2%}", style.muted, DASH_DOTTED)
        for place, settings in enumerate(found.models):
            _box(chart, place, errors[place], _look(settings, analysis, style)[0])
            x, room = transform.page_x(place), area.width / len(errors) - 4
            for row, text in enumerate(
                (_name(settings, short=True), f"median {np.median(errors[place]):.1f}%")
            ):
                y, ink = area.bottom + (12 + 15 * row) * style.scale, style.muted if row else style.ink
                text, size = shrunk(text, room, style, style.small_size)
                chart.on_top.append(Label(text, x, y, ink, size, 0.5))
        sizes = listed([f"{size:,}" for size in found.sizes[0]])
        return chart.drawing(
            f"True error over {errors.shape[1]:,} samples of {sizes} points", "", "true error (%)", NO_TICKS
        )


def _why_no_truth(analysis: Analysis) -> str | None:
    truth = analysis.truth
    return (
        None if truth and len(truth.classes) > 1 else "This needs two true Gaussians. Use the Gaussian tool."
    )


def _look(settings: Settings, analysis: Analysis, style: Style) -> tuple[Colour, Dashes]:
    return style.model_look(settings, settings.title == analysis.document.settings.title)


def _name(settings: Settings, short: bool = False) -> str:
    if "neighbours" in settings.kind.options:
        return plural(settings.neighbours, "neighbour" if short else "nearest neighbour")
    return (short and settings.kind.short) or settings.title


def _box(chart: Chart, place: int, errors: Floats, colour: Colour) -> None:
    """Draw Tukey's box plot: the whiskers reach the farthest errors within 1.5 box lengths."""
    low, median, high = np.quantile(errors, [0.25, 0.5, 0.75]).tolist()
    is_near = (errors >= low - 1.5 * (high - low)) & (errors <= high + 1.5 * (high - low))
    scale, half = chart.style.scale, min(0.3, 45 * chart.style.scale / chart.transform.matrix[0, 0])
    sides = place + half * np.array([-1, 1, 1, -1, -1])
    box, ends = chart.at(sides, [low, low, high, high, low]), (errors[is_near].min(), errors[is_near].max())
    whiskers = [chart.at([place, place], pair) for pair in ((ends[0], low), (high, ends[1]))]
    caps = [chart.at([place - half / 2, place + half / 2], [end, end]) for end in ends]
    chart.marks += [
        Area([box], colour.faded(0.16)),
        Lines([box, *whiskers, *caps], colour, 1.3 * scale),
        Lines([chart.at(sides[:2], [median, median])], colour, 2.6 * scale),
        Dots(
            chart.at(np.full(np.count_nonzero(~is_near), place), errors[~is_near]),
            Symbol("circle", 5 * scale, None, colour, scale),
        ),
    ]
