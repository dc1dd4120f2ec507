"""Adding, changing and removing classes, and their priors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.data.points import UNLABELLED
from gdaviz.model.data.preparation import labels_of
from gdaviz.model.data.recipe import patched
from gdaviz.model.data.variables import GAP, Variable
from gdaviz.model.document import Document, new_class
from gdaviz.model.edits import following, points
from gdaviz.model.edits.ordering import rearranged


def change(document: Document, index: int, **fields: Any) -> Document:
    classes = list(document.classes)
    classes[index] = replace(classes[index], **fields)
    return replace(document, classes=tuple(classes))


def add(document: Document) -> Document:
    if len(document.classes) >= MAX_CLASSES:
        raise InputError(f"gdaviz takes at most {MAX_CLASSES} classes.")
    return replace(document, classes=(*document.classes, new_class(document.classes, words=_words(document))))


def _words(document: Document) -> tuple[str, ...]:
    """Return every word that the label's column has held, of which a new class must take none."""
    if document.table is None or document.schema.label is None:
        return ()
    column = document.table.by_name.get(document.label) or document.cells()[document.label]
    return column.words


def rename(document: Document, index: int, name: str) -> Document:
    name = " ".join(name.split())
    if not name:
        raise InputError("A class needs a name.")
    if any(each.name == name for other, each in enumerate(document.classes) if other != index):
        raise InputError(f"There is already a class named “{name}”.")
    renamed = change(document, index, name=name)
    return following.followed(renamed) if document.omissions.classes else renamed  # a note may name it


def remove(document: Document, index: int) -> Document:
    """Remove a class with all its rows, also those that are filtered out, so that it cannot come back."""
    if len(document.classes) == 1:
        raise InputError("The last class cannot be removed.")
    if document.table:
        cells = document.cells()
        document = points.remove_rows(
            document, cells.rows[labels_of(cells, document.schema, document.levels) == index]
        )
    else:
        document = points.remove(document, np.flatnonzero(document.points.labels == index))
    return rearranged(document, [other for other in range(len(document.classes)) if other != index])


def to_be_classified(document: Document, index: int) -> Document:
    """Take the label off a class's rows, also those that are filtered out, and remove the class."""
    if len(document.classes) == 1:
        raise InputError("The last class cannot be removed.")
    if document.table is None or document.schema.label is None:
        document = points.relabel(document, np.flatnonzero(document.points.labels == index), UNLABELLED)
    else:
        cells = document.cells()
        rows = cells.rows[labels_of(cells, document.schema, document.levels) == index]
        gaps = Variable(document.label, None, np.full(len(rows), GAP))
        patches = patched(document.recipe.edits.cells, rows, [gaps] if len(rows) else [])
        document = following.followed(replace(document, recipe=document.recipe.with_edits(cells=patches)))
    return rearranged(document, [other for other in range(len(document.classes)) if other != index])


def priors(document: Document) -> dict[int, float]:
    """Return the priors in use: of the classes with training rows, or else of the true Gaussians.

    Priors that are chosen before two classes have rows are returned for every class.
    """
    if truths := _truths_alone(document):
        total = sum(truths.values())
        return {index: weight / total if total else 1 / len(truths) for index, weight in truths.items()}
    counts = {index: float(moments.count) for index, moments in document.points.moments.items()}
    weights = {index: document.classes[index].prior for index in counts}
    if document.chosen_priors and len(counts) < 2:
        weights = {index: each.prior for index, each in enumerate(document.classes)}
    if not (document.chosen_priors and any(weights.values())):
        weights = counts
    return {index: weight / sum(weights.values()) for index, weight in weights.items()}


def set_prior(document: Document, index: int, prior: float) -> Document:
    """Set one prior. The other classes share what is left, in the proportions that they had."""
    if not 0 <= prior <= 1:
        raise InputError("A prior is a probability: it must lie between 0 and 1.")
    if truths := _truths_alone(document):
        if index not in truths:
            raise InputError(f"{document.classes[index].name} has neither points nor a true Gaussian yet.")
        return set_true_prior(document, index, prior)
    count, present = len(document.classes), priors(document)
    if len(document.points.moments) < 2 and not document.chosen_priors:
        present = {}
    others = {other: share for other, share in present.items() if other != index}
    others = others or dict.fromkeys(set(range(count)) - {index}, 1.0)
    if not any(others.values()):
        others = dict.fromkeys(others, 1.0)
    weights = {other: (1 - prior) * share / sum(others.values()) for other, share in others.items()}
    weights[index] = prior
    return choose_priors(document, [weights.get(other, 1 / count) for other in range(count)])


def choose_priors(document: Document, weights: Sequence[float]) -> Document:
    """Set a weight for every class. Where only true Gaussians classify, it is theirs too."""
    for index in _truths_alone(document):
        document = _with_true_prior(document, index, weights[index])
    classes = tuple(
        replace(each, prior=weight) for each, weight in zip(document.classes, weights, strict=True)
    )
    return replace(document, classes=classes, chosen_priors=True)


def equal_priors(document: Document) -> Document:
    return choose_priors(document, [1.0] * len(document.classes))


def counted_priors(document: Document) -> Document:
    return replace(equal_priors(document), chosen_priors=False)


def set_true_prior(document: Document, index: int, prior: float) -> Document:
    """Set one true Gaussian's prior. The others share what is left, in the proportions that they had."""
    if not 0 <= prior <= 1:
        raise InputError("A prior is a probability: it must lie between 0 and 1.")
    others = {i: each.truth.prior for i, each in enumerate(document.classes) if each.truth and i != index}
    total = sum(others.values())
    for other, weight in others.items():
        document = _with_true_prior(
            document, other, (1 - prior) * (weight / total if total else 1 / len(others))
        )
    return _with_true_prior(document, index, prior)


def _with_true_prior(document: Document, index: int, prior: float) -> Document:
    truth = document.classes[index].truth
    return change(document, index, truth=truth and replace(truth, prior=prior))


def _truths_alone(document: Document) -> dict[int, float]:
    """Return the weight of each true Gaussian, while no class has training rows."""
    truths = {index: each.truth.prior for index, each in enumerate(document.classes) if each.truth}
    return {} if document.points.moments else truths
