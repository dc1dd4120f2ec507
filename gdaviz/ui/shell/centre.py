"""The middle of the window: the plot, the charts and cards beside it, and the invitation on an empty one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from gdaviz.figure.marks import Rect
from gdaviz.figure.rooms import share_out
from gdaviz.figure.views.registry import draw_band
from gdaviz.model.edits import options
from gdaviz.model.showing.display import LEAST_BAND, MOST_BAND
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.stage import options_form, stage_options
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.view_row import ViewRow
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.labels import Link, named

Align = Qt.AlignmentFlag
_INVITATION = (
    "Click to add points of one class, right-click for the other.<br>"
    'Or <a href="example">open an example</a>, or <a href="lessons">start a lesson</a>.'
)


class _BandEdge(QWidget):
    """A strip along the band's top that drags its height. A double click gives it its own back."""

    def __init__(self, store: Store, room: Callable[[], int]) -> None:
        super().__init__(accessibleName="Edge of the band", toolTip="Drag to resize the small views")
        self.setFixedHeight(5)
        self.setCursor(Qt.CursorShape.SplitVCursor)
        self._store, self._room = store, room
        self._drag: tuple[Gesture, float] | None = None  # and where the band's foot is

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if band := self.parentWidget():
            self._drag = self._store.begin("Resize the band"), event.globalPosition().y() + band.height()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            share = (self._drag[1] - event.globalPosition().y()) / max(self._room(), 1)
            self._drag[0].preview(partial(options.show, band=min(max(share, LEAST_BAND), MOST_BAND)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag[0].commit()
        self._drag = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._store.apply("Resize the band", partial(options.show, band=None))


class _Picture(QWidget):
    """The stage, the band and the cards, in the rooms that an export gives them too."""

    def __init__(self, store: Store, canvas: Canvas) -> None:
        super().__init__()
        self.setMinimumSize(280, 260)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._store, self._canvas = store, canvas
        self.charts = ViewRow(store, "Histogram", draw_band)
        self.charts.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.edge = _BandEdge(store, self.height)
        top = QVBoxLayout(self.charts)
        top.setContentsMargins(0, 0, 0, 0)
        top.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        top.addWidget(self.edge, alignment=Align.AlignTop)
        for part in (canvas, self.charts, canvas.cards):
            part.setParent(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.place)
        canvas.cards.changed.connect(self._soon.start)
        store.changed.connect(self.place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place()

    def place(self) -> None:
        store, cards = self._store, self._canvas.cards
        page = Rect(0, 0, self.width(), self.height())
        rooms = share_out(store.analysis, page, store.style.scale, cards.sizes())
        for part, room in ((self._canvas, rooms.stage), (self.charts, rooms.band), (cards, rooms.side)):
            if room:
                part.setGeometry(QRectF(*room).toRect())
            if part.isHidden() == bool(room):
                part.setVisible(bool(room))
        if self.edge.isHidden() != rooms.is_band_beside:
            self.edge.setHidden(rooms.is_band_beside)
        if rooms.side:
            cards.arrange(rooms.cards)


class Centre(QWidget):
    link_chosen = Signal(str)  # in the invitation: "example" or "lessons"

    def __init__(self, store: Store, canvas: Canvas) -> None:
        super().__init__()
        self._store, self.picture = store, _Picture(store, canvas)
        self.charts, self.edge = self.picture.charts, self.picture.edge
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.column.addWidget(self.picture, 1)
        self.options: Form | None = None  # built when a view first needs it
        # Near the top, where a first click is unlikely to land on it.
        self.invitation = Link(_INVITATION)
        self.invitation.setAlignment(Align.AlignHCenter)
        self.invitation.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.invitation.linkActivated.connect(self.link_chosen)
        self.chooser = named(QToolButton(), "Choose the view")
        self.chooser.setText("Views")
        self.chooser.setObjectName("views")
        self.chooser.setToolTip("Choose what the main view shows (Shift+W)")
        self.chooser.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.chooser.clicked.connect(self.offer_views)
        over = QGridLayout(canvas)
        over.setContentsMargins(3, 3, 2, 2)
        over.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        over.setRowMinimumHeight(0, 44)
        over.setRowStretch(1, 1)
        over.addWidget(self.invitation, 1, 0, Align.AlignHCenter | Align.AlignTop)
        over.addWidget(self.chooser, 0, 0, Align.AlignAbsolute | Align.AlignLeft | Align.AlignTop)
        store.changed.connect(self._refresh)
        self._refresh()

    def offer_views(self) -> None:
        from gdaviz.ui.shell.view_chooser import ViewChooser  # on first use, to keep the start quick

        self._store.interrupt()
        ViewChooser(self.chooser, self._store).show()

    def _refresh(self) -> None:
        store, stage = self._store, self._store.document.show.stage
        is_empty = not len(store.document.points) and not store.analysis.truth
        self.invitation.setVisible(is_empty and stage[0] == "plane" and not store.presenting)
        self.chooser.setVisible(not is_empty or stage != ("plane",))
        if (has_options := bool(stage_options(store))) and self.options is None:
            self.options = options_form(store)
            # It never widens the window.
            self.options.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.column.addWidget(self.options)
        if self.options:
            self.options.setVisible(has_options)
