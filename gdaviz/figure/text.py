"""Fitting words into the room that there is."""

import re

from gdaviz.figure.marks import Label
from gdaviz.figure.style import Style

_LAST_CLAUSE = re.compile(r"(.+)(?:[,;:] | \()")
_SMALLEST = 0.72  # of a text's own size


def fitted(text: str, width: float, style: Style, size: float, bold: bool = False) -> tuple[str, float]:
    """Fit a title to a width, and return it with its size.

    It first shrinks a little, then drops its last clauses, and then shrinks further. Only a text that is
    still too wide, such as a name of dozens of letters, is cut short.
    """
    text = one_line(text)
    while style.measure(text, 0.9 * size, bold) > width and (shorter := _LAST_CLAUSE.match(text)):
        text = shorter[1]
    return shrunk(text, width, style, size, bold)


def shrunk(text: str, width: float, style: Style, size: float, bold: bool = False) -> tuple[str, float]:
    """Fit a name to a width by its size alone, as far as it stays legible."""
    least = max(_SMALLEST * size, min(size, 8))
    while style.measure(one_line(text), size, bold) > width and size - 1 >= least:
        size -= 1
    return shortened(text, width, style, size, bold), size


def one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:300])


def shortened(text: str, width: float, style: Style, size: float, bold: bool = False) -> str:
    """Put a text on one line, and cut it short where it would be wider."""
    text = one_line(text)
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
            lines.append(shortened(word, room, style, size))
    return lines


def title_label(
    text: str, x: float, y: float, width: float, style: Style, align: float = 0.0, bold: bool = False
) -> Label:
    """Write a title in ink, fitted to a width."""
    text, size = fitted(text, width, style, style.text_size, bold)
    return Label(text, x, y, style.ink, size, align, bold)
