"""The middle of the window: the plot, the charts under it, and the invitation on an empty one."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gdaviz.figure.views.table import band_height, band_views
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.view_row import ViewRow
from gdaviz.ui.widgets.labels import Link

_INVITATION = (
    'Click to add points of one class, right-click for the other, or <a href="three">open an example</a>.'
)


class Centre(QWidget):
    example_chosen = Signal(str)

    def __init__(self, store: Store, canvas: Canvas) -> None:
        super().__init__()
        self._store = store
        self.charts = ViewRow(store, "Histogram", band_views)
        self.charts.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.column.addWidget(canvas, 1)
        self.column.addWidget(self.charts)
        # Near the top, where a first click is unlikely to land on it.
        self.invitation = Link(_INVITATION)
        self.invitation.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.invitation.linkActivated.connect(self.example_chosen)
        over = QVBoxLayout(canvas)
        over.setContentsMargins(50, 52, 0, 0)
        over.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        over.addWidget(self.invitation, alignment=Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        document = self._store.document
        self.invitation.setVisible(not len(document.points) and not self._store.analysis.truth)
        self.charts.setVisible(document.show.histogram)
        self.charts.setFixedHeight(band_height(self._store.style.scale))
