"""The ROC curve of the training rows, with the threshold as a point on it."""

import math
from functools import partial

import numpy as np

from gdaviz.figure.axes import bottom_axis, left_axis, outline
from gdaviz.figure.marks import Area, Label, Lines, Mark, Rect
from gdaviz.figure.numbers import Ticks
from gdaviz.figure.shapes import knob_at
from gdaviz.figure.text import shortened
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.view import Drawing, Slide, ViewContext, chart_margins
from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Floats
from gdaviz.model.document import Edit
from gdaviz.model.edits import options
from gdaviz.model.scoring.threshold import threshold_at

_ENDS = Ticks((0, 1), ("0", "1"), "")


class RocView:
    aspect = 1.25

    def in_band(self, analysis: Analysis) -> bool:
        return analysis.document.show.roc and analysis.full.roc is not None

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        analysis, style, rect = context.analysis, context.style, rect.inset(*chart_margins(context.style))
        roc, rule, scale, size = analysis.full.roc, analysis.full.rule, style.scale, style.small_size
        assert roc and rule
        transform, cut = Transform.spanning(rect, 0, 1, 0, 1), math.log(rule.threshold)
        curve = transform.to_page(roc.rates(np.union1d(roc.cuts(most=200), [cut])))
        here = transform.to_page(roc.rates(np.array([cut])))
        name = analysis.document.classes[rule.classes[1]].name
        name = shortened(name, rect.height - 40 * scale, style, size)
        x, y = rect.centre
        marks: list[Mark] = [
            Area([np.vstack([curve, [[rect.right, rect.bottom]]])], style.accent.faded(0.1), smooth=False),
            outline(rect, style),
            Lines([transform.to_page(np.array([[0.0, 0], [1, 1]]))], style.faint, scale),
            Lines([curve], style.accent, 1.4 * scale),
            knob_at(here[0], style.ink, style),
            Label(f"ROC, area {roc.area:.3f}", rect.left, rect.top - 11 * scale, style.ink, style.text_size),
            Label("false alarms", x, rect.bottom + 11 * scale, style.muted, size, 0.5),
            Label(f"{name} found", rect.left - 20 * scale, y, style.muted, size, 0.5, upright=False),
            bottom_axis(rect, _ENDS, "", style),
            left_axis(rect, _ENDS, "", style),
        ]

        def point_at(page: Floats) -> Edit:
            cuts = roc.cuts()
            nearest = cuts[np.square(transform.to_page(roc.rates(cuts)) - page).sum(axis=1).argmin()]
            return partial(options.settings, threshold=threshold_at(float(nearest)))

        return Drawing(marks, transform=transform, slide=Slide("Move the threshold", point_at))
