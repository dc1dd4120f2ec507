"""The classes' scores on the Fisher axis, or the model's log ratio, with the cuts between them."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from gdaviz.figure.axes import bottom_axis, heading_room, left_axis, outline, x_ticks
from gdaviz.figure.frame import Frame
from gdaviz.figure.marks import Area, Clipped, Dots, Group, Label, Lines, Mark, Rect, Symbol
from gdaviz.figure.numbers import number
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened
from gdaviz.figure.ticks import ticks
from gdaviz.model.analysis import Analysis

_HEADROOM = 1.2  # the height goes up and down by such steps, and so holds still in most drags
_Z = 3.6 * np.sinh(np.linspace(-1.2, 1.2, 33)) / math.sinh(1.2)  # closest at the peak, which bends most
_BELL = np.exp(-_Z * _Z / 2) / math.sqrt(2 * math.pi)


def draw(analysis: Analysis, rect: Rect, style: Style) -> tuple[Frame, list[Mark]]:
    histogram, fit, document = analysis.histogram, analysis.fit, analysis.document
    assert histogram and fit
    bins, axis = histogram.bins, None if analysis.shows_log_ratio else analysis.axis
    # Weighted by the priors, so that the curves cross at the cut.
    weights = fit.classifier.priors * fit.count * bins.width
    tallest = max(histogram.counts.max(), weights.max() * _BELL.max() if axis else 0)
    top = _HEADROOM ** math.ceil(math.log(tallest, _HEADROOM) + 0.4)
    # f(x) is high for the first class. It runs backwards where that keeps the classes on their sides.
    backwards = axis is None and (analysis.axis is None or analysis.axis.means[0] < analysis.axis.means[1])
    left, right = (bins.high, bins.low) if backwards else (bins.low, bins.high)
    frame = Frame.spanning(rect, left, right, 0, top)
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
    cuts = axis.cuts if axis else [math.log(document.settings.threshold)]
    width = (2 if len(cuts) < 4 else 1) * style.scale
    for x in map(frame.page_x, cuts if document.show.boundaries else ()):
        lines.append(Lines([np.array([[x, rect.top], [x, rect.bottom]])], style.ink, width))
        if analysis.has_threshold:
            knob = Symbol("circle", 10 * style.scale, style.ground, style.ink, 2 * style.scale)
            lines.append(Dots(np.array([[x, rect.top + 8 * style.scale]]), knob))
    counts = ticks(0, top, rect.height / (24 * style.scale), least_step=1)
    return frame, [
        Clipped(rect, bars + lines),
        outline(rect, style),
        *_titles(analysis, rect, style),
        bottom_axis(rect, x_ticks(frame, style), "", style),
        left_axis(rect, counts, "points", style),
    ]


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
    axis, settings = analysis.axis, analysis.document.settings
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
        title += (
            ", with Fisher's cut" + "s" * (len(axis.means) > 2) if analysis.document.show.boundaries else ""
        )
        figures = f"Φ = {number(axis.phi)}"
    if analysis.has_threshold and (analysis.shows_log_ratio or settings.threshold != 1):
        figures = f"T = {number(settings.threshold)}    {figures}".strip()
    room, y = heading_room(rect, style), rect.top - 11 * style.scale
    width = 20 * math.ceil(style.measure(figures, style.text_size, True) / 20)
    yield _title(title, room._replace(width=room.width - width - 4), y, style)
    if figures:
        label = Label(figures, rect.right, y, style.accent, style.text_size, 1, bold=True)
        yield Group(room._replace(left=room.right - width - 2, width=width + 2), [label])


@lru_cache(maxsize=4)
def _title(title: str, room: Rect, y: float, style: Style) -> Group:
    return Group(
        room,
        [
            Label(
                shortened(title, room.width, style, style.text_size), room.left, y, style.ink, style.text_size
            )
        ],
    )
