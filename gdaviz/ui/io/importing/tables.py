"""From a file or a paste to work, asking only where the table is ambiguous."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gdaviz.files.tables import (
    AmbiguousLabel,
    ReadOptions,
    Roles,
    Table,
    build_dataset,
    choose_roles,
    parse_table,
    read_table,
)
from gdaviz.files.tables.source import Source
from gdaviz.model.document import Document
from gdaviz.model.edits import columns
from gdaviz.model.edits.data import document_from
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.estimate import check_width
from gdaviz.ui.core.background import Cancelled, run_with_progress
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.io.reduce_dialog import ReduceDialog
from gdaviz.ui.widgets.messages import run


def open_table(parent: QWidget, path: Path) -> OpenDocument:
    return _open(parent, path.name, lambda options: _read(parent, path, options))


def open_pasted_table(parent: QWidget, text: str) -> OpenDocument:
    work = _open(parent, "Pasted table", lambda options: parse_table(text, options))
    work.saved = None
    return work


def read_test_table(parent: QWidget, path: Path) -> Table:
    return _read(parent, path, ReadOptions())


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
    from gdaviz.ui.io.importing.dialog import ImportDialog

    dialog = ImportDialog(parent, source.table, source.roles, source.reread, reason)
    if not run(dialog):
        raise Cancelled
    return Source(dialog.table, dialog.roles, source.reread), document_from(dialog.dataset)


def _read(parent: QWidget, path: Path, options: ReadOptions) -> Table:
    return run_with_progress(
        parent, f"Reading {path.name}…", lambda progress: read_table(path, options, progress)
    )


def _open(parent: QWidget, name: str, read: Callable[[ReadOptions], Table]) -> OpenDocument:
    table = read(ReadOptions())

    def interpret(_: object) -> tuple[Roles, Document]:
        roles = choose_roles(table)
        return roles, document_from(build_dataset(table, roles))

    try:
        roles, document = run_with_progress(parent, f"Reading {name}…", interpret)
    except InputError as ambiguity:
        if not table.row_count:
            raise
        guess = ambiguity.guess if isinstance(ambiguity, AmbiguousLabel) else Roles(None, ())
        source, document = _ask_for_columns(parent, Source(table, guess, read), str(ambiguity))
    else:
        source = Source(table, roles, read)
    work = OpenDocument(_narrow_enough(parent, document), name)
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
