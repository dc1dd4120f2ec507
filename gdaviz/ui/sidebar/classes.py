"""The table of classes, in which the current one is chosen."""

from PySide6.QtCore import QModelIndex, QSize, Qt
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

from gdaviz.model.document import PALETTE
from gdaviz.model.edits import classes
from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.controls.labels import heading
from gdaviz.ui.controls.panel import Panel
from gdaviz.ui.look.icons import icon
from gdaviz.ui.sidebar.class_model import COUNT, NAME, PRIOR, ClassModel
from gdaviz.ui.store import Store

_MOST_ROWS_SHOWN = 6


class ClassesPanel(Panel):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(store)
        self.model = ClassModel(store)
        self.table = table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setAccessibleName("Classes")
        table.setModel(self.model)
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
                "Recolour a class", lambda document: classes.change(document, index, colour=colour.name())
            )
