"""Makes the Dataset of a table's chosen columns, and says what was left out."""

from dataclasses import replace

import numpy as np

from gdaviz.files.tables.bookkeeping import held_out_rows, marks_test_rows
from gdaviz.files.tables.keeping import kept_table, note_on_codes
from gdaviz.files.tables.levels import Levels, find_levels
from gdaviz.files.tables.roles import Roles, exported_label
from gdaviz.files.tables.table import Column, Table
from gdaviz.files.tables.wording import listed, quoted, row_numbers
from gdaviz.model.arrays import Bools, Floats, Ints
from gdaviz.model.data.dataset import UNLABELLED, Dataset, Schema, SourceColumn
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_MAGNITUDE
from gdaviz.model.remarks import plural

_MOST_NOTES = 5  # about columns with stray words


def build_dataset(table: Table, roles: Roles) -> Dataset:
    if not roles.features:
        raise InputError(
            " ".join(
                [f"{quoted(table.name)} has no column of numbers to use as a feature.", *roles.notes[:3]]
            ),
            "Choose columns with --features, or check --delimiter and --header.",
        )
    sources = tuple(_describe(table.columns[position], position) for position in roles.features)
    label = None if roles.label is None else _source(table.columns[roles.label], roles.label)
    dataset = gather(table, Schema(sources, label, len(table.columns)), roles, ())
    held_out = int(np.count_nonzero(dataset.held_out))
    if held_out == len(dataset.rows):  # a file of test rows alone is being opened to be fitted
        assert dataset.table
        return replace(
            dataset, held_out=False, table=replace(dataset.table, held_out=np.zeros(table.row_count, bool))
        )
    note = f"Held out {plural(held_out, 'row')} marked for testing or validation, as test rows."
    return replace(dataset, notes=(*dataset.notes, note)) if held_out else dataset


def gather(table: Table, schema: Schema, roles: Roles, class_names: tuple[str, ...]) -> Dataset:
    """Build the dataset of a schema's columns, which `roles` finds in this table."""
    columns = [table.columns[position] for position in roles.features]
    notes = [*table.notes, *roles.notes]
    features: list[Floats] = []
    unusable = []
    for source, column in zip(schema.columns, columns, strict=True):
        if source.levels:
            levels = find_levels(column, source.levels)
            features += [levels.codes == code for code in range(1, len(source.levels))]
            unusable.append((levels.codes == UNLABELLED) | (levels.codes >= len(source.levels)))
            notes += levels.notes
        else:
            features.append(column.numbers)
            unusable.append(~(np.abs(column.numbers) <= MAX_MAGNITUDE))
            notes += note_on_codes(column)
    dropped = np.logical_or.reduce(unusable)
    reasons = _reasons(columns, schema, unusable) if dropped.any() else []
    kept = np.flatnonzero(~dropped)
    if not len(kept):
        raise InputError(
            " ".join(["No row has a usable value in every feature.", *reasons]),
            "Choose other columns with --features.",
        )
    notes = reasons + notes  # lost rows come first: a status line may show no more
    values = np.empty((len(kept), len(features)), order="F")
    for at, feature in enumerate(features):
        values[:, at] = feature[kept] if reasons else feature
    labels, lost, label = np.full(len(kept), UNLABELLED), [], None
    if roles.label is not None:
        column = table.columns[roles.label]
        classes = find_levels(
            column.take(kept) if reasons else column, class_names, exported_label(table) is not None
        )
        labels, class_names = classes.codes, classes.names
        notes += classes.notes
        label = roles.label, _of_every_row(column, classes, kept) if reasons else classes
        if reasons and (lost := _lost_classes(column, class_names, columns)):
            which = "class" if len(lost) == 1 else "classes"
            notes.insert(0, f"Lost the {which} {listed(lost)}: every row was left out.")
        if len(bare := kept[labels == UNLABELLED]):
            notes.append(f"No label in {_some(bare)}: classified, not fitted.")
    held_out = _held_out(table, roles)
    return Dataset(
        schema,
        values,
        labels,
        class_names,
        kept + 1,
        table.row_count,
        tuple(notes),
        held_out[kept],
        tuple(lost),
        kept_table(table, kept, held_out, {roles.label, *roles.features}, label),
    )


def _of_every_row(column: Column, classes: Levels, kept: Ints) -> Levels:
    """Read the label in the rows that were left out too, which other features may bring back."""
    try:
        every = find_levels(column, classes.names)
    except InputError:
        every = replace(classes, codes=np.full(len(column.numbers), UNLABELLED))
    every.codes[kept] = classes.codes
    return replace(every, notes=classes.notes)


def _lost_classes(label: Column, kept: tuple[str, ...], features: list[Column]) -> list[str]:
    # A line of words among the rows, such as the header again, is no class.
    is_data = np.logical_or.reduce([~column.is_text | (not column.is_numeric) for column in features])
    try:
        return list(find_levels(label.take(np.flatnonzero(is_data)), kept).names[len(kept) :])
    except InputError:  # too many to be classes
        return []


def _held_out(table: Table, roles: Roles) -> Bools:
    for position, column in enumerate(table.columns):
        if position not in (roles.label, *roles.features) and marks_test_rows(column):
            return held_out_rows(column)
    return np.zeros(table.row_count, bool)


def _describe(column: Column, position: int) -> SourceColumn:
    if column.is_numeric:
        return _source(column, position)
    levels = find_levels(column).names
    if len(levels) < 2:
        content = f"only {quoted(levels[0])}" if levels else "no values"
        raise InputError(
            f"{quoted(column.name)} cannot be a feature: it holds {content}.", "Leave it out of --features."
        )
    return _source(column, position, levels)


def _source(column: Column, position: int, levels: tuple[str, ...] = ()) -> SourceColumn:
    return SourceColumn(column.name, position, levels, column.missing)


def _reasons(columns: list[Column], schema: Schema, unusable: list[Bools]) -> list[str]:
    """Say why rows were left out. Each counts once: under its first odd value, or else under the gaps."""
    notes: list[str] = []
    explained = np.zeros_like(unusable[0])
    for column, source, bad in zip(columns, schema.columns, unusable, strict=True):
        odd = bad & ~explained & (column.is_number | column.is_text)
        if len(rows := np.flatnonzero(odd)) and len(notes) < _MOST_NOTES:
            problem = "too large" if column.is_number[rows[0]] else "not a number"
            problem = "not one of its known values" if source.levels else problem
            examples = list(dict.fromkeys(column.cell(row) for row in rows[:100]))
            notes.append(
                f"Left out {_some(rows)} where {quoted(column.name)} is {problem}: {listed(examples[:3])}."
            )
            explained |= odd
    if len(rows := np.flatnonzero(np.logical_or.reduce(unusable) & ~explained)):
        names = [column.name for column, bad in zip(columns, unusable, strict=True) if bad[rows].any()]
        notes.append(f"Left out {_some(rows)} with a missing value in {listed(names)}.")
    return notes


def _some(rows: Ints) -> str:
    return f"{plural(len(rows), 'row')} ({row_numbers(rows)})"
