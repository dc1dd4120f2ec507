"""From a file or a paste to work, asking only where the table is ambiguous."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gdaviz.figure.style import Style
from gdaviz.files.tables import (
    ReadOptions,
    Roles,
    Table,
    TableQuestion,
    build_document,
    choose_roles,
    parse_table,
    read_tables,
)
from gdaviz.files.tables.judging.asking import AS_COUNTS, with_categories
from gdaviz.files.tables.judging.roles import Judgement
from gdaviz.files.tables.source import Reread, Source, read_further, with_labels_from, with_test_rows
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import plural
from gdaviz.model.document import Document
from gdaviz.model.edits import preparing, rereading
from gdaviz.model.edits.data import NoTestLabels
from gdaviz.model.edits.options import choose_model
from gdaviz.model.estimation.estimate import check_width
from gdaviz.ui.core.background import Cancelled
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.io.reduce_dialog import ReduceDialog
from gdaviz.ui.widgets.messages import Button, ask, path_to_open, run


async def open_tables(parent: QWidget, style: Style, paths: Sequence[Path]) -> OpenDocument:
    title = paths[0].name if len(paths) == 1 else f"{len(paths)} files"
    return await _open(parent, style, title, partial(read_tables, paths))


async def open_pasted_table(parent: QWidget, style: Style, text: str) -> OpenDocument:
    work = await _open(parent, style, "Pasted table", lambda options, _: parse_table(text, options))
    work.saved = None
    return work


async def read_test_rows(
    parent: QWidget, paths: Sequence[Path], work: OpenDocument
) -> tuple[Table, Document]:
    """Read test rows, and return the document with them. If they have no labels, ask for a file of those."""
    given = work.source.options if work.source else ReadOptions()
    options = ReadOptions(layout=given.layout, missing=given.missing)
    title, document = f"Reading {paths[0].name}", work.document
    table = await in_background(title, partial(read_further, paths, options))
    try:
        return table, await in_background(title, lambda _: with_test_rows(document, table))
    except NoTestLabels as lack:
        answer = ask(
            parent, f"{lack} Are their labels in another file?", Button.Open | Button.Cancel, Button.Open
        )
    if answer != Button.Open or not (path := path_to_open(parent, "Open the labels of the test rows")):
        raise Cancelled
    labelled = await in_background(title, partial(with_labels_from, table, path, options))
    return labelled, await in_background(title, lambda _: with_test_rows(document, labelled))


async def choose_columns(parent: QWidget, source: Source, document: Document) -> tuple[Source, Document]:
    """Ask how to read the table. The work on it is kept if only the roles or the codes for a gap change."""
    own = _own_names(document)
    names = [own.get(name) for name in source.table.names]
    features = tuple(names.index(each.name) for each in document.schema.columns if each.name in names)
    label = names.index(document.label) if document.schema.label and document.label in names else None
    roles = (
        source.roles
        if (label, features) == (source.roles.label, source.roles.features)
        else Roles(label, features)
    )
    chosen, _ = _ask_for_columns(parent, source.table, roles, source.reread, source.options)
    chosen = replace(chosen, tests=source.tests)
    if chosen.table.columns is not source.table.columns or not all(names[at] for at in _in_use(chosen.roles)):
        return chosen, _narrow_enough(parent, await _read_again(parent, source, chosen, document))
    if (chosen.roles.label, chosen.roles.features) == (label, features) and not document.has_fixed_reduction:
        return source, document
    if document.has_fixed_reduction and not _may_end_reduction(parent, document):
        raise Cancelled
    edit = partial(preparing.choose, document, *_picked(document, chosen))
    return chosen, _narrow_enough(parent, await in_background("Reading the columns", lambda _: edit()))


def _own_names(document: Document) -> dict[str, str]:
    """Map the file's headings to the names that their columns have now."""
    variables = document.table.variables if document.table else ()
    return {each.heading or each.name: each.name for each in variables}


def _in_use(roles: Roles) -> list[int]:
    return [at for at in (*roles.features, roles.label) if at is not None]


def _picked(document: Document, chosen: Source) -> tuple[list[str], str | None]:
    """Name the chosen features and label, with the derived ones, which the dialog does not show."""
    own, headings, schema = _own_names(document), chosen.table.names, document.schema
    derived = [each.name for each in schema.columns if schema.is_derived(each.name)]
    features = [own[headings[at]] for at in chosen.roles.features] + derived
    if chosen.roles.label is not None:
        return features, own[headings[chosen.roles.label]]
    return features, document.label if schema.is_derived(document.label) else None


async def _read_again(parent: QWidget, before: Source, chosen: Source, document: Document) -> Document:
    """Bring the work over to a table that was read in another way. Ask before any of it is dropped."""
    fresh = await in_background("Reading the columns", lambda _: chosen.document())
    # Any other choice may change what a row, a word or a number means.
    only_gaps_differ = (
        replace(before.table.options, missing=chosen.table.options.missing) == chosen.table.options
    )
    if only_gaps_differ and (table := rereading.like_own(document, fresh)):
        edit = partial(preparing.with_cells_of, document, table, *_picked(document, chosen))
        with suppress(InputError):  # an expression may not suit the cells as they are now read
            return await in_background("Reading the columns", lambda _: edit())
    if rereading.has_work_on_rows(document):
        question = (
            "Read this way, the table starts afresh. The report's text stays, but not your work on the rows "
            "and columns, the classes' names, or kept results and figures. Go on?"
        )
        if ask(parent, question, Button.Yes | Button.Cancel, Button.Cancel) != Button.Yes:
            raise Cancelled
    return rereading.afresh(document, fresh)


def _may_end_reduction(parent: QWidget, document: Document) -> bool:
    question = "End the reduction, and fit these columns themselves?"
    if count := len(document.recipe.edits.scored_rows):
        question += f" The moves and additions that you made on it go too ({plural(count, 'point')})."
    return ask(parent, question, Button.Yes | Button.Cancel, Button.Yes) == Button.Yes


def _ask_for_columns(
    parent: QWidget, table: Table, roles: Roles, reread: Reread, options: ReadOptions, reason: str = ""
) -> tuple[Source, Document]:
    from gdaviz.ui.io.importing.dialog import ImportDialog

    dialog = ImportDialog(parent, table, roles, reread, options, reason)
    if not run(dialog):
        raise Cancelled
    return dialog.source, dialog.document


async def _open(parent: QWidget, style: Style, title: str, read: Reread) -> OpenDocument:
    options = ReadOptions()
    table = await in_background(f"Reading {title}", partial(read, options))

    def interpret(_: object) -> tuple[Source, Document]:
        roles = choose_roles(table)
        return Source(replace(table, plain=None), roles, read, options), build_document(table, roles)

    try:
        source, document = await in_background(f"Reading {title}", interpret)
    except TableQuestion as question:
        source, document = await _answered(
            parent, style, Source(table, question.guess, read, options), question
        )
    except InputError as error:
        source, document = _ask_for_columns(parent, table, Roles(None, ()), read, options, str(error))
    if document.schema.picture:  # no class has the rows for a covariance of its own
        document = choose_model(document, "lda")
    return await OpenDocument.fitted(_narrow_enough(parent, document), table.name, source=source)


async def _answered(
    parent: QWidget, style: Style, source: Source, question: TableQuestion
) -> tuple[Source, Document]:
    """Ask with pictures. A doubt about how the file is written needs the cells in view."""
    from gdaviz.ui.io.importing.question import MORE_CHOICES, QuestionDialog

    if question.ambiguity and question.ambiguity.answer == AS_COUNTS:
        with suppress(InputError):  # too many rows, say; the dialog tells that if the layout is chosen
            source = await _as_counts(source)
    if question.ambiguity or not question.candidates:
        return _ask_for_columns(
            parent, source.table, source.roles, source.reread, source.options, str(question)
        )
    while True:
        dialog = QuestionDialog(parent, source.table, question, style)
        if not (result := run(dialog)):
            raise Cancelled
        own, reason = source.answered(dialog.roles, dialog.missing), ""
        try:
            if result != MORE_CHOICES:
                return own, await in_background("Reading the columns", partial(_document_of, own))
        except InputError as error:
            reason = str(error)
        with suppress(Cancelled):  # which leads back to the question
            return _ask_for_columns(parent, own.table, own.roles, own.reread, own.options, reason)


async def _as_counts(source: Source) -> Source:
    """Read the table again with each row repeated, and take its categories as the features."""
    options = replace(source.options, layout="counts")
    table = await in_background(f"Reading {source.table.name}", partial(source.reread, options))
    roles = with_categories(table, Judgement(table).roles(source.roles.label))
    return replace(source, table=table, roles=roles, options=options)


def _document_of(source: Source, _: object) -> Document:
    return source.document()


def _narrow_enough(parent: QWidget, document: Document) -> Document:
    try:
        check_width(document.points)
    except InputError as too_wide:
        dialog = ReduceDialog(parent, document, str(too_wide))
        if not run(dialog):
            raise Cancelled from None
        return dialog.reduced
    return document
