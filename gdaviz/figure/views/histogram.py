"""The classes' scores on the Fisher axis, or the model's log ratio, with the cuts between them."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from gdaviz.figure.axes import bottom_axis, heading_room, left_axis, outline, x_ticks
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Boxes, Clipped, Group, Label, Lines, Mark, Rect
from gdaviz.figure.numbers import number, ticks
from gdaviz.figure.shapes import knob_at
from gdaviz.figure.style import BAND_OPACITY, Style
from gdaviz.figure.text import fitted, shrunk
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.chart import chart_area
from gdaviz.figure.views.view import LOOKS, Drawing, Slide, View, ViewContext, chart_margins, is_roomy
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.gaussian import principal_axes
from gdaviz.model.classifiers.decision import REJECTED, DecisionRule
from gdaviz.model.describing.remarks import why_no_threshold
from gdaviz.model.document import Edit
from gdaviz.model.edits import decisions
from gdaviz.model.estimation.covariances import own_covariance
from gdaviz.model.geometry.sampled import NO_LANDMARKS, SampledRegions, sample_line
from gdaviz.model.scoring.score_axis import ScoreAxis
from gdaviz.model.scoring.threshold import threshold_at

_NARROW = 560  # pixels
_HEADROOM = 1.2  # the height goes up and down by such steps, and so holds still in most drags
_Z = 3.6 * np.sinh(np.linspace(-1.2, 1.2, 33)) / math.sinh(1.2)  # closest at the peak, which bends most
_BELL = np.exp(-_Z * _Z / 2) / math.sqrt(2 * math.pi)


class HistogramView(View):
    question = LOOKS
    title, help = "Histogram", "The classes' scores on the Fisher axis, or the model's log ratio"

    def in_band(self, analysis: Analysis) -> bool:
        return True

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, large = context.analysis, context.style, is_roomy(rect, context.style)
        rect = chart_area(rect, style) if large else rect.inset(*chart_margins(style))
        histogram, fit, document = analysis.histogram, analysis.histogram_fit, analysis.document
        if not (histogram and fit.estimate and fit.rule):
            return Drawing(list(_empty(analysis, rect, style)))
        bins, axis = histogram.bins, None if analysis.shows_log_ratio else fit.axis
        # Weighted by the priors, so that at a threshold of 1 the curves cross at the cut.
        unit, weights = histogram.unit, fit.rule.classifier.priors * fit.estimate.count * bins.width
        largest = max(each.count for each in fit.estimate.moments)  # no bar can be taller
        tallest = max(histogram.counts.max(), min(weights.max() * _BELL.max() / unit, largest) if axis else 0)
        if axis and axis.by_hand:  # with room for the narrowest shadow of all, so that the height holds still
            narrowest = math.sqrt(principal_axes(fit.estimate.fisher_pooled.gaussian.covariance)[0].min())
            tallest = max(
                1.5 * min(weights.max() * _BELL.max() / max(narrowest, 1e-200), largest),
                histogram.counts.max(),
            )
        top = _HEADROOM ** math.ceil(math.log(tallest, _HEADROOM) + 0.4)
        # f(x) is high for the first class. It runs backwards where that keeps the classes on their sides.
        backwards = axis is None and (fit.axis is None or fit.axis.means[0] < fit.axis.means[1])
        left, right = (bins.high, bins.low) if backwards else (bins.low, bins.high)
        transform = Transform.spanning(rect, left, right, 0, top)
        edges = np.repeat(bins.low + bins.width * np.arange(bins.count + 1), 2)
        bars: list[Mark] = []
        lines: list[Mark] = []
        for place, index in enumerate(fit.classes):
            colour = style.class_colour(index, document.classes[index])
            heights = np.concatenate([[0], np.repeat(histogram.counts[index], 2), [0]])
            bars.append(
                Area([transform.to_page(np.array([edges, heights]).T)], colour.faded(0.42), smooth=False)
            )
            if axis:
                curve = transform.to_page(
                    np.array([unit * (axis.means[place] + _Z), weights[place] / unit * _BELL]).T
                )
                lines.append(Lines([curve], style.text_colour(colour), 1.4 * style.scale))
        cuts, rejected = _cuts(fit.rule, axis, transform, unit)
        if document.show.boundaries:
            bars.append(Boxes(rejected, style.ink.faded(BAND_OPACITY)))
        width = (2 if len(cuts) < 4 else 1) * style.scale
        for x in map(transform.page_x, cuts if document.show.boundaries else ()):
            lines.append(Lines([np.array([[x, rect.top], [x, rect.bottom]])], style.ink, width))
            if fit.has_threshold and style.knobs:
                lines.append(knob_at(np.array([x, rect.top + 8 * style.scale]), style.ink, style))
        legend: list[LegendEntry] = []
        if axis and axis.by_hand and len(axis.means) == 2:
            brackets, legend = _gap_and_spreads(analysis, axis, transform, unit, style)
            lines += brackets
        counts = ticks(0, top, rect.height / (24 * style.scale), least_step=1)
        marks: list[Mark] = [
            Clipped(rect, bars + lines),
            outline(rect, style),
            *_titles(analysis, rect, style),
            bottom_axis(rect, x_ticks(transform, style), _scale_title(axis) * large, style),
            left_axis(rect, counts, "points", style),
        ]

        def cut_at(page: Floats) -> Edit:
            score = float(transform.to_data(page)[0]) / unit
            return partial(
                decisions.set_threshold, threshold=threshold_at(axis.log_ratio(score) if axis else score)
            )

        slide = why_no_threshold(fit) or Slide("Move the cut-off", cut_at)
        return Drawing(marks, transform=transform, slide=slide, legend=legend)


def _cuts(
    rule: DecisionRule, axis: ScoreAxis | None, transform: Transform, unit: float
) -> tuple[list[float], list[Rect]]:
    """Return the scores at which the class changes, and the stretches of the page that are rejected."""
    if rule.decision_offsets is not None and not rule.rejects:
        return [unit * cut for cut in axis.cuts] if axis else [math.log(rule.threshold or 1)], []
    rect = transform.rect

    def along(chosen: DecisionRule) -> SampledRegions:
        def decide(offsets: Floats) -> Ints:
            scores = transform.to_data(offsets + transform.centre)[:, 0] / unit
            return chosen.choose(axis.class_scores(scores) if axis else np.array([scores, 0 * scores]))

        return sample_line(decide, rect.width / 2, rect.height / 2, NO_LANDMARKS)

    cuts = [
        float(transform.to_data(line[0] + transform.centre)[0])
        for line in along(rule.without_rejection).boundaries
    ]
    bands = along(rule).outlines.get(REJECTED, [])
    return cuts, [
        rect._replace(left=loop[0, 0] + transform.centre[0], width=float(np.ptp(loop[:, 0])))
        for loop in bands
    ]


def _scale_title(axis: ScoreAxis | None) -> str:
    if axis is None:
        return "log ratio f(x)"
    return "distance along the axis" if axis.by_hand else "score, in standard deviations within the classes"


def _gap_and_spreads(
    analysis: Analysis, axis: ScoreAxis, transform: Transform, unit: float, style: Style
) -> tuple[list[Mark], list[LegendEntry]]:
    """Mark the gap between the two means and each class's own standard deviation. Name any pooled one."""
    fit, rect, scale = analysis.plane, transform.rect, style.scale
    own = (own_covariance(each, fit.settings.ddof) for each in axis.estimate.moments)
    spreads = [unit * math.sqrt(abs(float(axis.weights @ each @ axis.weights))) for each in own]
    middles, y = [transform.page_x(unit * mean) for mean in axis.means], rect.top + 20 * scale
    marks: list[Mark] = [Lines([np.array([[x, y] for x in middles])], style.ink, 1.4 * scale)]
    marks.append(
        Lines([np.array([[x, y - 4 * scale], [x, y + 16 * scale]]) for x in middles], style.ink, scale)
    )
    legend = [LegendEntry(f"gap {number(unit * abs(axis.means[0] - axis.means[1]))}", style.ink, 1.4 * scale)]
    for place, (index, middle, spread) in enumerate(zip(fit.classes, middles, spreads, strict=True)):
        colour, half = (
            style.text_colour(style.class_colour(index, analysis.document.classes[index])),
            spread * transform.matrix[0, 0],
        )
        level = y + (7 + 6 * place) * scale
        marks.append(Lines([np.array([[middle - half, level], [middle + half, level]])], colour, 3 * scale))
        legend.append(LegendEntry(f"spread ±{number(spread)}", colour, 3 * scale))
    if fit.settings.within == "pooled":  # which is then what Φ divides by
        legend.append(LegendEntry(f"pooled ±{number(unit)}"))
    return marks, legend


def _empty(analysis: Analysis, rect: Rect, style: Style) -> Iterator[Mark]:
    equal_means = len(analysis.document.points.moments) > 1
    reason = (
        "The means are equal: there is no Fisher axis." if equal_means else "It needs points of two classes."
    )
    yield outline(rect, style)
    yield from _titles(analysis, rect, style)
    x, y = rect.centre
    text, size = fitted(reason, rect.width - 8, style, style.text_size)
    yield Label(text, x, y, style.muted, size, 0.5)


def _titles(analysis: Analysis, rect: Rect, style: Style) -> Iterator[Mark]:
    axis, rule, figures = analysis.histogram_fit.axis, analysis.histogram_fit.rule, []
    if rule and rule.threshold and analysis.full.has_threshold:
        if analysis.shows_log_ratio or (axis and rule.threshold != 1):
            figures.append(f"odds T = {number(rule.threshold)}")
    if axis and not analysis.shows_log_ratio:
        terms = " / ".join(map(number, axis.phi_terms)) + " = " if axis.by_hand else ""
        figures.append(f"criterion Φ = {terms}{number(axis.phi)}")
    room, y = heading_room(rect, style), rect.top - 11 * style.scale
    text = "    ".join(figures)
    if room.width < _NARROW * style.scale:  # the margin over the counts is then used too
        room = room.inset(-40 * style.scale, 0, 0, 0)
    else:
        text = text.replace("criterion", "Fisher's criterion")
    text, size = shrunk(text, room.width, style, style.text_size, bold=True)
    width = 20 * math.ceil(style.measure(text, size, True) / 20)
    yield _title(_wordings(analysis), room._replace(width=room.width - width - 4), y, style)
    if text:
        label = Label(text, rect.right, y, style.accent, size, 1, bold=True)
        yield Group(room._replace(left=room.right - width - 2, width=width + 2), [label])


def _wordings(analysis: Analysis) -> tuple[str, ...]:
    """Say what is counted, from the fullest way to the briefest."""
    axis, fit = analysis.histogram_fit.axis, analysis.full
    if analysis.shows_log_ratio:
        what = f"{fit.short_title}'s log ratio f(x)" if fit.is_gaussian else f"{fit.short_title}'s f(x)"
        return f"Histogram of {what}; the end bins hold the tails", f"Histogram of {what}", what, "f(x)"
    if axis and axis.by_hand:
        title = "Turned axis of this plane" if analysis.projection else "Turned axis"
        return f"{title}, in the data's units", title, "Turned axis"
    title = "Fisher axis"
    if axis and analysis.projection:
        title += f" of all {analysis.document.dimension:,} features"
    wordings = f"Histogram on the {title}", f"On the {title}", title, "Fisher axis"
    if axis and analysis.document.show.boundaries:
        return f"{wordings[0]}, with Fisher's {'cuts' if len(axis.means) > 2 else 'cut'}", *wordings
    return wordings


@lru_cache(maxsize=4)
def _title(wordings: tuple[str, ...], room: Rect, y: float, style: Style) -> Group:
    fitting = [each for each in wordings if style.measure(each, style.text_size, False) <= room.width]
    return Group(room, [Label(each, room.left, y, style.ink, style.text_size) for each in fitting[:1]])
