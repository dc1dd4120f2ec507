"""Reading other columns of the same table, and keeping what was done to its rows and classes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.data.dataset import UNLABELLED
from gdaviz.model.data.points import Block, Points
from gdaviz.model.document import ClassInfo, Document, named_classes
from gdaviz.model.remarks import plural


def choose(document: Document, before: Document, after: Document) -> Document:
    """Carry the edits that led from `before` to `document` over to `after`.

    Those two are the same rows as read with the old columns and with the new, and are matched by row
    number. Added rows stay if they have every new feature; a note counts those that do not.
    """
    now, new = document.points, after.points
    same_label = document.schema.label == after.schema.label
    known = {} if document.reduction else {name: place for place, name in enumerate(document.features)}
    shared = [place for place, name in enumerate(after.features) if name in known]
    earlier = [known[after.features[place]] for place in shared]

    read = new.take(np.flatnonzero(~np.isin(new.rows, np.setdiff1d(before.points.rows, now.rows))))
    values, labels, held_out = read.values.copy(), read.labels.copy(), read.held_out.copy()
    classes = document.classes if same_label else after.classes
    _, in_read, in_now = np.intersect1d(read.rows, now.rows, assume_unique=True, return_indices=True)
    kept = now.take(in_now)
    held_out[in_read] = kept.held_out
    cells = np.ix_(in_read, np.array(shared, int))
    values[cells] = _edited(kept, before, earlier, values[cells])
    if same_label:
        classes, places = _classes(document, before, after, np.delete(labels, in_read))
        labels = places[labels]
        labels[in_read] = kept.labels

    extra = now.take(np.flatnonzero(~np.isin(now.rows, before.points.rows) & ~np.isin(now.rows, read.rows)))
    notes = list(after.notes)
    if len(shared) == after.dimension:
        parts = (
            extra.values[:, earlier],
            extra.labels if same_label else np.full(len(extra.rows), UNLABELLED),
            extra.held_out,
            extra.rows,
        )
        order = np.argsort(np.concatenate([read.rows, extra.rows]))
        points = Points.of(
            *(
                np.concatenate(pair)[order]
                for pair in zip((values, labels, held_out, read.rows), parts, strict=True)
            )
        )
    else:
        points = Points.of(values, labels, held_out, read.rows)
        if len(extra.rows):
            notes.insert(0, f"Left out {plural(len(extra.rows), 'added row')}, for want of the new features.")
    return replace(
        after,
        points=points,
        classes=tuple(replace(each, truth=None) for each in classes),
        chosen_priors=document.chosen_priors and same_label,
        last_row=max(document.last_row, after.last_row),
        settings=document.settings if same_label else replace(document.settings, costs=None),
        folds=document.folds,
        show=replace(document.show, compare="off")
        if after.dimension <= 2 and document.show.compare == "planes"
        else document.show,
        seed=document.seed,
        draws=document.draws,
        notes=tuple(notes),
    )


def _edited(rows: Block, before: Document, columns: list[int], fresh: Floats) -> Floats:
    """Return the rows' values in those columns where they were edited, and the fresh ones elsewhere."""
    was = before.points.take(np.searchsorted(before.points.rows, rows.rows).clip(max=len(before.points) - 1))
    return np.where(rows.values[:, columns] != was.values[:, columns], rows.values[:, columns], fresh)


def _classes(
    document: Document, before: Document, after: Document, needed: Ints
) -> tuple[tuple[ClassInfo, ...], Ints]:
    """Find each of the table's classes among the document's, by where most of its rows now are.

    Return the classes, with any `needed` one that is new, and each one's index, followed by UNLABELLED.
    """
    _, in_before, in_now = np.intersect1d(before.points.rows, document.points.rows, return_indices=True)
    was, now = before.points.labels[in_before], document.points.labels[in_now]
    names = {each.name: each.name for each in after.classes}
    for index, each in enumerate(before.classes):
        if len(own := now[(was == index) & (now >= 0)]):
            names[each.name] = document.classes[np.bincount(own).argmax()].name
    wanted = [names[each.name] for each in after.classes]
    classes = named_classes([wanted[index] for index in np.unique(needed[needed >= 0])], document.classes)
    places = {each.name: place for place, each in enumerate(classes)}
    return classes, np.array([*(places.get(name, UNLABELLED) for name in wanted), UNLABELLED], np.int8)
