"""Works out the learning curve away from the GUI thread, and shows it."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QProgressBar, QPushButton, QSpinBox, QVBoxLayout, QWidget

from gdaviz.figure.views.learning_curve import LearningCurveView
from gdaviz.figure.views.view import ViewContext
from gdaviz.model.analysis import Analysis
from gdaviz.model.evaluation.learning_curve import LearningCurve
from gdaviz.ui.core.background import LatestJob
from gdaviz.ui.core.store import Store
from gdaviz.ui.plot.marks_view import MarksView
from gdaviz.ui.widgets.labels import caption


class _Chart(MarksView):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName("Learning curve")
        self.setMinimumSize(560, 340)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._store = store
        self.drawn: tuple[Analysis, LearningCurve] | None = None

    def compose(self) -> None:
        store, marks = self._store, []
        if self.drawn:
            analysis, curve = self.drawn
            context = ViewContext(analysis, store.style, store.viewport, lambda _: curve)
            marks = LearningCurveView().draw(context, self.page).marks
        self.display(store.style.background, marks)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class LearningCurveDialog(QDialog):
    """Not modal: the true Gaussians can be changed, and the curve run again."""

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowTitle("Learning curve")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._store, self._analysis, self._job = store, store.analysis, LatestJob[LearningCurve](self)
        self._job.finished.connect(self._show)
        self.chart, self._note = _Chart(store), caption()
        self.repeats = QSpinBox(
            minimum=10, maximum=5_000, singleStep=50, value=100, suffix=" samples of each size"
        )
        self.repeats.setAccessibleName("Samples of each size")
        self.progress, self.button = QProgressBar(textVisible=False), QPushButton()
        self.button.clicked.connect(lambda: self._run() if self._job.share is None else self._stop())
        controls, column = QHBoxLayout(), QVBoxLayout(self)
        for control in (self.repeats, self.progress, self.button):
            controls.addWidget(control)
        column.addWidget(self.chart, 1)
        column.addWidget(self._note)
        column.addLayout(controls)
        self._ticker = QTimer(self, interval=60)
        self._ticker.timeout.connect(lambda: self.progress.setValue(round(100 * (self._job.share or 0))))
        self.finished.connect(self._job.cancel)
        self.resize(round(680 * store.style.scale), round(340 * store.style.scale) + 120)
        self._run()

    def _run(self) -> None:
        self._analysis = self._store.analysis
        if (job := LearningCurveView(self.repeats.value()).job(self._analysis)) is None:
            self._note.setText("This needs two true Gaussians. Use the Gaussian tool.")
            return
        if self._job.result(job):
            return
        self._note.setText(
            "Both models are fitted to the same samples from the true Gaussians, with the true priors."
        )
        self.button.setText("Cancel")
        self._ticker.start()

    def _stop(self) -> None:
        self._job.cancel()
        self._ticker.stop()
        self.progress.setValue(0)
        self.button.setText("Run again")

    def _show(self) -> None:
        assert self._job.value
        self._stop()
        self.chart.drawn = self._analysis, self._job.value
        self.chart.compose()
