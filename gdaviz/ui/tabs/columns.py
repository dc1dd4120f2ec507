"""The list of the table's columns, in which features are ticked and columns renamed."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListView

from gdaviz.model.document import Document
from gdaviz.model.edits import preparing
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.inputs import TypingDelegate
from gdaviz.ui.widgets.labels import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_FEWEST_ROWS, _MOST_ROWS = 5.5, 7.5  # in sight; half a row shows that the list scrolls


def has_columns(document: Document) -> bool:
    """Say whether there is a choice of features to offer."""
    return not document.has_fixed_reduction and (document.table is not None or document.dimension > 2)


class ColumnsModel(QAbstractListModel):
    """Every column that could be a feature."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._names, self._ticked = store, list[str](), set[str]()
        self._passed_over = set[str]()  # ticked, and not selected

    def refresh(self) -> None:
        document = self._store.document
        ticked = {each.name for each in document.schema.columns}
        offered = [] if document.has_fixed_reduction else preparing.offered_names(document)
        names = [name for name in offered if name != preparing.label_column(document)]
        before, self._passed_over = self._passed_over, set()
        if document.reducer and document.reducer.kind == "stepwise":
            chosen = set(document.features)
            self._passed_over = {
                each.name for each in document.schema.columns if chosen.isdisjoint(each.features)
            }
        if len(names) != len(self._names):
            self.beginResetModel()
            self._names, self._ticked = names, ticked
            self.endResetModel()
        elif (names, ticked, before) != (self._names, self._ticked, self._passed_over):
            self._names, self._ticked = names, ticked
            self.dataChanged.emit(self.index(0), self.index(len(names) - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        own = Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemIsEditable
        return super().flags(index) | own if index.isValid() else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        name = self._names[index.row()]
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if name in self._ticked else Qt.CheckState.Unchecked
        if role == Role.ToolTipRole:
            formula = dict(self._store.document.recipe.derived).get(name)
            return tip(
                name
                + (f" = {formula.text}" if formula else "")
                + "\nTick it to fit it. Double-click to rename it."
            )
        if role == Role.DisplayRole and name in self._passed_over:
            return f"{name} (not selected)"
        return name if role in (Role.DisplayRole, Role.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        name = self._names[index.row()]
        if role == Role.CheckStateRole:
            return self._store.apply(
                "Tick a feature",
                partial(preparing.tick, name=name, on=name not in self._ticked),
                on_rows=False,
            )
        return value != name and self._store.apply(
            "Rename a column", partial(preparing.rename, old=name, new=str(value)), on_rows=False
        )


class ColumnsView(QListView):
    def __init__(self, store: Store, is_elastic: bool = False) -> None:
        """An elastic list takes the height that its page has spare, so that the page need not scroll."""
        super().__init__(uniformItemSizes=True)
        self._is_elastic = is_elastic
        self.columns = ColumnsModel(store)
        self.columns.setParent(self)
        self.setModel(self.columns)
        self.setItemDelegate(TypingDelegate(self))
        self.setAccessibleName("Columns")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setBackgroundRole(self.palette().ColorRole.Window)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def refresh(self) -> None:
        self.columns.refresh()
        rows, pitch = self.columns.rowCount(), max(self.sizeHintForRow(0), 1)
        least = min(rows, _FEWEST_ROWS if self._is_elastic else _MOST_ROWS)
        self.setMinimumHeight(round(pitch * least) + 2)
        self.setMaximumHeight(round(pitch * (rows if self._is_elastic else least)) + 2)

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.minimumHeight())

    def event(self, event: QEvent) -> bool:
        """Keep the keys that move, tick and rename from the window's shortcuts."""
        own = (Qt.Key.Key_Space, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_F2)
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in own
        ):
            event.accept()
            return True
        return super().event(event)


def add_columns(built: Form, _: Actions) -> None:
    view = ColumnsView(built.store)
    built.row(view)
    built.on_refresh(view.refresh)
