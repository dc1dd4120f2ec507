"""Works out the learning curve away from the GUI thread, and shows it."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QProgressBar, QPushButton, QSpinBox, QVBoxLayout, QWidget

from gdaviz.figure.charts.learning_curve import draw
from gdaviz.model.judging.learning_curve import LearningCurve, learning_curve
from gdaviz.ui.background import Latest
from gdaviz.ui.controls.labels import caption
from gdaviz.ui.plot.sheet import Sheet
from gdaviz.ui.store import Store


class _Chart(Sheet):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName("Learning curve")
        self.setMinimumSize(560, 340)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._store = store
        self.curve: LearningCurve | None = None

    def compose(self) -> None:
        style = self._store.style
        self.display(style.ground, draw(self.curve, self.page, style) if self.curve else [])

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class LearningCurveDialog(QDialog):
    """Not modal: the true Gaussians can be changed, and the curve run again."""

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowTitle("Learning curve")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._store, self._job = store, Latest(self)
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
        truth, document = self._store.analysis.bayes, self._store.document
        if truth is None or len(truth.classes) < 2:
            self._note.setText("This needs two true Gaussians. Use the Gaussian tool.")
            return
        work = partial(learning_curve, truth, document.settings.divisor, document.seed, self.repeats.value())
        self._job.start(work, self._show)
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

    def _show(self, curve: LearningCurve) -> None:
        self._stop()
        self.chart.curve = curve
        self.chart.compose()
