"""Tables in which a row stands for as many points as one of its columns says."""

from dataclasses import replace

import numpy as np

from gdaviz.files.tables.content.names import names_frequencies
from gdaviz.files.tables.content.table import Table, check_size
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted


def repeated(sheet: Sheet) -> Table:
    """Repeat each row by its count: that in a column named like "Freq", or else in the last one."""
    table = sheet.table
    named = (at for at, name in enumerate(table.names) if names_frequencies(name))
    position = next(named, len(table.columns) - 1)
    counts = table.columns[position].numbers
    if not ((counts >= 0) & (counts == counts.round())).all() or not counts.any():
        raise InputError(
            f"{quoted(table.names[position])} does not hold a count for each row.", "Change --layout."
        )
    check_size(int(counts.sum()), len(table.columns))
    rows = np.repeat(np.arange(len(counts)), counts.astype(int))
    columns = tuple(column.take(rows) for column in table.columns)
    return replace(table, columns=columns).setting_aside([position], "it gave the counts")
