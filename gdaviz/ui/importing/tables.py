"""From a file or a paste to work, asking only where the table is ambiguous."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gdaviz.files.tables import (
    AmbiguousLabel,
    ReadOptions,
    Roles,
    Table,
    build_dataset,
    choose_roles,
    match_dataset,
    parse_table,
    read_table,
)
from gdaviz.model.document import Document
from gdaviz.model.edits import columns
from gdaviz.model.edits.data import add_test_rows, document_from
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.fitting import check_width
from gdaviz.ui.background import Cancelled, run_with_progress
from gdaviz.ui.dialogs.messages import run
from gdaviz.ui.dialogs.reduce import ReduceDialog
from gdaviz.ui.work import Work


@dataclass(frozen=True)
class Source:
    """The tables that a document's rows came from, for Data > Columns to go back to."""

    table: Table
    roles: Roles
    reread: Callable[[ReadOptions], Table]
    tests: tuple[tuple[Table, int], ...] = ()  # each with the number of its first row in the document

    def document(self) -> Document:
        """Build the document as it is read, with the rows of each test table that has its columns."""
        document = document_from(build_dataset(self.table, self.roles))
        for table, first_row in self.tests:
            with suppress(InputError):
                document = with_test_rows(replace(document, last_row=first_row - 1), table)
        return document


def work_from_file(parent: QWidget, path: Path) -> Work:
    return _work(parent, path.name, lambda options: _read(parent, path, options))


def work_from_text(parent: QWidget, text: str) -> Work:
    work = _work(parent, "Pasted table", lambda options: parse_table(text, options))
    work.saved = None
    return work


def read_test_table(parent: QWidget, path: Path) -> Table:
    return _read(parent, path, ReadOptions())


def with_test_rows(document: Document, table: Table) -> Document:
    names = [each.name for each in document.classes]
    return add_test_rows(document, match_dataset(table, document.schema, names, document.centre))


def choose_columns(parent: QWidget, source: Source, document: Document) -> tuple[Source, Document]:
    """Ask for other columns. The document's edits are kept if the table still has the same rows."""
    chosen, fresh = _ask_for_columns(parent, source)
    if chosen.table is source.table and fresh.schema == document.schema:
        return source, document

    def carry_over(_: object) -> tuple[Source, Document]:
        before, after = source.document(), replace(chosen, tests=source.tests)
        same_rows = (chosen.table.row_count, chosen.table.options.sheet) == (
            source.table.row_count,
            source.table.options.sheet,
        )
        if same_rows and before.schema == document.schema:
            return after, columns.choose(document, before, after.document())
        afresh = "These are other rows, so the table was read afresh; Undo brings back your edits."
        return chosen, replace(fresh, settings=document.settings, notes=(afresh, *fresh.notes))

    chosen, document = run_with_progress(parent, "Reading the columns…", carry_over)
    return chosen, _narrow_enough(parent, document)


def _ask_for_columns(parent: QWidget, source: Source, reason: str = "") -> tuple[Source, Document]:
    from gdaviz.ui.importing.dialog import ImportDialog

    dialog = ImportDialog(parent, source.table, source.roles, source.reread, reason)
    if not run(dialog):
        raise Cancelled
    return Source(dialog.table, dialog.roles, source.reread), document_from(dialog.dataset)


def _read(parent: QWidget, path: Path, options: ReadOptions) -> Table:
    return run_with_progress(
        parent, f"Reading {path.name}…", lambda progress: read_table(path, options, progress)
    )


def _work(parent: QWidget, name: str, read: Callable[[ReadOptions], Table]) -> Work:
    table = read(ReadOptions())

    def interpret(_: object) -> tuple[Roles, Document]:
        roles = choose_roles(table)
        return roles, document_from(build_dataset(table, roles))

    try:
        roles, document = run_with_progress(parent, f"Reading {name}…", interpret)
    except InputError as doubt:
        if not table.row_count:
            raise
        guess = doubt.guess if isinstance(doubt, AmbiguousLabel) else Roles(None, ())
        source, document = _ask_for_columns(parent, Source(table, guess, read), str(doubt))
    else:
        source = Source(table, roles, read)
    work = Work(_narrow_enough(parent, document), name)
    work.source = source
    return work


def _narrow_enough(parent: QWidget, document: Document) -> Document:
    try:
        check_width(document.dimension)
    except InputError as too_wide:
        dialog = ReduceDialog(parent, document, str(too_wide))
        if not run(dialog):
            raise Cancelled from None
        return dialog.reduced
    return document
