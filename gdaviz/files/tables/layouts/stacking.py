"""Puts tables with the same columns one below another: one for each class, or training and test rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from gdaviz.files.tables.content.columns import column_of_classes, concatenated
from gdaviz.files.tables.content.table import Ambiguity, Column, Table, check_size, distinct_names, no_words
from gdaviz.files.tables.grids.grid import read_rows
from gdaviz.files.tables.grids.header import Row
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.files.tables.judging.labelling import Evidence
from gdaviz.files.tables.judging.profiles import Profile
from gdaviz.files.tables.judging.roles import likeliest_label
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted, quoted_list
from gdaviz.model.data.variables import name_key

Titled = tuple[str, Table]  # a title, and the rows under it


def stack(name: str, parts: Sequence[Titled], heading: str) -> Table:
    """Join the parts, with their titles in a last column called `heading`, which is not yet the label."""
    first_title, first = parts[0]
    common = [note for note in first.notes if all(note in table.notes for _, table in parts)]
    notes = list(common)
    check_size(sum(table.row_count for _, table in parts), len(first.columns))
    aligned, dropped = [], [name for _, table in parts for name in table.dropped]
    for title, table in parts:
        if (positions := matching_columns(parts[0], (title, table))) is None:
            raise InputError(
                f"{quoted(first_title)} and {quoted(title)} do not have the same columns: one has "
                f"{quoted_list(first.names)}, and the other {quoted_list(table.names)}."
            )
        empty = Column("", np.full(table.row_count, np.nan), no_words(table.row_count))
        aligned.append([empty if at is None else table.columns[at] for at in positions])
        notes += [f"In {quoted(title)}: {note}" for note in table.notes if note not in common]
        if extra := [c.name for at, c in enumerate(table.columns) if at not in positions and not c.is_empty]:
            dropped += extra
            notes.append(
                f"Left out {quoted_list(extra)} of {quoted(title)}: {quoted(first_title)} has no such column."
            )
        notes += [
            f"Took {quoted(other.name)} of {quoted(title)} to be {quoted(own.name)}."
            for own, other in zip(first.columns, aligned[-1], strict=True)
            if own.named and other.named and other.name and _key(own, first_title) != _key(other, title)
        ]
    joined = replace(
        first,
        name=name,
        columns=tuple(map(concatenated, zip(*aligned, strict=True))),
        notes=tuple(notes),
        ambiguity=next((table.ambiguity for _, table in parts if table.ambiguity), None),
        dropped=tuple(dict.fromkeys(dropped)),
        plain=None,
        joined=None,
        is_encoding_unsure=any(table.is_encoding_unsure for _, table in parts),
    )
    return with_runs(joined, heading, [(title, table.row_count) for title, table in parts])


def with_runs(table: Table, heading: str, runs: Sequence[tuple[str, int]]) -> Table:
    """Add a last column that has each title for so many rows."""
    titles, sizes = zip(*runs, strict=True)
    name, codes = distinct_names([*table.names, heading])[-1], np.repeat(np.arange(len(runs)), sizes)
    return replace(table, columns=(*table.columns, column_of_classes(name, codes, titles)))


def stack_classes(name: str, parts: Sequence[Titled], heading: str) -> Table:
    """Join parts that are one class each."""
    return replace(stack(name, parts, heading), label=len(parts[0][1].columns), rival=None)


def stack_rows(sheet: Sheet, classes: Iterable[tuple[str, list[Row]]], names: Row, heading: str) -> Table:
    """Read each class's rows under the same names, of which some may be "", and join them."""
    filled = distinct_names(names)  # so that a class keeps a column that it leaves empty
    parts = [(title, read_rows(sheet.file, rows.__iter__, sheet.options, filled)) for title, rows in classes]
    table = stack_classes(sheet.file, parts, heading)
    columns = (replace(c, named=bool(name)) for c, name in zip(table.columns, [*names, heading], strict=True))
    return replace(table, columns=tuple(columns)).with_options(header=None)


def label_within(table: Table, declared: int | None = None) -> tuple[Evidence, Profile | None]:
    """Look for a label among the columns that stacked classes brought along."""
    return likeliest_label(replace(table, columns=table.columns[:-1], label=declared))


def own_label(table: Table, declared: int | None = None) -> tuple[Evidence, int | None]:
    """Rate and place a label of stacked classes' own, unless it repeats their titles or counts their rows."""
    evidence, label = label_within(table, declared)
    titles = Profile(0, table.columns[-1])
    if label is None or label.is_constant_within(titles) or label.counts_rows_of(titles):
        return Evidence.NONE, None
    return evidence, label.position


def offered(table: Table, question: str, is_sure: bool) -> Table:
    """Take a layout that was inferred. Unless it `is_sure`, the user has to confirm it."""
    if is_sure:
        return table
    layout = table.options.layout or ""
    otherwise = "choose with --sheet" if layout == "per-sheet" else "name the label with --label"
    option = f"Give --layout {layout} if so. If not, {otherwise}, or give --layout rows."
    advice = "It is shown so below; if that is wrong, choose another layout."
    return table.with_ambiguity(Ambiguity(question, option, advice, ("--layout", layout)))


def matching_columns(first: Titled, second: Titled) -> list[int | None] | None:
    """Return where each of the first part's columns is in the second, or None if their columns differ."""
    ours, theirs = ([_key(c, title) for c in table.columns] for title, table in (first, second))
    has_names = all(2 * sum(map(bool, keys)) > len(keys) for keys in (ours, theirs))

    def agrees(own: str, other: str) -> bool:
        is_misspelt = own not in theirs and SequenceMatcher(None, own, other).ratio() > 0.7
        return own == other or not (own and other) or is_misspelt

    if len(ours) == len(theirs) and (not has_names or all(map(agrees, ours, theirs))):
        return list(range(len(ours)))
    places = {key: at for at, key in enumerate(theirs) if key}
    shared = sum(key in places for key in ours)
    if not has_names or 3 * shared < 2 * max(len(ours), len(theirs)):
        return None
    return [places.get(key) for key in ours]


def _key(column: Column, title: str) -> str:
    """Return what tells a column's name from the others: "len_ash" in the part "ash" is "len"."""
    key, own = name_key(column.name), name_key(title)
    return (key.replace(own, "", 1) if len(own) > 2 else key) or key if column.named else ""
