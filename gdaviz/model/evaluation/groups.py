"""Keeping the rows of one subject or speaker together, in folds and in splits."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gdaviz.model.basics.arrays import Bools, Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted


def counts_by_group(labels: Ints, groups: Ints) -> Ints:
    """Return the (G, K) rows of each group and class, leaving out negative labels."""
    counts = np.zeros((groups.max(initial=-1) + 1, labels.max(initial=-1) + 1), int)
    np.add.at(counts, (groups[labels >= 0], labels[labels >= 0]), 1)
    return counts


def check_groups(labels: Ints, groups: Ints, names: Sequence[str], folds: int = 2) -> None:
    counts = counts_by_group(labels, groups)
    if (present := int(counts.any(axis=1).sum())) < folds:
        raise InputError(
            f"{folds} folds need as many groups, and there are {present}.", "Change --folds or --groups."
        )
    for index in np.flatnonzero((counts > 0).sum(axis=0) == 1).tolist():
        raise InputError(
            f"The class {quoted(names[index])} is in one group only, so no model without that group knows "
            "it.",
            "Change --groups.",
        )


def folds_of_groups(labels: Ints, groups: Ints, count: int, rng: np.random.Generator | None) -> Ints:
    """Return each row's fold, or −1.

    The largest group goes first, into the fold that most lacks its classes.
    """
    counts = counts_by_group(labels, groups)
    order = np.flatnonzero(counts.any(axis=1))  # groups of test rows must not change the shuffle
    order = order if rng is None else rng.permutation(order)
    order = order[np.argsort(-counts.sum(axis=1)[order], kind="stable")]
    shares, filled = counts / counts.sum(axis=0).clip(1), np.zeros((count, counts.shape[1]))
    folds = np.zeros(len(counts), int)
    for place, group in enumerate(order.tolist()):
        folds[group] = place if place < count else (filled @ shares[group]).argmin()
        filled[folds[group]] += shares[group]
    return np.where(labels >= 0, folds[groups], -1)


def split_groups(labels: Ints, groups: Ints, share: float, rng: np.random.Generator) -> Bools:
    """Choose whole groups that hold about that share of each class. Each class keeps a training row."""
    counts = counts_by_group(labels, groups)
    totals = counts.sum(axis=0)
    wanted, taken, chosen = share * totals, np.zeros_like(totals), np.zeros(len(counts), bool)
    for group in rng.permutation(np.flatnonzero(counts.any(axis=1))).tolist():
        more = taken + counts[group]
        is_nearer = np.abs(more - wanted).sum() < np.abs(taken - wanted).sum() or not taken.any()
        if is_nearer and (more < totals)[totals > 0].all():
            taken, chosen[group] = more, True
    return np.asarray(chosen[groups] & (labels >= 0))


def draw_groups(labels: Ints, groups: Ints, share: float, rng: np.random.Generator) -> Ints:
    """Draw that share of the groups, at even steps through the classes of their first rows."""
    distinct, firsts = np.unique(groups, return_index=True)
    shuffled_by_class = distinct[np.lexsort((rng.random(len(distinct)), labels[firsts]))]
    drawn_so_far = np.floor(rng.random() + share * np.arange(len(distinct) + 1))
    return np.asarray(shuffled_by_class[np.diff(drawn_so_far) > 0])
