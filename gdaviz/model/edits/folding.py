"""Folding the edits of a document's points back into its table, before the table is used again."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdaviz.model.arrays import Ints
from gdaviz.model.data.dataset import Schema, SourceColumn
from gdaviz.model.data.points import MAX_ROW_NUMBER
from gdaviz.model.data.table import DataTable
from gdaviz.model.data.variables import Variable
from gdaviz.model.document import Document


def whole_table(document: Document) -> DataTable:
    """Return the table as it now stands: with rows that were added, moved, relabelled or deleted."""
    points, before = document.points, document.table or _empty_table(document.schema)
    table = before.on_rows(
        points.rows if not before.left_out.any() else np.union1d(points.rows, before.rows[before.left_out])
    )
    places, edited = table.places_of(points.rows), []
    for own in _columns_in_use(document):
        known = table.by_name[own.name]
        if not _is_same(known, places, own):
            edited.append(known.with_cells(places, own))
    held_out = table.held_out.copy()
    held_out[places] = points.held_out
    is_unchanged = table is before and not edited
    table = replace(table.with_variables(edited), held_out=held_out)
    return table if is_unchanged else rederived(table, document, but=document.label)


def rederived(table: DataTable, document: Document, but: str = "") -> DataTable:
    """Work the derived columns out again. A derived label is spared, since rows can be relabelled by hand."""
    for name, formula in document.recipe.derived:
        if name != but:
            table = table.with_variables([formula.evaluate(name, table.by_name, len(table.rows))])
    return table


def _empty_table(schema: Schema) -> DataTable:
    def variable(column: SourceColumn, is_text: bool) -> Variable:
        numbers, codes = (None, np.empty(0, int)) if is_text else (np.empty(0), None)
        return Variable(
            column.name, numbers, codes, column.levels, column.heading, column.position, column.missing
        )

    variables = [variable(each, bool(each.levels)) for each in schema.columns]
    variables += [variable(schema.label, True)] if schema.label else []
    return DataTable(
        tuple(variables), np.empty(0, np.int32), np.empty(0, bool), np.empty(0, bool), MAX_ROW_NUMBER
    )


def _columns_in_use(document: Document) -> Iterator[Variable]:
    """Yield what the points hold of the table's columns."""
    values, at = document.points.values, 0
    for column in () if document.reduction else document.schema.columns:
        own, at = values[:, at : at + len(column.features)], at + len(column.features)
        if column.levels:  # the nearest level, if a point was moved off its 0s and 1s
            yield Variable(
                column.name, None, np.where(own.max(axis=1) > 0.5, own.argmax(axis=1) + 1, 0), column.levels
            )
        else:
            yield Variable(column.name, own[:, 0])
    if label := document.schema.label:
        yield Variable(
            label.name, None, document.points.labels, tuple(each.level for each in document.classes)
        )


def _is_same(known: Variable, places: Ints, own: Variable) -> bool:
    if own.codes is not None:
        return bool(np.array_equal(known.places_among(own.words)[places], own.codes))
    return bool(np.array_equal(known.as_numbers()[places], own.as_numbers()))
