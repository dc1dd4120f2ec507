"""The table of views, and drawing them with their legends: on the stage, and in the band of small ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from gdaviz.figure.axes import LEFT_MARGIN, RIGHT_MARGIN
from gdaviz.figure.legend import KEY_ROW, Key
from gdaviz.figure.marks import Group, Rect
from gdaviz.figure.style import Style
from gdaviz.figure.views.chart import notice
from gdaviz.figure.views.comparison import ComparisonView
from gdaviz.figure.views.covariance import CovarianceView
from gdaviz.figure.views.histogram import HistogramView
from gdaviz.figure.views.images import ImagesView
from gdaviz.figure.views.pairs import PairsView
from gdaviz.figure.views.permutation import PermutationView
from gdaviz.figure.views.phi_curve import PhiView
from gdaviz.figure.views.plane import PlaneView
from gdaviz.figure.views.qq import QuantileView
from gdaviz.figure.views.reductions import ReductionView
from gdaviz.figure.views.roc import CutoffView, RocView
from gdaviz.figure.views.simulations import LearningCurveView, SamplesView
from gdaviz.figure.views.slice import SliceView
from gdaviz.figure.views.space import SpaceView
from gdaviz.figure.views.surface import SurfaceView
from gdaviz.figure.views.tuning import TuningView
from gdaviz.figure.views.view import Drawing, View, ViewContext, chart_margins
from gdaviz.model.analysis import Analysis
from gdaviz.model.showing.display import ViewName

VIEWS: dict[ViewName, View] = {
    "plane": PlaneView(),
    "densities": SurfaceView("densities"),
    "scores": SurfaceView("scores"),
    "posteriors": SurfaceView("posteriors"),
    "slice": SliceView(),
    "space": SpaceView(),
    "pairs": PairsView(),
    "qq": QuantileView(),
    "covariance": CovarianceView(),
    "images": ImagesView(),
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
    "permutation": PermutationView(),
    "stepwise": ReductionView("stepwise"),
    "components": ReductionView("pca"),
}
_GAP, _NARROWEST_LEGEND = 46, 120
_MOST_OF_LEGEND = 0.3  # of a view's height
_UPRIGHT, _WIDEST_STACK = (
    1.1,
    1.8,
)  # width over height, under which the stage's views or the band's are stacked


def band_views(analysis: Analysis) -> list[ViewName]:
    """List the small views. The table of compared models takes the histogram's place."""
    show = analysis.document.show
    names = [name for name, view in VIEWS.items() if name not in show.stage and view.in_band(analysis)]
    if "table" in names:
        return [name for name in names if name != "histogram"]
    return names if show.has_histogram else []


def draw_view(name: ViewName, context: ViewContext, rect: Rect) -> Drawing:
    """Draw a view with its legend, or in its place the reason why it does not apply.

    The legend stands in room that the view has spare, or else takes rows from under it.
    """
    view, style = VIEWS[name], context.style
    if reason := view.why_not(context.analysis):
        return notice(view.title, reason, rect, style)
    pitch, rows = KEY_ROW * style.scale, context.legend_rows.get(name, view.legend_rows)

    def above(rows: int) -> Drawing:
        return view.draw(context, rect.inset(0, 0, 0, rows * pitch) if rows else rect)

    drawing = above(rows)
    if not (drawing.legend or rows):
        return drawing
    under = rect.inset(LEFT_MARGIN * style.scale, 0, RIGHT_MARGIN * style.scale, 0)
    key, wanted = Key.of(drawing.legend, under.width, style), view.legend_rows
    if drawing.legend and not _in_spare_room(drawing, style):
        wanted = max(min(key.rows, int(_MOST_OF_LEGEND * rect.height / pitch)), wanted)
    if wanted != rows and not context.holds_still:
        other = above(wanted)
        if wanted or not other.legend or _in_spare_room(other, style):
            drawing, rows = other, wanted
        else:  # the room was spare only because of those rows
            wanted = rows
    legend = _in_spare_room(drawing, style)
    if rows or not legend:
        legend = key.drawn(under._replace(top=rect.bottom - rows * pitch - 2, height=rows * pitch), style)
    return replace(drawing, marks=[*drawing.marks, legend], legend_rows=rows, is_provisional=wanted != rows)


def _in_spare_room(drawing: Drawing, style: Style) -> Group | None:
    room, pitch = drawing.spare, KEY_ROW * style.scale
    if room is None or room.width < _NARROWEST_LEGEND * style.scale:
        return None
    key = Key.of(drawing.legend, room.width, style, stacked=True)
    return key.drawn(room, style) if key.rows * pitch <= room.height else None


def draw_stage(context: ViewContext, rect: Rect) -> dict[ViewName, Drawing]:
    """Draw the main view, or two in equal halves."""
    return _in_equal_parts(
        context.analysis.document.show.stage, context, rect, rect.width < _UPRIGHT * rect.height
    )


def _in_equal_parts(
    names: Sequence[ViewName], context: ViewContext, rect: Rect, is_column: bool
) -> dict[ViewName, Drawing]:
    across, down = (0, rect.height / len(names)) if is_column else (rect.width / len(names), 0)
    drawings = {}
    for before, name in enumerate(names):
        after = len(names) - 1 - before
        drawings[name] = draw_view(
            name, context, rect.inset(before * across, before * down, after * across, after * down)
        )
    return drawings


def draw_band(context: ViewContext, rect: Rect) -> dict[ViewName, Drawing]:
    """Draw the small views: in a column, or in a row in which the first takes all the room that is left."""
    names, margins, drawings = band_views(context.analysis), chart_margins(context.style), {}
    if len(names) > 1 and rect.width < _WIDEST_STACK * rect.height:
        return _in_equal_parts(names, context, rect, is_column=True)
    for name in reversed(names[1:]):
        room = rect.inset(*margins)
        width = min((VIEWS[name].aspect or 1.6) * room.height, room.width / 3)
        drawings[name] = draw_view(name, context, rect.inset(room.width - width, 0, 0, 0))
        rect = rect.inset(0, 0, width + _GAP * context.style.scale, 0)
    return drawings | {name: draw_view(name, context, rect) for name in names[:1]}
