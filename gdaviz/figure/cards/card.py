"""What a card in a figure is."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from gdaviz.figure.marks import Mark, Rect, RoundedBox
from gdaviz.figure.rooms import Size
from gdaviz.figure.style import Style


class FigureCard(NamedTuple):
    """Its size does not depend on its numbers, so that the picture beside it holds still."""

    title: str
    size: Size
    contents: Callable[[Rect], Iterable[Mark]]  # in the room that it is given

    def marks(self, rect: Rect, style: Style) -> list[Mark]:
        return [RoundedBox(rect.grown(-0.5), style.background, style.faint, 7), *self.contents(rect)]
