"""From a table as it was read to the one that a document keeps, and from a derived column back."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from gdaviz.files.tables.columns import column_of_classes, spelled_out
from gdaviz.files.tables.levels import Levels, TooManyLevels, find_levels, taken_as_missing
from gdaviz.files.tables.names import id_rank
from gdaviz.files.tables.table import Column, Table, no_words
from gdaviz.model.arrays import Bools, Ints
from gdaviz.model.data.table import DataTable
from gdaviz.model.data.variables import GAP, Variable
from gdaviz.model.limits import MAX_CLASSES


def kept_table(
    table: Table, kept: Ints, held_out: Bools, used: Container[int | None], label: tuple[int, Levels] | None
) -> DataTable:
    """Keep every column. `kept` are the rows that became points, and `used` the columns."""
    variables = []
    for position, column in enumerate(table.columns):
        own = variable_of(column, position, label[1] if label and position == label[0] else None)
        is_private = position not in used and (_names_rows(column, position) or own.is_private)
        variables.append(replace(own, is_private=is_private))
    left_out = np.ones(table.row_count, bool)
    left_out[kept] = False
    ids = [
        each
        for each, column in zip(variables, table.columns, strict=True)
        if each.is_private and _is_distinct(column)
    ]
    id_name = max(ids, key=lambda each: id_rank(each.name)).name if ids else None
    rows = np.arange(1, table.row_count + 1, dtype=np.int32)
    return DataTable(tuple(variables), rows, left_out, held_out, table.row_count, id_name, table.notes)


def variable_of(column: Column, position: int = 0, levels: Levels | None = None) -> Variable:
    """Read a column as numbers if it mostly holds those, or as categories, or else as free text."""
    own = Variable(column.name, position=position, missing=column.missing)
    if column.is_numeric or column.is_empty:
        own = replace(own, numbers=column.numbers, notes=tuple(note_on_codes(column)))
    elif levels is None:
        try:
            levels = find_levels(column) if len(column.words) <= 8 * MAX_CLASSES else None
        except TooManyLevels:
            levels = None
    if levels:
        is_free = own.numbers is None and 2 * len(levels.names) > max(
            int(np.count_nonzero(levels.codes != GAP)), 2
        )
        return replace(
            own,
            codes=levels.codes.astype(np.int8),
            words=levels.names,
            notes=levels.notes,
            is_private=bool(is_free),
        )
    if own.numbers is not None and not (column.words and _names_rows(column, position)):
        return own
    codes, words = spelled_out(column)
    return replace(
        own,
        codes=np.where(column.is_text | column.is_number, codes, GAP).astype(np.int32),
        words=tuple(words),
        is_private=True,
    )


def column_of(variable: Variable) -> Column:
    if variable.numbers is not None:
        return Column(variable.name, variable.numbers, no_words(len(variable.numbers)))
    assert variable.codes is not None
    return column_of_classes(variable.name, variable.codes, variable.words)


def note_on_codes(column: Column) -> list[str]:
    codes = [word for word in column.missing if word in column.words]
    rows = int(np.count_nonzero(column.holds(codes.__contains__))) if codes else 0
    return [taken_as_missing(column, codes, rows)] if rows else []


def _names_rows(column: Column, position: int) -> bool:
    return bool(id_rank(column.name)) or (position == 0 and not column.named and _is_distinct(column))


def _is_distinct(column: Column) -> bool:
    """Say whether most of the first cells differ, and are short enough to name their rows."""
    cells = [column.cell(row) for row in range(min(len(column.numbers), 200))]
    return 2 * len(set(cells) - {""}) > len(cells) and max(map(len, cells)) <= 60
