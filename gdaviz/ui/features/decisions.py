"""From posteriors to decisions: the cut-off, the odds and the costs, which are one setting, and rejection."""

from __future__ import annotations

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QSizePolicy, QTableView

from gdaviz.figure.numbers import fixed, number
from gdaviz.model.classifiers.decision import reject_level
from gdaviz.model.document import Document
from gdaviz.model.edits import decisions, options
from gdaviz.model.settings import cutoff_of, reject_cost_of, threshold_of
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import MenuGroup, edit_command
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.tabs.cells import brief
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import Binding
from gdaviz.ui.widgets.fonts import Face
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.header import PAD, ClassHeading, QuietHeader, hide_corner
from gdaviz.ui.widgets.inputs import TypingDelegate, typed_number
from gdaviz.ui.widgets.labels import caption, plain, tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_MOST_ROWS = 6  # beyond, the matrix scrolls


class CostModel(QAbstractTableModel):
    """The costs among the classes that there is a choice between, true class down."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._classes: list[int] = []
        self._costs: list[list[float]] = []
        self._headings: list[ClassHeading] = []

    def refresh(self) -> None:
        document = self._store.document
        among = decisions.deciding_classes(document)
        costs = decisions.costs(document)[among][:, among].tolist()
        headings = [ClassHeading.of(self._store, index) for index in among]
        if (among, headings) != (self._classes, self._headings):
            self.beginResetModel()
            self._classes, self._costs, self._headings = among, costs, headings
            self.endResetModel()
        elif costs != self._costs:
            self._costs = costs
            self.dataChanged.emit(self.index(0, 0), self.index(len(among) - 1, len(among) - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._classes)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.rowCount(parent)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.isValid() else Qt.ItemFlag.NoItemFlags
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return self._headings[section].data(orientation, role) if 0 <= section < len(self._headings) else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        cost = self._costs[index.row()][index.column()]
        true, said = (self._headings[place].name for place in (index.row(), index.column()))
        match role:
            case Role.DisplayRole:
                return f"{cost:.4g}"
            case Role.EditRole:
                return repr(cost).removesuffix(".0")
            case Role.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignCenter
            case Role.ToolTipRole:
                return tip(f"The cost of saying {said} when {true} is true. Click to type another.")
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if decisions.deciding_classes(self._store.document) != self._classes:  # they changed under the editor
            return False
        true, said = self._classes[index.row()], self._classes[index.column()]
        return self._store.apply(
            "Set a cost",
            lambda document: decisions.set_cost(document, true, said, typed_number(str(value))),
            on_rows=False,
        )


class CostView(QTableView):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.costs = CostModel(store)
        self.costs.setParent(self)
        self._across, self._down = (QuietHeader(each, self) for each in Qt.Orientation)
        self.setHorizontalHeader(self._across)
        self.setVerticalHeader(self._down)
        self.setModel(self.costs)
        self.setItemDelegate(TypingDelegate(self))
        self.setAccessibleName("Costs")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.clicked.connect(self.edit)
        self.costs.modelReset.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        hide_corner(self)
        self._fit()

    def _fit(self) -> None:
        face, count = Face(self.font().pixelSize() - 1), max(self.costs.rowCount(), 1)
        row, least = round(1.8 * face.pixels), math.ceil(face.width("0.000")) + 2 * PAD
        bar = self.verticalScrollBar().sizeHint().width()
        room = self.width() - bar * (count > _MOST_ROWS)
        names = min(max(room - count * least, room // 4), room // 2)
        self._across.restyle(face, row)
        self._down.restyle(face, names)
        self._across.setDefaultSectionSize(max((room - names) // count, least))
        self._down.setDefaultSectionSize(row)
        self.setFixedHeight(row * (min(count, _MOST_ROWS) + 1) + bar * (count * least > room - names))


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    add_cutoff(built, actions)
    add_costs(built, actions)
    add_reject(built, actions)
    built.row(built.button(actions["reset-threshold"], "Just count errors"))
    built.row(
        built.check(actions["show-roc"], "ROC curve"), built.check(actions["show-log-ratio"], "Log ratio")
    )
    return built


def add_cutoff(built: Form, _: Actions) -> None:
    store = built.store

    def odds(_: Document) -> float:
        rule = store.analysis.full.rule
        return (
            store.document.settings.threshold
            if rule is None or len(rule.classes) != 2
            else rule.threshold or math.nan
        )

    cutoff = Binding(
        "Cut-off",
        "The second class is chosen where its posterior exceeds this",
        lambda document: cutoff_of(odds(document)),
        lambda document, value: decisions.set_threshold(document, threshold_of(value)),
        needs.threshold,
    )
    threshold = Binding(
        "Threshold",
        "T: the first class is chosen where its posterior is at least T times the second's",
        odds,
        decisions.set_threshold,
        needs.threshold,
    )
    of_whom = plain()
    of_whom.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    for row in (
        built.row(
            of_whom, built.field(cutoff, lambda value: f"{value:.3g}".replace("nan", "–")), stretches=(1, 0)
        ),
        built.row(built.slider(cutoff, 0.01, 0.99, 98)),
        built.row("Odds T", built.field(threshold, number), stretches=(1, 0)),
    ):
        built.only_when(row, lambda: len(decisions.deciding_classes(store.document)) == 2)

    def name_it() -> None:
        second = decisions.deciding_classes(store.document)[-1]
        of_whom.setText(f"Cut-off on P({brief(store.document.classes[second].name, 9)})")

    built.on_refresh(name_it)


def add_costs(built: Form, _: Actions) -> None:
    costs = CostView(built.store)
    built.row(caption("Costs, true class down"))
    built.row(costs)

    def follow() -> None:
        costs.costs.refresh()
        costs.setEnabled((reason := needs.posteriors(built.store)) is None)
        costs.setToolTip(reason or "")

    built.on_refresh(follow)


def add_reject(built: Form, _: Actions) -> None:
    store = built.store
    level = Binding(
        "Reject level",
        "A point gets no class where its largest posterior is below this. That costs 1 less this level",
        lambda document: reject_level(document.settings.reject_cost),
        lambda document, value: options.settings(document, reject_cost=reject_cost_of(value)),
        needs.posteriors,
    )
    cost = Binding(
        "Cost of rejecting",
        "A point gets no class where every class is expected to cost more than this",
        lambda document: math.nan if document.settings.reject_cost is None else document.settings.reject_cost,
        lambda document, value: options.settings(document, reject_cost=value),
        needs.posteriors,
    )

    def has_costs() -> bool:
        return store.document.settings.costs is not None or store.document.settings.threshold != 1

    level_row = built.row("Reject below", built.field(level, fixed), stretches=(1, 0))
    cost_row = built.row(
        "Rejecting costs",
        built.field(cost, lambda value: f"{value:.3g}".replace("nan", "–")),
        stretches=(1, 0),
    )
    built.only_when(level_row, lambda: not has_costs())
    built.only_when(cost_row, has_costs)
    built.row(built.slider(level, 0, 1))


def commands(context: FeatureContext) -> list[MenuGroup]:
    reset = edit_command(
        context.store,
        "reset-threshold",
        "&Just count errors",
        decisions.count_errors,
        help="Let the largest posterior win again: a cut-off of 0.5, equal costs, and no rejection",
        why_not=_why_not_reset,
    )
    return [MenuGroup("decisions", [reset])]


def _why_not_reset(store: Store) -> str | None:
    return None if store.document.settings.has_decision_rule else "The largest posterior wins already."


FEATURE = Feature("decisions", commands, title="Cut-off, costs", form=form)
