"""Cards of numbers that belong to the plane, and stand beside it."""

from gdaviz.figure.cards.card import FigureCard
from gdaviz.figure.cards.decomposition import decomposition_card
from gdaviz.figure.cards.picture import picture_card
from gdaviz.figure.cards.probe import probe_card
from gdaviz.figure.style import Style
from gdaviz.model.analysis import Analysis


def figure_cards(analysis: Analysis, style: Style, is_probing: bool = False) -> list[FigureCard]:
    """List the cards that the document asks for. While the probe is the tool, its card keeps its room."""
    if "plane" not in analysis.document.show.stage:
        return []
    cards = (
        decomposition_card(analysis, style),
        picture_card(analysis, style, is_probing),
        probe_card(analysis, style, is_probing),
    )
    return [card for card in cards if card]
