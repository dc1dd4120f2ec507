"""Placing, moving, relabelling and removing points by hand. Indices ascend.

Drawn points are changed where they are. For a table, each of these is written into the recipe.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.data.points import UNLABELLED, checked_coordinates
from gdaviz.model.data.recipe import HandEdits, unpatched
from gdaviz.model.data.table import difference, is_among
from gdaviz.model.data.variables import Variable
from gdaviz.model.document import Document
from gdaviz.model.edits import following


def why_fixed(document: Document) -> str | None:
    """Return why points cannot be placed or moved on the plot, if that is so."""
    if document.in_columns:
        return None
    if document.reducer and document.dimension <= 2:
        return following.FOLLOWS_THE_ROWS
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
    typed = checked_coordinates(
        np.reshape(values, (-1, len(names) if _derives(document) else document.dimension))
    )
    if document.table is None:
        rows = document.next_row + np.arange(len(typed))
        return replace(document, points=document.points.appended(typed, labels, rows=rows))
    if not len(typed):
        return document
    document = _ready_for(document, labels)
    label = _label_cells(document, labels, len(typed))
    if document.reduction:
        return following.with_new_rows(document, len(typed), label, _named(names, typed))
    if not _derives(document):
        return following.with_new_rows(document, len(typed), [*document.schema.variables_of(typed), *label])
    if any(each.levels for each in document.schema.inputs):
        raise InputError("A feature depends on text, which cannot be typed here. Use the New case form.")
    return following.with_new_rows(document, len(typed), [*_named(names, typed), *label])


def move(document: Document, indices: Ints, values: ArrayLike) -> Document:
    """Give points other coordinates. No feature may be a derived one."""
    if document.table is None or not len(indices):
        return replace(document, points=document.points.with_values(indices, values))
    moved = np.broadcast_to(checked_coordinates(values), (len(indices), document.dimension))
    if document.reduction:
        return following.with_cells(document, indices, [], _named(document.features, moved))
    if _derives(document):
        raise InputError("These features are derived, so a point cannot be moved by them.")
    return following.with_cells(_unscored(document, indices), indices, document.schema.variables_of(moved))


def set_value(document: Document, index: int, feature: int, value: float) -> Document:
    """Change one feature of one point, and whatever is derived from it."""
    indices, name = np.array([index]), document.features[feature]
    values = document.points.take(indices).values.copy()
    if values[0, feature] == value:
        return document
    values[0, feature] = value
    if not _derives(document):
        return move(document, indices, values)
    if name not in typed_columns(document):
        raise InputError(f"“{name}” follows from other columns, so it cannot be typed.")
    return following.with_cells(document, indices, [Variable(name, checked_coordinates([value]))])


def shift(document: Document, indices: Ints, offset: Floats) -> Document:
    return move(document, indices, document.points.take(indices).values + offset)


def shift_in_plane(document: Document, indices: Ints, offset: Floats) -> Document:
    """Shift points by an offset on the plot, which is refused where the plot hides coordinates."""
    if reason := why_fixed(document):
        raise InputError(reason)
    if not document.in_columns:
        return shift(document, indices, offset)
    cells, names = document.cells(document.points.rows_at(indices)), typed_columns(document)
    values = np.column_stack([cells[name].as_numbers() for name in names])
    return following.with_cells(document, indices, _named(names, checked_coordinates(values + offset)))


def map_class(document: Document, index: int, old: Floats, new: Floats, matrix: Floats | None) -> Document:
    """Move a class's points from x to new + matrix (x − old). With no matrix they only shift."""
    moved = document.points.with_class_mapped(index, old, new, matrix)
    if document.table is None:
        return replace(document, points=moved)
    indices = np.flatnonzero(moved.labels == index)
    return move(document, indices, moved.take(indices).values)


def relabel(document: Document, indices: Ints, label: int) -> Document:
    if document.table is None or not len(indices):
        return replace(document, points=document.points.with_labels(indices, label))
    document = _ready_for(document, label)
    return following.with_cells(document, indices, _label_cells(document, label, len(indices)))


def hold_out(document: Document, indices: Ints, held_out: bool) -> Document:
    """Make points test rows, or training rows."""
    if held_out and (reason := document.why_seen):
        raise InputError(reason)
    points = document.points.with_held_out(indices, held_out)
    if document.table is None:
        return replace(document, points=points)
    rows = document.points.rows_at(indices)
    return following.with_points(
        replace(document, recipe=document.recipe.marking(rows, held_out)), points, rows
    )


def remove(document: Document, indices: Ints) -> Document:
    left = document.points.without(indices)
    if document.table is None or not len(indices):
        return replace(document, points=left)
    rows = document.points.rows_at(indices)
    return following.with_points(_deleting(document, rows), left, rows)


def remove_rows(document: Document, rows: Ints) -> Document:
    """Delete rows of the table by their numbers, whether or not they are among the points."""
    return following.followed(_deleting(document, rows))


def clear(document: Document) -> Document:
    if document.table:
        return remove_rows(document, document.cells().rows)
    return remove(document, np.arange(len(document.points)))


def has_hand_edits(document: Document) -> bool:
    """Say whether `restore_rows` would change anything."""
    if document.table is None or document.drawn:
        return False
    edits = document.recipe.edits
    can_return = is_among(edits.deleted, document.table.rows).any()
    return bool(len(edits.added) or edits.cells or edits.scores or can_return)


def restore_rows(document: Document) -> Document:
    """Go back to the rows as they were read. Rows that were deleted and then not saved stay deleted."""
    assert document.table
    recipe = document.recipe.unmarking(document.recipe.edits.added)
    gone = difference(recipe.edits.deleted, document.table.rows)
    return following.followed(replace(document, recipe=replace(recipe, edits=HandEdits(deleted=gone))))


def _deleting(document: Document, rows: Ints) -> Document:
    recipe = document.recipe.unmarking(rows[is_among(rows, document.recipe.edits.added)])
    return replace(document, recipe=replace(recipe, edits=recipe.edits.deleting(rows)))


def _derives(document: Document) -> bool:
    return document.schema.derives_features and not document.reduction


def _named(names: tuple[str, ...], values: Floats) -> list[Variable]:
    return [Variable(name, np.array(column)) for name, column in zip(names, values.T, strict=True)]


def _unscored(document: Document, indices: Ints) -> Document:
    """Let points follow their cells again, where an older scene had put them between a text's levels."""
    if not (scores := document.recipe.edits.scores):
        return document
    rows = document.points.rows_at(indices)
    return replace(document, recipe=document.recipe.with_edits(scores=unpatched(scores, rows)))


def _ready_for(document: Document, labels: ArrayLike) -> Document:
    is_labelling = np.any(np.not_equal(labels, UNLABELLED))
    return following.with_label_column(document) if is_labelling else document


def _label_cells(document: Document, labels: ArrayLike, count: int) -> list[Variable]:
    if document.schema.label is None:
        return []
    return [Variable(document.label, None, np.broadcast_to(labels, count).astype(np.int8), document.levels)]
