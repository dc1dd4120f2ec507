"""The first rows of a table, with each column's role in its header."""

from enum import Enum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QKeyEvent, QMouseEvent, QPainter, QPalette
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView, QWidget

from gdaviz.files.tables import Roles, Table
from gdaviz.ui.widgets.labels import tip

PREVIEW_ROWS = 1_000
Index = QModelIndex | QPersistentModelIndex
Colour, Data, Align = QPalette.ColorRole, Qt.ItemDataRole, Qt.AlignmentFlag
_ROOT = QModelIndex()
_PAD = 8


class Use(Enum):
    LABEL = "Label"
    FEATURE = "Feature"
    LEFT_OUT = "Left out"


# The fill, the edge and the text of each role's button.
_BUTTON_COLOURS = {
    Use.LABEL: (Colour.Highlight, Colour.Highlight, Colour.HighlightedText),
    Use.FEATURE: (Colour.Button, Colour.Dark, Colour.ButtonText),
    Use.LEFT_OUT: (Colour.Window, Colour.Mid, Colour.PlaceholderText),
}


class PreviewModel(QAbstractTableModel):
    def __init__(self, parent: QWidget, table: Table, roles: Roles) -> None:
        super().__init__(parent)
        self._palette = parent.palette
        self._table, self._label, self._features = table, roles.label, set(roles.features)

    def show(self, table: Table, roles: Roles) -> None:
        self._label, self._features = roles.label, set(roles.features)
        if table is not self._table:
            self.beginResetModel()
            self._table = table
            self.endResetModel()
        else:
            last = self.columnCount() - 1
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last)
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, last))

    def use(self, column: int) -> Use:
        return (
            Use.LABEL if column == self._label else Use.FEATURE if column in self._features else Use.LEFT_OUT
        )

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else min(self._table.row_count, PREVIEW_ROWS)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return {Data.DisplayRole: str(section + 1), Data.TextAlignmentRole: Align.AlignCenter}.get(
                Data(role)
            )
        name = self._table.columns[section].name
        if role == Data.AccessibleTextRole:
            return f"{name}: {self.use(section).value}"
        return name if role == Data.DisplayRole else tip(name) if role == Data.ToolTipRole else None

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        if not index.isValid():
            return None
        column, row = self._table.columns[index.column()], index.row()
        if role == Data.DisplayRole:
            return column.cell(row)
        if role == Data.TextAlignmentRole:
            return Align.AlignVCenter | (Align.AlignRight if column.is_numeric else Align.AlignLeft)
        if role == Data.ForegroundRole:
            use = self.use(index.column())
            if use == Use.FEATURE and column.is_numeric and not column.is_number[row]:
                return self._palette().brush(Colour.BrightText)  # this cell costs its row
            colours = {Use.LABEL: Colour.Link, Use.FEATURE: Colour.Text, Use.LEFT_OUT: Colour.PlaceholderText}
            return self._palette().brush(colours[use])
        return None


class RoleHeader(QHeaderView):
    """Each section shows the name, and under it the role as a button."""

    button_pressed = Signal(int)

    def __init__(self, parent: QWidget, model: PreviewModel) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._model = model
        self.setSectionsClickable(True)
        self.setFixedHeight(2 * self.fontMetrics().height() + 4 * _PAD)

    def button_rect(self, section: int) -> QRect:
        height = self.fontMetrics().height() + _PAD
        left, top = self.sectionViewportPosition(section) + _PAD, self.height() - height - _PAD
        return QRect(left, top, self.sectionSize(section) - 2 * _PAD, height)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        palette, use, button = self.palette(), self._model.use(section), self.button_rect(section)
        painter.save()
        painter.fillRect(rect, palette.window())
        painter.setPen(palette.color(Colour.Mid))
        painter.drawPolyline([rect.topRight(), rect.bottomRight(), rect.bottomLeft()])
        fill, edge, text = (palette.color(colour) for colour in _BUTTON_COLOURS[use])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(edge)
        painter.setBrush(fill)
        painter.drawRoundedRect(button.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        painter.setPen(text)
        painter.setFont(self.font())
        painter.drawText(button.adjusted(_PAD, 0, 0, 0), Align.AlignVCenter, use.value)
        point = QPoint(button.right() - _PAD - 3, button.center().y() + 3)
        painter.drawPolyline([point + QPoint(-4, -4), point, point + QPoint(4, -4)])
        bold = QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
        painter.setPen(palette.color(Colour.PlaceholderText if use == Use.LEFT_OUT else Colour.WindowText))
        space = QRect(button.left(), rect.top() + 2, button.width(), button.top() - rect.top() - 2)
        name = self._model.headerData(section, Qt.Orientation.Horizontal)
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, space.width())
        painter.drawText(space, Align.AlignVCenter, name)
        painter.restore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        section = self.logicalIndexAt(point)
        if (
            section >= 0
            and event.button() == Qt.MouseButton.LeftButton
            and self.button_rect(section).contains(point)
        ):
            self.button_pressed.emit(section)
        else:
            super().mousePressEvent(event)


class Preview(QTableView):
    use_chosen = Signal(list, Use)  # the columns, and their new role

    def __init__(self, parent: QWidget, table: Table, roles: Roles) -> None:
        super().__init__(parent)
        self.preview_model = PreviewModel(self, table, roles)
        self.header = RoleHeader(self, self.preview_model)
        self.setHorizontalHeader(self.header)
        self.setModel(self.preview_model)
        self.setAccessibleName("Columns and their roles")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + _PAD)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setSectionsClickable(False)
        self.setStyleSheet(
            "QTableView { gridline-color: palette(mid); border: 1px solid palette(mid);"
            " selection-background-color: palette(midlight); selection-color: palette(text); }"
            "QTableView::item { padding: 0 5px; }"
            "QTableView::item:selected { background: palette(midlight); }"
            "QHeaderView::section:vertical, QTableCornerButton::section { border: none; padding: 0 8px;"
            " background: palette(window); color: palette(placeholder-text); }"
        )
        self.role_menu = QMenu(self)
        for use, text in zip(Use, ("&Label", "&Feature", "Left &out"), strict=True):
            action = self.role_menu.addAction(text)
            action.setCheckable(True)
            action.setData(use)
        self.role_menu.triggered.connect(lambda action: self.use_chosen.emit(self._selected(), action.data()))
        self.header.button_pressed.connect(self._open_menu)
        self.preview_model.modelReset.connect(self._fit_columns)
        self._fit_columns()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._open_menu(max(0, self.currentIndex().column()))
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (column := self.columnAt(event.pos().x())) >= 0:
            self._open_menu(column)

    def _selected(self) -> list[int]:
        spans = self.selectionModel().selection()
        ends = [(spans.at(at).left(), spans.at(at).right()) for at in range(spans.count())]
        return sorted({column for left, right in ends for column in range(left, right + 1)})

    def _open_menu(self, column: int) -> None:
        if column not in self._selected():
            self.selectColumn(column)
        for action in self.role_menu.actions():
            action.setChecked(action.data() == self.preview_model.use(column))
            action.setVisible(action.data() != Use.LABEL or len(self._selected()) == 1)
        button = self.header.button_rect(column)
        self.role_menu.setMinimumWidth(button.width())
        self.role_menu.popup(self.header.viewport().mapToGlobal(button.bottomLeft()))

    def _fit_columns(self) -> None:
        """Size the columns by their names and a few cells. Asking every cell, as Qt would, is too slow."""
        model, measure = self.preview_model, self.fontMetrics().horizontalAdvance
        least = measure(Use.LEFT_OUT.value) + 7 * _PAD
        self.header.setMinimumSectionSize(least)
        self.header.setDefaultSectionSize(least)
        for column in range(min(model.columnCount(), 200)):
            texts = [model.index(row, column).data() for row in range(min(model.rowCount(), 12))]
            widest = max(map(measure, [model.headerData(column, Qt.Orientation.Horizontal), *texts]))
            self.header.resizeSection(column, min(max(least, round(1.05 * widest) + 3 * _PAD), 3 * least))
