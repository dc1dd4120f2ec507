"""Shows how a table was read and which columns are used, and lets every guess be changed."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPalette, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from gdaviz.files.tables import (
    ReadOptions,
    Roles,
    Table,
    TableQuestion,
    build_document,
    choose_roles,
    with_labels,
)
from gdaviz.files.tables.content.missing import with_missing
from gdaviz.files.tables.source import Reread, Source, with_labels_from
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import only_if, plural
from gdaviz.model.data.points import UNLABELLED
from gdaviz.model.describing.provenance import data_notes
from gdaviz.model.document import Document
from gdaviz.ui.core.background import Cancelled
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.io.importing.choices import ReadChoices
from gdaviz.ui.io.importing.preview import PREVIEW_ROWS, Preview, Use
from gdaviz.ui.widgets.labels import caption, heading, plain, tip
from gdaviz.ui.widgets.messages import path_to_open
from gdaviz.ui.widgets.progress_row import ProgressRow

_HINT = "Set each column's role under its name. Shift-click names to set several at once."
_NO_LABEL = (
    "There is no label yet. Choose the column that holds the classes, another layout, or labels from another "
    "file; or press OK, and derive one under Prepare."
)
_THIS_TABLE, _OTHER_FILE = "This table", "Another file…"


class ImportDialog(QDialog):
    """Once accepted, `source` and `document` hold the result."""

    document: Document

    def __init__(
        self,
        parent: QWidget | None,
        table: Table,
        roles: Roles,
        reread: Reread,
        options: ReadOptions,
        reason: str = "",
    ) -> None:
        super().__init__(parent)
        self.table, self.roles, self._reread, self._options = table, roles, reread, options
        self._has_own_roles = not reason  # chosen, or already in use
        self.title, self.size_line, self.reason = heading(""), plain(), plain()
        self.choices, self.preview = ReadChoices(self), Preview(self, table, roles)
        self.label_source = QComboBox()
        self.summary, self.notes = heading(""), caption()
        self.progress = ProgressRow.of_dialog(self)
        self.turns = self.progress.turns
        self._checked: Roles | None = None  # those that `document` and the summary are of
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._lay_out(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.choices.asked.connect(self._ask_to_read)
        self.label_source.activated.connect(self._choose_label_source)
        self.preview.use_chosen.connect(self._set_use)
        self._show(table, roles, reason)
        self.preview.setFocus()

    @property
    def source(self) -> Source:
        table = replace(self.table, ambiguity=None, plain=None)  # the user has seen the question
        return Source(table, self.roles, self._reread, self._options)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._reveal_label()

    def accept(self) -> None:
        if not self.choices.apply_typed():  # a new reading has to be seen first
            self.turns.when_ready("OK", self._accept_if_sound)

    async def _accept_if_sound(self) -> None:
        await self._check()
        if self.ok.isEnabled():
            super().accept()

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        self.setWindowTitle("Columns")
        self.resize(1160, 620)
        self.size_line.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.reason.setStyleSheet("background: palette(midlight); border-radius: 6px; padding: 8px 10px;")
        self.label_source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.label_source.setMaximumWidth(220)
        self.label_source.setAccessibleName("Labels from")
        for button in buttons.buttons():
            button.setIcon(QIcon())
        self.title.setMaximumWidth(560)
        for label in (self.reason, self.summary):
            label.setWordWrap(True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        notes = QScrollArea(widgetResizable=True)
        notes.setFrameShape(QScrollArea.Shape.NoFrame)
        notes.setWidget(self.notes)
        notes.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 4)
        top, source, options, bottom = QHBoxLayout(), QVBoxLayout(), QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.title)
        top.addWidget(self.size_line, 1)
        source.setSpacing(4)
        source.addWidget(caption("Labels from"))
        source.addWidget(self.label_source)
        options.setSpacing(12)
        options.addWidget(self.choices)
        options.addLayout(source)
        options.addStretch()
        bottom.addWidget(caption(_HINT), 1)
        bottom.addWidget(self.progress)
        bottom.addWidget(buttons)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setSpacing(10)
        layout.addLayout(top)
        layout.addWidget(self.reason)
        layout.addLayout(options)
        layout.addWidget(self.preview, 1)
        layout.addWidget(self.summary)
        layout.addWidget(notes)
        layout.addLayout(bottom)

    def _show(self, table: Table, roles: Roles, reason: str) -> None:
        self.table = table
        self.title.setText(table.name)
        size = f"{plural(table.row_count, 'row')}, {plural(len(table.columns), 'column')}"
        self.size_line.setText(
            size + only_if(table.row_count > PREVIEW_ROWS, f" (the first {PREVIEW_ROWS:,} rows are shown)")
        )
        self._say(reason)
        self.choices.show_table(table, self._options)
        self._show_label_source()
        self._set_roles(roles)

    def _say(self, reason: str) -> None:
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))

    def _show_label_source(self) -> None:
        joined = [self.table.joined[1].name] if self.table.joined else []
        self.label_source.clear()
        self.label_source.addItems([_THIS_TABLE, *joined, _OTHER_FILE])
        self.label_source.setCurrentIndex(len(joined))

    async def _adopt(self, table: Table, problem: str = "") -> None:
        """Show a new reading of the table. The roles stay if the columns are still the same."""
        try:
            roles, reason = await in_background("Looking at the columns", lambda _: choose_roles(table)), ""
        except TableQuestion as question:
            roles, reason = question.guess, str(question)
        kinds = [[(c.name, c.is_numeric) for c in each.columns] for each in (table, self.table)]
        if kinds[0] == kinds[1] and self.roles.label is not None and self._has_own_roles:
            roles, reason = self.roles, table.ambiguity.message if table.ambiguity else ""
        self._show(table, roles, problem or reason)
        self._reveal_label()

    def _reveal_label(self) -> None:
        if self.roles.label is not None:
            self.preview.scrollTo(self.preview.model().index(0, self.roles.label))

    def _ask_to_read(self, changes: dict[str, Any]) -> None:
        self.turns.when_ready("Read again", partial(self._read_again, changes))

    async def _read_again(self, changes: dict[str, Any]) -> None:
        before, joined = self._options, self.table.joined
        options = replace(before, **changes)

        def read(progress: Progress) -> tuple[Table, str]:
            table = self._reread(options, progress)
            if not joined or table.joined:
                return table, ""
            try:
                return with_missing(with_labels(table, joined[1]), options.missing), ""
            except InputError as error:
                return table, str(error)

        try:
            table, problem = await in_background(f"Reading {self.table.name}", read)
            self._options = options
            await self._adopt(table, problem)
        except (InputError, Cancelled) as error:
            self._options = before
            self.choices.show_table(self.table, before)
            if isinstance(error, InputError):
                self._say(f"{error} The table is shown as it was read before.")

    def _choose_label_source(self, index: int) -> None:
        is_other = index == self.label_source.count() - 1
        path = path_to_open(self, "Open the labels") if is_other else None
        if path or index == 0:
            self.turns.when_ready("Take the labels", partial(self._take_labels, path))
        else:
            self._show_label_source()

    async def _take_labels(self, path: Path | None) -> None:
        """Take the labels from that file, or with none, from the table itself again."""
        try:
            if path:
                labelled = partial(with_labels_from, self.table, path, self._options)
                await self._adopt(await in_background("Reading the labels", labelled))
            elif self.table.joined:
                await self._adopt(self.table.joined[0])
        except InputError as error:
            self._say(str(error))
        except Cancelled:
            pass
        self._show_label_source()

    def _set_use(self, columns: list[int], use: Use) -> None:
        self._has_own_roles = True
        label, features = self.roles.label, set(self.roles.features)
        features = features | set(columns) if use == Use.FEATURE else features - set(columns)
        label = columns[0] if use == Use.LABEL else None if label in columns else label
        self._set_roles(Roles(label, tuple(sorted(features)), reasons=self.roles.reasons))

    def _set_roles(self, roles: Roles) -> None:
        self.roles, self._checked = roles, None
        self.preview.preview_model.show(self.table, roles)
        self.turns.when_ready("Check the rows", self._check)

    async def _check(self) -> None:
        """Sum up the rows that the roles give. If those change meanwhile, start again."""
        while self._checked is not self.roles:
            table, roles = self.table, self.roles
            try:
                self.document = await in_background("Checking the rows", partial(_usable, table, roles))
                self._sum_up("", (*only_if(roles.label is None, [_NO_LABEL]), *data_notes(self.document)))
            except InputError as error:
                self._sum_up(str(error), table.notes)
            except Cancelled:
                self._sum_up("The check of the rows was cancelled. Set a role again to repeat it.", ())
                return
            self._checked = roles

    def _sum_up(self, problem: str, notes: tuple[str, ...]) -> None:
        self.summary.setText(problem or _summary(self.document))
        self.summary.setForegroundRole(
            QPalette.ColorRole.BrightText if problem else QPalette.ColorRole.WindowText
        )
        self.notes.setText("\n".join(notes))
        self.ok.setEnabled(not problem)
        self.ok.setToolTip(tip(problem))


def _usable(table: Table, roles: Roles, _: Progress) -> Document:
    if not roles.features:
        raise InputError("Choose at least one column as a feature.")
    document = build_document(table, roles)
    if roles.label is not None and document.points.labels.max() == UNLABELLED:
        raise InputError("The label's column is empty. Choose another.")
    return document


def _summary(document: Document, most: int = 6) -> str:
    size = f"{plural(len(document.points), 'row')}, {plural(document.dimension, 'feature')}"
    if document.schema.label is None:
        return f"{size}, no label"
    labels, names = document.points.labels, document.class_names
    counts = np.bincount(labels[labels != UNLABELLED])
    classes = [f"{name[:30]} ({count:,})" for name, count in zip(names[:most], counts, strict=False)]
    if len(names) > most:
        classes.append(f"and {len(names) - most} more")
    return f"{size}, {plural(len(names), 'class')}: {', '.join(classes)}"
