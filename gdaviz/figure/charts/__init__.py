"""The band under the plot: the histogram, and beside it the small charts of instruments that are on."""

from __future__ import annotations

from dataclasses import dataclass

from gdaviz.figure.axes import LEFT_MARGIN, RIGHT_MARGIN
from gdaviz.figure.charts import histogram, phi_curve, roc
from gdaviz.figure.frame import Frame
from gdaviz.figure.marks import Mark, Rect
from gdaviz.figure.style import Style
from gdaviz.model.analysis import Analysis

_GAP = 46


@dataclass(frozen=True, eq=False)
class Charts:
    marks: list[Mark]
    frames: dict[str, Frame]  # of the charts that are drawn, by name


def band_height(scale: float) -> int:
    return round(92 + 44 * scale)


def compose_charts(analysis: Analysis, rect: Rect, style: Style) -> Charts:
    scale, charts = style.scale, Charts([], {})
    room = rect.inset(LEFT_MARGIN * scale, 22 * scale, RIGHT_MARGIN * scale, 22 * scale)
    for name, chart, aspect in (("roc", roc, 1.25), ("phi", phi_curve, 1.9)):
        if chart.is_on(analysis):
            width = min(aspect * room.height, room.width / 3)
            charts.frames[name], marks = chart.draw(analysis, room.inset(room.width - width, 0, 0, 0), style)
            charts.marks.extend(marks)
            room = room.inset(0, 0, width + _GAP * scale, 0)
    if analysis.histogram is None:
        charts.marks.extend(histogram.draw_empty(analysis, room, style))
    else:
        charts.frames["histogram"], marks = histogram.draw(analysis, room, style)
        charts.marks.extend(marks)
    return charts
