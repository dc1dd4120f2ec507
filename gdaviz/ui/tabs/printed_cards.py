"""A scene's cards of numbers as they are exported, with the same words as on screen."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from PySide6.QtGui import QPainter

from gdaviz.figure.cards.card import FigureCard
from gdaviz.figure.marks import Mark, Rect, Typeset
from gdaviz.figure.rooms import Size, card_scale, card_width
from gdaviz.figure.style import Style
from gdaviz.model.analysis import Analysis
from gdaviz.model.course.reading import Reader
from gdaviz.model.showing.annotations import FloatingName
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.readouts import READOUTS
from gdaviz.ui.tabs.settings_cards import SETTINGS_CARDS
from gdaviz.ui.widgets.fonts import Face
from gdaviz.ui.widgets.text.layout import TextBlock
from gdaviz.ui.widgets.text.page import Page, TextStyle

_PAD = 9
_RATIO = 6  # pixels of a formula's image to a page pixel


def printed_cards(analysis: Analysis, style: Style, names: Collection[FloatingName]) -> list[FigureCard]:
    """Lay out those cards, with values for controls, and no numbers that a hidden boundary keeps back."""
    writers = list(_writers(analysis, names))
    if not writers:
        return []
    store, scale, width = Store(style, analysis.document), card_scale(style.scale), card_width(style.scale)
    text, small = round(13 * scale), round(12 * scale)
    faces = (
        Face(text),
        Face(text, "bold"),
        Face(small),
        Face(small),
        Face(round(15 * scale), "math"),
    )
    look = TextStyle(width - 2 * _PAD, _RATIO, *faces, style.ink, style.muted, style.muted, style.faint)
    cards = []
    for title, write in writers:
        page = Page(store, look)
        page.heading(title, ruled=False)
        write(page)
        cards.append(FigureCard(title, Size(width, page.height + _PAD + 2), partial(_marks, page.blocks)))
    return cards


def _writers(
    analysis: Analysis, names: Collection[FloatingName]
) -> Iterator[tuple[str, Callable[[Page], None]]]:
    for name, readout in READOUTS.items():
        if name in names and (analysis.document.show.tells_decisions or not readout.tells_decisions):
            yield readout.title, partial(readout.put_on, reader=Reader(analysis))
    yield from (card for name, card in SETTINGS_CARDS.items() if name in names)


def _marks(blocks: Sequence[TextBlock], rect: Rect) -> list[Mark]:
    return [Typeset(partial(paint_blocks, blocks, round(rect.left) + _PAD, round(rect.top) + _PAD - 2))]


def paint_blocks(blocks: Sequence[TextBlock], left: int, top: int, painter: QPainter) -> None:
    for block in blocks:
        for x, baseline, glyphs, *_ in block.placed:
            glyphs.draw(painter, left + x, top + block.top + baseline)
