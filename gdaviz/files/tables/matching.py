"""Finds the columns of a fitted model in another table: a test file, new points, or a paste."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from gdaviz.files.tables.building import gather
from gdaviz.files.tables.keeping import column_of, variable_of
from gdaviz.files.tables.missing import mark_missing
from gdaviz.files.tables.names import label_rank
from gdaviz.files.tables.percentages import in_unit_of
from gdaviz.files.tables.roles import Roles, exported_label, find_by_name
from gdaviz.files.tables.table import Column, Table
from gdaviz.files.tables.wording import listed, quoted
from gdaviz.model.arrays import Floats
from gdaviz.model.data.dataset import Dataset, Schema, SourceColumn, needs_of
from gdaviz.model.document import Document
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


def match_document(table: Table, document: Document) -> Dataset:
    """Read further rows of a document, with all of its table's columns that they have."""
    own, schema = document.table, document.schema
    levels = [each.level for each in document.classes]
    dataset = match_dataset(table, schema, levels, document.centre)
    dataset = replace(dataset, class_names=(*document.class_names, *dataset.class_names[len(levels) :]))
    if not (own and dataset.table):
        return dataset
    found, read = (
        dataset.table.by_name,
        [each for each in own.variables if each.name not in dict(document.recipe.derived)],
    )
    by_position = _lacks_names(table) and len(table.columns) == schema.width
    matched = {
        name: found[name]
        for name in (*(each.name for each in (*schema.columns, *schema.sources)), document.label)
        if name in found
    }
    for each in read:
        position = each.position if by_position else find_by_name(table, each.heading or each.name)
        if each.name not in matched and position is not None:
            matched[each.name] = replace(
                variable_of(mark_missing(table.columns[position], each.missing)), name=each.name
            )
    needed = needs_of(document.recipe.where.columns if document.recipe.where else (), document.recipe.derived)
    if lacking := [each.name for each in read if each.name in needed and each.name not in matched]:
        raise InputError(f"{quoted(table.name)} lacks {listed(lacking)}, by which rows are kept.")
    return replace(dataset, table=replace(dataset.table, variables=tuple(matched.values())))


def _match(table: Table, schema: Schema, known: tuple[str, ...], centre: Floats | None) -> Dataset:
    """Find the table's own columns, derive the others, and gather the rows."""
    is_derived = schema.label is not None and schema.is_derived(schema.label.name)
    sizes = dict(zip(schema.features, np.abs(centre).tolist(), strict=True)) if centre is not None else {}
    inputs = Schema(schema.inputs, None if is_derived else schema.label, schema.width)
    further = tuple(each for each in schema.sources if all(each.name != own.name for own in schema.inputs))
    try:
        table, roles = _located(table, replace(inputs, columns=inputs.columns + further), known, sizes)
    except InputError:
        if not further:
            raise
        table, roles = _located(table, inputs, known, sizes)  # only the label needed those
    used = [*roles.features, *([] if roles.label is None else [roles.label])]
    places, columns = {table.columns[at].name: at for at in used}, list(table.columns)
    variables = {name: variable_of(columns[at]) for name, at in places.items()} if schema.derived else {}
    for name, formula in schema.derived:
        if set(formula.columns) <= set(variables):
            variables[name] = formula.evaluate(name, variables, table.row_count)
            places[name] = len(columns)
            columns.append(column_of(variables[name]))
    label = places.get(schema.label.name) if schema.label and is_derived else roles.label
    roles = Roles(label, tuple(places[each.name] for each in schema.columns), roles.notes)
    return gather(replace(table, columns=tuple(columns)), schema, roles, known)


def _located(
    table: Table, schema: Schema, known: tuple[str, ...], sizes: dict[str, float]
) -> tuple[Table, Roles]:
    """Find a schema's columns, and give them its names, its codes for a gap and its units."""
    if table.ambiguity:
        raise InputError(table.ambiguity.message, table.ambiguity.option)
    positions = [_find(table, source) for source in schema.columns]
    found = tuple(dict.fromkeys(position for position in positions if position is not None))
    was_unnamed = all(re.fullmatch(r"column \d+", source.heading or source.name) for source in schema.columns)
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
    for source, position in zip(schema.columns, roles.features, strict=True):
        column = replace(mark_missing(columns[position], source.missing), name=source.name)
        columns[position], said = in_unit_of(column, sizes.get(source.name, 0))
        notes += said
    if schema.label and roles.label is not None:
        columns[roles.label] = replace(
            mark_missing(columns[roles.label], schema.label.missing), name=schema.label.name
        )
    taken = {columns[at].name for at in (*roles.features, roles.label) if at is not None}
    for at, column in enumerate(columns):  # another column may happen to have a name that was just given
        if column.name in taken and at not in (*roles.features, roles.label):
            columns[at] = replace(column, name=f"{column.name} (unused)")
    return replace(table, columns=tuple(columns)), replace(roles, notes=tuple(notes))


def _find(table: Table, source: SourceColumn) -> int | None:
    """Find a column under its heading in the first file, or under the name that it has been given since."""
    names = source.heading, source.name, unicodedata.normalize("NFKC", source.name)  # x₁ is exported as x1
    return next((at for name in names if name and (at := find_by_name(table, name)) is not None), None)


def _lacks_names(table: Table) -> bool:
    """Say whether the table has no header. A label that was joined on or inferred has a name all the same."""
    return table.options.header is False or (
        table.options.header is None and not all(column.named for column in table.columns)
    )


def _find_label(
    table: Table, schema: Schema, features: tuple[int, ...], known: tuple[str, ...]
) -> int | None:
    named = _find(table, schema.label) if schema.label else None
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
