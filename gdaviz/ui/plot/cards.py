"""The cards that stand beside the plot: controls, numbers, and those that the figure draws itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QToolButton, QVBoxLayout, QWidget

from gdaviz.figure.cards import figure_cards
from gdaviz.figure.cards.card import FigureCard
from gdaviz.figure.marks import Label, Mark, Rect
from gdaviz.figure.rooms import GAP, Size, card_width
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.painter import MarkPainter
from gdaviz.ui.plot.tool import Toolbox
from gdaviz.ui.widgets.icons import icon
from gdaviz.ui.widgets.labels import heading

_CHANGES = (QEvent.Type.ShowToParent, QEvent.Type.HideToParent, QEvent.Type.LayoutRequest)


class Card(QWidget):
    def __init__(self, title: str, contents: QWidget, close: Callable[[], object] | None = None) -> None:
        super().__init__(accessibleName=title)
        self.contents, self.title = contents, heading(title)
        top = QHBoxLayout()
        top.setContentsMargins(6, 0, 0, 0)
        top.addWidget(self.title, 1)
        if close:
            button = QToolButton()
            button.setIcon(icon("x"))
            button.setIconSize(QSize(12, 12))
            button.setToolTip("Close this card")
            button.setAccessibleName(f"Close {title}")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setFixedSize(20, 20)
            button.clicked.connect(lambda: close())
            top.addWidget(button)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(4, 5, 5, 3)
        self._column.setSpacing(0)
        self._column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        self._column.addLayout(top)
        self._column.addWidget(contents)
        self._column.addStretch()

    def needed(self, least_width: int) -> Size:
        width = max(least_width, self._column.minimumSize().width())
        wraps = self._column.hasHeightForWidth()
        return Size(width, self._column.heightForWidth(width) if wraps else self._column.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().mid().color())
            painter.setBrush(self.palette().window())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)


class DrawnCard(QWidget):
    """Shows a FigureCard."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.marks: list[Mark] = []

    def display(self, card: FigureCard, store: Store) -> None:
        self.marks = card.marks(Rect(0, 0, self.width(), self.height()), store.style)
        self.setAccessibleName(card.title)
        self.setAccessibleDescription(" ".join(each.text for each in self.marks if isinstance(each, Label)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            MarkPainter(painter, self.devicePixelRatioF()).paint(self.marks)


class CardColumn(QScrollArea):
    """It says what room its cards need, and the layout of the picture says where they stand."""

    changed = Signal()  # the cards, or their sizes

    def __init__(self, store: Store, toolbox: Toolbox) -> None:
        super().__init__()
        self.setAccessibleName("Cards")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._store, self._toolbox, self._sheet = store, toolbox, QWidget()
        self.setWidget(self._sheet)
        self.cards, self.drawn = list[Card](), list[DrawnCard]()
        self._figure_cards: list[FigureCard] = []
        toolbox.changed.connect(self.changed)

    def add(self, card: Card, on_top: bool = False) -> Card:
        """Take a card on, hidden."""
        card.setParent(self._sheet)
        card.hide()
        card.installEventFilter(self)
        self.cards.insert(0 if on_top else len(self.cards), card)
        return card

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, Card) and event.type() in _CHANGES:
            self.changed.emit()
        return super().eventFilter(watched, event)

    def sizes(self) -> list[Size]:
        store = self._store
        self._figure_cards = figure_cards(store.analysis, store.style, self._toolbox.tool.name == "Probe")
        own = (card.needed(card_width(store.style.scale)) for card in self._shown)
        return [*own, *(card.size for card in self._figure_cards)]

    def arrange(self, rects: Sequence[Rect]) -> None:
        """Place the cards whose sizes were last asked for."""
        while len(self.drawn) < len(self._figure_cards):
            self.drawn.append(DrawnCard(self._sheet))
        for place, each in enumerate(self.drawn):
            each.setVisible(place < len(self._figure_cards))
        bottom = max((rect.bottom for rect in rects), default=0)
        self._sheet.resize(self.width(), round(bottom))
        bar = max(self.verticalScrollBar().sizeHint().width() - GAP, 0) if bottom > self.height() else 0
        for widget, rect in zip((*self._shown, *self.drawn), rects, strict=False):
            widget.setGeometry(QRectF(*rect._replace(width=rect.width - bar)).toRect())
        for drawn, card in zip(self.drawn, self._figure_cards, strict=False):
            drawn.display(card, self._store)

    @property
    def _shown(self) -> list[Card]:
        return [card for card in self.cards if not card.isHidden()]
