"""A confusion matrix, with true classes down and predicted ones across. A cell selects its points."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPalette, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QTableView, QWidget

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.wording import only_if, plural
from gdaviz.model.evaluation.evaluation import Assessment
from gdaviz.model.scoring.predictions import Confusion, Predictions
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.cells import brief, figure, percent
from gdaviz.ui.tabs.picture_grid import MOST_PICTURES, PictureGrid
from gdaviz.ui.widgets.fonts import Face, palette_colour, qt_colour
from gdaviz.ui.widgets.header import PAD, ClassHeading, QuietHeader, hide_corner
from gdaviz.ui.widgets.labels import tip
from gdaviz.ui.widgets.text.boxes import exact
from gdaviz.ui.widgets.text.page import Page, TextStyle

Role = Qt.ItemDataRole
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class Verdicts(NamedTuple):
    confusion: Confusion
    rows: Callable[[], tuple[Ints, Ints]]  # every point's label, negative if it is not counted, and decision
    unseen: Assessment | None = None  # where those are not the fit's own

    @staticmethod
    def on_training(predictions: Predictions) -> Verdicts:
        return Verdicts(
            predictions.training, lambda: (predictions.points.fitted_labels, predictions.predicted)
        )

    @staticmethod
    def on_test(predictions: Predictions, confusion: Confusion) -> Verdicts:
        points = predictions.points
        return Verdicts(confusion, lambda: (points.test_labels, predictions.predicted))


class ConfusionModel(QAbstractTableModel):
    """Of the store's classes. It signals only what has changed, so most frames repaint nothing."""

    def __init__(self, store: Store, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.store = store
        self.classes: tuple[int, ...] = ()  # of its rows and columns
        self.headings: list[ClassHeading] = []
        self.counts: list[list[int]] = []
        self.is_stale = False
        self._verdicts: Verdicts | None = None
        self._points = store.document.points  # those that were counted

    def show(self, verdicts: Verdicts | None) -> None:
        """Show new counts, or with None, mark those on show as out of date."""
        store = self.store
        self._verdicts, self._points = verdicts, store.document.points
        classes = store.document.shown_classes
        headings, size = [ClassHeading.of(store, index) for index in classes], len(classes)
        counts = verdicts.confusion.counts[np.ix_(classes, classes)].tolist() if verdicts else self.counts
        if classes != self.classes:
            self.beginResetModel()
            self.classes, self.headings, self.is_stale = classes, headings, verdicts is None
            self.counts = counts if verdicts else [[0] * size] * size
            self.endResetModel()
            return
        restyled = headings != self.headings or self.is_stale != (verdicts is None)
        rows = [row for row in range(size) if restyled or counts[row] != self.counts[row]]
        self.headings, self.counts, self.is_stale = headings, counts, verdicts is None
        if restyled:
            for orientation in Qt.Orientation:
                self.headerDataChanged.emit(orientation, 0, size - 1)
        if rows:
            self.dataChanged.emit(self.index(rows[0], 0), self.index(rows[-1], size - 1))

    def members(self, index: Index) -> Ints | None:
        """Return the points in a cell; None while the counts are out of date."""
        if self._verdicts is None or self._points is not self.store.document.points:
            return None
        labels, decisions = self._verdicts.rows()
        true, predicted = self.classes[index.row()], self.classes[index.column()]
        return np.flatnonzero((labels == true) & (decisions == predicted))

    def posteriors(self, members: Ints) -> Floats | None:
        """Return the posterior with which each of those points got its class, if the model has any."""
        fit, unseen = self.store.analysis.full, self._verdicts and self._verdicts.unseen
        if not (fit.rule and fit.rule.classifier.has_posteriors):
            return None
        if unseen:
            return None if unseen.posteriors is None else unseen.posteriors[members]
        return fit.rule.posterior_of_choice(fit.rule.classifier.scores(fit.points.take(members).values))

    def as_text(self) -> str:
        names = [each.name for each in self.headings]
        rows = ([name, *map(str, row)] for name, row in zip(names, self.counts, strict=True))
        return "\n".join("\t".join(row) for row in (["true \\ predicted", *names], *rows))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.rowCount(parent)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        count = self.counts[index.row()][index.column()]
        if role == Role.DisplayRole:
            return f"{count:,}"
        if role in (Role.ToolTipRole, Role.AccessibleDescriptionRole):
            true, predicted = self.headings[index.row()].name, self.headings[index.column()].name
            text = f"{plural(count, 'point')} of {true} classified as {predicted}. Click to select them."
            text = "Being worked out again." if self.is_stale else text
            return tip(text) if role == Role.ToolTipRole else text
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return self.headings[section].data(orientation, role) if 0 <= section < len(self.headings) else None


ColourRole = QPalette.ColorRole

_MOST_ROWS = 16  # beyond, the matrix scrolls
_OWN_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class ConfusionView(QTableView):
    def __init__(self, parent: QWidget, store: Store, name: str) -> None:
        super().__init__(parent)
        self.store, self.matrix = store, ConfusionModel(store, self)
        self._across = QuietHeader(Qt.Orientation.Horizontal, self)
        self._down = QuietHeader(Qt.Orientation.Vertical, self)
        self._face, self._height = Face(12, "figures"), 0
        self._fitted_to: object = None
        self._members: Ints | None = None  # the points that the selected cell selected
        self.pictures = PictureGrid(parent, store, "The selected cell's pictures")
        self.setHorizontalHeader(self._across)
        self.setVerticalHeader(self._down)
        self.setModel(self.matrix)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.viewport().setBackgroundRole(ColourRole.Window)
        store.changed.connect(self._follow_selection)
        self.hide()

    def put_on(self, page: Page, verdicts: Verdicts | None) -> None:
        """Embed the matrix in a page. With None, the counts on show fade until new ones come."""
        self.matrix.show(verdicts)
        self._fit(page.look)
        page.embed(self, self.matrix.as_text() if verdicts and not self.store.gesture else "")
        cells = self.selectedIndexes() if self.store.analysis.pictures else ()
        if cells and (members := self.matrix.members(cells[0])) is not None and len(members):
            shown = members[:MOST_PICTURES]
            true, said = (self.matrix.headings[i].name for i in (cells[0].row(), cells[0].column()))
            posteriors = self.matrix.posteriors(shown)
            some = only_if(len(shown) < len(members), f"The first {len(shown)} of ")
            sure = only_if(posteriors is not None, f", each with its posterior of {said}")
            page.note(
                f"{some}{plural(len(members), 'picture')} of {true} classified as {said}{sure}:", quiet=False
            )
            self.pictures.display(shown, posteriors)
            page.embed(self.pictures)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return self._height

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        hide_corner(self)

    def event(self, event: QEvent) -> bool:
        overrides = event.type() == QEvent.Type.ShortcutOverride
        if overrides and isinstance(event, QKeyEvent) and event.key() in _OWN_KEYS:
            event.accept()
            return True
        return super().event(event)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        for index in selected.indexes():
            self._choose(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        matrix, palette, around = self.matrix, self.palette(), event.rect()
        background, wrong, ink, faint = (
            palette_colour(palette, role)
            for role in (ColourRole.Base, ColourRole.BrightText, ColourRole.Text, ColourRole.Dark)
        )
        width, height = self._across.defaultSectionSize(), self._down.defaultSectionSize()
        left, top, size = self._across.offset(), self._down.offset(), len(matrix.headings)
        rows = range((around.top() + top) // height, min((around.bottom() + top) // height + 1, size))
        columns = range((around.left() + left) // width, min((around.right() + left) // width + 1, size))
        with QPainter(self.viewport()) as painter:
            painter.setFont(self._face.font)
            for row in rows:
                for column in columns:
                    count, x, y = matrix.counts[row][column], column * width - left, row * height - top
                    lit = count and not matrix.is_stale
                    hue = matrix.headings[row].colour if row == column else wrong
                    fill = background.towards(hue, 0.22 if row == column else 0.1) if lit else background
                    painter.fillRect(x, y, width - 1, height - 1, qt_colour(fill))
                    painter.setPen(qt_colour((ink if row == column else wrong) if lit else faint))
                    painter.drawText(x, y, width - 1, height - 1, Qt.AlignmentFlag.AlignCenter, f"{count:,}")
            outlined = [((index.row(), index.column()), 2) for index in self.selectedIndexes()]
            if self.hasFocus():
                outlined.append(((self.currentIndex().row(), self.currentIndex().column()), 1))
            for (row, column), thickness in outlined:
                painter.setPen(QPen(palette.color(ColourRole.Link), thickness, j=Qt.PenJoinStyle.MiterJoin))
                painter.drawRect(column * width - left + 1, row * height - top + 1, width - 3, height - 3)

    def _fit(self, look: TextStyle) -> None:
        """Share the width: the numbers get what they need, then the names, and the cells share the rest."""
        headings = self.matrix.headings
        widest = f"{max(map(max, self.matrix.counts)):,}"
        if self._fitted_to == (look, headings, len(widest)):
            return
        self._fitted_to, size = (look, headings, len(widest)), len(headings)
        marked = look.small.pixels + 1 + 2 * PAD
        for pixels in range(look.figures.pixels, round(0.8 * look.figures.pixels) - 1, -1):
            self._face = Face(pixels, "figures")
            least = math.ceil(max(self._face.width(widest) + 4, look.small.pixels + 2))
            if size * least + marked + look.small.width("00") <= look.width:
                break
        longest = math.ceil(max(look.small.width(each.name) for each in headings))
        is_numbered = longest <= look.small.width("000")  # so short that a marker would save nothing
        least = max(least, longest + PAD) if is_numbered else least
        scrolls = size * least + marked > look.width
        names = min(marked + longest, look.width // 3, look.width if scrolls else look.width - size * least)
        names = marked + longest if is_numbered else names
        bar, row = self.verticalScrollBar().sizeHint().width(), round(1.75 * look.small.pixels)
        room = look.width - names - bar * (size > _MOST_ROWS)
        width = max(room // size, least)
        self._across.setDefaultSectionSize(width)
        # Where there is room for only one of them, a whole name in its colour says more than a marker.
        self._across.shows_markers = not longest + PAD <= width < longest + marked
        self._down.setDefaultSectionSize(row)
        self._across.restyle(look.small, row)
        self._down.restyle(look.small, names)
        on, off = Qt.ScrollBarPolicy.ScrollBarAlwaysOn, Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setHorizontalScrollBarPolicy(on if size * least > room else off)
        self.setVerticalScrollBarPolicy(on if size > _MOST_ROWS else off)
        self._height = row * (min(size, _MOST_ROWS) + 1) + bar * (size * least > room)
        self.viewport().update()

    def _choose(self, index: QModelIndex) -> None:
        members = self.matrix.members(index)
        if members is None:
            return
        true, predicted = (brief(self.matrix.headings[i].name) for i in (index.row(), index.column()))
        self._members = members
        self.store.select(members)
        self.store.show_message(
            f"Selected {plural(len(members), 'point')} of {true} classified as {predicted}."
        )

    def _follow_selection(self) -> None:
        if self.selectionModel().hasSelection() and (
            self._members is not self.store.selection or self.store.gesture
        ):
            self.clearSelection()


def write_weighed(page: Page, assessment: Assessment | None, stale: bool = False) -> None:
    """Write what the errors come to under the priors and the costs, if the user has chosen any."""
    if assessment and assessment.weighted_error is not None:
        page.value("Error with your priors", percent(assessment.weighted_error), stale)
    if assessment and page.store.document.settings.costs:
        page.value("Total cost", exact(assessment.cost.total, f"{assessment.cost.total:,.6g}"), stale)
        page.value("Expected cost of a point", figure(assessment.cost.expected), stale)
