"""A whole figure, as it is exported: a title, the plot, and the charts under it."""

from collections.abc import Callable

from gdaviz.figure import charts
from gdaviz.figure.layouts import Layout
from gdaviz.figure.marks import Boxes, Label, Mark
from gdaviz.figure.plot import compose_plot
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened
from gdaviz.model.analysis import Analysis


def compose_page(
    analysis: Analysis, layout: Layout, measure: Callable[[str, float, bool], float]
) -> list[Mark]:
    """Of the document's home view."""
    scale = layout.drawn_scale
    style = Style(measure, layout.ground == "dark", scale, layout.ground == "transparent", layout.greyscale)
    marks: list[Mark] = [] if style.transparent else [Boxes([layout.page], style.ground)]
    room = layout.page
    if layout.title:
        title = shortened(layout.title, room.width - 20 * scale, style, 17 * scale, bold=True)
        marks.append(Label(title, room.centre[0], 21 * scale, style.ink, 17 * scale, 0.5, bold=True))
        room = room.inset(0, 36 * scale, 0, 0)
    if layout.panels == "histogram":
        return marks + charts.compose_charts(analysis, room, style).marks
    if layout.panels == "both" and analysis.histogram:
        height = min(charts.band_height(scale), 0.3 * room.height)
        marks += charts.compose_charts(analysis, room.inset(0, room.height - height, 0, 0), style).marks
        room = room.inset(0, 0, 0, height)
    return marks + compose_plot(analysis, analysis.document.home or analysis.framing(), room, style).marks
