"""Things to choose from, as rows of small pictures under headings."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from gdaviz.ui.widgets.fonts import font
from gdaviz.ui.widgets.labels import tip

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
_PAD = 6


class Picture(NamedTuple):
    title: str
    draw: Callable[[QSize, float], QPixmap] | None  # takes its size, and the screen's pixel ratio
    about: str = ""  # in the tooltip, and under the title if the list has lines for that
    group: str = ""


class PictureList(QListWidget):
    """The pictures are drawn one at a time, so that the list answers meanwhile."""

    clicked_on = Signal()

    def __init__(self, pictures: Iterable[Picture], columns: int, size: QSize, lines: int = 0) -> None:
        """`size` is that of a picture, in lines of text. `lines` is how many of `about` stand below it."""
        super().__init__()
        line = self.fontMetrics().height()
        self.picture_size, self.lines = size * line, lines
        self.cell = self.picture_size + QSize(2 * _PAD, 2 * _PAD + (1 + lines) * line + 6)
        self._pictures, self._places = dict[int, Picture](), dict[int, int]()  # both by their rows
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setBackgroundRole(self.palette().ColorRole.Window)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Painter(self))
        self.setFixedWidth(columns * self.cell.width() + self.verticalScrollBar().sizeHint().width() + 8)
        self._fill(pictures, heading=QSize(columns * self.cell.width(), 2 * line))
        self.itemClicked.connect(self._clicked)
        self.choose(0)
        self.redraw()

    def redraw(self) -> None:
        """Draw every picture afresh, the chosen one first."""
        undrawn = [(row, each.draw) for row, each in self._pictures.items() if each.draw]
        self._undrawn = sorted(undrawn, key=lambda each: each[0] != self.currentRow())
        QTimer.singleShot(0, self, self._draw_next)

    @property
    def chosen(self) -> int | None:
        """The place of the current picture among those that were given."""
        return self._places.get(self.currentRow())

    def choose(self, place: int) -> None:
        self.setCurrentRow(list(self._places)[place])

    def set_picture(self, place: int, picture: QPixmap) -> None:
        """Give a picture that was listed without a way to draw it."""
        self.item(list(self._places)[place]).setData(Role.DecorationRole, picture)

    def _fill(self, pictures: Iterable[Picture], heading: QSize) -> None:
        group = ""
        for place, picture in enumerate(pictures):
            if picture.group != group:
                group, item = picture.group, QListWidgetItem(picture.group, self)
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setSizeHint(heading)
            self._pictures[self.count()], self._places[self.count()] = picture, place
            item = QListWidgetItem(picture.title, self)
            item.setToolTip(tip(f"{picture.title}\n{picture.about}"))
            item.setData(Role.AccessibleDescriptionRole, picture.about)
            item.setSizeHint(self.cell)

    def _clicked(self, item: QListWidgetItem) -> None:
        if self.row(item) in self._pictures:
            self.clicked_on.emit()

    def _draw_next(self) -> None:
        if self._undrawn:
            row, draw = self._undrawn.pop(0)
            self.item(row).setData(Role.DecorationRole, draw(self.picture_size, self.devicePixelRatioF()))
            QTimer.singleShot(0, self, self._draw_next)


class _Painter(QStyledItemDelegate):
    def __init__(self, pictures: PictureList) -> None:
        super().__init__(pictures)
        self._size, self._lines = pictures.picture_size, pictures.lines

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, inner = option.palette, option.rect.adjusted(_PAD, _PAD, 0, 1 - _PAD)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.flags() & Qt.ItemFlag.ItemIsEnabled:
            self._paint_picture(painter, option, index, inner)
        else:
            painter.setFont(font(option.font.pixelSize() + 2, bold=True))
            painter.setPen(colours.color(colours.ColorGroup.Active, colours.ColorRole.Text))
            painter.drawText(inner, Align.AlignLeft | Align.AlignBottom, index.data())
        painter.restore()

    def _paint_picture(
        self, painter: QPainter, option: QStyleOptionViewItem, index: Index, inner: QRect
    ) -> None:
        colours, metrics = option.palette, option.fontMetrics
        is_chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        is_lit = is_chosen or option.state & QStyle.StateFlag.State_MouseOver
        picture = QRect(inner.topLeft(), self._size)
        painter.drawPixmap(picture.topLeft(), index.data(Role.DecorationRole) or QPixmap())
        painter.setPen(QPen(colours.highlight() if is_lit else colours.mid(), 3 if is_chosen else 1))
        painter.drawRoundedRect(QRectF(picture).adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3)
        words = inner.adjusted(0, picture.height() + 6, 0, 0)
        painter.setPen((colours.link() if is_chosen else colours.text()).color())
        painter.drawText(words, metrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, words.width()))
        if self._lines:
            painter.setPen(colours.placeholderText().color())
            below = words.adjusted(0, metrics.height(), -_PAD, 0)
            painter.drawText(below, Qt.TextFlag.TextWordWrap, index.data(Role.AccessibleDescriptionRole))
