"""The lessons, the real data and the standard cases, as pictures to choose from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from gdaviz.figure.style import Style
from gdaviz.files.examples import data_sets, lesson_names, shipped_lesson
from gdaviz.model.document import Document
from gdaviz.ui.lessons.thumbnails import thumbnail
from gdaviz.ui.widgets.fonts import font
from gdaviz.ui.widgets.labels import caption, tip
from gdaviz.ui.widgets.messages import run

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
_COLUMNS, _PAD = 4, 6
_PICTURE = QSize(14, 7)  # in lines of text


class Card(NamedTuple):
    group: str
    name: str
    title: str
    shows: str
    load: Callable[[], Document]
    step: int | None = None  # at which the lesson opens; None for data


def choose(parent: QWidget, style: Style) -> Card | None:
    gallery = Gallery(parent, style)
    return gallery.card if run(gallery) else None


class Gallery(QDialog):
    def __init__(self, parent: QWidget, style: Style) -> None:
        super().__init__(parent)
        self.setWindowTitle("Gallery")
        self._style, self._cards = style, dict[int, Card]()
        line = self.fontMetrics().height()
        self._picture = _PICTURE * line
        cell = self._picture + QSize(2 * _PAD, 2 * _PAD + line + 6)
        self.list = QListWidget()
        self.list.setFlow(QListWidget.Flow.LeftToRight)
        self.list.setWrapping(True)
        self.list.setAccessibleName("Lessons and examples")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.viewport().setBackgroundRole(self.backgroundRole())
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setItemDelegate(_CardPainter(self))
        self.list.setFixedWidth(
            _COLUMNS * cell.width() + self.list.verticalScrollBar().sizeHint().width() + 8
        )
        self._fill(cell, heading=QSize(_COLUMNS * cell.width(), 2 * line))
        self._about = caption()
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        foot, column = QHBoxLayout(), QVBoxLayout(self)
        foot.addWidget(self._about, 1)
        foot.addWidget(buttons)
        column.addWidget(self.list)
        column.addLayout(foot)
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemClicked.connect(self._clicked)
        self.list.setCurrentRow(min(self._cards))
        self.resize(1, min(40 * line, self.screen().availableSize().height() - 60))
        # One at a time, so that the gallery answers while they are drawn.
        self._undrawn = list(self._cards)
        QTimer.singleShot(0, self, self._draw_next)

    @property
    def card(self) -> Card | None:
        return self._cards.get(self.list.currentRow())

    def _fill(self, cell: QSize, heading: QSize) -> None:
        group = ""
        for card in _cards():
            if card.group != group:
                group, item = card.group, QListWidgetItem(card.group, self.list)
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setSizeHint(heading)
            self._cards[self.list.count()] = card
            item = QListWidgetItem(card.title, self.list)
            item.setToolTip(tip(f"{card.title}\n{card.shows}"))
            item.setSizeHint(cell)

    def _describe(self) -> None:
        self._about.setText(self.card.shows if self.card else "")

    def _clicked(self, item: QListWidgetItem) -> None:
        if self.list.row(item) in self._cards:
            self.accept()

    def _draw_next(self) -> None:
        row, size = self._undrawn.pop(0), self._picture
        drawn = thumbnail(
            self._cards[row].load(), size.width(), size.height(), self._style, self.devicePixelRatioF()
        )
        self.list.item(row).setData(Role.DecorationRole, drawn)
        if self._undrawn:
            QTimer.singleShot(0, self, self._draw_next)


def _cards() -> Iterator[Card]:
    for number, name in enumerate(lesson_names(), 1):
        lesson = shipped_lesson(name)
        shows = f"{lesson.summary} {len(lesson.steps)} steps."
        cover = partial(getattr, lesson.steps[len(lesson.steps) // 2], "scene")
        yield Card("Lessons", name, f"{number}. {lesson.title}", shows, cover, step=0)
    for each in data_sets():
        yield Card(each.group, each.name, each.title, f"{each.shows[0].upper()}{each.shows[1:]}.", each.load)
    for number, name in enumerate(lesson_names(), 1):
        lesson = shipped_lesson(name)
        for index, step in enumerate(lesson.steps):
            shows = f"Opens the lesson at step {index + 1} of {len(lesson.steps)}."
            scene = partial(getattr, step, "scene")
            yield Card(f"Steps of lesson {number}: {lesson.title}", name, step.title, shows, scene, index)


class _CardPainter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, metrics, text = option.palette, option.fontMetrics, index.data()
        inner = option.rect.adjusted(_PAD, _PAD, -_PAD, -_PAD)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.flags() & Qt.ItemFlag.ItemIsEnabled:
            chosen = bool(option.state & QStyle.StateFlag.State_Selected)
            lit = chosen or option.state & QStyle.StateFlag.State_MouseOver
            picture = QRect(inner.topLeft(), _PICTURE * metrics.height())
            painter.drawPixmap(picture.topLeft(), index.data(Role.DecorationRole) or QPixmap())
            painter.setPen(QPen(colours.highlight() if lit else colours.mid(), 3 if chosen else 1))
            painter.drawRoundedRect(QRectF(picture).adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3)
            painter.setPen((colours.link() if chosen else colours.text()).color())
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, inner.width() + _PAD)
        else:
            painter.setFont(font(option.font.pixelSize() + 2, bold=True))
            painter.setPen(colours.color(colours.ColorGroup.Active, colours.ColorRole.Text))
        painter.drawText(inner.adjusted(0, 0, _PAD, 1), Align.AlignLeft | Align.AlignBottom, text)
        painter.restore()
