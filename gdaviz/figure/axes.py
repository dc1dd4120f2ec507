"""The rim of a chart: its outline, tick labels and axis titles."""

from collections.abc import Iterator

from gdaviz.figure.frame import Frame
from gdaviz.figure.marks import Boxes, Label, Mark, Rect
from gdaviz.figure.style import Style
from gdaviz.figure.text import shortened
from gdaviz.figure.ticks import Ticks, ticks

# Margins are fixed, so that a longer tick label never moves the plot.
LEFT_MARGIN = 60
RIGHT_MARGIN = 14
TICK_SPACING = 46


def x_ticks(frame: Frame, style: Style) -> Ticks:
    low, high = frame.ranges[:, 0].tolist()
    return ticks(low, high, frame.rect.width / (TICK_SPACING * style.scale))


def y_ticks(frame: Frame, style: Style) -> Ticks:
    low, high = frame.ranges[:, 1].tolist()
    return ticks(low, high, frame.rect.height / (TICK_SPACING * style.scale))


def hairline(style: Style) -> int:
    return max(round(style.scale - 0.1), 1)


def outline(rect: Rect, style: Style) -> Boxes:
    thick = hairline(style)
    left, top, width, height = rect.grown(thick)
    across = [(left, y, width, thick) for y in (top, rect.bottom)]
    return Boxes(across + [(x, top, thick, height) for x in (left, rect.right)], style.faint)


def bottom_axis(rect: Rect, marked: Ticks, title: str, style: Style) -> Iterator[Mark]:
    for share, text in zip(marked.shares, marked.labels, strict=True):
        x = rect.left + share * rect.width
        yield Label(text, x, rect.bottom + 11 * style.scale, style.muted, style.small_size, 0.5)
    if title:
        text = _titled(title, marked, rect.width, style)
        yield Label(text, rect.centre[0], rect.bottom + 27 * style.scale, style.ink, style.text_size, 0.5)


def left_axis(
    rect: Rect, marked: Ticks, title: str, style: Style, margin: float = LEFT_MARGIN
) -> Iterator[Mark]:
    for share, text in zip(marked.shares, marked.labels, strict=True):
        y = rect.bottom - share * rect.height
        yield Label(text, rect.left - 6 * style.scale, y, style.muted, style.small_size, 1)
    if title:
        x, text = rect.left - (margin - 11) * style.scale, _titled(title, marked, rect.height, style)
        yield Label(text, x, rect.centre[1], style.ink, style.text_size, 0.5, upright=False)


def _titled(title: str, marked: Ticks, room: float, style: Style) -> str:
    room += 30 * style.scale - style.measure(marked.note, style.text_size, False)
    return shortened(title, room, style, style.text_size) + marked.note
