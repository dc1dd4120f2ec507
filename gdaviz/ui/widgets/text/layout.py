"""The one line breaker, for the tabs' numbers and notes and for a lesson's words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from gdaviz.figure.live_numbers import MATHS
from gdaviz.figure.style import Colour
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import only_if
from gdaviz.ui.widgets.fonts import Face
from gdaviz.ui.widgets.text import boxes
from gdaviz.ui.widgets.text.boxes import Box, Glyphs

# A minus with nothing to take from, which the typesetter would space as a subtraction.
_UNARY = re.compile(
    r"(^|[(\[,;=<>&]|\\(?:\\|approx|leq?|geq?|to|begin\{\w+\})(?![a-zA-Z]))\s*(-|\\pm(?![a-zA-Z]))"
)
_NESTING = re.compile(r"[{}]|\\(?:left|right|begin|end)(?![a-zA-Z])|\\sqrt(?!\s*[{\[])")
_DEEPEST = 6  # each level of nesting multiplies the time that typesetting takes
_LARGEST, _TALLEST = 80, 4.0  # a formula that is drawn at all, and one that is not scaled down, in text sizes
_NO_PIXELS = 1e-9  # the ratio at which a formula is only measured
_MATHS_SIZE = 1.12  # the formulas' typeface looks smaller than Inter at one size


class Placed(NamedTuple):
    x: int
    baseline: int
    glyphs: Glyphs
    text: str
    joint: str  # what parts it from the box before, in plain text


class TextBlock(NamedTuple):
    """A line or a paragraph, whose boxes are placed from its own top."""

    top: int
    height: int
    placed: Sequence[Placed]


class Word(NamedTuple):
    """Boxes that stay on one line if they can."""

    boxes: Sequence[Box]
    gap: int  # after it
    joint: str = " "  # before it, in plain text
    inner_gap: int = 0
    is_displayed: bool = False  # in the middle of a line of its own


def place_line(
    row: Sequence[tuple[int, Box, str]], top: int, least: tuple[int, int] = (0, 0)
) -> tuple[list[Placed], int]:
    """Put boxes, each with its x and its joint, on one baseline. Return them, and the line's bottom."""
    baseline = top + max(least[0], *(box.glyphs.ascent for _, box, _ in row))
    placed = [Placed(x, baseline, *box, joint) for x, box, joint in row]
    return placed, baseline + max(least[1], *(box.glyphs.descent for _, box, _ in row))


def break_lines(words: Sequence[Word], width: int, indent: int = 0) -> Iterator[list[tuple[int, Box, str]]]:
    """Yield rows for `place_line`. Lines after the first start at the indent."""
    row: list[tuple[int, Box, str]] = []
    x = 0
    for word in words:
        needed = sum(box.glyphs.width + word.inner_gap for box in word.boxes) - word.inner_gap
        if word.is_displayed:
            if row:
                yield (row)
            yield [(max(width - needed, 0) // 2, word.boxes[0], word.joint)]
            row, x = [], 0
            continue
        for place, box in enumerate(word.boxes):
            if row and x + (box.glyphs.width if place else needed) > width:
                yield row
                row, x = [], max(min(indent, width - needed), 0)
            row.append((x, box, (" " if word.inner_gap else "") if place else word.joint))
            x += box.glyphs.width + word.inner_gap
        x += word.gap - word.inner_gap
    if row:
        yield row


@lru_cache(maxsize=256)
def split_words(
    text: str, face: Face, colour: Colour, width: int, ratio: float | None = None
) -> tuple[Word, ...]:
    """Cut a text into words. With a device pixel `ratio`, $maths$ and $$maths$$ are typeset."""
    words: list[list[Box]] = [[]]
    displayed = set()  # places among the words
    text = re.sub(r"[^\S\N{NBSP}]+", " ", text).strip()
    for place, run in enumerate(MATHS.split(text) if ratio else [text]):
        if ratio and place % 2 and (formula := _formula(run, face, colour, width, ratio)):
            if run.startswith("$$"):
                displayed.add(len(words))
                words += [[formula], []]
            else:
                words[-1].append(formula)
            continue
        run = run.replace(r"\$", "$") if ratio and not place % 2 else run
        for count, word in enumerate(run.split(" ")):
            if count:
                words.append([])
            # One that is wider than a line, or in a script without spaces, can break anywhere.
            pieces = [word] if face.width(boxes.shown(word)) <= width else boxes.shown(word)
            words[-1] = words[-1] + [boxes.words(piece, face, colour) for piece in pieces if piece]
    # Each box's width is rounded up, by half a pixel on average.
    gap = round(face.width(" ") - 0.4)
    return tuple(Word(word, gap, is_displayed=place in displayed) for place, word in enumerate(words) if word)


def _formula(typed: str, face: Face, colour: Colour, width: int, ratio: float) -> Box | None:
    """Typeset a formula. Return None where that cannot be done, or not in reasonable time and memory."""
    signs = 2 if typed.startswith("$$") else 1
    latex = _UNARY.sub(r"\1{\2}", typed[signs:-signs].strip())
    if signs == 1:  # or the typesetter would put a sum's limits above and below it
        latex = re.sub(r"\\(sum|prod)(?=\s*[_^])", r"\\\1\\nolimits", latex)
    opens = (-1 if mark in ("}", r"\right", r"\end") else 1 for mark in _NESTING.findall(latex))
    if max(accumulate(opens), default=0) > _DEEPEST:
        return None
    style = only_if(signs == 1, r"\textstyle ") + latex, typed, round(_MATHS_SIZE * face.pixels), colour
    try:
        measured = boxes.formula(*style, _NO_PIXELS).glyphs
    except InputError:
        return None
    height = measured.ascent + measured.descent
    if min(measured.width, height) <= 0 or max(measured.width, height) > _LARGEST * face.pixels:
        return None
    return boxes.joined(
        [boxes.formula(*style, ratio)], 0, min(width, measured.width * _TALLEST * face.pixels / height)
    )


def plain_text(placed: Sequence[Placed]) -> str:
    """Join the boxes' texts. Numbers in it are still marked, for `shown` or `copied` to settle."""
    return re.sub(
        r"\n +| +(?=[ \n])", lambda gap: gap[0].strip(" "), "".join(each.joint + each.text for each in placed)
    ).strip()
