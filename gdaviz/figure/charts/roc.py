"""The ROC curve of the training rows, with the threshold as a point on it."""

import math

import numpy as np

from gdaviz.figure.axes import bottom_axis, left_axis, outline
from gdaviz.figure.frame import Frame
from gdaviz.figure.marks import Area, Dots, Label, Lines, Mark, Rect, Symbol
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened
from gdaviz.figure.ticks import Ticks
from gdaviz.model.analysis import Analysis

_ENDS = Ticks((0, 1), ("0", "1"), "")


def is_on(analysis: Analysis) -> bool:
    return analysis.document.show.roc and analysis.roc is not None


def draw(analysis: Analysis, rect: Rect, style: Style) -> tuple[Frame, list[Mark]]:
    roc, classifier, scale, size = analysis.roc, analysis.classifier, style.scale, style.small_size
    assert roc and classifier
    frame, cut = Frame.spanning(rect, 0, 1, 0, 1), math.log(classifier.threshold)
    curve = frame.to_page(roc.rates(np.union1d(roc.cuts(most=200), [cut])))
    here = frame.to_page(roc.rates(np.array([cut])))
    name = analysis.document.classes[classifier.classes[1]].name
    name = shortened(name, rect.height - 40 * scale, style, size)
    x, y = rect.centre
    return frame, [
        Area([np.vstack([curve, [[rect.right, rect.bottom]]])], style.accent.faded(0.1), smooth=False),
        outline(rect, style),
        Lines([frame.to_page(np.array([[0.0, 0], [1, 1]]))], style.faint, scale),
        Lines([curve], style.accent, 1.4 * scale),
        Dots(here, Symbol("circle", 10 * scale, style.ground, style.ink, 2 * scale)),
        Label(f"ROC, area {roc.area:.3f}", rect.left, rect.top - 11 * scale, style.ink, style.text_size),
        Label("false alarms", x, rect.bottom + 11 * scale, style.muted, size, 0.5),
        Label(f"{name} found", rect.left - 20 * scale, y, style.muted, size, 0.5, upright=False),
        bottom_axis(rect, _ENDS, "", style),
        left_axis(rect, _ENDS, "", style),
    ]
