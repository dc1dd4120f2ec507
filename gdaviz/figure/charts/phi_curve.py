"""Fisher's criterion against the angle of the axis."""

import math

import numpy as np

from gdaviz.figure.axes import bottom_axis, left_axis, outline
from gdaviz.figure.frame import Frame
from gdaviz.figure.marks import Dots, Label, Lines, Mark, Rect, Symbol
from gdaviz.figure.numbers import number
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened
from gdaviz.figure.ticks import NO_TICKS, Ticks, ticks
from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Floats

_ANGLES = Ticks((0, 0.5, 1), ("0°", "90°", "180°"), "")


def is_on(analysis: Analysis) -> bool:
    return analysis.axis is not None and analysis.axis.by_hand


def degrees(direction: Floats) -> float:
    """From the first feature's axis, from 0 up to 180."""
    return math.degrees(math.atan2(direction[1], direction[0])) % 180


def draw(analysis: Analysis, rect: Rect, style: Style) -> tuple[Frame, list[Mark]]:
    axis, scale = analysis.axis, style.scale
    assert axis
    best, now = (degrees(axis.fisher.axes[:, 0]), axis.fisher.phi), (degrees(axis.weights), axis.phi)
    # The peak can be far narrower than the even steps.
    around_peak = best[0] + np.outer([-1, 1], np.geomspace(0.02, 12, 14)).ravel()
    angles = np.union1d(np.linspace(0, 180, 61), [*around_peak % 180, best[0], now[0]])
    top, bottom = axis.fisher.phi_terms(np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))]).T)
    frame = Frame.spanning(rect, 0, 180, 0, 1.14 * best[1])
    title = shortened(f"Φ by angle; best {number(best[1])}", rect.width + 10 * scale, style, style.text_size)
    heights = ticks(0, 1.14 * best[1], rect.height / (28 * scale))
    return frame, [
        outline(rect, style),
        Lines([frame.to_page(np.array([angles, top / bottom]).T)], style.accent, 1.4 * scale),
        Dots(frame.to_page(np.array([best])), Symbol("circle", 5 * scale, style.accent, None)),
        Dots(
            frame.to_page(np.array([now])),
            Symbol("circle", 10 * scale, style.ground, style.accent, 2 * scale),
        ),
        Label(title, rect.left, rect.top - 11 * scale, style.ink, style.text_size),
        bottom_axis(rect, _ANGLES, "", style),
        left_axis(rect, NO_TICKS if heights.note else heights, "", style),
    ]
