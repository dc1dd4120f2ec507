"""The rim of a chart: its outline, tick labels and axis titles."""

from functools import lru_cache

from gdaviz.figure.marks import Boxes, Group, Label, Rect
from gdaviz.figure.numbers import Ticks, ticks
from gdaviz.figure.style import Style
from gdaviz.figure.text import fitted
from gdaviz.figure.transform import Transform

# Margins are fixed, so that a longer tick label never moves the plot.
LEFT_MARGIN = 60
RIGHT_MARGIN = 14
TICK_SPACING = 46


def x_ticks(transform: Transform, style: Style) -> Ticks:
    low, high = transform.ranges[:, 0].tolist()
    return ticks(low, high, transform.rect.width / (TICK_SPACING * style.scale))


def y_ticks(transform: Transform, style: Style) -> Ticks:
    low, high = transform.ranges[:, 1].tolist()
    return ticks(low, high, transform.rect.height / (TICK_SPACING * style.scale))


def hairline(style: Style) -> int:
    return max(round(style.scale - 0.1), 1)


@lru_cache(maxsize=16)
def outline(rect: Rect, style: Style) -> Group:
    thick = hairline(style)
    left, top, width, height = rect.grown(thick)
    across = [(left, y, width, thick) for y in (top, rect.bottom)]
    upright = [(x, top, thick, height) for x in (left, rect.right)]
    return Group(rect.grown(thick), [Boxes(across + upright, style.faint)])


@lru_cache(maxsize=16)
def bottom_axis(rect: Rect, marked: Ticks, title: str, style: Style) -> Group:
    scale = style.scale
    labels = [
        Label(
            text, rect.left + share * rect.width, rect.bottom + 11 * scale, style.muted, style.small_size, 0.5
        )
        for share, text in zip(marked.shares, marked.labels, strict=True)
    ]
    if title:
        text, size = _titled(title, marked, rect.width, style)
        labels.append(Label(text, rect.centre[0], rect.bottom + 27 * scale, style.ink, size, 0.5))
    return Group(Rect(rect.left - 60 * scale, rect.bottom + 3, rect.width + 120 * scale, 36 * scale), labels)


@lru_cache(maxsize=16)
def left_axis(rect: Rect, marked: Ticks, title: str, style: Style) -> Group:
    scale = style.scale
    labels = [
        Label(
            text, rect.left - 6 * scale, rect.bottom - share * rect.height, style.muted, style.small_size, 1
        )
        for share, text in zip(marked.shares, marked.labels, strict=True)
    ]
    if title:
        text, size = _titled(title, marked, rect.height, style)
        x = rect.left - (LEFT_MARGIN - 11) * scale
        labels.append(Label(text, x, rect.centre[1], style.ink, size, 0.5, angle=90))
    reach = LEFT_MARGIN * scale
    return Group(Rect(rect.left - reach, rect.top - 20 * scale, reach - 3, rect.height + 40 * scale), labels)


def heading_room(rect: Rect, style: Style) -> Rect:
    """Return the line of text above a chart."""
    return Rect(rect.left, rect.top - 23 * style.scale, rect.width + 1, 23 * style.scale - 1)


def _titled(title: str, marked: Ticks, room: float, style: Style) -> tuple[str, float]:
    room += 8 * style.scale - style.measure(marked.note, style.text_size, False)
    text, size = fitted(title, room, style, style.text_size)
    return text + marked.note, size
