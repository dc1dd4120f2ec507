"""Fisher's criterion against the angle of the axis."""

import math
from functools import partial

import numpy as np

from gdaviz.figure.axes import bottom_axis, left_axis, outline
from gdaviz.figure.marks import Dots, Lines, Mark, Rect, Symbol
from gdaviz.figure.numbers import NO_TICKS, Ticks, number, ticks
from gdaviz.figure.shapes import knob_at
from gdaviz.figure.text import title_label
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.chart import chart_area
from gdaviz.figure.views.view import LOOKS, Drawing, Slide, View, ViewContext, chart_margins, is_roomy
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.wording import only_if
from gdaviz.model.edits import options

_ANGLES = Ticks((0, 0.5, 1), ("0°", "180°", "360°"), "")


def degrees(direction: Floats) -> float:
    """Return a direction's angle from the first feature's axis, from 0 up to 360."""
    return math.degrees(math.atan2(direction[1], direction[0])) % 360


class PhiView(View):
    question = LOOKS
    title, aspect = "Φ by angle", 1.9
    help = "Fisher's criterion in every direction of the plane. Drag to turn the axis"

    def why_not(self, analysis: Analysis) -> str | None:
        has_axis = analysis.document.dimension > 1 and analysis.plane.axis
        return None if has_axis else "This needs two features, and two classes whose means differ."

    def in_band(self, analysis: Analysis) -> bool:
        is_turned = analysis.plane.direction is not None and analysis.plane.axis is not None
        return is_turned and analysis.document.show.tells_decisions  # its peak is the answer

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        style, large = context.style, is_roomy(rect, context.style)
        rect = chart_area(rect, style) if large else rect.inset(*chart_margins(style))
        axis, scale = context.analysis.plane.axis, style.scale
        assert axis
        best, now = (degrees(axis.fisher.axes[:, 0]), axis.fisher.phi), (degrees(axis.weights), axis.phi)
        # The peak can be far narrower than the even steps.
        around_peak = best[0] + np.outer([-1, 1], np.geomspace(0.02, 12, 14)).ravel()
        angles = np.union1d(
            np.linspace(0, 360, 121), [*np.add.outer([0, 180], [*around_peak, best[0]]).ravel() % 360, now[0]]
        )
        top, bottom = axis.fisher.phi_terms(
            np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))]).T
        )
        transform = Transform.spanning(rect, 0, 360, 0, 1.14 * best[1])
        title = f"Φ by angle; best {number(best[1])}"
        heights = ticks(0, 1.14 * best[1], rect.height / (28 * scale))
        marks: list[Mark] = [
            outline(rect, style),
            Lines([transform.to_page(np.array([angles, top / bottom]).T)], style.accent, 1.4 * scale),
            Dots(
                transform.to_page(np.array([best, ((best[0] + 180) % 360, best[1])])),
                Symbol("circle", 5 * scale, style.accent, None),
            ),
            knob_at(transform.to_page(np.array(now)), style.accent, style),
            title_label(title, rect.left, rect.top - 11 * scale, rect.width + 10 * scale, style),
            bottom_axis(rect, _ANGLES, only_if(large, "angle of the axis"), style),
            left_axis(rect, NO_TICKS if heights.note else heights, only_if(large, "Φ"), style),
        ]
        turn = Slide(
            "Turn the axis", lambda page: partial(options.turn_to, degrees=transform.to_data(page)[0])
        )
        return Drawing(marks, transform=transform, slide=turn)
