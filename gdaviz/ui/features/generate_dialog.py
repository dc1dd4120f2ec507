"""Draws one of the standard cases into the plot, live, as its size and seed are chosen."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.samples.generators import CASES
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.labels import caption

_MOST_POINTS = 500_000


class GenerateDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowTitle("Generate data")
        self.setMinimumWidth(380)
        self._store, self._view, self._gesture = store, store.viewport, store.begin("Generate data")
        self.case, self._shows = QComboBox(maxVisibleItems=len(CASES)), caption()
        self.case.addItems([case.title for case in CASES.values()])
        self.count = QSpinBox(minimum=1, maximum=_MOST_POINTS, value=60, singleStep=10)
        self.count.setToolTip("The number of points in the largest class")
        self.seed = QSpinBox(minimum=0, maximum=999_999, value=min(store.document.seed, 999_999))
        self.seed.setToolTip("The same seed always gives the same points")
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._shows.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        form = QFormLayout(self)
        form.addRow("&Case", self.case)
        form.addRow("", self._shows)
        form.addRow("&Points a class", self.count)
        form.addRow("&Seed", self.seed)
        form.addRow(buttons)
        for changed in (self.case.currentIndexChanged, self.count.valueChanged, self.seed.valueChanged):
            changed.connect(self._preview)
        self.accepted.connect(self._keep)
        self.rejected.connect(self._take_back)
        self._preview()

    def _preview(self) -> None:
        case = list(CASES.values())[self.case.currentIndex()]
        self._shows.setText(f"{case.shows[0].upper()}{case.shows[1:]}.")
        drawn = case.generate(self.count.value(), self.seed.value())
        self._gesture.preview(partial(_with_model_of, drawn))

    def _keep(self) -> None:
        if self._store.open_document.is_blank(self._gesture.start):
            self._store.open_document.name = list(CASES)[self.case.currentIndex()]
        self._gesture.commit()

    def _take_back(self) -> None:
        self._gesture.cancel()
        self._store.set_viewport(self._view)


def _with_model_of(drawn: Document, document: Document) -> Document:
    settings = document.settings
    if drawn.dimension == document.dimension:
        drawn = options.show(drawn, stage=document.show.stage)
    if len(drawn.classes) != len(document.classes):
        settings = replace(settings, costs=None)
    return replace(
        drawn, settings=settings if settings.shrinkage else replace(settings, towards=drawn.usual_target)
    )
