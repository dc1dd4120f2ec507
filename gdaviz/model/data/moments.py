"""Counts, means and scatter matrices: all that a fit needs to know of the rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.low_rank import low_rank
from gdaviz.model.low_rank import parts as low_rank_parts
from gdaviz.model.parallel import each_of


@dataclass(frozen=True, eq=False)
class Moments:
    count: int
    mean: Floats  # (D,)
    scatter: Floats  # (D, D); a LowRank for wide data


def moments_of(values: Floats, wide: bool = False) -> Moments:
    """Sum up (n, D) values. Measuring from the first row gives a constant column exactly no spread."""
    shifted = np.subtract(values.T, values[0][:, None], order="C")
    offset = shifted.sum(axis=1) / len(values)
    shifted -= offset[:, None]
    if not wide:
        return Moments(len(values), values[0] + offset, shifted @ shifted.T)
    # Turned to its own axes, the factor holds the scatter and nothing of the single rows.
    turn = np.linalg.eigh(shifted.T @ shifted)[1]
    return Moments(len(values), values[0] + offset, low_rank(shifted @ turn))


def moments_by_class(values: Floats, labels: Ints, wide: bool = False) -> dict[int, Moments]:
    """Sum up each class's rows, leaving out those with a negative label."""
    present = np.flatnonzero(np.bincount(labels + 1)[1:]).tolist()
    size = values.size * values.shape[1] / max(len(present), 1)
    found = each_of(lambda k: moments_of(values.T.compress(labels == k, axis=1).T, wide), present, size)
    return dict(zip(present, found, strict=True))


def within_scatter(classes: Iterable[Moments]) -> Floats:
    scatter: Floats = reduce(add, (each.scatter for each in classes))
    return scatter


def merge(parts: Sequence[Moments]) -> Moments:
    """Return the moments of all the parts' rows together."""
    if len(parts) == 1:
        return parts[0]
    counts = np.array([part.count for part in parts])
    shifted = np.array([part.mean for part in parts]) - parts[0].mean
    offset = counts @ shifted / counts.sum()
    shifted -= offset
    is_wide = low_rank_parts(parts[0].scatter)
    between = low_rank(shifted.T, weights=counts) if is_wide else (shifted.T * counts) @ shifted
    scatter = sum((part.scatter for part in parts), between)
    return Moments(int(counts.sum()), parts[0].mean + offset, scatter)
