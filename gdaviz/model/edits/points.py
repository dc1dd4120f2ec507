"""Placing, moving, relabelling and removing points. Indices ascend."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.document import Document
from gdaviz.model.edits import preparing
from gdaviz.model.errors import InputError


def why_fixed(document: Document) -> str | None:
    """Return why points cannot be placed or moved on the plot, if that is so."""
    if document.in_columns:
        return None
    if document.schema.has_two_inputs and not document.reduction:
        return (
            "These features are derived. To place or move points, choose their own two columns under Plane."
        )
    if document.dimension > 2:
        return (
            f"This is a 2-D view of {document.dimension} features: "
            "placing or moving a point would invent its hidden coordinates."
        )
    return (
        "These features are derived, so a point cannot be placed or moved by them."
        if _derives(document)
        else None
    )


def typed_columns(document: Document) -> tuple[str, ...]:
    """Name the values that `add` takes: the features, or the columns that they derive from."""
    return tuple(each.name for each in document.schema.inputs) if _derives(document) else document.features


def add(document: Document, values: ArrayLike, labels: ArrayLike) -> Document:
    names = typed_columns(document)
    table = np.reshape(values, (-1, len(names) if _derives(document) else document.dimension))
    rows = document.next_row + np.arange(len(table))
    if _derives(document):
        if any(each.levels for each in document.schema.inputs):
            raise InputError("A feature depends on text, which cannot be typed here. Use the New case form.")
        document, table = preparing.with_inputs(document, rows, dict(zip(names, table.T, strict=True)))
    return replace(document, points=document.points.appended(table, labels, rows=rows))


def move(document: Document, indices: Ints, values: ArrayLike) -> Document:
    return replace(document, points=document.points.with_values(indices, values))


def set_value(document: Document, index: int, feature: int, value: float) -> Document:
    """Change one feature of one point, and whatever is derived from it."""
    row, name = document.points.take(np.array([index])), document.features[feature]
    values = row.values.copy()
    if values[0, feature] == value:
        return document
    values[0, feature] = value
    if _derives(document):
        if name not in typed_columns(document):
            raise InputError(f"“{name}” follows from other columns, so it cannot be typed.")
        document, values = preparing.with_inputs(document, row.rows, {name: values[:, feature]})
    return move(document, np.array([index]), values)


def shift(document: Document, indices: Ints, offset: Floats) -> Document:
    return move(document, indices, document.points.take(indices).values + offset)


def shift_in_plane(document: Document, indices: Ints, offset: Floats) -> Document:
    """Shift points by an offset on the plot, which is refused where the plot hides coordinates."""
    if reason := why_fixed(document):
        raise InputError(reason)
    if not (document.in_columns and document.table):
        return shift(document, indices, offset)
    table, rows = document.table, document.points.take(indices).rows
    cells = {
        name: table.by_name[name].as_numbers()[table.places_of(rows)] + by
        for name, by in zip(typed_columns(document), offset.tolist(), strict=True)
    }
    document, values = preparing.with_inputs(document, rows, cells)
    return move(document, indices, values)


def _derives(document: Document) -> bool:
    return document.schema.derives_features and not document.reduction


def relabel(document: Document, indices: Ints, label: int) -> Document:
    return replace(document, points=document.points.with_labels(indices, label))


def remove(document: Document, indices: Ints) -> Document:
    return replace(document, points=document.points.without(indices))


def clear(document: Document) -> Document:
    table = document.table and document.table.on_rows(document.table.rows[:0])
    return replace(remove(document, np.arange(len(document.points))), table=table)
