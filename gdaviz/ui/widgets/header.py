"""A table's header, without buttons or frames."""

from typing import Any, NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPalette
from PySide6.QtWidgets import QAbstractButton, QHeaderView, QWidget

from gdaviz.figure.style import Colour
from gdaviz.ui.core.store import Store
from gdaviz.ui.widgets.fonts import Face, qt_colour
from gdaviz.ui.widgets.icons import icon, marker_icon
from gdaviz.ui.widgets.labels import tip

Role = Qt.ItemDataRole
PAD = 3


class ClassHeading(NamedTuple):
    """A class at the head of a matrix that has true classes down and decisions across."""

    name: str
    marker: str
    colour: Colour
    text_colour: Colour

    @staticmethod
    def of(store: Store, index: int) -> "ClassHeading":
        info, colour = store.document.classes[index], store.class_colour(index)
        return ClassHeading(info.name, info.marker, colour, store.style.text_colour(colour))

    def data(self, orientation: Qt.Orientation, role: int) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        match role:
            case Role.DisplayRole:
                return self.name
            case Role.DecorationRole:
                return marker_icon(self.marker, self.colour)
            case Role.ForegroundRole:
                return qt_colour(self.text_colour)
            case Role.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignCenter if across else Qt.AlignmentFlag.AlignLeft
            case Role.ToolTipRole:
                return tip(f"Classified as {self.name}" if across else f"Truly {self.name}")
        return None


def hide_corner(table: QWidget) -> None:
    """Hide the button between a table's headers, which would draw a frame."""
    for corner in table.findChildren(QAbstractButton):
        corner.setFixedSize(0, 0)


class QuietHeader(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self.face = Face(12)
        self.shows_markers = True
        self._thickness = 20
        self.setMinimumSectionSize(1)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def restyle(self, face: Face, thickness: int) -> None:
        if (face, thickness) != (self.face, self._thickness):
            self.face, self._thickness = face, thickness
            self.updateGeometry()
            self.geometriesChanged.emit()
            self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(self._thickness, self._thickness)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        model, orientation, palette, face = self.model(), self.orientation(), self.palette(), self.face
        painter.fillRect(rect, palette.color(QPalette.ColorRole.Window))
        text, mark, alignment, colour = (
            model.headerData(section, orientation, role)
            for role in (Role.DisplayRole, Role.DecorationRole, Role.TextAlignmentRole, Role.ForegroundRole)
        )
        if self.isSortIndicatorShown() and self.sortIndicatorSection() == section:
            ascending = self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            mark = icon("arrow-up" if ascending else "arrow-down")
        marked = face.pixels + 1 if self.shows_markers and isinstance(mark, QIcon) else 0
        whole, text = text or "", face.elided(text or "", rect.width() - marked - PAD).removeprefix("…")
        if marked and text != whole and alignment == Qt.AlignmentFlag.AlignCenter:
            text = ""  # a class's marker says more than a stump of its name
        spare = rect.width() - marked - round(face.width(text))
        x = rect.left() + min(2 * PAD if orientation == Qt.Orientation.Horizontal else PAD, spare)
        if alignment == Qt.AlignmentFlag.AlignCenter:
            x = rect.left() + spare // 2
        elif alignment == Qt.AlignmentFlag.AlignRight:
            x = rect.left() + spare - min(PAD, spare // 2)
        middle = rect.top() + rect.height() // 2
        if marked:
            mark.paint(painter, QRect(x, middle - face.pixels // 2, face.pixels, face.pixels))
        painter.setFont(face.font)
        painter.setPen(colour or palette.color(QPalette.ColorRole.PlaceholderText))
        painter.drawText(x + marked, middle + round(0.36 * face.pixels), text)
