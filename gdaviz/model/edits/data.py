"""Whole data sets: opening one, choosing its plane, reducing it, and holding rows out."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

import numpy as np

from gdaviz.model.data.dataset import Dataset
from gdaviz.model.data.points import MAX_ROW_NUMBER, Points
from gdaviz.model.data.projection import Plane, Projection, principal_components
from gdaviz.model.display import Instruments, Orientation, Show
from gdaviz.model.document import Document, named_classes
from gdaviz.model.edits import preparing
from gdaviz.model.edits.folding import rederived, whole_table
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.fisher_plane import fisher_projection
from gdaviz.model.limits import MAX_CLASSES
from gdaviz.model.remarks import plural
from gdaviz.model.settings import Settings

_CROWDED = 5  # classes; beyond, one contour each is all that can be read
_VERY_CROWDED = 6  # classes, past which contours and rings hide the points


class NoTestLabels(InputError):
    """Test rows came without their classes, which may be in a file of their own."""


def document_from(dataset: Dataset) -> Document:
    return Document(
        points=Points.of(
            np.asfortranarray(dataset.values), dataset.labels, dataset.held_out, dataset.rows, copy=False
        ),
        classes=named_classes(dataset.class_names or "AB"),
        schema=dataset.schema,
        table=dataset.table,
        drawn=False,
        last_row=dataset.last_row,
        settings=Settings(),
        show=_first_layers(len(dataset.class_names)),
        home=None,
        notes=dataset.notes,
    )


def _first_layers(class_count: int) -> Show:
    """Choose the layers that a table opens with: the more classes, the fewer."""
    if class_count > _VERY_CROWDED:
        return Show(distances=(1.0,), contours=False, errors=False, fisher_axis=False, histogram=False)
    return Show(distances=(1.0,)) if class_count > _CROWDED else Show()


def choose_plane(document: Document, plane: Plane) -> Document:
    return replace(document, plane=plane, instruments=Instruments(), home=None, orientation=Orientation())


def first_axes(
    document: Document, kind: Literal["fisher", "pca"], count: int, standardise: bool
) -> Projection:
    if kind == "pca":
        every: Projection | None = principal_components(document.points, standardise)
    else:
        estimate = document.fit.estimate
        every = fisher_projection(estimate) if estimate else None
    if every is None:
        raise InputError(
            "There is no Fisher axis: it takes two classes whose means differ.", "Use --onto pca."
        )
    if not 1 <= count <= len(every.names):
        what = (
            "Fisher axes (at most one fewer than the classes)" if kind == "fisher" else "principal components"
        )
        raise InputError(
            f"These data have from 1 to {len(every.names)} {what}, not {count}.", "Change --axes."
        )
    return every.pick(range(count))


def reduce(document: Document, projection: Projection) -> Document:
    """Replace the data by their scores. The map is kept, for test rows that come later."""
    return replace(
        choose_plane(document, Plane()),
        points=projection.of_points(document.points),
        table=document.table and whole_table(document),
        reduction=projection.after(document.reduction),
        classes=tuple(replace(each, truth=None) for each in document.classes),
        show=replace(document.show, compare="off") if document.show.compare == "planes" else document.show,
    )


def append(document: Document, dataset: Dataset, held_out: bool = False, reduced: bool = False) -> Document:
    """Add rows that were matched to the document's schema, or with `reduced`, to its present features."""
    classes = named_classes(dataset.class_names, document.classes)
    if len(classes) > MAX_CLASSES:
        raise InputError(f"That makes {len(classes)} classes; gdaviz takes at most {MAX_CLASSES}.")
    offset = document.next_row - 1
    values = (
        document.reduction.apply(dataset.values) if document.reduction and not reduced else dataset.values
    )
    table = document.table
    if table and dataset.table and not (document.reduction and reduced):
        rows = replace(
            dataset.table, rows=offset + dataset.table.rows, held_out=held_out | dataset.table.held_out
        )
        table = rederived(whole_table(document).joined(rows), document, but=document.label)
    return replace(
        document,
        table=table,
        classes=classes,
        points=document.points.appended(
            values, dataset.labels, held_out | dataset.held_out, offset + dataset.rows
        ),
        last_row=min(offset + dataset.last_row, MAX_ROW_NUMBER) if held_out or table else document.last_row,
    )


def add_test_rows(document: Document, dataset: Dataset) -> Document:
    if not np.any(dataset.labels >= 0):
        raise NoTestLabels(
            f"The test rows have no labels to be judged by: there is no column “{document.label}”.",
            "Name a file of their labels with --test-labels-from.",
        )
    notes = (*document.notes, *(f"Test rows: {note}" for note in dataset.notes))
    tested = replace(append(document, dataset, held_out=True), notes=notes)
    return preparing.refiltered(tested) if document.recipe.where else tested


def split(document: Document, share: float, seed: int) -> Document:
    """Hold out that share of each class, in place of any earlier test rows. Each class keeps a row."""
    if not 0 < share < 1:
        raise InputError("The share of test rows must lie between 0 and 1.")
    if reason := document.why_seen:
        raise InputError(f"{reason} Hold the test rows out first, and reduce afterwards.")
    labels, rng = document.points.labels, np.random.default_rng(seed)
    chosen = [np.empty(0, int)]
    for index in range(len(document.classes)):
        rows = np.flatnonzero(labels == index)
        chosen.append(rng.permutation(rows)[: min(round(share * len(rows)), len(rows) - 1)])
    test = np.sort(np.concatenate(chosen))
    if not len(test):
        raise InputError(
            f"{share:.0%} of each class is no row at all, with {plural(len(labels), 'row')} in all."
        )
    document = train_on_all(document)
    return replace(document, points=document.points.with_held_out(test, True), seed=seed)


def train_on_all(document: Document) -> Document:
    points, table = document.points, document.table
    return replace(
        document,
        points=points.with_held_out(np.flatnonzero(points.held_out), False),
        table=table and replace(table, held_out=np.zeros_like(table.held_out)),
        recipe=replace(document.recipe, test_where=None),
    )


def remove_test_rows(document: Document) -> Document:
    points, table = document.points, document.table
    return replace(
        document,
        points=points.without(np.flatnonzero(points.held_out)),
        table=table and replace(table, left_out=table.left_out & ~table.held_out),
        recipe=replace(document.recipe, test_where=None),
    )
