"""What the charts share: a titled frame with axes and a legend."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gdaviz.figure.axes import LEFT_MARGIN, bottom_axis, left_axis, outline, x_ticks, y_ticks
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Boxes, Clipped, Dots, Label, Lines, Mark, Rect, Symbol
from gdaviz.figure.numbers import Ticks
from gdaviz.figure.style import Colour, Dashes, Style
from gdaviz.figure.text import title_label, wrapped
from gdaviz.figure.transform import Transform
from gdaviz.figure.views.view import Drawing, Slide
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.geometry.sampled import stretches

MOST_FILLED = 8  # classes; the filled curves of more would hide one another
_HEADING, _FOOT, _RIGHT = 29, 40, 16


def chart_area(rect: Rect, style: Style) -> Rect:
    """Return the room inside a large chart's axes."""
    scale = style.scale
    return rect.inset(LEFT_MARGIN * scale, _HEADING * scale, _RIGHT * scale, _FOOT * scale)


@dataclass
class Chart:
    """Gathers a large chart's marks."""

    transform: Transform
    style: Style
    marks: list[Mark] = field(default_factory=list)
    keys: list[LegendEntry] = field(default_factory=list)
    on_top: list[Mark] = field(default_factory=list)  # unclipped, as a knob on the rim must be
    is_stale: bool = False  # faded, while newer figures are worked out
    spare: Rect | None = None  # beside it, for the legend

    def at(self, x: Sequence[float] | Floats, y: Sequence[float] | Floats) -> Floats:
        return self.transform.to_page(np.column_stack([x, y]))

    def curve(self, page: Floats, text: str, colour: Colour, dashes: Dashes = (), marker: str = "") -> None:
        """Draw a line through page positions, broken where one is NaN, and give it a legend entry."""
        width, known = 2 * self.style.scale, ~np.isnan(page.sum(axis=1))
        self.marks.append(Lines(stretches(page, known[:-1] & known[1:]), colour, width, dashes))
        if marker:
            self.marks.append(Dots(page[known], Symbol(marker, 6.5 * self.style.scale, colour, None)))
        self.keys.append(LegendEntry(text, colour, width, dashes))

    def level(self, y: float, text: str, colour: Colour, dashes: Dashes) -> None:
        self.curve(self.at(self.transform.ranges[:, 0], [y, y]), text, colour, dashes)

    def drawing(
        self, title: str, across: str, up: str, ticks: Ticks | None = None, slide: Slide | str | None = None
    ) -> Drawing:
        style, rect, heights = self.style, self.transform.rect, y_ticks(self.transform, self.style)
        grid = [
            (rect.left, round(rect.bottom - share * rect.height), rect.width, 1) for share in heights.shares
        ]
        inside = [Boxes(grid, style.ink.towards(style.background, 0.93)), *self.marks]
        if self.is_stale:
            inside.append(Boxes([rect], style.background.faded(0.65)))
        marks = [
            Clipped(rect, inside),
            outline(rect, style),
            _heading(title, rect, style),
            bottom_axis(rect, ticks or x_ticks(self.transform, style), across, style),
            left_axis(rect, heights, up, style),
            *self.on_top,
        ]
        text = ". ".join([title, *(key.text for key in self.keys)])
        return Drawing(
            marks, transform=self.transform, slide=slide, text=text, legend=self.keys, spare=self.spare
        )


def notice(title: str, message: str, rect: Rect, style: Style) -> Drawing:
    """Draw an empty chart that says why it is empty."""
    area, size = chart_area(rect, style), style.text_size
    lines = wrapped(message, area.width - 2 * size, style, size)
    x, top = area.centre - [0, 0.7 * size * (len(lines) - 1)]
    labels = [
        Label(line, x, top + 1.4 * size * row, style.muted, size, 0.5) for row, line in enumerate(lines)
    ]
    return Drawing([outline(area, style), _heading(title, area, style), *labels], text=f"{title}. {message}")


def named_ticks(transform: Transform, places: Sequence[float], labels: Sequence[str], style: Style) -> Ticks:
    """Label those places along a chart, leaving out any that would touch the one before."""
    low, high = transform.ranges[:, 0].tolist()
    kept: dict[float, str] = {}
    end = -np.inf
    for place, label in zip(places, labels, strict=True):
        share, half = (place - low) / (high - low), style.measure(label, style.small_size, False) / 2
        if share * transform.rect.width - half > end:
            kept[share], end = label, share * transform.rect.width + half + 4 * style.scale
    return Ticks(tuple(kept), tuple(kept.values()), "")


def _heading(title: str, area: Rect, style: Style) -> Label:
    return title_label(
        title, area.left, area.top - 13 * style.scale, area.width + 12 * style.scale, style, bold=True
    )
