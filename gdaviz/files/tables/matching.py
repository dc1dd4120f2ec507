"""Finds the columns of a fitted model in another table: a test file, new points, or a paste."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from gdaviz.files.tables.building import gather
from gdaviz.files.tables.missing import mark_missing
from gdaviz.files.tables.names import label_rank
from gdaviz.files.tables.percentages import in_unit_of
from gdaviz.files.tables.roles import Roles, exported_label, find_by_name
from gdaviz.files.tables.table import Column, Table
from gdaviz.files.tables.wording import listed, quoted
from gdaviz.model.arrays import Floats
from gdaviz.model.data.dataset import Dataset, Schema
from gdaviz.model.errors import InputError
from gdaviz.model.remarks import plural


def match_dataset(
    table: Table, schema: Schema, class_names: Sequence[str], centre: Floats | None = None
) -> Dataset:
    """Read the schema's columns from another table, in which the label may be absent.

    The given class names keep their places, and new ones follow. `centre` is the (D,) mean of the
    fitted features, by which percentages are brought to their unit.
    """
    if not table.plain:
        return _match(table, schema, tuple(class_names), centre)
    # A layout that was inferred is borne out if it gives the fitted classes, and otherwise comes second.
    label = (
        table.label
        if table.label is not None
        else find_by_name(table, schema.label.name if schema.label else "")
    )
    is_borne_out = (
        table.options.layout != "rows"
        and label is not None
        and _holds_classes(table.columns[label], tuple(class_names))
    )
    if is_borne_out:
        return _match(replace(table, ambiguity=table.plain.ambiguity), schema, tuple(class_names), centre)
    with suppress(InputError):
        return _match(table.plain, schema, tuple(class_names), centre)
    return _match(table, schema, tuple(class_names), centre)


def _match(table: Table, schema: Schema, known: tuple[str, ...], centre: Floats | None) -> Dataset:
    if table.ambiguity:
        raise InputError(table.ambiguity.message, table.ambiguity.option)
    positions = [find_by_name(table, source.name) for source in schema.columns]
    found = tuple(dict.fromkeys(position for position in positions if position is not None))
    was_unnamed = all(re.fullmatch(r"column \d+", source.name) for source in schema.columns)
    if len(found) == len(positions) and any(column.named for column in table.columns):
        roles = Roles(_find_label(table, schema, found, known), found)
    elif was_unnamed or _lacks_names(table):
        roles = _by_position(table, schema, known)
    else:
        missing = [s.name for s, position in zip(schema.columns, positions, strict=True) if position is None]
        raise InputError(
            f"{quoted(table.name)} lacks the {'column' if len(missing) == 1 else 'columns'} "
            f"{listed(missing or [source.name for source in schema.columns])}. It has {listed(table.names)}."
        )
    columns, notes = list(table.columns), list(roles.notes)
    sizes = dict(zip(schema.features, np.abs(centre).tolist(), strict=True)) if centre is not None else {}
    for source, position in zip(schema.columns, roles.features, strict=True):
        column = mark_missing(columns[position], source.missing)
        columns[position], said = in_unit_of(column, sizes.get(source.name, 0))
        notes += said
    if schema.label and roles.label is not None:
        columns[roles.label] = mark_missing(columns[roles.label], schema.label.missing)
    return gather(replace(table, columns=tuple(columns)), schema, replace(roles, notes=tuple(notes)), known)


def _lacks_names(table: Table) -> bool:
    """Say whether the table has no header. A label that was joined on or inferred has a name all the same."""
    return table.options.header is False or (
        table.options.header is None and not all(column.named for column in table.columns)
    )


def _find_label(
    table: Table, schema: Schema, features: tuple[int, ...], known: tuple[str, ...]
) -> int | None:
    named = find_by_name(table, schema.label.name) if schema.label else None
    for position in (named, exported_label(table), table.label):
        if position is not None and position not in features:
            return position
    # Under another name, it has to look like a label and to hold the same classes.
    alike = [
        position
        for position, column in enumerate(table.columns)
        if position not in features and label_rank(column.name) and _holds_classes(column, known)
    ]
    return alike[0] if len(alike) == 1 else None


def _by_position(table: Table, schema: Schema, known: tuple[str, ...]) -> Roles:
    """Find the schema's columns by position.

    The table may have all or only those used, and may lack the label.
    """
    features = [source.position for source in schema.columns]
    if table.label is not None and len(table.columns) == len(features) + 1:
        others = [at for at in range(len(table.columns)) if at != table.label]
        return Roles(table.label, tuple(others[sorted(features).index(at)] for at in features))
    label = schema.label.position if schema.label else None
    everything, used = list(range(schema.width)), sorted(features + ([] if label is None else [label]))
    layouts = [everything, used, [at for at in everything if at != label], sorted(features)]
    fitting = [
        Roles(layout.index(label) if label in layout else None, tuple(map(layout.index, features)))
        for layout in layouts
        if len(layout) == len(table.columns) and set(features) <= set(layout)
    ]
    if not fitting:
        raise InputError(
            f"{quoted(table.name)} has {plural(len(table.columns), 'column')}, which does not fit "
            f"the {plural(len(features), 'feature')} {listed([source.name for source in schema.columns])}."
        )
    for roles in fitting:
        if roles.label is None or _holds_classes(table.columns[roles.label], known):
            return roles
    return fitting[0]


def _holds_classes(column: Column, known: tuple[str, ...]) -> bool:
    rows = np.unique(np.linspace(0, len(column.numbers) - 1, 100).astype(int))
    cells = [cell for row in rows if (cell := column.cell(row))]
    return 2 * sum(cell in known for cell in cells) > len(cells)
