"""What may be handed on: the columns and rows that are in use, with no guess at which are private."""

from dataclasses import replace

import numpy as np

from gdaviz.model.basics.wording import agreeing, plural, quoted_list
from gdaviz.model.data.preparation import names_in_use
from gdaviz.model.data.recipe import Patch
from gdaviz.model.data.schema import needs_of
from gdaviz.model.data.table import difference, is_among, union
from gdaviz.model.document import Document
from gdaviz.model.edits.following import followed
from gdaviz.model.edits.ordering import rearranged
from gdaviz.model.edits.preparing import column_names


def _in_use(document: Document) -> set[str]:
    kept = [name for each in document.kept for name in each.features]
    return names_in_use(document.schema, document.recipe) | needs_of(kept, document.recipe.derived)


def what_is_unused(document: Document, most: int = 6) -> str:
    """Name all that the table holds and the points do not, or nothing if there is no such thing."""
    table = document.table
    if table is None:
        return ""
    used, parts = _in_use(document), []
    if columns := [name for name in column_names(document) if name not in used]:
        parts.append(f"the unused {agreeing(len(columns), 'column', 'columns')} {quoted_list(columns, most)}")
    if count := document.omissions.rows:
        why = "filtered out or incomplete" if document.recipe.where else "incomplete"
        parts.append(f"{plural(count, 'row')} that {agreeing(count, 'is', 'are')} {why}")
    if count := int(is_among(document.recipe.edits.deleted, table.rows).sum()):
        parts.append(plural(count, "deleted row"))
    return "; ".join(parts)


def kept_for_conditions(document: Document) -> str:
    """Say which columns count as in use only because a condition needs them, if any does."""
    fitted = names_in_use(document.schema, replace(document.recipe, where=None, test_where=None))
    if names := sorted(names_in_use(document.schema, document.recipe) - fitted):
        return f"The conditions on the rows are kept, and for them {quoted_list(names)}."
    return ""


def only_what_is_in_use(document: Document) -> Document:
    """Leave behind every other column and row, and each word and class that only those had.

    The points stay as they are. What was left behind is still counted, so that a report stays honest.
    """
    table = document.table
    if table is None:
        return document
    used, rows = _in_use(document), document.points.rows
    cells = document.cells()
    unused_rows = difference(cells.rows, rows)
    kept = table.only(used).on_rows(table.rows[is_among(table.rows, rows)])
    origin = replace(
        table.origin,
        notes=(*document.omissions.notes, *table.origin.notes),
        dropped=(),
        absent_rows=table.origin.absent_rows + document.omissions.rows,
        absent_columns=table.origin.absent_columns
        + len(table.origin.dropped)
        + len(table.variables)
        - len(kept.variables),
    )
    variables = tuple(replace(each.without_spare_words(), strays={}) for each in kept.variables)
    edits = document.recipe.edits.forgetting(unused_rows)
    patches = {
        name: Patch(own.rows, own.cells.without_spare_words())
        for name, own in edits.cells.items()
        if name in used
    }
    recipe = replace(
        document.recipe.unmarking(union(unused_rows, edits.deleted)),
        derived=tuple(each for each in document.recipe.derived if each.name in used),
        edits=replace(edits, cells=patches),
    )
    inputs = {each.name for each in document.schema.inputs}
    shared = replace(
        document,
        table=replace(kept, variables=variables, origin=origin),
        recipe=recipe,
        shelved_classes=(),
        case=tuple(each for each in document.case if each[0] in inputs),
    )
    as_read = set(cells.unedited(document.label).as_text().words) if document.schema.label else set()
    with_points = set(np.unique(document.points.labels).tolist())
    order = [
        index for index, level in enumerate(document.levels) if index in with_points or level not in as_read
    ]
    return followed(rearranged(shared, order) if order else shared)
