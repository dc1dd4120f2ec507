"""The table of views, and their layout: a main one, over a band of small ones."""

from __future__ import annotations

from collections.abc import Sequence

from gdaviz.figure.marks import Rect
from gdaviz.figure.views.histogram import HistogramView
from gdaviz.figure.views.learning_curve import LearningCurveView
from gdaviz.figure.views.phi_curve import PhiView
from gdaviz.figure.views.plane import PlaneView
from gdaviz.figure.views.roc import RocView
from gdaviz.figure.views.view import Drawing, View, ViewContext, chart_margins
from gdaviz.model.analysis import Analysis

VIEWS: dict[str, View] = {
    "plane": PlaneView(),
    "histogram": HistogramView(),
    "phi": PhiView(),
    "roc": RocView(),
    "learning": LearningCurveView(),
}
_GAP = 46


def main_views(analysis: Analysis) -> list[str]:
    return ["plane"]


def band_views(analysis: Analysis) -> list[str]:
    return [name for name, view in VIEWS.items() if view.in_band(analysis)]


def band_height(scale: float) -> int:
    return round(92 + 44 * scale)


def draw_row(names: Sequence[str], context: ViewContext, rect: Rect) -> dict[str, Drawing]:
    """Draw views side by side. Each takes its own proportions, and the first all the room that is left."""
    margins, drawings = chart_margins(context.style), {}
    for name in reversed(names[1:]):
        room = rect.inset(*margins)
        width = min((VIEWS[name].aspect or 1.6) * room.height, room.width / 3)
        drawings[name] = VIEWS[name].draw(context, rect.inset(room.width - width, 0, 0, 0))
        rect = rect.inset(0, 0, width + _GAP * context.style.scale, 0)
    return drawings | {name: VIEWS[name].draw(context, rect) for name in names[:1]}
