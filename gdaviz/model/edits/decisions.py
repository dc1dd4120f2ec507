"""The costs of errors, which are one setting with the threshold and the cut-off."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.settings import MOST_COST, Settings


def deciding_classes(document: Document) -> list[int]:
    """List the classes that there is a choice between: those with rows, or true Gaussians, or else all."""
    truths = [index for index, each in enumerate(document.classes) if each.truth]
    present = list(document.points.moments) or truths
    return present if len(present) > 1 else list(range(len(document.classes)))


def costs(document: Document) -> Floats:
    """Return the (K, K) costs over all the classes, those that a threshold stands for included."""
    settings, matrix = document.settings, 1 - np.eye(len(document.classes))
    among = list(range(len(matrix))) if settings.costs else deciding_classes(document)
    if (own := settings.cost_matrix(among)) is not None:
        matrix[np.ix_(among, among)] = own
    return matrix


def set_costs(document: Document, among: Sequence[int], given: Sequence[Sequence[float]]) -> Document:
    """Set the costs among some of the classes, true class down."""
    matrix = costs(document)
    matrix[np.ix_(among, among)] = given
    return options.settings(document, threshold=1.0, costs=tuple(map(tuple, matrix.tolist())))


def set_cost(document: Document, true: int, said: int, cost: float) -> Document:
    matrix = costs(document)
    matrix[true, said] = cost
    return replace(document, settings=document.settings.with_costs(matrix))


def set_threshold(document: Document, threshold: float) -> Document:
    """Set the odds that the first of two classes needs, by changing the cost of missing the second."""
    Settings(threshold=threshold)
    if document.settings.costs is None:
        return options.settings(document, threshold=threshold)
    matrix, (first, second, *_) = costs(document), deciding_classes(document)
    regret, right = float(matrix[first, second] - matrix[first, first]), float(matrix[second, second])
    if regret <= 0 or not right < right + threshold * regret <= MOST_COST:
        return options.settings(document, costs=None, threshold=threshold)
    return set_cost(document, second, first, right + threshold * regret)


def count_errors(document: Document) -> Document:
    """Let the largest posterior win again, everywhere."""
    return options.settings(document, threshold=1.0, costs=None, reject_cost=None)
