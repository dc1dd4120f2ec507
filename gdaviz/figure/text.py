"""Fitting words into the room that there is."""

from gdaviz.figure.marks import Card, Label, Mark, Rect
from gdaviz.figure.style import Colour, Style


def shortened(text: str, width: float, style: Style, size: float, bold: bool = False) -> str:
    """Put a text on one line, and cut it short where it would be wider."""
    text = "".join(letter if letter.isprintable() else " " for letter in text[:300])
    if style.measure(text, size, bold) <= width:
        return text
    length = int(len(text) * max(width, 0) / style.measure(text, size, bold))
    while length > 1 and style.measure(_with_gap(text, length), size, bold) > width:
        length -= 1
    return _with_gap(text, length)


def _with_gap(text: str, length: int) -> str:
    """Cut a text short near its end. The end itself is kept: names often differ only there."""
    return f"{text[: length - length // 4].rstrip()}…{text[len(text) - length // 4 :].lstrip()}"


def wrapped(text: str, room: float, style: Style, size: float) -> list[str]:
    """Break a text into lines that fit the room."""
    lines: list[str] = []
    for word in text.split():
        if lines and style.measure(f"{lines[-1]} {word}", size, False) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def tag_rect(text: str, x: float, y: float, style: Style, align: float = 0.5) -> Rect:
    width, height = style.measure(text, style.small_size, False) + 8 * style.scale, 16 * style.scale
    return Rect(x - align * width, y - height / 2, width, height)


def tag(text: str, rect: Rect, colour: Colour, style: Style) -> list[Mark]:
    """Draw a label that stays readable over points and lines."""
    return [
        Card(rect, style.background.faded(0.82), None, 4 * style.scale),
        Label(text, rect.left + 4 * style.scale, rect.top + rect.height / 2, colour, style.small_size),
    ]


def kept_inside(rect: Rect, outer: Rect) -> Rect:
    left = max(min(rect.left, outer.right - rect.width - 2), outer.left + 2)
    top = max(min(rect.top, outer.bottom - rect.height - 2), outer.top + 2)
    return Rect(left, top, rect.width, rect.height)
