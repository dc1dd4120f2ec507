"""Cards that float over the plot. Each finds the emptiest place for itself, until it is dragged."""

from __future__ import annotations

import weakref
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QLayout, QToolButton, QVBoxLayout, QWidget

from gdaviz.model.arrays import Floats
from gdaviz.ui.plot.view_row import ViewRow
from gdaviz.ui.widgets.icons import icon
from gdaviz.ui.widgets.labels import heading

_STEP = 4  # pixels between the places that are tried
_GAP = 6  # to the frame, and to other cards
_INK = 36  # of 255: a smaller change from one pixel to the next is a grid line or a shade, and may be covered
_POINT, _MOST_POINTS = 200, 2_000  # a covered point counts for so many edges
_PULL = 0.02  # what each pixel away from a corner counts for, against a covered edge


class Card(QWidget):
    def __init__(self, title: str, contents: QWidget, close: Callable[[], object] | None = None) -> None:
        super().__init__(accessibleName=title)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        contents.setCursor(Qt.CursorShape.ArrowCursor)
        self.contents, self.title = contents, heading(title)
        self.was_dragged, self._held_at = False, QPoint()
        top = QHBoxLayout()
        top.setContentsMargins(6, 0, 0, 0)
        top.addWidget(self.title, 1)
        if close:
            button = QToolButton()
            button.setIcon(icon("x"))
            button.setIconSize(QSize(12, 12))
            button.setToolTip("Take this off the plot")
            button.setAccessibleName(f"Close {title}")
            button.setCursor(Qt.CursorShape.ArrowCursor)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setFixedSize(20, 20)
            button.clicked.connect(lambda: close())
            top.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 5, 5, 3)
        column.setSpacing(0)
        column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        column.addLayout(top)
        column.addWidget(contents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().dark().color())
            painter.setBrush(self.palette().window())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position().toPoint()
        self.raise_()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if Qt.MouseButton.LeftButton in event.buttons():
            self.was_dragged = True
            self.move_inside(self.pos() + event.position().toPoint() - self._held_at)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.accept()

    def move_inside(self, corner: QPoint) -> None:
        room = (self.parentWidget() or self).size() - self.size()
        self.move(max(min(corner.x(), room.width()), 0), max(min(corner.y(), room.height()), 0))


class CardLayer(QObject):
    """Cards are placed anew when they, the plot's size or the open document change, but not by an edit."""

    def __init__(self, view: ViewRow) -> None:
        super().__init__(view)
        self._view, self.cards = view, list[Card]()
        self._placed_for: tuple[object, ...] = ()
        self._placed_on = weakref.ref(view.store.open_document)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._place)

    def add(self, card: Card) -> Card:
        """Take a card on, hidden."""
        if not self.cards:
            self._view.installEventFilter(self)
            self._view.store.changed.connect(self._soon.start)
            self._view.jobs.changed.connect(self._make_way)
        card.setParent(self._view)
        card.installEventFilter(self)
        self.cards.append(card)
        return card

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._soon.start()
        return False

    def _make_way(self) -> None:
        """Look again when a slow chart arrives, unless the user is already at work on it."""
        if not self._view.store.open_document.history.done:
            self._placed_for = ()
            self._soon.start()

    def _place(self) -> None:
        view, store = self._view, self._view.store
        shown = [card for card in self.cards if card.isVisible()]
        wanted = view.size(), store.document.show.layout, *((card, card.size()) for card in shown)
        is_other = self._placed_on() is not store.open_document
        if store.gesture or (wanted == self._placed_for and not is_other):
            return
        self._placed_for, self._placed_on = wanted, weakref.ref(store.open_document)
        if not shown:
            return
        view.compose()
        ink, frame = _ink(view.viewport().grab().toImage().scaled(view.size())), self._frame
        for pane in (pane for drawing in view.drawings.values() for pane in drawing.panes):
            at = pane.transform.to_page(pane.points.thinned(_MOST_POINTS).values)
            x, y = at[((at >= 0) & (at < ink.shape[::-1])).all(axis=1)].astype(int).T
            ink[y, x] += _POINT
        for card in sorted(shown, key=lambda each: (not each.was_dragged, -each.width() * each.height())):
            card.was_dragged &= not is_other
            card.move_inside(card.pos() if card.was_dragged else _emptiest(ink, frame, card.size()))
            taken = card.geometry().adjusted(0, 0, _GAP, _GAP)
            ink[max(taken.top() - _GAP, 0) : taken.bottom(), max(taken.left() - _GAP, 0) : taken.right()] = (
                _POINT
            )

    @property
    def _frame(self) -> QRect:
        """The plot without its ticks and titles."""
        frame = QRect()
        for drawing in self._view.drawings.values():
            for transform in (*(pane.transform for pane in drawing.panes), drawing.transform):
                frame |= QRectF(*transform.rect).toRect() if transform else QRect()
        return (frame if frame.isValid() else self._view.rect()).adjusted(_GAP, _GAP, -_GAP, -_GAP)


def _ink(image: QImage) -> Floats:
    """Return 1 for each pixel at the edge of a point, a line or a letter, and 0 for the rest."""
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    rows = (
        np.frombuffer(grey.constBits(), np.uint8)
        .reshape(grey.height(), -1)[:, : grey.width()]
        .astype(np.int16)
    )
    across, down = (np.abs(np.diff(rows, axis=axis, prepend=rows.take([0], axis))) for axis in (1, 0))
    return (np.maximum(across, down) > _INK).astype(float)


def _emptiest(ink: Floats, frame: QRect, size: QSize) -> QPoint:
    sums = np.pad(ink.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    width, height = min(size.width(), ink.shape[1]), min(size.height(), ink.shape[0])
    x, y = (
        np.linspace(low, max(high, low), max((high - low) // _STEP, 2)).astype(int).clip(0, most)
        for low, high, most in (
            (frame.left(), frame.right() - width, ink.shape[1] - width),
            (frame.top(), frame.bottom() - height, ink.shape[0] - height),
        )
    )
    top, bottom = sums[y], sums[y + height]
    covered = bottom[:, x + width] - bottom[:, x] - top[:, x + width] + top[:, x]
    # Of equally empty places, the top right corner is taken first.
    away = np.minimum(x - x[0] + 1, x[-1] - x) + np.minimum(y - y[0], y[-1] - y + 2)[:, None]
    row, column = np.unravel_index(np.argmin(covered + _PULL * away), covered.shape)
    return QPoint(int(x[column]), int(y[row]))
