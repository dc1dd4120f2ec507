"""The middle of the window: the plot, the charts under it, and the invitation on an empty one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from gdaviz.figure.views.table import band_height, draw_band
from gdaviz.model.display import LEAST_BAND, MOST_BAND
from gdaviz.model.edits import options
from gdaviz.ui.core.gesture import Gesture
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.stage import options_form, stage_options, view_chooser
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.view_row import ViewRow
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.labels import Link

_LEAST_HEIGHT = 60
Align = Qt.AlignmentFlag
_INVITATION = (
    'Click to add points of one class, right-click for the other, or <a href="three">open an example</a>.'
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


class Centre(QWidget):
    example_chosen = Signal(str)

    def __init__(self, store: Store, canvas: Canvas) -> None:
        super().__init__()
        self._store, self._canvas = store, canvas
        self.charts = ViewRow(store, "Histogram", draw_band)
        self.charts.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.column.addWidget(canvas, 1)
        self.options: Form | None = None  # built when a view first needs it
        self.column.addWidget(self.charts, 1000)  # it takes all that it may, and never holds the window open
        # Near the top, where a first click is unlikely to land on it.
        self.invitation = Link(_INVITATION)
        self.invitation.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.invitation.linkActivated.connect(self.example_chosen)
        self.chooser = view_chooser(store)
        over = QGridLayout(canvas)
        over.setContentsMargins(0, 3, 2, 2)
        over.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        over.setRowMinimumHeight(0, 44)
        over.setRowStretch(1, 1)
        over.addWidget(self.invitation, 1, 0, Align.AlignHCenter | Align.AlignTop)
        over.addWidget(self.chooser, 0, 0, Align.AlignAbsolute | Align.AlignLeft | Align.AlignTop)
        self.edge = _BandEdge(store, lambda: self._room)
        top = QVBoxLayout(self.charts)
        top.setContentsMargins(0, 0, 0, 0)
        top.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        top.addWidget(self.edge, alignment=Align.AlignTop)
        store.changed.connect(self._refresh)
        self._refresh()

    @property
    def _room(self) -> int:
        """The height that the main view and the band share."""
        others = (self.column.itemAt(place) for place in range(self.column.count()))
        taken = sum(
            item.sizeHint().height()
            for item in others
            if item and item.widget() not in (self._canvas, self.charts)
        )
        return self.height() - taken

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        store, stage = self._store, self._store.document.show.stage
        is_empty = not len(store.document.points) and not store.analysis.truth
        self.invitation.setVisible(is_empty and stage[0] == "plane" and not store.presenting)
        self.chooser.setVisible(not is_empty or stage != ("plane",))
        height = band_height(store.analysis, store.style.scale, self._room)
        self.charts.setVisible(height > 0)
        self.charts.setMaximumHeight(height)
        self.charts.setMinimumHeight(min(height, _LEAST_HEIGHT))
        if (has_options := bool(stage_options(store))) and self.options is None:
            self.options = options_form(store)
            self.options.setSizePolicy(
                QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed
            )  # never widens the window
            self.column.insertWidget(self.column.indexOf(self.charts), self.options)
        if self.options:
            self.options.setVisible(has_options)
