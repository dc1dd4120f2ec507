"""A table's header, without buttons or frames."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPalette
from PySide6.QtWidgets import QHeaderView, QWidget

from gdaviz.ui.widgets.fonts import Face
from gdaviz.ui.widgets.icons import icon

Role = Qt.ItemDataRole
PAD = 3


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
        text = face.elided(text or "", rect.width() - marked - PAD).removeprefix("…")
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
