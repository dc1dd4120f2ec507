"""The one question about a table: each possible label as a picture, and each doubt with a tick."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from gdaviz.figure.style import Style
from gdaviz.files.tables import Roles, Table, TableQuestion, build_document
from gdaviz.files.tables.content.missing import mark_missing
from gdaviz.files.tables.judging.asking import classes_of, missing_codes, with_categories, without
from gdaviz.files.tables.judging.roles import Doubt, Judgement
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import plural, quoted
from gdaviz.model.settings import Settings
from gdaviz.model.showing.display import Show
from gdaviz.ui.plot.thumbnails import thumbnail
from gdaviz.ui.widgets.labels import caption, heading, menu_text, named
from gdaviz.ui.widgets.picture_list import Picture, PictureList

MORE_CHOICES = 2  # the dialog's result, if the user asks for every choice
_MOST_PICTURES, _MOST_ACROSS, _MOST_DOUBTS = 24, 4, 40
_MOST_ROWS, _MOST_FEATURES = 600, 30  # in a picture
_POINTS_ONLY = Show(contours=False, errors=False, fisher_axis=False, boundaries=False, shading="none")


class QuestionDialog(QDialog):
    """Enter takes the likeliest answer. Where only the label is in doubt, a click on a picture opens it."""

    def __init__(self, parent: QWidget, table: Table, question: TableQuestion, style: Style) -> None:
        super().__init__(parent)
        self.setWindowTitle(table.name)
        self._table, self._judgement = table, Judgement(table)
        self._candidates = question.candidates[:_MOST_PICTURES]
        self._guesses = {self._candidates[0]: question.guess}
        self._answers: dict[tuple[int, str], bool] = {}  # by a doubt's column and code
        pictures = (
            Picture(
                table.names[at], partial(self._draw, at, style), classes_of(self._judgement.profiles[at], 3)
            )
            for at in self._candidates
        )
        count = len(self._candidates)
        across = min(max(count, 3), _MOST_ACROSS)
        self.labels = named(PictureList(pictures, across, QSize(13, 8), lines=2), "Possible labels")
        rows = min(-(-count // across), 1.4 if question.guess.doubts else 2.2)
        self.labels.setFixedHeight(round(rows * self.labels.cell.height()) + 4)
        self._doubts = named(QScrollArea(widgetResizable=True), "Doubts")
        self._doubts.setFrameShape(QScrollArea.Shape.NoFrame)
        self._lay_out("Which column holds the classes?" if count > 1 else "Is this how to read it?")
        self.labels.currentRowChanged.connect(self._show_doubts)
        self.labels.clicked_on.connect(self._accept_if_sure)
        self._show_doubts()
        self.labels.setFocus()

    @property
    def roles(self) -> Roles:
        return self._answered(self._guess)

    @property
    def missing(self) -> tuple[str, ...] | None:
        """The codes for a gap that were ticked, if any value was in doubt."""
        is_asked = any(each.code for each in self.roles.doubts)
        return missing_codes(self._table, self._ticked(self._guess)) if is_asked else None

    @property
    def _guess(self) -> Roles:
        return self._guess_for(self._candidates[self.labels.chosen or 0])

    def _guess_for(self, label: int) -> Roles:
        if label not in self._guesses:
            self._guesses[label] = with_categories(self._table, self._judgement.roles(label))
        return self._guesses[label]

    def _ticked(self, guess: Roles) -> list[Doubt]:
        return [
            each for each in guess.doubts if self._answers.get((each.position, each.code), each.is_likely)
        ]

    def _answered(self, guess: Roles) -> Roles:
        return without(guess, [each.position for each in self._ticked(guess) if not each.code])

    def _tick(self, doubt: Doubt, is_ticked: bool) -> None:
        self._answers[doubt.position, doubt.code] = is_ticked
        self.labels.redraw()

    def _lay_out(self, title: str) -> None:
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        more = buttons.addButton("&More choices…", QDialogButtonBox.ButtonRole.ResetRole)
        more.setToolTip("See the table, and choose any column, layout or way of reading it")
        more.clicked.connect(partial(self.done, MORE_CHOICES))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        for button in buttons.buttons():
            button.setIcon(QIcon())
        size = f"{plural(self._table.row_count, 'row')}, {plural(len(self._table.columns), 'column')}"
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        column.addWidget(heading(title))
        column.addWidget(caption(f"{size}. You can change this later, with Change… above the plot."))
        column.addWidget(self.labels)
        column.addWidget(self._doubts)
        column.addWidget(buttons)
        line = self.fontMetrics().height()
        self._doubts.setFixedHeight(line * (2 + 2 * min(len(self._guess.doubts), 4)))

    def _show_doubts(self) -> None:
        body, ticked = QWidget(), self._ticked(self._guess)
        grid = QGridLayout(body)
        grid.setContentsMargins(6, 0, 0, 0)
        grid.setHorizontalSpacing(24)
        for row, doubt in enumerate(self._guess.doubts[:_MOST_DOUBTS]):
            name = quoted(self._table.names[doubt.position])
            box = QCheckBox(
                menu_text(f"Take {quoted(doubt.code)} as missing" if doubt.code else f"Leave out {name}")
            )
            box.setAccessibleName(doubt.words)
            box.setChecked(doubt in ticked)
            box.toggled.connect(partial(self._tick, doubt))
            grid.addWidget(box, row, 0)
            grid.addWidget(caption(self._reason(doubt)), row, 1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(grid.rowCount(), 1)
        self._doubts.setWidget(body)

    def _reason(self, doubt: Doubt) -> str:
        column = self._table.columns[doubt.position]
        if doubt.code:
            return f"{doubt.words}."
        cells = "; ".join(column.cell(row)[:12] for row in range(min(self._table.row_count, 4)))
        return f"{doubt.words.replace(quoted(column.name), 'It', 1)}. It begins {cells}…"

    def _accept_if_sure(self) -> None:
        if not self._guess.doubts:
            self.accept()

    def _draw(self, label: int, style: Style, size: QSize, ratio: float) -> QPixmap:
        """Draw some of the rows in that label's colours, on the plane that parts its classes best."""
        table, roles = self._table, self._answered(self._guess_for(label))
        rows = np.unique(np.linspace(0, table.row_count - 1, _MOST_ROWS).astype(int))
        used = [label, *roles.features[:: len(roles.features) // _MOST_FEATURES + 1]]
        gaps = [each for each in self._ticked(roles) if each.code]
        columns = (
            mark_missing(table.columns[at].take(rows), [each.code for each in gaps if each.position == at])
            for at in used
        )
        sample = replace(table, columns=tuple(columns))
        try:
            scene = build_document(sample, Roles(0, tuple(range(1, len(used)))))
            return thumbnail(
                lambda: replace(scene, show=_POINTS_ONLY, settings=Settings("lda")), style, size, ratio
            )
        except InputError:
            return QPixmap()
