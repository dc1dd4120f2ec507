"""The classes: their table, in which the current one is chosen, and adding and removing them."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QApplication,
    QColorDialog,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QTableView,
    QToolButton,
    QVBoxLayout,
)

from gdaviz.figure.style import Colour
from gdaviz.model.basics.wording import plural
from gdaviz.model.document import PALETTE
from gdaviz.model.edits import classes
from gdaviz.model.edits.ordering import rearranged
from gdaviz.ui.core.commands import Command, Menu, MenuGroup
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.icons import icon, marker_icon
from gdaviz.ui.widgets.inputs import TypingDelegate, typed_number
from gdaviz.ui.widgets.labels import heading, tip
from gdaviz.ui.widgets.panel import Panel

Index = QModelIndex | QPersistentModelIndex
Role, Flag, Align = Qt.ItemDataRole, Qt.ItemFlag, Qt.AlignmentFlag
NAME, COUNT, PRIOR = range(3)
_HEADERS = ("Class", "Points", "Prior")
_HELP = (
    "Click to choose, double-click to rename, right-click for more",
    "Its training points",
    "Double-click to set the prior",
)
_ROOT = QModelIndex()


class _Row(NamedTuple):
    name: str
    points: str
    prior: str
    marker: str
    colour: Colour


class ClassModel(QAbstractTableModel):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._rows: list[_Row] = []
        self.refresh()

    def refresh(self) -> None:
        """Tell the view only of what has changed: in most drags, nothing."""
        document = self._store.document
        priors, moments = classes.priors(document), document.points.moments
        rows = [
            _Row(
                info.name,
                f"{moments[index].count:,}" if index in moments else "0",
                f"{priors[index]:.2f}" if index in priors else "–",
                info.marker,
                self._store.class_colour(index),
            )
            for index, info in enumerate(document.classes)
        ]
        if len(rows) != len(self._rows):
            self.beginResetModel()
            self._rows = rows
            self.endResetModel()
            return
        before, self._rows = self._rows, rows
        for row, (old, new) in enumerate(zip(before, rows, strict=True)):
            for column in {
                field if field <= PRIOR else NAME for field in range(len(new)) if old[field] != new[field]
            }:
                self.dataChanged.emit(self.index(row, column), self.index(row, column))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return _alignment(section)
        return _HEADERS[section] if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Flag.NoItemFlags
        usual = Flag.ItemIsEnabled | Flag.ItemIsSelectable
        return usual if index.column() == COUNT else usual | Flag.ItemIsEditable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        row, column = self._rows[index.row()], index.column()
        if role in (Role.DisplayRole, Role.EditRole):
            return row[column]
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.DecorationRole and column == NAME:
            return marker_icon(row.marker, row.colour)
        return tip(f"{row.name}\n{_HELP[column]}") if role == Role.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row, text = index.row(), str(value)
        if role != Role.EditRole or text == self.data(index) or row >= len(self._store.document.classes):
            return False
        if index.column() == NAME:
            return self._store.apply(
                "Rename a class", lambda document: classes.rename(document, row, text), on_rows=False
            )
        return self._store.apply(
            "Set a prior",
            lambda document: classes.set_prior(document, row, typed_number(text)),
            on_rows=False,
        )


def _alignment(column: int) -> Qt.AlignmentFlag:
    return Align.AlignVCenter | (Align.AlignLeft if column == NAME else Align.AlignRight)


_MOST_ROWS_SHOWN = 6


class ClassesPanel(Panel):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(store)
        self.model = ClassModel(store)
        self.table = table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setAccessibleName("Classes")
        table.setModel(self.model)
        table.setItemDelegate(TypingDelegate(table))
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setEditTriggers(QTableView.EditTrigger.DoubleClicked | QTableView.EditTrigger.EditKeyPressed)
        table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        table.verticalHeader().hide()
        table.horizontalHeader().setSectionsClickable(False)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        table.selectionModel().currentRowChanged.connect(self._chosen)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        table.addActions(
            [
                actions[name]
                for name in ("move-class-up", "move-class-down", "to-be-classified", "remove-class")
            ]
        )
        self._laid_out_for: tuple[object, ...] = ()

        self.colour, add, remove = QToolButton(), QToolButton(), QToolButton()
        for button, name in ((add, "add-class"), (remove, "remove-class")):
            button.setDefaultAction(actions[name])
            button.setAccessibleName(actions[name].iconText())
        self.colour.setIcon(icon("palette"))
        self.colour.setToolTip("Change the current class's colour")
        self.colour.setAccessibleName("Change the colour")
        self.colour.clicked.connect(self._recolour)
        top, column = QHBoxLayout(), QVBoxLayout(self)
        top.setSpacing(0)
        top.addWidget(heading("Classes"), 1)
        for button in (add, remove, self.colour):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            top.addWidget(button)
        column.setContentsMargins(6, 0, 4, 6)
        column.setSpacing(2)
        column.addLayout(top)
        column.addWidget(table)

    def watched(self) -> tuple[object, ...]:
        return self.store.document, self.store.style, self.store.current_class

    def refresh(self) -> None:
        self.model.refresh()
        wanted = self.model.rowCount(), len(f"{len(self.store.document.points):,}"), self.store.style
        if wanted != self._laid_out_for:
            self._laid_out_for = wanted
            self._lay_out(*wanted[:2])
        if not self.table.selectionModel().isRowSelected(self.store.current_class):
            self.table.selectRow(self.store.current_class)

    def _lay_out(self, rows: int, digits: int) -> None:
        table, metrics = self.table, self.fontMetrics()
        height = metrics.height() + 7
        table.verticalHeader().setMinimumSectionSize(height)
        table.verticalHeader().setDefaultSectionSize(height)
        table.horizontalHeader().setFixedHeight(height)
        table.setIconSize(QSize(metrics.height(), metrics.height()))
        table.setColumnWidth(COUNT, metrics.horizontalAdvance("0" * max(digits, 5)) + 10)
        table.setColumnWidth(PRIOR, metrics.horizontalAdvance("0.00") + 16)
        table.setFixedHeight(height * (1 + min(rows, _MOST_ROWS_SHOWN)))
        # A pale highlight, on which every class's colour can still be seen.
        colours, pale = QApplication.palette(), QPalette()
        pale.setColor(QPalette.ColorRole.Highlight, colours.color(QPalette.ColorRole.Midlight))
        pale.setColor(QPalette.ColorRole.HighlightedText, colours.color(QPalette.ColorRole.Text))
        table.setPalette(pale)

    def _chosen(self, current: QModelIndex) -> None:
        if current.isValid() and current.row() != self.store.current_class:
            self.store.choose_class(current.row())

    def _recolour(self) -> None:
        index = self.store.current_class
        for place, code in enumerate(PALETTE):
            QColorDialog.setCustomColor(place, QColor(code))
        colour = QColorDialog.getColor(
            QColor(self.store.document.classes[index].colour), self, "The class's colour"
        )
        if colour.isValid():
            self.store.apply(
                "Recolour a class",
                lambda document: classes.change(document, index, colour=colour.name()),
                on_rows=False,
            )


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store
    add = Command("add-class", "&Add a class", partial(_add_class, store), ["A"], icon="plus")
    remove = Command(
        "remove-class",
        "&Remove the current class",
        partial(_remove_class, store),
        [],
        "Remove the current class and its points",
        "minus",
        why_not=_only_class,
        acts_on=("current class",),
    )
    unlabel = Command(
        "to-be-classified",
        "Mark as &to be classified",
        lambda: store.apply(
            "Mark as to be classified", partial(classes.to_be_classified, index=store.current_class)
        ),
        help="The current class's points lose their label: they are classified, and no longer fitted",
        why_not=_only_class,
        acts_on=("current class",),
    )
    moves = [
        Command(
            f"move-class-{word}",
            f"Move the class {word}",
            partial(_move_class, store, way),
            help="The first class is the reference, and the second of two is the positive one",
            why_not=partial(_why_not_moved, way),
            acts_on=("current class",),
        )
        for word, way in (("up", -1), ("down", 1))
    ]
    choices = [
        Command(
            f"class-{n}", f"Choose class {n}", partial(_choose_class, store, n - 1), [str(n)], waits=False
        )
        for n in range(1, 10)
    ]
    return [MenuGroup("classes", [Menu("Cla&ss", [add, remove, unlabel, *moves, None, *choices])])]


def _why_not_moved(way: int, store: Store) -> str | None:
    has_room = 0 <= store.current_class + way < len(store.document.classes)
    return None if has_room else f"The current class is the {'first' if way < 0 else 'last'} already."


def _move_class(store: Store, way: int) -> None:
    index, order = store.current_class, list(range(len(store.document.classes)))
    order.insert(index + way, order.pop(index))
    store.apply(
        "Move a class", partial(rearranged, order=order), then=partial(store.choose_class, index + way)
    )


def _only_class(store: Store) -> str | None:
    return None if len(store.document.classes) > 1 else "The last class cannot be removed."


def _add_class(store: Store) -> None:
    store.apply("Add a class", classes.add, then=lambda: store.choose_class(len(store.document.classes) - 1))


def _remove_class(store: Store) -> None:
    before, index = store.document, store.current_class

    def tell() -> None:
        if hidden := before.omissions.rows - store.document.omissions.rows:
            store.show_message(
                f"Removed {before.classes[index].name}, also from {plural(hidden, 'row')} that the plot left "
                "out. Undo brings them back."
            )

    store.apply("Remove a class", partial(classes.remove, index=index), then=tell)


def _choose_class(store: Store, index: int) -> None:
    """Make a class the current one. The number after the last class's adds that class."""
    count = len(store.document.classes)
    if index < count:
        store.choose_class(index)
    elif index == count:
        _add_class(store)
    else:
        store.show_message(f"There is no class {index + 1} yet. Press {count + 1} to add the next one.")


FEATURE = Feature("classes", commands)
