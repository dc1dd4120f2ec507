"""Adds labels that came in a file of their own."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from gdaviz.files.tables.content.columns import column_of_cells
from gdaviz.files.tables.content.names import id_rank, label_rank
from gdaviz.files.tables.content.table import Column, Table, distinct_names
from gdaviz.files.tables.judging.lookup import find_by_name
from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import plural, quoted, quoted_list

_ONE_A_ROW = "The file of labels needs one for each row."


def with_labels(table: Table, labels: Table) -> Table:
    """Add the labels as the last column. Rows are paired by an id that both tables have, or else in order."""
    table = table.joined[0] if table.joined else table
    if table.plain:  # the layout was inferred for want of a label
        with suppress(InputError):
            return with_labels(table.plain, labels)
    if labels.plain and labels.options.layout != "one-hot":
        labels = labels.plain
    column = _label_column(labels, table.row_count)
    if (order := _order_by_id(table, labels)) is not None:
        column = column.take(order)
    elif len(column.numbers) == table.row_count + 1 and not column.named and _starts_with_name(column):
        column = replace(column.take(np.arange(1, table.row_count + 1)), name=column.cell(0), named=True)
    if len(column.numbers) != table.row_count:
        turned = "rows" if table.options.layout == "columns" else "columns"
        raise InputError(
            f"{quoted(labels.name)} has {plural(len(column.numbers), 'label')}, "
            f"but {quoted(table.name)} has {plural(table.row_count, 'row')}.",
            f"If the table lies the other way round, give --layout {turned}."
            if len(column.numbers) == len(table.columns)
            else _ONE_A_ROW,
        )
    name = distinct_names([*table.names, column.name if column.named else "label"])[-1]
    columns = (*table.columns, replace(column, name=name))
    return replace(
        table, columns=columns, label=len(table.columns), rival=None, plain=None, joined=(table, labels)
    )


def _label_column(labels: Table, count: int) -> Column:
    if labels.row_count == 1 and len(labels.columns) > 1 and count > 1:  # all on one line
        return column_of_cells("label", [column.cell(0) for column in labels.columns], named=False)
    if labels.label is not None:
        return labels.columns[labels.label]
    best = max(reversed(labels.columns), key=lambda column: label_rank(column.name))
    if len(labels.columns) > 2 and not label_rank(best.name):
        raise InputError(
            f"{quoted(labels.name)} should have one column of labels, but has {quoted_list(labels.names)}.",
            _ONE_A_ROW,
        )
    return best


def _starts_with_name(column: Column) -> bool:
    return bool(column.is_text[0] and np.count_nonzero(column.codes == column.codes[0]) == 1)


def _order_by_id(table: Table, labels: Table) -> Ints | None:
    key = labels.columns[0]
    position = find_by_name(table, key.name) if len(labels.columns) > 1 and id_rank(key.name) else None
    if position is None:
        return None
    rows = {key.cell(row): row for row in range(labels.row_count)}
    if len(rows) < labels.row_count:
        return None
    wanted = [table.columns[position].cell(row) for row in range(table.row_count)]
    if missing := [name for name in wanted if name not in rows]:
        raise InputError(
            f"{quoted(labels.name)} has no label where {quoted(key.name)} is {quoted_list(missing, 3)}."
        )
    return np.array([rows[name] for name in wanted])
