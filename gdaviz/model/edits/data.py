"""Whole data sets: opening one, choosing its plane, reducing it, and holding rows out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import plural
from gdaviz.model.data.cells import Cells
from gdaviz.model.data.preparation import labels_of, notes_of, points_of, schema_of
from gdaviz.model.data.projection import Plane, Projection, principal_components
from gdaviz.model.data.recipe import Recipe, patched
from gdaviz.model.data.table import DataTable, difference, is_among, union
from gdaviz.model.data.variables import Variable
from gdaviz.model.document import Document, named_classes
from gdaviz.model.edits import classes, points
from gdaviz.model.edits.following import check_room, followed, with_fresh_plane, with_table
from gdaviz.model.edits.ordering import rearranged
from gdaviz.model.estimation.fisher_plane import fisher_projection
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.model.evaluation.groups import draw_groups, split_groups
from gdaviz.model.evaluation.rows import group_numbers
from gdaviz.model.settings import Settings
from gdaviz.model.showing.display import Instruments, Orientation, Show

_CROWDED = 5  # classes; beyond, one contour each is all that can be read
_VERY_CROWDED = 6  # classes, past which contours and rings hide the points


class NoTestLabels(InputError):
    """Test rows came without their classes, which may be in a file of their own."""


def document_from(table: DataTable, features: Sequence[str], label: str | None) -> Document:
    """Open a table with those columns. Raises InputError if they leave no row."""
    cells = Cells(table, Recipe())
    start = Document(
        classes=(),
        schema=schema_of(cells, features, label),
        table=table,
        drawn=False,
        settings=Settings(),
        home=None,
    )
    document = followed(start, cells)
    if not len(document.points):
        raise InputError(
            " ".join(["No row has a usable value in every feature.", *document.omissions.notes]),
            "Choose other columns with --features.",
        )
    return replace(document, show=first_layers(len(document.classes)))


def first_layers(class_count: int) -> Show:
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
    """Replace the features by their scores. The map is kept, for test rows that come later."""
    if document.reducer and document.reducer.kind == "stepwise" and projection.kind != "fisher":
        raise InputError(
            "End the stepwise selection first: its features could not be chosen again in each fold."
        )
    before = document = replace(document, reducer=None)
    document = replace(
        choose_plane(before if before.reduction else with_table(before), Plane()),
        reduction=projection.after(before.reduction),
        show=replace(before.show, compare="off") if before.show.compare == "planes" else before.show,
    )
    document = replace(document, classes=tuple(replace(each, truth=None) for each in document.classes))
    if document.table is None:
        return replace(document, points=projection.of_points(before.points))
    moved = before.points.take(np.flatnonzero(is_among(before.points.rows, before.recipe.edits.scored_rows)))
    columns = map(Variable, projection.names, projection.apply(moved.values).T)
    scores = patched({}, moved.rows, columns) if len(moved.rows) else {}
    return followed(replace(document, recipe=document.recipe.with_edits(scores=scores)))


def set_reducer(document: Document, reducer: Reducer | None) -> Document:
    """Select features, or take principal components, in a way that follows the training rows.

    None ends it.
    """
    if document.has_fixed_reduction and reducer:
        raise InputError(
            "These features are a reduction already. Undo it first, or choose the columns again."
        )
    if reducer == document.reducer:
        return document
    document = with_table(document)
    start = replace(document, reducer=reducer, reduction=None, recipe=document.recipe.with_edits(scores={}))
    reduced = followed(start)
    return reduced if reduced.features == document.features else with_fresh_plane(reduced)


def add_test_rows(document: Document, rows: DataTable) -> Document:
    """Add a table whose columns have the document's names, and whose label's words are levels."""
    matched = points_of(rows, document.schema, document.reduction, document.levels)
    if not np.any(matched.points.labels >= 0):
        raise NoTestLabels(
            f"The test rows have no labels to be judged by: there is no column “{document.label}”.",
            "Name a file of their labels with --test-labels-from.",
        )
    offset = document.next_row - 1
    check_room(document, len(rows.rows))
    if document.table:
        joined = followed(replace(document, table=document.table.with_test_file(rows, offset)))
        for level in _unlabelled_levels(document) & set(joined.levels):
            joined = classes.to_be_classified(joined, joined.levels.index(level))
        return joined
    added = matched.points
    return replace(
        document,
        points=document.points.appended(added.values, added.labels, True, offset + added.rows),
        classes=named_classes(matched.levels, document.classes),
        last_row=offset + len(rows.rows),
        notes=(*document.notes, *(f"Test rows: {note}" for note in notes_of(rows, matched))),
    )


def _unlabelled_levels(document: Document) -> set[str]:
    """Return the classes of the table that were marked as to be classified."""
    if document.schema.label is None or document.label not in document.recipe.edits.cells:
        return set()
    cells = document.cells()
    is_bare, as_read = cells[document.label].places_among(document.levels) < 0, cells.unedited(document.label)
    return (
        set(as_read.levels(is_bare))
        - {*document.levels, *as_read.levels(~is_bare)}
        - set(cells[document.label].levels(is_bare))
    )


def split(document: Document, share: float, seed: int) -> Document:
    """Hold out that share of each class, in place of any earlier test rows. Each class keeps a row."""
    if not 0 < share < 1:
        raise InputError("The share of test rows must lie between 0 and 1.")
    if reason := document.why_seen:
        raise InputError(f"{reason} Hold the test rows out first, and reduce afterwards.")
    labels, rng = document.points.labels, np.random.default_rng(seed)
    chosen = [np.empty(0, int)]
    if (groups := document.validation.groups) is not None:
        chosen.append(np.flatnonzero(split_groups(labels, groups, share, rng)))
    for index in range(len(document.classes)) if groups is None else ():
        rows = np.flatnonzero(labels == index)
        chosen.append(rng.permutation(rows)[: min(round(share * len(rows)), len(rows) - 1)])
    test = np.sort(np.concatenate(chosen))
    if not len(test):
        raise InputError(
            f"{share:.0%} of each class is no row at all, with {plural(len(labels), 'row')} in all."
        )
    held = replace(points.hold_out(train_on_all(document), test, True), seed=seed)
    if held.table and held.omissions.rows:
        held = replace(held, recipe=held.recipe.marking(_absent_test_rows(held, share, rng), True))
    if groups is None:
        return held
    count = min(held.folds.count, len(np.unique(groups[held.points.fitted_labels >= 0])))
    return replace(held, folds=replace(held.folds, count=max(count, 2)))


def _absent_test_rows(document: Document, share: float, rng: np.random.Generator) -> Ints:
    """Split the rows that a filter or a gap keeps out, so that the share still holds when they come back.

    A row whose group is in use goes to that group's side.
    """
    cells, grouped_by = document.cells(), document.recipe.groups
    label, is_present = cells[document.label], is_among(cells.rows, document.points.rows)
    groups = group_numbers(cells[grouped_by]) if grouped_by else np.arange(len(cells.rows))
    has_no_side = label.is_known & ~np.isin(groups, groups[is_present])
    drawn = draw_groups(group_numbers(label)[has_no_side], groups[has_no_side], share, rng)
    is_test = np.isin(groups, drawn) | np.isin(groups, groups[is_present & cells.held_out])
    return cells.rows[is_test & label.is_known & ~is_present]


def train_on_all(document: Document) -> Document:
    table = document.table
    if table is None:
        return points.hold_out(document, np.flatnonzero(document.points.held_out), False)
    recipe = replace(document.recipe, test_where=None, test_marks=None).marking(
        table.rows[table.held_out], False
    )
    if document.recipe.test_where or document.reducer:
        return followed(replace(document, recipe=recipe))
    trained = document.points.with_held_out(np.flatnonzero(document.points.held_out), False)
    return replace(document, points=trained, recipe=recipe)


def remove_test_rows(document: Document) -> Document:
    """Take out the test files' rows, and delete the first file's own test rows."""
    table = document.table
    if table is None:
        return points.remove(document, np.flatnonzero(document.points.held_out))
    cells = document.cells()
    if not cells.held_out.any():
        return document
    further = cells.rows[cells.held_out & cells.from_test_files]
    files = tuple(each for each in table.test_files if each.holds(cells.rows[~cells.held_out]).any())
    for file in set(table.test_files) - set(files):  # with any of its rows that were deleted
        further = union(further, table.rows[file.holds(table.rows)])
    table = replace(table.on_rows(difference(table.rows, further)), test_files=files)
    recipe = replace(
        document.recipe.unmarking(further), test_where=None, edits=document.recipe.edits.forgetting(further)
    )
    marked = table.rows[table.held_out & ~table.from_test_files(table.rows)]
    own_test_rows = cells.rows[cells.held_out & ~cells.from_test_files]
    recipe = recipe.marking(marked, False)  # those that a condition had made training rows stay so
    removed = points.remove_rows(replace(document, table=table, recipe=recipe), own_test_rows)
    only_theirs = _classes_with_rows(document, further) - _classes_with_rows(removed, table.rows)
    only_theirs -= set(removed.shown_classes)
    order = [index for index in range(len(removed.classes)) if index not in only_theirs]
    return rearranged(removed, order) if only_theirs and order else removed


def _classes_with_rows(document: Document, rows: Ints) -> set[int]:
    return set(np.unique(labels_of(document.cells(rows), document.schema, document.levels)).tolist()) - {-1}
