"""A few pictures in a tab, each over its caption."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gdaviz.figure.pictures import CAPTION, sized, tile_marks
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.instruments.pictures import Tile
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.painter import MarkPainter

MOST_PICTURES = 20
_SIDE, _GAP = 48, 5


class PictureGrid(QWidget):
    def __init__(self, parent: QWidget, store: Store, name: str) -> None:
        super().__init__(parent, accessibleName=name)
        self._store, self.tiles = store, list[Tile]()
        self.hide()

    def display(self, indices: Ints, posteriors: Floats | None) -> None:
        pictures = self._store.analysis.pictures
        assert pictures
        captions = [""] * len(indices) if posteriors is None else [f"{each:.2f}" for each in posteriors]
        self.tiles = list(map(Tile, pictures.at(indices), captions))
        self.setAccessibleDescription(" ".join(captions))
        self.update()

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        scale = self._store.style.scale
        pitch = self._size[1] + _GAP + CAPTION * scale
        return round(-(-len(self.tiles) // self._columns(width)) * pitch)

    def paintEvent(self, event: QPaintEvent) -> None:
        store, columns = self._store, self._columns(self.width())
        marks = tile_marks(self.tiles, (2, 2), max(self._size), columns, _GAP, store.document, store.style)
        with QPainter(self) as painter:
            MarkPainter(painter, self.devicePixelRatioF()).paint(list(marks))

    @property
    def _size(self) -> tuple[int, int]:
        return sized(self.tiles[0].picture.shape if self.tiles else (1, 1), _SIDE * self._store.style.scale)

    def _columns(self, width: int) -> int:
        return max(width // (self._size[0] + _GAP), 1)
