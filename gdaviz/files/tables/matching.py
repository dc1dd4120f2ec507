"""Finds the columns of a fitted model in another table: a test file, new points, or a paste."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from gdaviz.files.tables.content.levels import TooManyLevels
from gdaviz.files.tables.content.missing import mark_missing
from gdaviz.files.tables.content.names import label_rank
from gdaviz.files.tables.content.percentages import in_unit_of
from gdaviz.files.tables.content.pixels import like_fitted
from gdaviz.files.tables.content.table import Column, Table
from gdaviz.files.tables.judging.lookup import exported_label, find_by_name
from gdaviz.files.tables.judging.roles import Roles
from gdaviz.files.tables.keeping import categories_of, kept_table, numbers_of, variable_of
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.wording import plural, quoted, quoted_list
from gdaviz.model.data.schema import Schema, SourceColumn, needs_of
from gdaviz.model.data.table import DataTable
from gdaviz.model.data.variables import Variable
from gdaviz.model.document import Document


def match_schema(
    table: Table, schema: Schema, classes: Mapping[str, str], centre: Floats | None = None
) -> DataTable:
    """Keep another table under the names of a schema's columns. Its label may be absent.

    `classes` gives the level that each known spelling of a class stands for. `centre` is the (D,) mean of
    the fitted features, by which percentages are brought to their unit.
    """
    table, roles = _best_reading(table, schema, tuple(classes), centre)
    return _kept(table, roles, schema, classes)


def _best_reading(
    table: Table, schema: Schema, known: tuple[str, ...], centre: Floats | None
) -> tuple[Table, Roles]:
    """A layout that was inferred is borne out if it gives the fitted classes, and otherwise comes second."""
    table = like_fitted(table, schema)
    if not table.plain:
        return _match(table, schema, known, centre)
    label = table.label
    if label is None and schema.label:
        label = find_by_name(table, schema.label.name)
    if table.options.layout != "rows" and label is not None and _holds_classes(table.columns[label], known):
        return _match(replace(table, ambiguity=table.plain.ambiguity), schema, known, centre)
    with suppress(InputError):
        return _match(table.plain, schema, known, centre)
    return _match(table, schema, known, centre)


def match_document(table: Table, document: Document, is_pasted: bool = False) -> DataTable:
    """Keep further rows of a document, with all of its table's columns that they have.

    A course's file spells the classes as the first one did. What is pasted, or was exported, has their names.
    """
    own, schema = document.table, document.schema
    classes = class_spellings(document, names_first=is_pasted or exported_label(table) is not None)
    table, roles = _best_reading(table, schema, tuple(classes), document.centre)
    if is_pasted and roles.label is None:  # a derived label is not looked for elsewhere
        roles = replace(roles, label=find_by_name(table, document.label))
    kept = _kept(table, roles, schema, classes)
    if own is None:
        return kept
    matched = {name: kept.by_name[name] for name in (table.names[at] for at in roles.features)}
    if roles.label is not None:
        matched[document.label] = replace(kept.by_name[table.names[roles.label]], name=document.label)
    by_position = _lacks_names(table) and len(table.columns) == schema.width
    for column in own.variables:
        position = column.position if by_position else find_by_name(table, column.heading or column.name)
        if column.name not in matched and position is not None:
            read = _read_like(mark_missing(table.columns[position], column.missing), column)
            matched[column.name] = replace(read, name=column.name, notes=())
    where = document.recipe.where
    needed = needs_of(where.columns if where and not is_pasted else (), document.recipe.derived)
    if lacking := [name for name in own.by_name if name in needed and name not in matched]:
        raise InputError(f"{quoted(table.name)} lacks {quoted_list(lacking)}, by which rows are kept.")
    return replace(
        kept, variables=tuple(matched.values()), id_name=own.id_name if own.id_name in matched else None
    )


def class_spellings(document: Document, names_first: bool) -> dict[str, str]:
    """Return the level that each name and each level stands for. Where two clash, one kind comes first."""
    names = {each.name: each.level for each in document.classes}
    levels = {level: level for level in document.levels}
    if names_first or document.table is None:
        return levels | names
    label = document.table.by_name.get(document.label)
    # A class may have taken the name of one that is gone.
    removed = names.keys() & (label.words if label else ())
    return names | levels | {word: word for word in removed}


def _kept(table: Table, roles: Roles, schema: Schema, classes: Mapping[str, str]) -> DataTable:
    """Keep a table whose columns have been found, each read as the schema's own was."""
    kept = kept_table(table, roles, tuple(classes))
    sources = {each.name: each for each in (*schema.sources, *schema.columns)}
    variables = []
    for own in kept.variables:
        column = table.columns[own.position]
        if own.position == roles.label:
            own = own.reworded(classes)
        elif own.position not in roles.features:
            own = replace(own, notes=())
        elif not sources[own.name].levels:
            own = numbers_of(column)
        elif sources[own.name] in schema.columns:
            own = replace(categories_of(column, sources[own.name].levels), numbers=None)
        variables.append(own)
    return replace(kept, variables=tuple(variables))


def _read_like(column: Column, own: Variable) -> Variable:
    """Read a column as numbers or as text, whichever the document's is."""
    if own.codes is None:
        return numbers_of(column)
    if len(own.words) <= MAX_CLASSES:
        with suppress(TooManyLevels):
            return categories_of(column, own.words)
    return variable_of(column).as_text()


def _match(
    table: Table, schema: Schema, known: tuple[str, ...], centre: Floats | None
) -> tuple[Table, Roles]:
    """Find the columns that the features need, and if they are there, those that the label needs."""
    is_derived = schema.label is not None and schema.is_derived(schema.label.name)
    sizes = dict(zip(schema.features, np.abs(centre).tolist(), strict=True)) if centre is not None else {}
    inputs = Schema(schema.inputs, None if is_derived else schema.label, schema.width)
    further = tuple(each for each in schema.sources if all(each.name != own.name for own in schema.inputs))
    found = None
    if further:
        with suppress(InputError):
            found = _located(table, replace(inputs, columns=inputs.columns + further), known, sizes)
    table, roles = found or _located(table, inputs, known, sizes)
    return table, replace(roles, label=None) if is_derived else roles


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
            f"{quoted_list(missing or [source.name for source in schema.columns])}. It has "
            f"{quoted_list(table.names)}."
        )
    columns, notes = list(table.columns), list(table.notes)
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
    return replace(table, columns=tuple(columns), notes=tuple(notes)), roles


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
            f"the {plural(len(features), 'feature')} "
            f"{quoted_list([source.name for source in schema.columns])}."
        )
    for roles in fitting:
        if roles.label is None or _holds_classes(table.columns[roles.label], known):
            return roles
    return fitting[0]


def _holds_classes(column: Column, known: tuple[str, ...]) -> bool:
    rows = np.unique(np.linspace(0, len(column.numbers) - 1, 100).astype(int))
    cells = [cell for row in rows if (cell := column.cell(row))]
    return 2 * sum(cell in known for cell in cells) > len(cells)
