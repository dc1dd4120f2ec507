"""Copying points with every cell that they have, and pasting rows."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Ints
from gdaviz.model.data.preparation import notes_of, points_of
from gdaviz.model.data.table import DataTable
from gdaviz.model.data.variables import Variable
from gdaviz.model.document import ClassInfo, Document, named_classes, plain_schema, unused_name
from gdaviz.model.edits import following
from gdaviz.model.edits.preparing import label_column


@dataclass(frozen=True, eq=False)
class CopiedRows:
    """Points as they were copied. The clipboard's text has only the columns in use; this has them all."""

    table: DataTable
    label: str
    classes: tuple[ClassInfo, ...]

    @staticmethod
    def of(document: Document, indices: Ints) -> CopiedRows:
        block = document.points.take(indices)
        if document.table:
            cells = document.cells(block.rows)
            columns = {name: cells[name] for name in document.table.by_name}
        elif document.reduction:
            columns = {}
        else:
            columns = {each.name: each for each in document.schema.variables_of(block.values)}
        if document.reduction:
            columns |= {
                name: Variable(name, own) for name, own in zip(document.features, block.values.T, strict=True)
            }
        if document.table and document.schema.label is None:
            label = unused_name(document.label, columns)
        else:
            label = document.label
        if label not in columns:
            columns[label] = Variable(label, None, block.labels, document.levels)
        rows = np.arange(1, len(block.rows) + 1, dtype=np.int32)
        return CopiedRows(
            DataTable(tuple(columns.values()), rows, block.held_out, len(columns)), label, document.classes
        )

    def matched(self, document: Document, is_same_work: bool) -> DataTable | None:
        """Return the rows in a document's own names and levels, or None if they lack what it fits.

        Within one piece of work a row keeps its class, whatever has been renamed. Elsewhere names decide.
        """
        own = document.table.variables if document.table else ()
        renamed = {each.heading or each.name: each.name for each in own}
        columns = {}
        for each in self.table.variables:
            name = renamed.get(each.heading or each.name, each.name)
            if each.name == self.label and not is_same_work:
                each, name = each.reworded(self._levels_by_name(document)), document.label
            columns[name] = replace(each, name=name)
        has_inputs = all(each.name in columns for each in document.schema.inputs)
        if not (has_inputs or (document.reduction and all(name in columns for name in document.features))):
            return None
        return replace(self.table, variables=tuple(columns.values()))

    def _levels_by_name(self, document: Document) -> dict[str, str]:
        levels = {each.name: each.level for each in document.classes}
        return {
            each.level: levels.get(each.name) or unused_name(each.name, document.levels)
            for each in self.classes
        }


def paste(document: Document, rows: DataTable) -> tuple[Document, list[str]]:
    """Add rows whose columns have the document's names. Return it, with notes on rows that cannot be used."""
    is_scored = document.has_fixed_reduction and all(name in rows.by_name for name in document.features)
    if document.label in rows.by_name and rows.by_name[document.label].is_known.any():
        document = following.with_label_column(document)
    if is_scored:
        schema, reduction = plain_schema(document.features, document.label), None
    else:
        schema, reduction = document.schema, document.reduction
    prepared = points_of(rows, schema, reduction, document.levels)
    added, notes = prepared.points, notes_of(replace(rows, variables=()), prepared)
    if document.table is None:
        numbers = document.next_row + np.arange(len(added))
        points = document.points.appended(added.values, added.labels, added.held_out, numbers)
        return replace(
            document, points=points, classes=named_classes(prepared.levels, document.classes)
        ), notes
    usable = rows.on_rows(added.rows)
    columns = [
        each
        for each in usable.variables
        if each.name in document.table.by_name or each.name == label_column(document)
    ]
    scores = [usable.by_name[name] for name in document.features] if is_scored else []
    numbers = np.arange(document.next_row, document.next_row + len(added), dtype=np.int32)
    marked = replace(document, recipe=document.recipe.marking(numbers[usable.held_out], True))
    return following.with_new_rows(marked, len(added), columns, scores), notes
