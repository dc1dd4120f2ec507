"""A step's derivation beside the plot: line by line, with terms that light up what they stand for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPalette, QPen

from gdaviz.figure.live_numbers import LIVE
from gdaviz.figure.overlays.highlight import colour_of, highlighted
from gdaviz.figure.style import Colour, Style
from gdaviz.model.course.derivation import Thing, lines_of, pieces
from gdaviz.model.document import Document
from gdaviz.ui.core.store import Store
from gdaviz.ui.lessons.playing import StepState
from gdaviz.ui.lessons.prose import height_of
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.cards import Card
from gdaviz.ui.widgets.fonts import Face, qt_colour
from gdaviz.ui.widgets.text.boxes import Box, Glyphs
from gdaviz.ui.widgets.text.layout import Placed, TextBlock, Word, break_lines, place_line, split_words
from gdaviz.ui.widgets.text.text_view import TextView

_SHARE_OF_WINDOW, _BESIDE_TWO_VIEWS, _MOST_OF_HEIGHT = 0.45, 0.25, 0.53
_NARROWEST = 120
_LARGEST, _SMALLEST = 16, 11  # pixels of text, at a scale of 1


class LaidOut(NamedTuple):
    blocks: list[TextBlock]
    terms: list[tuple[QRect, Thing]]


def lay_out_lines(
    lines: Sequence[str], width: int, size: int, ratio: float, document: Document, style: Style
) -> LaidOut:
    """Set each line under the last. One that starts with = is indented, as is what runs over."""
    laid, top = LaidOut([], []), 0
    for line in lines:
        words, things = list[Word](), dict[Glyphs, Thing]()
        indent = size * line.lstrip("$ ").startswith("=")
        for piece in pieces(line):
            thing = piece.thing_in(document)
            colour = colour_of(thing, document, style)
            for word in split_words(piece.text, Face(size), colour, width - 2 * size, ratio):
                own = [_own(box, style.ink if piece.cancels else None) for box in word.boxes]
                things |= {box.glyphs: thing for box in own if thing is not None}
                words.append(word._replace(boxes=own, is_displayed=False))
        placed, height = list[Placed](), 0
        for row in break_lines(
            [word._replace(joint=" " if at else "\n") for at, word in enumerate(words)], width - indent, size
        ):
            own_row, height = place_line(
                [(x + indent, box, joint) for x, box, joint in row], height + size // 8
            )
            placed += own_row
        for x, baseline, glyphs, *_ in (each for each in placed if each.glyphs in things):
            bounds = QRect(x, top + baseline - glyphs.ascent, glyphs.width, glyphs.ascent + glyphs.descent)
            laid.terms.append((bounds.adjusted(-2, -2, 2, 2), things[glyphs]))
        laid.blocks.append(TextBlock(top, height, placed))
        top += height + size // 2
    return laid


def _own(box: Box, strike: Colour | None) -> Box:
    """Copy a box, whose glyphs are otherwise shared with all that look alike, and perhaps strike it out."""
    glyphs = box.glyphs

    def draw(painter: QPainter, x: int, y: int) -> None:
        glyphs.draw(painter, x, y)
        if strike:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(qt_colour(strike), 1.6))
            painter.drawLine(x, y + glyphs.descent, x + glyphs.width, y - glyphs.ascent)

    return box._replace(glyphs=Glyphs(glyphs.width, glyphs.ascent, glyphs.descent, draw, glyphs.written))


class _Lines(TextView):
    pointed = Signal(object)  # at a thing, or at None

    def __init__(self) -> None:
        super().__init__("The derivation's lines", QPalette.ColorRole.Window, margin=6)
        self.setMouseTracking(True)
        self.terms: list[tuple[QRect, Thing]] = []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        at = event.position().toPoint()
        self.pointed.emit(
            next((thing for rect, thing in self.terms if rect.translated(6, 0).contains(at)), None)
        )

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)


class DerivationCard:
    """It has room for all its lines from the start, so that revealing one moves nothing."""

    def __init__(self, store: Store, canvas: Canvas) -> None:
        self._store, self._canvas, self.lines = store, canvas, _Lines()
        self.card = canvas.cards.add(Card("Derivation", self.lines), on_top=True)
        self._fitted: tuple[object, ...] = ()
        self._written: tuple[object, ...] = ()
        self._size = _LARGEST
        self._lit: Thing | None = None
        self.lines.pointed.connect(self._light)

    def follow(self, visit: StepState | None, fill: Callable[[str], str] = str) -> None:
        lines = lines_of(visit.step.derivation) if visit else []
        self.card.setVisible(bool(lines))
        if not (visit and lines):
            self._light(None)
            return
        store, window = self._store, self._canvas.window()
        room = (self._canvas.parentWidget() or window).width()  # that panels and the editor leave
        share = _SHARE_OF_WINDOW if len(visit.step.scene.show.stage) == 1 else _BESIDE_TWO_VIEWS
        width, ratio = max(round(share * room), _NARROWEST), self.lines.devicePixelRatioF()
        lay_out = partial(lay_out_lines, width=width, ratio=ratio, document=store.document, style=store.style)
        if self._fitted != (fitted := (lines, width, window.height(), store.style.scale)):
            self._fitted, widest = fitted, [LIVE.sub("−00.00", each) for each in lines]
            for size in range(round(_LARGEST * store.style.scale), _SMALLEST - 1, -1):
                self._size, height = size, height_of(lay_out(widest, size=size).blocks)
                if height <= _MOST_OF_HEIGHT * window.height():
                    break
            self.lines.setFixedSize(width + 12, height + 10)
        shown = [fill(each) for each in lines[: visit.lines_shown]]
        if self._written != (written := (shown, fitted, store.style, store.document.classes)):
            self._written, laid = written, lay_out(shown, size=self._size)
            self.lines.set_blocks(laid.blocks)
            self.lines.terms = laid.terms
            self.lines.describe()

    def _light(self, thing: Thing | None) -> None:
        if thing != self._lit:
            self._lit = thing
            self._canvas.light(None if thing is None else partial(highlighted, thing=thing))
