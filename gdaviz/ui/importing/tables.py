"""From a file or a paste to work, asking only where the table is ambiguous."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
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
from gdaviz.model.dataset import Dataset
from gdaviz.model.document import Document
from gdaviz.model.edits.data import document_from
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.fitting import check_width
from gdaviz.ui.background import Cancelled, run_with_progress
from gdaviz.ui.dialogs.messages import run
from gdaviz.ui.dialogs.reduce import ReduceDialog
from gdaviz.ui.work import Work


@dataclass(frozen=True)
class Source:
    """What Data > Columns goes back to."""

    table: Table
    roles: Roles
    reread: Callable[[ReadOptions], Table]


def work_from_file(parent: QWidget, path: Path) -> Work:
    return _work(parent, path.name, lambda options: _read(parent, path, options))


def work_from_text(parent: QWidget, text: str) -> Work:
    work = _work(parent, "Pasted table", lambda options: parse_table(text, options))
    work.saved = None
    return work


def read_like(parent: QWidget, path: Path, document: Document) -> Dataset:
    names = [each.name for each in document.classes]
    return match_dataset(_read(parent, path, ReadOptions()), document.schema, names)


def ask_for_columns(parent: QWidget, source: Source, reason: str = "") -> tuple[Source, Document]:
    from gdaviz.ui.importing.dialog import ImportDialog

    dialog = ImportDialog(parent, source.table, source.roles, source.reread, reason)
    if not run(dialog):
        raise Cancelled
    return Source(dialog.table, dialog.roles, source.reread), _narrow_enough(
        parent, document_from(dialog.dataset)
    )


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
        source, document = ask_for_columns(parent, Source(table, guess, read), str(doubt))
    else:
        source, document = Source(table, roles, read), _narrow_enough(parent, document)
    work = Work(document, name)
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
