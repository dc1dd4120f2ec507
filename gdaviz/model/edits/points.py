"""Placing, moving, relabelling and removing points. Indices ascend."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.document import Document
from gdaviz.model.errors import InputError


def why_fixed(document: Document) -> str | None:
    """Return why points cannot be placed or moved on the plot, if that is so."""
    if document.dimension <= 2:
        return None
    return (
        f"This is a 2-D view of {document.dimension} features: "
        "placing or moving a point would invent its hidden coordinates."
    )


def add(document: Document, values: ArrayLike, labels: ArrayLike) -> Document:
    table = np.reshape(values, (-1, document.dimension))
    rows = document.next_row + np.arange(len(table))
    return replace(document, points=document.points.appended(table, labels, rows=rows))


def move(document: Document, indices: Ints, values: ArrayLike) -> Document:
    return replace(document, points=document.points.with_values(indices, values))


def shift(document: Document, indices: Ints, offset: Floats) -> Document:
    return move(document, indices, document.points.take(indices).values + offset)


def shift_in_plane(document: Document, indices: Ints, offset: Floats) -> Document:
    """Shift points by an offset on the plot, which is refused where the plot hides coordinates."""
    if reason := why_fixed(document):
        raise InputError(reason)
    return shift(document, indices, offset)


def relabel(document: Document, indices: Ints, label: int) -> Document:
    return replace(document, points=document.points.with_labels(indices, label))


def remove(document: Document, indices: Ints) -> Document:
    return replace(document, points=document.points.without(indices))


def clear(document: Document) -> Document:
    return remove(document, np.arange(len(document.points)))
