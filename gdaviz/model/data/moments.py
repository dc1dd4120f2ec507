"""Counts, means and scatter matrices: all that a fit needs to know of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Moments:
    count: int
    mean: Floats  # (D,)
    scatter: Floats  # (D, D)


def moments_of(values: Floats) -> Moments:
    """Sum up (n, D) values. Measuring from the first row gives a constant column exactly no spread."""
    shifted = np.ascontiguousarray(values.T) - values[0][:, None]
    offset = shifted.sum(axis=1) / len(values)
    shifted -= offset[:, None]
    return Moments(len(values), values[0] + offset, shifted @ shifted.T)


def moments_by_class(values: Floats, labels: Ints) -> dict[int, Moments]:
    """Sum up each class's rows, leaving out those with a negative label."""
    present = np.flatnonzero(np.bincount(labels + 1)[1:])
    return {int(k): moments_of(values.T.compress(labels == k, axis=1).T) for k in present}


def merge(parts: Sequence[Moments]) -> Moments:
    """Return the moments of all the parts' rows together."""
    if len(parts) == 1:
        return parts[0]
    counts = np.array([part.count for part in parts])
    shifted = np.array([part.mean for part in parts]) - parts[0].mean
    offset = counts @ shifted / counts.sum()
    shifted -= offset
    scatter = sum((part.scatter for part in parts), (shifted.T * counts) @ shifted)
    return Moments(int(counts.sum()), parts[0].mean + offset, scatter)
