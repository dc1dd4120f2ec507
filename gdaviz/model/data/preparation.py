"""From a table's cells to points, and to the notes that say what was left out. There is no other way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES, MAX_MAGNITUDE
from gdaviz.model.basics.wording import counted_rows, quoted, quoted_list
from gdaviz.model.data.cells import Cells
from gdaviz.model.data.points import UNLABELLED, Points
from gdaviz.model.data.projection import Projection
from gdaviz.model.data.recipe import Recipe
from gdaviz.model.data.schema import Schema, SourceColumn, needs_of
from gdaviz.model.data.table import DataTable, is_among
from gdaviz.model.data.variables import GAP, Variable

_MOST_ODD_CAUSES = 5  # that get a note of their own


class Omissions(NamedTuple):
    """What a table holds and its points do not."""

    rows: int = 0
    classes: tuple[str, ...] = ()  # the levels that gaps in the features cost every row
    notes: tuple[str, ...] = ()
    undecided: int = 0  # points that are fitted because a gap leaves the condition for test rows open


class Prepared(NamedTuple):
    points: Points
    levels: tuple[str, ...]  # of the label, which the points' labels index
    omissions: Omissions


def prepare(cells: Cells, schema: Schema, reduction: Projection | None, known: Sequence[str]) -> Prepared:
    """Make the points of every row that passes the filter and has all its features.

    `known` are the levels of the classes that there are already. They keep their places, and any other
    level of those rows follows them.
    """
    gaps = _gaps(cells, schema.columns)
    kept = _kept(cells, gaps)
    places = slice(None) if kept.all() else np.flatnonzero(kept)
    levels = tuple(dict.fromkeys([*known, *(cells[schema.label.name].levels(kept) if schema.label else ())]))
    if len(levels) > MAX_CLASSES:
        raise InputError(f"That makes {len(levels)} classes; gdaviz takes at most {MAX_CLASSES}.")
    values = values_of(cells, schema, reduction, places)
    labels = labels_of(cells, schema, levels)[places]
    points = Points.of(values, labels, cells.held_out[places], cells.rows[places], copy=False)
    lost = _lost_levels(cells, schema, kept)
    notes = tuple(_notes_on_rows(cells, schema, gaps))
    undecided = int(np.count_nonzero(kept & cells.undecided))
    return Prepared(points, levels, Omissions(len(kept) - len(points), lost, notes, undecided))


def points_of(
    table: DataTable, schema: Schema, reduction: Projection | None, known: Sequence[str]
) -> Prepared:
    """Make the points of a further table that has a schema's columns. Raises InputError if there are none."""
    optional = [each.name for each in (*schema.sources, schema.label) if each]  # some only the label needs
    table = table.with_gaps_in(optional)
    table = table.only(table.by_name.keys() - dict(schema.derived))
    prepared = prepare(Cells(table, Recipe(schema.derived)), schema, reduction, known)
    if not len(prepared.points):
        raise InputError(" ".join(["No row has a usable value in every feature.", *prepared.omissions.notes]))
    return prepared


def notes_of(table: DataTable, prepared: Prepared) -> list[str]:
    """Return all that there is to say of a further table."""
    on_columns = (note for column in table.variables for note in column.notes)
    return [*prepared.omissions.notes, *table.origin.notes, *on_columns]


def values_of(
    cells: Cells, schema: Schema, reduction: Projection | None, places: Ints | slice = slice(None)
) -> Floats:
    """Return the (n, D) coordinates of the rows at those places, with NaN where one has none."""
    rows = cells.rows[places]
    values = schema.values_of(cells, len(rows), places)
    if reduction:
        values = reduction.scores(values)
    for at, name in enumerate(reduction.names if reduction else schema.features):
        if patch := cells.recipe.edits.scores.get(name):
            values = values if values.flags.writeable else values.copy("F")
            values[:, at] = patch.applied(Variable(name, values[:, at]), rows).as_numbers()
    return values


def labels_of(cells: Cells, schema: Schema, levels: Sequence[str]) -> Ints:
    if schema.label is None:
        return np.full(len(cells.rows), UNLABELLED)
    return cells[schema.label.name].places_among(levels)


def schema_of(cells: Cells, features: Sequence[str], label: str | None) -> Schema:
    """Describe those columns. A text feature's levels are settled here, by the rows that it would fit."""
    if not features:
        raise InputError("At least one column must stay a feature.")
    needed = needs_of([*features, label or ""], cells.recipe.derived)
    derived = tuple(each for each in cells.recipe.derived if each.name in needed)
    inputs = {name for each in derived for name in each.formula.columns}
    sources = [cells[name] for name in cells.table.by_name if name in inputs]
    columns = [SourceColumn.of(cells[name]) for name in features]
    rows = ~cells.from_test_files
    if any(each.numbers is None for each in (*sources, *map(cells.__getitem__, features))):
        rows &= _kept(cells, _gaps(cells, columns))
    return Schema(
        tuple(_feature(cells[name], rows) for name in features),
        SourceColumn.of(cells[label]) if label else None,
        cells.table.width,
        derived,
        tuple(_source(each, rows) for each in sources),
    )


def _feature(column: Variable, rows: Bools) -> SourceColumn:
    if column.numbers is not None:
        return SourceColumn.of(column)
    levels = column.levels(rows)
    if len(levels) < 2:
        content = f"only {quoted(levels[0])}" if levels else "no values"
        raise InputError(
            f"{quoted(column.name)} cannot be a feature: it holds {content} in these rows.",
            "Leave it out of --features.",
        )
    return SourceColumn.of(column, levels)


def _source(column: Variable, rows: Bools) -> SourceColumn:
    """Describe an input of derived columns. Its levels say that it is text, and offer a choice if few."""
    if column.numbers is not None:
        return SourceColumn.of(column)
    try:
        return SourceColumn.of(column, column.levels(rows) or ("",))
    except InputError:
        return SourceColumn.of(column, ("",))


def _gaps(cells: Cells, columns: Sequence[SourceColumn]) -> dict[SourceColumn, Bools]:
    """Find the rows that each feature cannot serve, for the features that have any."""
    gaps = {}
    for column in columns:
        own = cells[column.name]
        if column.levels:
            found = own.places_among(column.levels) == GAP
        elif own.numbers is None:
            found = ~own.is_known
        else:
            found = ~(np.abs(own.numbers) <= MAX_MAGNITUDE)
        if found.any():
            gaps[column] = found & ~is_among(cells.rows, cells.recipe.edits.scored_rows)
    return gaps


def _kept(cells: Cells, gaps: dict[SourceColumn, Bools]) -> Bools:
    kept: Bools = cells.verdicts == 1
    for found in gaps.values():
        kept &= ~found
    return kept


def _lost_levels(cells: Cells, schema: Schema, kept: Bools) -> tuple[str, ...]:
    if schema.label is None or kept.all():
        return ()
    label, own = cells[schema.label.name], ~cells.from_test_files
    try:
        wanted = label.levels(own & (cells.verdicts == 1))
    except InputError:  # too many to be classes
        return ()
    present = label.levels(own & kept)
    return tuple(level for level in wanted if level not in present)


def _notes_on_rows(cells: Cells, schema: Schema, gaps: dict[SourceColumn, Bools]) -> Iterator[str]:
    """Say which rows were left out, and why. A test file's rows go by the numbers that they have there."""
    causes = list(_causes(cells, schema, gaps, ~cells.from_test_files))
    yield from (f"Left out {counted_rows(cells.rows[rows])} {why}." for rows, why in causes)
    for file in cells.table.test_files:
        for rows, why in _causes(cells, schema, gaps, file.holds(cells.rows)):
            yield f"Test rows: Left out {counted_rows(cells.rows[rows] - file.offset)} {why}."


def _causes(
    cells: Cells, schema: Schema, gaps: dict[SourceColumn, Bools], among: Bools
) -> Iterator[tuple[Bools, str]]:
    """Yield each cause that costs some of those rows. A row counts once, under its first."""
    waiting = among.copy()

    def counted(rows: Bools, why: str) -> Iterator[tuple[Bools, str]]:
        if (rows := rows & waiting).any():
            waiting[rows] = False
            yield rows, why

    if where := cells.recipe.where:
        yield from counted(cells.verdicts == 0, f"that do not meet {where.text}")
        yield from counted(
            np.isnan(cells.verdicts), f"where a missing value leaves it open whether {where.text}"
        )
    formulas, odd_count = dict(schema.derived), 0
    for column, rows in gaps.items():
        if column.name in formulas:
            yield from counted(rows, f"where {formulas[column.name].text} has no value")
        elif odd_count < _MOST_ODD_CAUSES:
            for odd in _odd_cells(cells, column, rows & waiting):
                odd_count += 1
                yield from counted(*odd)
    if names := [column.name for column, rows in gaps.items() if (rows & waiting).any()]:
        yield from counted(
            np.logical_or.reduce(list(gaps.values())), f"with a missing value in {quoted_list(names)}"
        )


def _odd_cells(cells: Cells, column: SourceColumn, gaps: Bools) -> Iterator[tuple[Bools, str]]:
    """Find the cells among a feature's gaps that are not empty, and say what is wrong with them."""
    own = cells[column.name]

    def because(problem: str, examples: list[str]) -> str:
        return f"where {quoted(own.name)} is {problem}: {quoted_list(list(dict.fromkeys(examples))[:3])}"

    if (rows := gaps & is_among(cells.rows, np.array(sorted(own.strays), int))).any():
        yield rows, because("not a number", [own.strays[row] for row in cells.rows[rows][:100].tolist()])
    if (rows := gaps & own.is_known).any():
        problem = "not one of its known values" if column.levels else "too large"
        yield rows, because(problem, own.cells(np.flatnonzero(rows)[:100]))


def notes_on_columns(cells: Cells, schema: Schema) -> Iterator[str]:
    """Say why the reader left out the columns that are still unused, and how it read those in use."""
    used, unused = names_in_use(schema, cells.recipe), defaultdict(list)
    chosen = {each.name for each in (*schema.columns, schema.label) if each}
    of_label = needs_of([schema.label.name], schema.derived) if schema.label else set()
    for column in cells.table.variables:
        if column.name in of_label - chosen:
            unused["the label is derived from it"].append(column.name)
        elif column.reason and column.name not in used:
            unused[column.reason].append(column.name)
    for reason, names in unused.items():
        if len(names) == 1:
            yield f"Left out the column {quoted_list(names)}: {reason}."
        else:
            yield f"Left out the columns {quoted_list(names)}, each because {reason}."
    yield from (note for column in cells.table.variables if column.name in used for note in column.notes)


def names_in_use(schema: Schema, recipe: Recipe) -> set[str]:
    """Name the label, the features, the groups, the columns in conditions, and all that they derive from."""
    names = [each.name for each in (*schema.columns, schema.label) if each]
    if recipe.groups:
        names.append(recipe.groups)
    return needs_of([*names, *(name for each in recipe.conditions for name in each.columns)], recipe.derived)
