"""Labels that are in the rows, but not as one full column: one 0/1 column a class, or written only once."""

import os
from dataclasses import replace

import numpy as np

from gdaviz.files.tables.content.cells import NO_LABEL, is_gap, is_number
from gdaviz.files.tables.content.columns import column_of_classes
from gdaviz.files.tables.content.names import label_rank
from gdaviz.files.tables.content.table import NO_WORD, Column, Table, distinct_names
from gdaviz.files.tables.grids.grid import read_rows
from gdaviz.files.tables.grids.header import Row
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.files.tables.judging.indicators import indicator_runs, ticks
from gdaviz.files.tables.judging.labelling import Evidence
from gdaviz.files.tables.judging.profiles import Profile
from gdaviz.files.tables.judging.roles import likeliest_label
from gdaviz.files.tables.layouts.stacking import offered
from gdaviz.model.basics.arrays import Bools
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.wording import quoted, quoted_list


def one_hot(sheet: Sheet) -> Table:
    """Make the label of a run of 0/1 columns. A row that none of them marks has no class."""
    table = sheet.table
    if runs := indicator_runs(table.columns):
        return _merged(table, runs[-1])
    marked = [
        at for at, column in enumerate(table.columns) if (own := ticks(column)) is not None and own.any()
    ]
    run = [at for back, at in enumerate(reversed(marked)) if at == marked[-1] - back]
    if not 1 < len(run) <= MAX_CLASSES:
        raise InputError(
            f"{quoted(table.name)} has no 0/1 columns side by side, one for each class.", "Change --layout."
        )
    return _merged(table, range(run[-1], run[0] + 1))


def infer_one_hot(sheet: Sheet, plain: Table | None) -> Table | None:
    """Read 0/1 columns as the classes, unless there is a label of which they may be features."""
    if plain is None or plain.row_count < 4:
        return None
    if not (runs := indicator_runs(plain.columns)):
        return None
    run, taken = runs[-1], {at for run in runs for at in run}
    table = _merged(plain, run)
    if not (rest := tuple(column for at, column in enumerate(plain.columns) if at not in taken)):
        return table if len(runs) == 1 and len(run) > 2 else None  # a file of labels
    evidence, label = likeliest_label(replace(plain, columns=rest))
    is_last = label is not None and label.column is plain.columns[-1]
    is_named = bool(label_rank(table.columns[run.start].name)) and table.columns[run.start].name != "class"
    if evidence == Evidence.NAMED or (evidence > Evidence.WEAK and is_last):
        return None
    is_inner_pair = len(run) == 2 and run.stop < len(plain.columns)
    if is_inner_pair and all(Profile(0, column).levels <= 2 for column in rest):
        return None  # among a few 0/1 columns, two may be opposites by chance
    is_clear = len(runs) == 1 and (run.stop == len(plain.columns) or run.start == 0 or is_named)
    names = quoted_list([plain.columns[at].name for at in run], 4)
    question = f"Each row has a 1 in just one of {names}, so these could be the classes."
    return offered(table, question, is_sure=is_clear and evidence <= Evidence.WEAK and not is_last)


def _merged(table: Table, run: range) -> Table:
    columns = table.columns[run.start : run.stop]
    marks = np.array([ticks(column) for column in columns], bool)
    if len(twice := np.flatnonzero(marks.sum(axis=0) > 1)):
        names = [column.name for column, own in zip(columns, marks, strict=True) if own[twice[0]]]
        raise InputError(
            f"Row {twice[0] + 1:,} is in more than one class: {quoted_list(names)}.", "Change --layout."
        )
    names = [column.name if column.named else str(number) for number, column in enumerate(columns, 1)]
    # pandas writes species_oak and species_elm.
    shared = os.path.commonprefix(names)  # noqa: RUF071
    prefix = shared[: max(map(shared.rfind, "_=.: ")) + 1]
    prefix = "" if prefix in names else prefix
    heading = prefix[:-1].strip() if len(prefix) > 2 else "class"
    codes = np.where(marks.any(axis=0), marks.argmax(axis=0), NO_WORD)
    others = [*table.columns[: run.start], *table.columns[run.stop :]]
    name = distinct_names([*(column.name for column in others), heading])[-1]
    others.insert(run.start, column_of_classes(name, codes, [name.removeprefix(prefix) for name in names]))
    return replace(table, columns=tuple(others), label=run.start).with_options(layout="one-hot")


def fill_down(sheet: Sheet) -> Table:
    """Give each row with an empty label the one above it."""
    table = _indented(sheet) or sheet.table
    gapped = [at for at, column in enumerate(table.columns) if _could_be_filled(column, at, 1)]
    if not gapped:
        raise InputError(
            f"{quoted(table.name)} has no column of classes with empty cells to fill in.", "Change --layout."
        )
    return _filled(table, gapped)


def infer_fill_down(sheet: Sheet, plain: Table | None) -> Table | None:
    """Fill in a label that is written only where it changes, unless another column is the label."""
    if (table := _indented(sheet) or plain) is None:
        return None
    gapped = [at for at, column in enumerate(table.columns) if _could_be_filled(column, at, 0.5)]
    if not gapped:
        return None
    filled = _filled(table, gapped)
    column = table.columns[filled.label or 0]
    written = [column.cell(row) for row in np.flatnonzero(_is_written(column))[: 8 * MAX_CLASSES]]
    if len(set(written)) < 2 or any(map(str.__eq__, written, written[1:])):
        return None  # a few rows of each class have a label, and the rest are to be classified
    rest = tuple(other for at, other in enumerate(table.columns) if at not in gapped)
    evidence = likeliest_label(replace(table, columns=rest))[0] if rest else Evidence.NONE
    is_named = bool(label_rank(column.name))
    if not is_named and (evidence == Evidence.NAMED or (evidence > Evidence.WEAK and filled.label != 0)):
        return None
    is_label = is_named or (filled.label == 0 and evidence <= Evidence.WEAK)
    name = quoted(column.name)
    question = f"{name} is empty in most rows. Each could have the class that is written above it."
    return offered(filled, question, is_sure=is_label and len(set(written)) == len(written))


def _is_written(column: Column) -> Bools:
    return column.is_number | column.holds(lambda word: word not in NO_LABEL and word not in ('"', "〃"))


def _could_be_filled(column: Column, position: int, most: float) -> bool:
    """Say whether a column has a class in its first row, and in under that share of all the rows."""
    if not column.words and (not column.is_number[0] or column.is_number.all()):
        return False
    written = _is_written(column)
    if not written[0] or written.all() or written.mean() > most:
        return False
    if not column.is_numeric:
        return len(column.words) <= 8 * MAX_CLASSES
    is_whole = bool((column.numbers[column.is_number] % 1 == 0).all())
    return is_whole and (position == 0 or bool(label_rank(column.name)))


def _filled(table: Table, gapped: list[int]) -> Table:
    label = max(gapped, key=lambda at: (label_rank(table.columns[at].name), -at))
    starts, columns = _is_written(table.columns[label]), list(table.columns)
    for at in gapped:
        written = _is_written(columns[at])
        if not (starts & ~written).any() or not (written & ~starts).any():  # its groups, or groups of it
            columns[at] = columns[at].take(np.flatnonzero(written)[np.cumsum(written) - 1])
    return replace(table, columns=tuple(columns), label=label).with_options(layout="fill-down")


def _indented(sheet: Sheet) -> Table | None:
    """Read a table with spaces between its cells, where most rows lack the class that others start with."""
    if sheet.options.delimiter != " ":
        return None

    def is_bare(row: Row) -> bool:
        return all(is_number(cell) or is_gap(cell) for cell in row)

    bare = [row for row in sheet.top if is_bare(row)]
    first = sheet.top.index(bare[0]) - 1 if bare else -1
    if first < 0 or len(sheet.top[first]) != len(bare[0]) + 1 or not is_bare(sheet.top[first][1:]):
        return None
    if len(bare[0]) == 1 and sheet.top[first][1].isdecimal():  # "Class 1" is a heading
        return None
    rows = [["", *row] if len(row) == len(bare[0]) and is_bare(row) else row for row in sheet.rows()]
    return read_rows(sheet.file, rows.__iter__, sheet.options)
