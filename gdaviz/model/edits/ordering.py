"""The order of the classes. All that refers to a class by its index is carried along here, and only here."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import listed
from gdaviz.model.data.points import UNLABELLED
from gdaviz.model.data.variables import find_name
from gdaviz.model.document import Document
from gdaviz.model.settings import Settings
from gdaviz.model.showing.display import Instruments


def rearranged(document: Document, order: Sequence[int]) -> Document:
    """Keep the classes with those indices, in that order. Any other must have no points."""
    if list(order) == list(range(len(document.classes))):
        return document
    new_index = {old: new for new, old in enumerate(order)}
    lookup = np.array([*(new_index.get(old, UNLABELLED) for old in range(len(document.classes))), UNLABELLED])
    labels = document.points.labels
    changed = np.flatnonzero(lookup[labels] != labels)
    shown = document.show.posterior_of
    return replace(
        document,
        points=document.points.with_labels(changed, lookup[labels[changed]]),
        classes=tuple(document.classes[old] for old in order),
        settings=_settings(document, order),
        show=replace(document.show, posterior_of=None if shown is None else new_index.get(shown, 1)),
        instruments=_instruments(document.instruments, new_index),
    )


def _settings(document: Document, order: Sequence[int]) -> Settings:
    settings = document.settings
    if settings.costs is None:
        deciding = [old for old in order if old in document.points.moments]
        is_swapped = len(deciding) == 2 and deciding[0] > deciding[1]
        return replace(settings, threshold=1 / settings.threshold) if is_swapped else settings
    matrix = settings.cost_matrix(order)
    assert matrix is not None
    return settings.with_costs(matrix)


def _instruments(instruments: Instruments, new_index: dict[int, int]) -> Instruments:
    staying = [new_index[old] for old in instruments.pair if old in new_index]
    if len(staying) < 2:  # a class that stays is paired with the first other one
        staying = sorted([*staying, *(each for each in (0, 1) if each not in staying)][:2])
    whitened = instruments.whitened_class
    return replace(
        instruments,
        whitened_class=None if whitened is None else new_index.get(whitened),
        pair=(staying[0], staying[1]),
        ghosts=(),
    )


def in_order(document: Document, names: Sequence[str]) -> Document:
    """Put the named classes first, in that order. Any others follow as they were."""
    order = []
    for name in names:
        if (found := find_name(name, document.class_names)) is None:
            raise InputError(f"There is no class “{name}”; there are {listed(document.class_names, 20)}.")
        order.append(document.class_names.index(found))
    return rearranged(document, list(dict.fromkeys([*order, *range(len(document.classes))])))
