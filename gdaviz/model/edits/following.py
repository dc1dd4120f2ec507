"""Making a document's points follow its table and its recipe."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_ROWS
from gdaviz.model.basics.wording import agreeing, plural, quoted_list
from gdaviz.model.data.cells import Cells
from gdaviz.model.data.points import MAX_ROW_NUMBER, Points
from gdaviz.model.data.preparation import Omissions, labels_of, notes_on_columns, prepare, values_of
from gdaviz.model.data.projection import Plane, Projection
from gdaviz.model.data.recipe import Recipe, patched, unpatched
from gdaviz.model.data.schema import SourceColumn, needs_of
from gdaviz.model.data.table import DataTable, Origin, difference, union
from gdaviz.model.data.variables import GAP, Variable
from gdaviz.model.document import Document, named_classes, plain_schema, unused_name
from gdaviz.model.edits.ordering import rearranged
from gdaviz.model.showing.display import Instruments, Orientation

FOLLOWS_THE_ROWS = "These features follow from the rows, so a point cannot be placed or moved by them."
_UNMOVED = 1e-9  # of a score's size: sums in another order differ by less


def followed(document: Document, cells: Cells | None = None) -> Document:
    """Make the points and the notes afresh. A level that is no class yet becomes one."""
    known = len(document.classes)
    cells = document.cells() if cells is None else cells
    fixed = None if document.reducer else document.reduction
    points, levels, omissions = prepare(cells, document.schema, fixed, document.levels)
    if document.reducer:
        document = _with_reduction(document, document.reducer.fitted(points, document.schema.features))
        assert document.reduction
        points = document.reduction.of_points(points)
    document = replace(
        document,
        points=points,
        classes=named_classes(levels or "AB", document.classes),
        omissions=omissions,
        last_row=max(document.last_row, int(cells.table.rows.max(initial=0)), int(cells.rows.max(initial=0))),
    )
    if 0 < known < len(document.classes):
        document = _in_order_of_words(document, known, cells[document.label].as_text().words)
    return replace(document, notes=tuple(dict.fromkeys(_notes(document, cells))))


def _with_reduction(document: Document, reduction: Projection) -> Document:
    """Take a reducer's new reduction. Other features need another picture."""
    if document.reduction is None or document.reduction.names == reduction.names:
        return replace(document, reduction=reduction)
    return replace(with_fresh_plane(document), reduction=reduction)


def with_fresh_plane(document: Document) -> Document:
    show = replace(document.show, compare="off") if document.show.compare == "planes" else document.show
    return replace(
        document,
        classes=tuple(replace(each, truth=None) for each in document.classes),
        plane=Plane(document.plane.kind, standardise=document.plane.standardise),
        show=show,
        instruments=Instruments(),
        home=None,
        orientation=Orientation(),
    )


def _in_order_of_words(document: Document, known: int, words: Sequence[str]) -> Document:
    """Put new classes where reading the table would have, unless the known ones are in another order."""
    ranks = {word: rank for rank, word in enumerate(words)}
    order = sorted(
        range(len(document.classes)), key=lambda index: ranks.get(document.levels[index], len(words))
    )
    is_undisturbed = [index for index in order if index < known] == list(range(known))
    return rearranged(document, order) if is_undisturbed else document


def lost_classes(document: Document) -> str:
    """Say which classes have lost every row to gaps in the features, if any has."""
    names = {each.level: each.name for each in document.classes}
    if lost := [names.get(level, level) for level in document.omissions.classes]:
        return f"Lost the {agreeing(len(lost), 'class', 'classes')} {quoted_list(lost)}"
    return ""


def _notes(document: Document, cells: Cells) -> Iterator[str]:
    """Yield the notes on a table. Lost rows come first, since a status line may show no more."""
    table = cells.table
    if lost := lost_classes(document):
        yield f"{lost}: every row was left out. Leave out the features with those gaps instead."
    yield from document.omissions.notes
    if document.recipe.test_where and document.omissions.undecided:
        yield (
            f"In {plural(document.omissions.undecided, 'row')} a missing value leaves it open whether "
            f"{document.recipe.test_where.text}. Such rows are fitted."
        )
    yield from table.origin.notes
    yield from notes_on_columns(cells, document.schema)
    yield from (f"Test rows: {note}" for file in table.test_files for note in file.notes)


def with_table(document: Document, name: str = "") -> Document:
    """Give points that have no table one that holds just them."""
    if document.table:
        return document
    if document.reduction:
        raise InputError("The columns behind this reduction are gone.")
    points, schema = document.points, document.schema
    label = schema.label or SourceColumn(unused_name("class", schema.features), schema.width)
    variables = (
        *schema.variables_of(points.values),
        label.variable(None, points.labels, document.class_names),
    )
    width = max(schema.width, label.position + 1)
    return replace(
        document,
        table=DataTable(
            variables, points.rows, points.held_out, width, origin=Origin(name, notes=document.notes)
        ),
        schema=replace(schema, label=label, width=width),
        classes=tuple(replace(each, level=each.name) for each in document.classes),
        last_row=document.next_row - 1,
    )


def without_table(document: Document, points: Points) -> Document:
    """Make other points, in the same features, all the data that there are."""
    if document.table is None:
        return replace(document, points=points)
    return replace(
        document,
        points=points,
        schema=plain_schema(document.features, document.label),
        table=None,
        recipe=Recipe(),
        omissions=Omissions(),
        shelved_classes=(),
        reduction=None,
        reducer=None,
        kept=(),
        drawn=True,
        notes=(),
    )


def with_label_column(document: Document) -> Document:
    """Give a table that has no label an empty column for one, so that rows can be labelled by hand."""
    table = document.table
    if table is None or document.schema.label:
        return document
    name = unused_name("class", {*table.by_name, *dict(document.recipe.derived)})
    column = Variable(name, None, np.full(len(table.rows), GAP, np.int8), position=table.width)
    return replace(
        document,
        table=replace(table, variables=(*table.variables, column), width=table.width + 1),
        schema=replace(document.schema, label=SourceColumn.of(column), width=table.width + 1),
    )


def with_cells(
    document: Document, indices: Ints, columns: Sequence[Variable], scores: Sequence[Variable] = ()
) -> Document:
    """Write cells or scores of some points by hand. Only those points are made again."""
    points, rows = document.points, document.points.rows_at(indices)
    document = _written(document, rows, columns, scores)
    cells, schema = document.cells(rows), document.schema
    names = {each.name for each in columns}
    if scores or names & needs_of([each.name for each in schema.columns], schema.derived):
        points = points.with_values(indices, _coordinates(document, cells))
    if names & needs_of([document.label], schema.derived):
        labels = labels_of(cells, schema, document.levels)
        if _has_new_level(document, cells, labels):
            return followed(document)
        points = points.with_labels(indices, labels)
    if document.recipe.test_where:
        points = points.with_held_out(indices, cells.held_out)
    return with_points(document, points, rows)


def with_new_rows(
    document: Document, count: int, columns: Sequence[Variable], scores: Sequence[Variable] = ()
) -> Document:
    """Add rows by hand, with those cells or scores, and gaps in their other columns."""
    check_room(document, count)
    rows = np.arange(document.next_row, document.next_row + count, dtype=np.int32)
    recipe = document.recipe.with_edits(added=union(document.recipe.edits.added, rows))
    document = _written(
        replace(document, recipe=recipe, last_row=document.next_row + count - 1), rows, columns, scores
    )
    cells = document.cells(rows)
    values, labels = _coordinates(document, cells), labels_of(cells, document.schema, document.levels)
    if _has_new_level(document, cells, labels):
        return followed(document)
    return with_points(document, document.points.appended(values, labels, cells.held_out, rows), rows)


def check_room(document: Document, count: int) -> None:
    """Refuse so many further rows, if a table cannot take them."""
    held = len(document.points) + document.omissions.rows
    if held + count > MAX_ROWS or document.next_row + count > MAX_ROW_NUMBER:
        raise InputError(f"gdaviz holds at most {MAX_ROWS:,} points.")


def _has_new_level(document: Document, cells: Cells, labels: Ints) -> bool:
    if document.schema.label is None:
        return False
    return any(cells[document.label].cells(np.flatnonzero(labels < 0)))


def with_points(document: Document, points: Points, rows: Ints) -> Document:
    """Take the points that a hand edit to those rows has led to, and new notes if it bears on them."""
    if document.reducer or (document.omissions.rows and _present(points) != _present(document.points)):
        return followed(document)
    if document.recipe.test_where and (document.omissions.undecided or document.cells(rows).undecided.any()):
        return followed(document)
    return replace(document, points=points)


def _present(points: Points) -> list[int]:
    present: list[int] = np.flatnonzero(np.bincount(points.labels + 1)).tolist()
    return present


def _coordinates(document: Document, cells: Cells) -> Floats:
    values = values_of(cells, document.schema, document.reduction)
    if (lacking := np.isnan(values).any(axis=0)).any():
        raise InputError(f"“{document.features[int(lacking.argmax())]}” has no value there.")
    return values


def _written(
    document: Document, rows: Ints, columns: Sequence[Variable], scores: Sequence[Variable]
) -> Document:
    if scores and document.reducer:
        raise InputError(FOLLOWS_THE_ROWS)
    edits = document.recipe.edits
    recipe = document.recipe.with_edits(
        cells=patched(edits.cells, rows, columns),
        scores=patched(edits.scores, rows, scores),
        spared=union(edits.spared, rows) if document.recipe.where else edits.spared,
    )
    return tidied(replace(document, recipe=recipe), rows, [each.name for each in columns])


def tidied(document: Document, rows: Ints, names: Sequence[str]) -> Document:
    """Keep, of the hand edits to those rows and columns, just what makes a difference.

    A cell or a score that is as it would be anyway is no edit. A row is spared only if it fails the filter.
    """
    cells, edits = document.cells(rows), document.recipe.edits
    patches, scores, spared = edits.cells, edits.scores, edits.spared
    for name in names:
        if name in patches:
            patches = unpatched(patches, rows[cells.unedited(name).equals(cells[name])], [name])
    if scores:
        unmoved = Cells(cells.table, document.recipe.with_edits(scores={}), rows)
        before, now = (values_of(each, document.schema, document.reduction) for each in (unmoved, cells))
        scale = np.abs(now[np.isfinite(now)]).max(initial=0)
        scores = unpatched(scores, rows[(np.abs(before - now) <= _UNMOVED * scale).all(axis=1)])
    if document.recipe.where:
        spared = difference(spared, rows[cells.met(document.recipe.where) == 1])
    return replace(document, recipe=document.recipe.with_edits(cells=patches, scores=scores, spared=spared))
