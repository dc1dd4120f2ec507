"""The one layout, of the screen and of exports: the stage, the band of small views, and cards at the side.

Equal scales leave a wide stage empty at its ends. So cards stand in that width, and where there is enough of
it, the band stands under them and leaves the stage the whole height.
"""

from collections.abc import Sequence
from typing import NamedTuple

from gdaviz.figure.marks import Rect
from gdaviz.figure.views.comparison import table_height
from gdaviz.figure.views.registry import band_views
from gdaviz.model.analysis import Analysis

GAP = 6  # pixels around a card
_CARD_WIDTH = 226
_MOST_OF_SIDE = 0.52  # of the page's width
_WIDE = 1.7  # a page's width over its height, from which the band may stand at the side
_BAND_SHARE = 0.32  # of the width, when it does
_TABLE_WIDTH = 450  # pixels, for the table of models at the side
_LEAST_VIEW, _TALLEST_VIEW = 112, 232  # pixels, for each of its views


class Size(NamedTuple):
    width: float
    height: float


class Rooms(NamedTuple):
    stage: Rect
    band: Rect | None
    side: Rect | None  # for the cards
    cards: list[Rect]  # from the side's corner. With too many, they run on below its bottom

    @property
    def is_band_beside(self) -> bool:
        return self.band is not None and self.band.left > self.stage.left


def card_scale(scale: float) -> float:
    """Return the scale of a card's type, which grows less than the picture's."""
    return float(min(scale, scale**0.7))


def card_width(scale: float) -> int:
    return round(_CARD_WIDTH * card_scale(scale))


def band_height(analysis: Analysis, scale: float, room: float) -> int:
    """Return how much of the room's height the band takes under the stage. An empty one takes none."""
    names, share = band_views(analysis), analysis.document.show.band
    if not names:
        return 0
    if share:
        return round(share * room)
    table = table_height(analysis, scale) if "table" in names else 0
    own = table if names == ["table"] else max(round(92 + 44 * scale), table)
    return min(own, round((0.45 if table else 0.34) * room))


def share_out(
    analysis: Analysis, page: Rect, scale: float, cards: Sequence[Size], has_band: bool = True
) -> Rooms:
    """Give the stage, the band and cards of those sizes their rooms."""
    height = band_height(analysis, scale, page.height) if has_band else 0
    width = min(max((card.width for card in cards), default=0), _MOST_OF_SIDE * page.width - 2 * GAP)
    if height and (beside := _with_band_beside(analysis, page, scale, cards, width)):
        return beside
    columns = max(int(_MOST_OF_SIDE * page.width // (width + 2 * GAP)), 1)
    rects = _stacked(cards, width, page.height, columns)
    side = round(max((rect.right + GAP for rect in rects), default=0))
    left = page.inset(0, 0, side, 0)
    return Rooms(
        left.inset(0, 0, 0, height),
        left.inset(0, page.height - height, 0, 0) if height else None,
        page.inset(page.width - side, 0, 0, 0) if cards else None,
        rects,
    )


def _with_band_beside(
    analysis: Analysis, page: Rect, scale: float, cards: Sequence[Size], width: float
) -> Rooms | None:
    """Set the band at the side, under cards of that width. None if it would not fit there."""
    if not _may_stand_beside(analysis, page):
        return None
    views, free = band_views(analysis), page.height - sum(card.height + GAP for card in cards)
    if views == ["table"]:
        side, least = round(_TABLE_WIDTH * scale), table_height(analysis, scale)
        most = least
    elif "table" in views:
        return None
    else:
        side = round(max(width + 2 * GAP, _BAND_SHARE * page.width))
        least, most = (round(len(views) * each * scale) for each in (_LEAST_VIEW, _TALLEST_VIEW))
    if free < least or side > _MOST_OF_SIDE * page.width:
        return None
    stage, column = page.inset(0, 0, side, 0), page.inset(page.width - side, 0, 0, 0)
    height = round(min(free - GAP, most))
    below = 0 if cards else (page.height - height) // 2
    band = column.inset(0, page.height - height - below, 0, below)
    above = column.inset(0, 0, 0, height) if cards else None
    return Rooms(stage, band, above, _stacked(cards, side - 2 * GAP, page.height, 1))


def _may_stand_beside(analysis: Analysis, page: Rect) -> bool:
    show = analysis.document.show
    is_one_plane = (
        len(show.stage) == 1 and show.compare in ("off", "overlay") and analysis.document.dimension > 1
    )
    is_wide = page.width > _WIDE * page.height
    return is_one_plane and is_wide and show.band is None


def _stacked(cards: Sequence[Size], width: float, height: float, most_columns: int) -> list[Rect]:
    """Set the cards under each other, and go on in a further column when one is full."""
    bottoms, rects = [0.0], []
    for card in cards:
        column = len(bottoms) - 1
        if bottoms[column] and bottoms[column] + card.height + GAP > height:
            if len(bottoms) < most_columns:
                bottoms.append(0)
            column = bottoms.index(min(bottoms))
        rects.append(Rect(GAP + column * (width + GAP), bottoms[column] + GAP, width, card.height))
        bottoms[column] += card.height + GAP
    return rects
