"""Where a document's data came from and what was done to them, in words. It is all read off the document."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.wording import (
    agreeing,
    counted_rows,
    joined,
    listed,
    only_if,
    plural,
    quoted,
    quoted_list,
)
from gdaviz.model.data.expressions import Formula
from gdaviz.model.data.points import UNLABELLED
from gdaviz.model.data.preparation import names_in_use
from gdaviz.model.data.recipe import NO_ROWS, Patch
from gdaviz.model.data.syntax import quoted_text
from gdaviz.model.data.table import difference, is_among, union
from gdaviz.model.describing.remarks import Note
from gdaviz.model.document import Document
from gdaviz.model.edits.following import lost_classes
from gdaviz.model.edits.preparing import feature_columns, giveaways
from gdaviz.model.evaluation.rows import is_named_as_subject, repeats_in_groups

_JOINT = "  ·  "


class Digest(NamedTuple):
    """What the line above the plot says."""

    warning: str  # what must not be missed; mostly empty
    lines: tuple[str, ...]  # the same facts, each line shorter than the one before


def data_notes(document: Document) -> list[str]:
    return [note.text for note in notes_on_data(document)]


def notes_on_data(document: Document) -> Iterator[Note]:
    """Give the notes on reading and preparing the data, and on the rows as they now stand."""
    points, table, recipe = document.points, document.table, document.recipe
    yield from (Note(text, "data") for text in document.notes)
    if table is None or document.drawn:
        return
    if warning := given_away(document):
        yield Note(f"{warning}: the label has the same source, so the errors are too low.", "features")
    if document.schema.label and any(block.has_unlabelled for block in points.blocks):
        rows = counted_rows(points.rows[points.labels == UNLABELLED])
        yield Note(f"No label in {rows}: classified, not fitted.")
    if subject := unused_subject(document):
        yield Note(
            f"{quoted(subject)} repeats like a subject's number. Unless it names the groups, rows of one "
            "subject stand on both sides of a split, and the errors are too low. Choose it under Groups, or "
            "give --groups.",
            "groups",
        )
    if shared := _groups_on_both_sides(document):
        yield Note(
            f"{plural(shared, 'group')} with both training and test rows: the test error is too low. Split "
            "again.",
            "groups",
        )
    if name := _class_at_the_end(document):
        yield Note(
            f"The class {quoted(name)} has only the last of the rows. If those are to be classified, mark "
            f"it so in the table of classes, or give --missing {quoted_text(f'{document.label}={name}')}."
        )
    if points.has_test and not (recipe.test_where or recipe.test_marks):
        if count := int(np.count_nonzero(points.held_out & ~table.from_test_files(points.rows))):
            held_out = f"Held out {plural(count, 'row')} marked for testing or validation, as test rows."
            yield Note(held_out, "groups")
    if recipe.where and len(spared := recipe.edits.spared):
        yield Note(f"Kept {counted_rows(spared)}, edited by hand, without meeting {recipe.where.text}.")


def _class_at_the_end(document: Document) -> str:
    """Name a class of one or two rows that end the table, as a new specimen often does."""
    points = document.points
    if len(points) < 10 or len(points.moments) < 3:
        return ""
    last = points.take(np.arange(len(points) - 2, len(points))).labels.tolist()
    moments = points.moments.get(last[-1])
    is_alone = moments is not None and moments.count == last.count(last[-1])
    return document.classes[last[-1]].name if is_alone else ""


def given_away(document: Document) -> str:
    """Write "“mpg” gives the answer away" if a feature shares a source with a derived label, or nothing."""
    if not document.schema.label:
        return ""
    related = giveaways(document.recipe.derived, document.label)
    names = [name for name in feature_columns(document) if name in related]
    return f"{quoted_list(names, 3)} {agreeing(len(names), 'gives', 'give')} the answer away" if names else ""


def hand_edits(document: Document) -> str:
    """Write "10 deleted and 3 moved by hand", or nothing if the measured rows in use are as read."""
    table, edits = document.table, document.recipe.edits
    if table is None or document.drawn:
        return ""

    def in_use(rows: Ints) -> int:
        return int(is_among(rows, document.points.rows).sum()) if document.omissions.rows else len(rows)

    def count(patches: Iterable[Patch]) -> int:
        return in_use(difference(reduce(union, (each.rows for each in patches), NO_ROWS), edits.added))

    measured = (names_in_use(document.schema, document.recipe) & table.by_name.keys()) - {document.label}
    moves = [patch for name, patch in edits.cells.items() if name in measured]
    relabelled = unlabelled = 0
    if labels := edits.cells.get(document.label):
        is_bare = ~labels.cells.is_known
        relabelled = in_use(difference(labels.rows[~is_bare], edits.added))
        unlabelled = in_use(difference(labels.rows[is_bare], edits.added))
    counts = {
        "deleted": len(edits.deleted),
        "added": in_use(edits.added),
        "moved": count([*moves, *list(edits.scores.values())[:1]]),
        "relabelled": relabelled,
    }
    said = [f"{number:,} {what}" for what, number in counts.items() if number]
    phrases = [f"{listed(said)} by hand"] if said else []
    return ", ".join(phrases + only_if(unlabelled, [f"{unlabelled:,} marked as to be classified"]))


def unused_subject(document: Document) -> str | None:
    """Name a column that looks like the number of a subject, while no groups are chosen."""
    if document.table is None or document.recipe.groups:
        return None
    names = [*document.table.by_name, *dict(document.recipe.derived)]
    for name in filter(is_named_as_subject, names):
        if name != document.label and repeats_in_groups(document.cells(document.points.rows[:20_000])[name]):
            return name
    return None


def _groups_on_both_sides(document: Document) -> int:
    points = document.points
    if not points.has_test or (groups := document.validation.groups) is None:
        return 0
    return len(np.intersect1d(groups[points.held_out], groups[points.fitted_labels >= 0]))


def is_prepared(document: Document) -> bool:
    """Say whether anything has been done to the table that a reader of the results must be told."""
    recipe = document.recipe
    return bool(
        recipe.derived or recipe.conditions or recipe.groups or document.reducer or hand_edits(document)
    )


def preparation(document: Document) -> str:
    """Say in a few sentences which columns and rows were fitted, as a report does."""
    recipe, points, names = document.recipe, document.points, feature_columns(document)
    label = f"The label is “{document.label}”" if document.schema.label else "There is no label"
    is_stepwise = document.reducer is not None and document.reducer.kind == "stepwise"
    noun = "candidate" if is_stepwise else "feature"
    said = [f"{label}, and the {agreeing(len(names), f'{noun} is', f'{noun}s are')} {listed(names, 12)}."]
    if picture := document.schema.picture:
        said = [f"{label}, and the features are the grey values of pictures of {picture} pixels."]
        if picture.normalised:
            said.append("Each picture is divided by its length.")
    needed = names_in_use(document.schema, recipe)
    if derived := [f"{name} = {written(formula)}" for name, formula in recipe.derived if name in needed]:
        said.append(f"Derived: {'; '.join(derived)}.")
    if is_stepwise:
        said.append(f"Stepwise selection kept {listed(document.features, 12)}; it is repeated in every fold.")
    elif document.reducer:
        of = " of the standardised features" if document.reducer.standardise else ""
        said.append(
            f"The model is fitted to the first {document.reducer.title}{of}, found again in every fold."
        )
    elif document.reduction:
        said.append(f"They were reduced to {listed(document.reduction.names, 4)}.")
    if recipe.groups:
        said.append(f"Rows with the same “{recipe.groups}” stay together in folds and splits.")
    if recipe.where:
        said.append(f"Only rows where {written(recipe.where)} were kept.")
    if edited := hand_edits(document):
        said.append(f"The data were changed: {plural(len(points), 'row')}; {edited}.")
    counts = [f"{plural(sum(each.count for each in points.moments.values()), 'row')} fitted"]
    if test := points.test_count:
        how = f" ({written(recipe.test_where)})" if recipe.test_where else ""
        counts.append(f"{test:,} held out for testing{how}")
    if left_out := _left_out(document):
        why = "by that condition or for a missing value" if recipe.where else "for a missing value"
        if document.table and document.table.origin.absent_rows and not recipe.where:
            why = "by an earlier condition or for a missing value"
        counts.append(f"{left_out:,} left out {why}")
    return " ".join([*said, f"{', '.join(counts)}."])


def written(formula: Formula) -> str:
    """Write an expression, with the values of its means and medians."""
    values = ", ".join(f"{text} is {value:.6g}" for text, value in formula.summaries)
    return f"{formula.text} [{values}]" if values else formula.text


def digest(document: Document) -> Digest:
    """Say in one line what a table's rows, label and features now are, and what is left out."""
    assert document.table
    origin, rows = document.table.origin, _rows(document)
    label = f"label {quoted(document.label)}" if document.schema.label else "no label"
    lines = (
        [*origin.phrases, rows, label, _features(document, 8), _omitted(document, 4)],
        [*origin.phrases, rows, label, _features(document, 0), _omitted(document, 4)],
        [*origin.phrases, rows, label, _features(document, 0), _omitted(document, 0)],
        *only_if(document.schema.picture, [[*origin.phrases, rows, _features(document, 0)]]),
        [rows, label, _features(document, 0), _omitted(document, 0)],
        [rows, _features(document, 0)],
        *only_if(document.schema.picture, [[_features(document, 0)]]),
        [rows],
    )
    warning = _JOINT.join(filter(None, [given_away(document), lost_classes(document), origin.warning]))
    return Digest(warning, tuple(map(_JOINT.join, lines)))


def _rows(document: Document) -> str:
    points = document.points
    parts = [plural(len(points), "row")]
    if points.has_test:
        parts.append(f"{points.test_count:,} for testing")
        if (table := document.table) and table.test_files:
            files = plural(len(table.test_files), "test file")
            count = np.count_nonzero(points.held_out & table.from_test_files(points.rows))
            parts[-1] += f" ({files})" if count == points.test_count else f" ({count:,} from {files})"
    if document.schema.label and any(block.has_unlabelled for block in points.blocks):
        parts.append(f"{np.count_nonzero(points.labels == UNLABELLED):,} unlabelled")
    return "; ".join(filter(None, [", ".join(parts), hand_edits(document)]))


def _features(document: Document, most: int) -> str:
    names = feature_columns(document)
    if picture := document.schema.picture:
        said = f"{only_if(picture.normalised, 'normalised ')}pictures of {picture}"
    elif len(names) <= most:
        said = f"{agreeing(len(names), 'feature', 'features')} {quoted_list(names, most)}"
    else:
        said = plural(len(names), "feature")
    if document.reducer and document.reducer.kind == "stepwise":
        said += f", of which {document.dimension} selected"
    elif document.reducer:
        said += f", reduced to {document.reducer.title}"
    elif reduction := document.reduction:
        said += f", reduced to {listed(reduction.names, 2) if most else len(reduction.names)}"
    elif not picture and document.dimension > len(names):
        said += f", coded as {document.dimension}"
    return said


def _omitted(document: Document, most: int) -> str:
    assert document.table
    table, used = document.table, names_in_use(document.schema, document.recipe)
    unused = [each.name for each in table.variables if each.name not in used]
    unused += table.origin.dropped
    count = len(unused) + table.origin.absent_columns
    if len(unused) == count <= most:
        parts = [quoted(name) for name in unused]
    else:
        parts = [plural(count, "column")]
    if rows := _left_out(document):
        parts.append(plural(rows, "row"))
    return f"left out {joined(parts, len(parts))}" if parts else "nothing left out"


def _left_out(document: Document) -> int:
    return document.omissions.rows + (document.table.origin.absent_rows if document.table else 0)
