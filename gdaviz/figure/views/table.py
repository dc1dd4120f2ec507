"""The table of views, and their layout: a main one, over a band of small ones."""

from __future__ import annotations

from gdaviz.figure.marks import Rect
from gdaviz.figure.views.chart import notice
from gdaviz.figure.views.comparison import ComparisonView, table_height
from gdaviz.figure.views.histogram import HistogramView
from gdaviz.figure.views.pairs import PairsView
from gdaviz.figure.views.phi_curve import PhiView
from gdaviz.figure.views.plane import PlaneView
from gdaviz.figure.views.qq import QuantileView
from gdaviz.figure.views.roc import CutoffView, RocView
from gdaviz.figure.views.simulations import LearningCurveView, SamplesView
from gdaviz.figure.views.slice import SliceView
from gdaviz.figure.views.space import SpaceView
from gdaviz.figure.views.surface import SurfaceView
from gdaviz.figure.views.tuning import TuningView
from gdaviz.figure.views.view import Drawing, View, ViewContext, chart_margins
from gdaviz.model.analysis import Analysis
from gdaviz.model.display import ViewName

VIEWS: dict[ViewName, View] = {
    "plane": PlaneView(),
    "densities": SurfaceView("densities"),
    "scores": SurfaceView("scores"),
    "posteriors": SurfaceView("posteriors"),
    "slice": SliceView(),
    "space": SpaceView(),
    "pairs": PairsView(),
    "qq": QuantileView(),
    "table": ComparisonView(),
    "histogram": HistogramView(),
    "phi": PhiView(),
    "roc": RocView(),
    "cutoff": CutoffView(),
    "rank": TuningView("rank", "number of Fisher axes"),
    "pooling": TuningView("pooling", "pooling, from QDA at 0 to LDA at 1"),
    "shrinkage": TuningView("shrinkage", "shrinkage γ"),
    "neighbours": TuningView("neighbours", "number of neighbours, k"),
    "samples": SamplesView(),
    "learning": LearningCurveView(),
}
_GAP = 46


def band_views(analysis: Analysis) -> list[ViewName]:
    """List the small views. The table of compared models takes the histogram's place."""
    show = analysis.document.show
    names = [name for name, view in VIEWS.items() if name not in show.stage and view.in_band(analysis)]
    if "table" in names:
        return [name for name in names if name != "histogram"]
    return names if show.has_histogram else []


def band_height(analysis: Analysis, scale: float, room: float) -> int:
    """Return how much of the room's height the band takes, which is none while it is empty."""
    names, share = band_views(analysis), analysis.document.show.band
    if names and share:
        return round(share * room)
    table = table_height(len(analysis.compared_settings), scale) if "table" in names else 0
    return max(round(92 + 44 * scale), table) if names and names != ["table"] else table


def draw_view(name: ViewName, context: ViewContext, rect: Rect) -> Drawing:
    """Draw a view, or in its place the reason why it does not apply."""
    view = VIEWS[name]
    reason = view.why_not(context.analysis)
    return notice(view.title, reason, rect, context.style) if reason else view.draw(context, rect)


def draw_stage(context: ViewContext, rect: Rect) -> dict[ViewName, Drawing]:
    """Draw the main view, or two in equal halves."""
    names = context.analysis.document.show.stage
    width = rect.width / len(names)
    return {
        name: draw_view(name, context, rect.inset(place * width, 0, (len(names) - 1 - place) * width, 0))
        for place, name in enumerate(names)
    }


def draw_band(context: ViewContext, rect: Rect) -> dict[ViewName, Drawing]:
    """Draw the small views. Each takes its own proportions, and the first all the room that is left."""
    names, margins, drawings = band_views(context.analysis), chart_margins(context.style), {}
    for name in reversed(names[1:]):
        room = rect.inset(*margins)
        width = min((VIEWS[name].aspect or 1.6) * room.height, room.width / 3)
        drawings[name] = draw_view(name, context, rect.inset(room.width - width, 0, 0, 0))
        rect = rect.inset(0, 0, width + _GAP * context.style.scale, 0)
    return drawings | {name: draw_view(name, context, rect) for name in names[:1]}
