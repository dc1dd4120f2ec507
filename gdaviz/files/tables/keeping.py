"""From a table as it was read to the one that a document keeps."""

from dataclasses import replace

import numpy as np

from gdaviz.files.tables.content.columns import spelled_out
from gdaviz.files.tables.content.levels import TooManyLevels, find_levels, taken_as_missing
from gdaviz.files.tables.content.names import id_rank
from gdaviz.files.tables.content.table import LAYOUTS, NO_WORD, Column, Table
from gdaviz.files.tables.judging.bookkeeping import held_out_rows, marks_test_rows
from gdaviz.files.tables.judging.lookup import exported_label
from gdaviz.files.tables.judging.roles import Roles
from gdaviz.model.basics.arrays import Bools
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted
from gdaviz.model.data.pictures import PictureFormat
from gdaviz.model.data.table import DataTable, Origin
from gdaviz.model.data.variables import GAP, Variable
from gdaviz.model.document import Document
from gdaviz.model.edits.data import document_from
from gdaviz.model.edits.picturing import set_format


def build_document(table: Table, roles: Roles) -> Document:
    """Open a table with those roles. Raises InputError."""
    if not roles.features:
        reasons = [f"{quoted(table.names[at])}: {reason}." for at, reason in list(roles.reasons.items())[:3]]
        raise InputError(
            " ".join([f"{quoted(table.name)} has no column of numbers to use as a feature.", *reasons]),
            "Choose columns with --features, or check --delimiter and --header.",
        )
    names = table.names
    label = None if roles.label is None else names[roles.label]
    document = document_from(kept_table(table, roles), [names[at] for at in roles.features], label)
    shape = table.columns[roles.features[0]].pixel_of
    if shape and roles.features == table.pixel_positions and len(roles.features) == shape[0] * shape[1]:
        return set_format(document, PictureFormat(*shape))
    return document


def kept_table(table: Table, roles: Roles, known: tuple[str, ...] = ()) -> DataTable:
    """Keep every column and every row. `known` are the spellings of classes that there are already."""
    variables = []
    for position, column in enumerate(table.columns):
        if position == roles.label:
            label = _without_lines_of_words(column, [table.columns[at] for at in roles.features])
            own = categories_of(label, known, literal=exported_label(table) is not None)
        else:
            own = variable_of(column)
        variables.append(replace(own, position=position, reason=roles.reasons.get(position, "")))
    unused = sorted(set(range(len(variables))) - {roles.label, *roles.features})
    ids = [at for at in unused if _names_rows(table.columns[at], at)]
    id_name = max((variables[at].name for at in ids), key=id_rank, default=None)
    blank = {at for at in unused if table.columns[at].is_empty and not table.columns[at].named}
    shown = [own for own in variables if own.position not in blank]
    rows = np.arange(1, table.row_count + 1, dtype=np.int32)
    return DataTable(tuple(shown), rows, _held_out(table, unused), len(variables), id_name, _origin(table))


def variable_of(column: Column) -> Variable:
    """Read a column as numbers if it mostly holds those, and also as categories if it has a few words."""
    if column.is_empty or (column.is_numeric and not column.words):
        return numbers_of(column)
    try:
        return categories_of(column)
    except TooManyLevels:
        if column.is_numeric and not id_rank(column.name):
            return numbers_of(column)
    codes, words = spelled_out(column)
    codes = np.where(column.is_text | column.is_number, codes, GAP).astype(np.int32)
    return replace(_described(column), codes=codes, words=tuple(words))


def numbers_of(column: Column) -> Variable:
    """Read a column as numbers. A word among them is a gap, which is remembered for a note."""
    rows = np.flatnonzero(column.is_text).tolist() if column.words else []
    codes = [word for word in column.missing if word in column.words]
    coded = int(np.count_nonzero(column.holds(codes.__contains__))) if codes else 0
    return Variable(
        column.name,
        column.numbers,
        missing=column.missing,
        notes=(taken_as_missing(column, codes, coded),) if coded else (),
        strays={row + 1: column.cell(row) for row in rows},
    )


def categories_of(column: Column, known: tuple[str, ...] = (), literal: bool = False) -> Variable:
    """Read a column as categories, and as numbers too if it mostly holds those. Raises TooManyLevels."""
    levels = find_levels(column, known, literal)
    return replace(
        _described(column), codes=levels.codes.astype(np.int8), words=levels.names, notes=levels.notes
    )


def _described(column: Column) -> Variable:
    return numbers_of(column) if column.is_numeric else Variable(column.name, missing=column.missing)


def _without_lines_of_words(label: Column, features: list[Column]) -> Column:
    """Blank the label where every measurement is a word, as in the header again: that is no class."""
    if len(features) < 2 or not all(each.is_numeric and each.words for each in features):
        return label
    is_words = np.logical_and.reduce([each.is_text for each in features])
    return replace(
        label,
        numbers=np.where(is_words, np.nan, label.numbers),
        codes=np.where(is_words, NO_WORD, label.codes),
    )


def _held_out(table: Table, unused: list[int]) -> Bools:
    """Find the rows that a column marks for testing. If it marks all, the file is there to be fitted."""
    for column in (table.columns[at] for at in unused):
        if marks_test_rows(column) and not (rows := held_out_rows(column)).all():
            return rows
    return np.zeros(table.row_count, bool)


def _origin(table: Table) -> Origin:
    phrases, layout = list(table.phrases), (table.options.layout or "rows").partition(":")[0]
    if table.options.sheet and len(table.sheets) > 1:
        phrases.append(f"From {quoted(table.options.sheet)}")
    if layout != "rows":
        phrases.append(LAYOUTS[layout])
    warning = f"Encoding guessed: {table.options.encoding}" if table.is_encoding_unsure else ""
    origin = Origin(table.name, tuple(phrases), warning, table.notes, table.dropped)
    return replace(origin, from_image_files=table.from_image_files)


def _names_rows(column: Column, position: int) -> bool:
    """Say whether a column could name the rows: its first cells seldom repeat, and all are short."""
    if column.is_numeric and not id_rank(column.name) and (position or column.named):
        return False
    cells = [column.cell(row) for row in range(min(len(column.numbers), 200))]
    rows_each = 6 if id_rank(column.name) else 2  # a person may well have several
    return rows_each * len(set(cells) - {""}) > len(cells) and max(map(len, cells)) <= 60
