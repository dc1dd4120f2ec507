"""A confusion matrix on a sheet. Choosing a cell selects its points."""

from __future__ import annotations

import math

from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPalette, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QTableView, QWidget

from gdaviz.model.arrays import Ints
from gdaviz.model.remarks import plural
from gdaviz.ui.store import Store
from gdaviz.ui.tabs.confusion import ConfusionModel, Verdicts
from gdaviz.ui.tabs.header import PAD, QuietHeader
from gdaviz.ui.tabs.painting.cells import brief
from gdaviz.ui.tabs.painting.faces import Face, palette_colour, qt_colour
from gdaviz.ui.tabs.painting.page import Look, Page

Role = QPalette.ColorRole

_MOST_ROWS = 16  # beyond, the matrix scrolls
_CHOOSING = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MOVING = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class ConfusionView(QTableView):
    def __init__(self, parent: QWidget, store: Store, name: str) -> None:
        super().__init__(parent)
        self.store, self.matrix = store, ConfusionModel(store, self)
        self._across = QuietHeader(Qt.Orientation.Horizontal, self)
        self._down = QuietHeader(Qt.Orientation.Vertical, self)
        self._face, self._height = Face(12, "figures"), 0
        self._fitted_to: object = None
        self._chosen: tuple[int, int, Ints] | None = None  # a cell, and the selection that it made
        self.setHorizontalHeader(self._across)
        self.setVerticalHeader(self._down)
        self.setModel(self.matrix)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.viewport().setBackgroundRole(Role.Window)
        self.clicked.connect(self._choose)
        store.changed.connect(self._follow_selection)
        self.hide()

    def put_on(self, page: Page, verdicts: Verdicts | None) -> None:
        """With None, the counts that are on show fade until new ones come."""
        self.matrix.show(verdicts)
        self._fit(page.look)
        page.embed(self, self.matrix.as_text() if verdicts and not self.store.gesture else "")

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return self._height

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # The corner between the headers is a button, which would draw a frame.
        for corner in self.findChildren(QWidget, "qt_tableview_cornerbutton"):
            corner.setFixedSize(0, 0)

    def event(self, event: QEvent) -> bool:
        overrides = event.type() == QEvent.Type.ShortcutOverride
        if overrides and isinstance(event, QKeyEvent) and event.key() in (*_CHOOSING, *_MOVING):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _CHOOSING and self.currentIndex().isValid():
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        matrix, palette, around = self.matrix, self.palette(), event.rect()
        ground, wrong, ink, faint = (
            palette_colour(palette, role) for role in (Role.Base, Role.BrightText, Role.Text, Role.Dark)
        )
        width, height = self._across.defaultSectionSize(), self._down.defaultSectionSize()
        left, top, size = self._across.offset(), self._down.offset(), len(matrix.headings)
        rows = range((around.top() + top) // height, min((around.bottom() + top) // height + 1, size))
        columns = range((around.left() + left) // width, min((around.right() + left) // width + 1, size))
        with QPainter(self.viewport()) as painter:
            painter.setFont(self._face.font)
            for row in rows:
                for column in columns:
                    count, x, y = matrix.counts[row][column], column * width - left, row * height - top
                    lit = count and not matrix.is_stale
                    hue = matrix.headings[row].colour if row == column else wrong
                    fill = ground.towards(hue, 0.22 if row == column else 0.1) if lit else ground
                    painter.fillRect(x, y, width - 1, height - 1, qt_colour(fill))
                    painter.setPen(qt_colour((ink if row == column else wrong) if lit else faint))
                    painter.drawText(x, y, width - 1, height - 1, Qt.AlignmentFlag.AlignCenter, f"{count:,}")
            outlined = [(self._chosen[:2], 2)] if self._chosen else []
            if self.hasFocus():
                outlined.append(((self.currentIndex().row(), self.currentIndex().column()), 1))
            for (row, column), thickness in outlined:
                painter.setPen(QPen(palette.color(Role.Link), thickness, j=Qt.PenJoinStyle.MiterJoin))
                painter.drawRect(column * width - left + 1, row * height - top + 1, width - 3, height - 3)

    def _fit(self, look: Look) -> None:
        """The numbers get the room that they need, then the names, and the cells share the rest."""
        headings = self.matrix.headings
        widest = f"{max(map(max, self.matrix.counts)):,}"
        if self._fitted_to == (look, headings, len(widest)):
            return
        self._fitted_to, size = (look, headings, len(widest)), len(headings)
        marked = look.small.pixels + 1 + 2 * PAD
        for pixels in range(look.figures.pixels, round(0.8 * look.figures.pixels) - 1, -1):
            self._face = Face(pixels, "figures")
            least = math.ceil(max(self._face.width(widest) + 4, look.small.pixels + 2))
            if size * least + marked + look.small.width("00") <= look.width:
                break
        longest = math.ceil(max(look.small.width(each.name) for each in headings))
        scrolls = size * least + marked > look.width
        names = min(marked + longest, look.width // 3, look.width if scrolls else look.width - size * least)
        bar, row = self.verticalScrollBar().sizeHint().width(), round(1.75 * look.small.pixels)
        room = look.width - names - bar * (size > _MOST_ROWS)
        width = max(room // size, least)
        self._across.setDefaultSectionSize(width)
        # Where there is room for only one of them, a whole name in its colour says more than a marker.
        self._across.shows_markers = not longest + PAD <= width < longest + marked
        self._down.setDefaultSectionSize(row)
        self._across.restyle(look.small, row)
        self._down.restyle(look.small, names)
        on, off = Qt.ScrollBarPolicy.ScrollBarAlwaysOn, Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setHorizontalScrollBarPolicy(on if size * least > room else off)
        self.setVerticalScrollBarPolicy(on if size > _MOST_ROWS else off)
        self._height = row * (min(size, _MOST_ROWS) + 1) + bar * (size * least > room)
        self.viewport().update()

    def _choose(self, index: QModelIndex) -> None:
        members = self.matrix.members(index)
        if members is None:
            return
        true, predicted = (brief(self.matrix.headings[i].name) for i in (index.row(), index.column()))
        self._chosen = index.row(), index.column(), members
        self.store.select(members)
        self.store.say(f"Selected {plural(len(members), 'point')} of {true} classified as {predicted}.")
        self.viewport().update()

    def _follow_selection(self) -> None:
        if self._chosen and (self._chosen[2] is not self.store.selection or self.store.gesture):
            self._chosen = None
            self.viewport().update()
