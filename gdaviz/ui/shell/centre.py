"""The middle of the window: the plot, the charts under it, and the invitation on an empty one."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from gdaviz.figure.views.table import band_height, draw_band
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.stage import JobProgress, options_form, stage_options, view_chooser
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.view_row import ViewRow
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.labels import Link

Align = Qt.AlignmentFlag
_INVITATION = (
    'Click to add points of one class, right-click for the other, or <a href="three">open an example</a>.'
)


class Centre(QWidget):
    example_chosen = Signal(str)

    def __init__(self, store: Store, canvas: Canvas) -> None:
        super().__init__()
        self._store = store
        self.charts = ViewRow(store, "Histogram", draw_band)
        self.charts.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.column.addWidget(canvas, 1)
        self.options: Form | None = None  # built when a view first needs it
        self.column.addWidget(self.charts)
        # Near the top, where a first click is unlikely to land on it.
        self.invitation = Link(_INVITATION)
        self.invitation.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.invitation.linkActivated.connect(self.example_chosen)
        self.chooser, self.progress = view_chooser(store), JobProgress(canvas.jobs, self.charts.jobs)
        over = QGridLayout(canvas)
        over.setContentsMargins(0, 3, 2, 2)
        over.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        over.setRowMinimumHeight(0, 44)
        over.setRowStretch(1, 1)
        over.addWidget(self.invitation, 1, 0, Align.AlignHCenter | Align.AlignTop)
        over.addWidget(self.chooser, 0, 0, Align.AlignAbsolute | Align.AlignLeft | Align.AlignTop)
        over.addWidget(self.progress, 1, 0, Align.AlignRight | Align.AlignBottom)
        store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        store, stage = self._store, self._store.document.show.stage
        is_empty = not len(store.document.points) and not store.analysis.truth
        self.invitation.setVisible(is_empty and stage[0] == "plane")
        self.chooser.setVisible(not is_empty or stage != ("plane",))
        height = band_height(store.analysis, store.style.scale)
        self.charts.setVisible(height > 0)
        self.charts.setFixedHeight(height)
        if (has_options := bool(stage_options(store))) and self.options is None:
            self.options = options_form(store)
            self.column.insertWidget(self.column.indexOf(self.charts), self.options)
        if self.options:
            self.options.setVisible(has_options)
        if not self.progress.isHidden():
            self.progress.refresh()
