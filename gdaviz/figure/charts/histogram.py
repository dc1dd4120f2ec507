"""The classes' scores on the Fisher axis, or the model's log ratio, with the cuts between them."""

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.axes import bottom_axis, left_axis, outline, x_ticks
from gdaviz.figure.frame import Frame
from gdaviz.figure.marks import Area, Clipped, Dots, Label, Lines, Mark, Rect, Symbol
from gdaviz.figure.numbers import number
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened
from gdaviz.figure.ticks import ticks
from gdaviz.model.analysis import Analysis
from gdaviz.model.field import stretches
from gdaviz.model.histogram import Bins

_Z = 3.6 * np.sinh(np.linspace(-1.2, 1.2, 33)) / math.sinh(1.2)  # closest at the peak, which bends most
_BELL = np.exp(-_Z * _Z / 2) / math.sqrt(2 * math.pi)


def cuts(analysis: Analysis, bins: Bins) -> list[float]:
    """The scores at which the decision changes."""
    if analysis.shows_log_ratio:
        return [math.log(analysis.document.settings.threshold)]
    if analysis.axis is None:
        return []
    won = stretches(analysis.axis.on_scores, np.array([bins.low]), np.array([bins.high]))
    return [bins.low + first * (bins.high - bins.low) for first, _, _ in won[1:]]


def draw(analysis: Analysis, rect: Rect, style: Style) -> tuple[Frame, list[Mark]]:
    histogram, fit, document = analysis.histogram, analysis.fit, analysis.document
    assert histogram and fit
    bins, axis = histogram.bins, None if analysis.shows_log_ratio else analysis.axis
    # Weighted by the priors, so that the curves cross at the cut.
    weights = fit.classifier.priors * fit.count * bins.width
    tallest = max(histogram.counts.max(), weights.max() * _BELL.max() if axis else 0)
    frame = Frame.spanning(rect, bins.low, bins.high, 0, 1.14 * tallest)
    edges = np.repeat(bins.low + bins.width * np.arange(bins.count + 1), 2)
    bars: list[Mark] = []
    lines: list[Mark] = []
    for place, index in enumerate(fit.classifier.classes):
        colour = style.class_colour(index, document.classes[index])
        heights = np.concatenate([[0], np.repeat(histogram.counts[index], 2), [0]])
        bars.append(Area([frame.to_page(np.array([edges, heights]).T)], colour.faded(0.42), smooth=False))
        if axis:
            curve = frame.to_page(np.array([axis.means[place] + _Z, weights[place] * _BELL]).T)
            lines.append(Lines([curve], style.text_colour(colour), 1.4 * style.scale))
    marks = [Clipped(rect, bars + lines), outline(rect, style), *_titles(analysis, rect, style)]
    for cut in cuts(analysis, bins) if document.show.boundaries else ():
        x = frame.page_x(cut)
        if rect.left <= x <= rect.right:
            marks.append(Lines([np.array([[x, rect.top], [x, rect.bottom]])], style.ink, 2 * style.scale))
            if analysis.has_threshold:
                knob = Symbol("circle", 10 * style.scale, style.ground, style.ink, 2 * style.scale)
                marks.append(Dots(np.array([[x, rect.top + 8 * style.scale]]), knob))
    counts = ticks(0, 1.14 * float(tallest), rect.height / (24 * style.scale), least_step=1)
    marks += [*bottom_axis(rect, x_ticks(frame, style), "", style), *left_axis(rect, counts, "points", style)]
    return frame, marks


def draw_empty(analysis: Analysis, rect: Rect, style: Style) -> Iterator[Mark]:
    equal_means = analysis.fit is not None and len(analysis.fit.moments) > 1
    reason = (
        "The means are equal: there is no Fisher axis." if equal_means else "It needs points of two classes."
    )
    yield outline(rect, style)
    yield from _titles(analysis, rect, style)
    x, y = rect.centre
    yield Label(
        shortened(reason, rect.width, style, style.text_size), x, y, style.muted, style.text_size, 0.5
    )


def _titles(analysis: Analysis, rect: Rect, style: Style) -> Iterator[Mark]:
    axis, settings, size = analysis.axis, analysis.document.settings, style.text_size
    title, figures = "Histogram on the Fisher axis", ""
    if analysis.shows_log_ratio:
        title = f"Histogram of {settings.title}'s log ratio f(x); the end bins hold the tails"
    elif axis and axis.by_hand:
        top, bottom = axis.phi_terms
        title, figures = (
            "Histogram on the turned axis",
            f"Φ = {number(top)} / {number(bottom)} = {number(axis.phi)}",
        )
    elif axis:
        figures = f"Φ = {number(axis.phi)}"
    if analysis.has_threshold and (analysis.shows_log_ratio or settings.threshold != 1):
        figures = f"T = {number(settings.threshold)}    {figures}".strip()
    y = rect.top - 11 * style.scale
    room = rect.width - style.measure(figures, size, True) - 10 * style.scale
    yield Label(shortened(title, room, style, size), rect.left, y, style.ink, size)
    if figures:
        yield Label(figures, rect.right, y, style.accent, size, 1, bold=True)
