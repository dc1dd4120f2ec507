"""Holding rows out: for a test, or fold by fold."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from gdaviz.model.basics.limits import MAX_SEED
from gdaviz.model.edits import data, options
from gdaviz.model.evaluation.folds import MOST_FOLDS
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.inputs import Button, SpinBox


class _Spin(SpinBox):
    def __init__(self, name: str, purpose: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(purpose)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)


class SplitControls(QWidget):
    def __init__(self, store: Store, open_file: QAction, delete_rows: QAction) -> None:
        super().__init__()
        self._store = store
        self._seed: int | None = None
        self.share = _Spin("Share of test rows", "The share of each class that Split holds out")
        self.share.setRange(1, 99)
        self.share.setValue(30)
        self.share.setSuffix("% for test")
        self.seed = _Spin(
            "Seed of the split", "The same seed always holds out the same rows, and deals the same folds"
        )
        self.seed.setRange(0, MAX_SEED)
        self.seed.setPrefix("seed ")
        self.split = Button("Split", "Split", "Hold out that share of each class, chosen at random")
        self.file = Button("Test file…", "Open a test file", "Add the rows of another file as test rows")
        self.merge = Button("Train on all", "Train on all rows", "Make the test rows training rows")
        self.drop = Button("Delete test", "Delete the test rows", "Delete the test rows")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 2, 0, 2)
        grid.setSpacing(4)
        for place, widget in enumerate((self.share, self.seed, self.split, self.file, self.merge, self.drop)):
            grid.addWidget(widget, *divmod(place, 2))
            grid.setColumnStretch(place % 2, 1)
        self.split.clicked.connect(self._split)
        self.merge.clicked.connect(lambda: store.apply("Train on all rows", data.train_on_all))
        self.drop.clicked.connect(delete_rows.trigger)
        self.file.clicked.connect(open_file.trigger)

    def refresh(self) -> None:
        document = self._store.document
        if document.seed != self._seed:
            self._seed = document.seed
            self.seed.setValue(document.seed % (MAX_SEED + 1))
        self.split.forbid(document.why_seen if len(document.points) else "There are no rows to split.")
        for button in (self.merge, self.drop):
            button.forbid(None if document.points.has_test else "There are no test rows.")
        self.file.forbid(None if document.points.moments else "A test file needs training data first.")

    def _split(self) -> None:
        for spin in (self.share, self.seed):
            spin.interpretText()
        edit = partial(data.split, share=self.share.value() / 100, seed=self.seed.value())
        self._store.apply("Hold out test rows", edit)


FOLDS = Binding(
    "Number of folds",
    "Cross-validation deals each class's training rows into this many folds",
    lambda document: document.folds.count,
    lambda document, count: options.folds(document, count=count),
)
_SHUFFLE = Binding(
    "Shuffle the folds",
    "Deal the rows out at random, with the document's seed, and not in their order",
    lambda document: document.folds.shuffle,
    lambda document, on: options.folds(document, shuffle=on),
)


def folds_form(store: Store) -> Form:
    built = Form(store, across=True)
    built.row(built.spin(FOLDS, 2, MOST_FOLDS, suffix=" folds"), built.tick(_SHUFFLE, "Shuffled"))
    return built
