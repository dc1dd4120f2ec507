"""Counts, means and scatter matrices: all that a fit needs to know of the rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add, iadd

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.matrices import LowRank, Matrix, dense, low_rank
from gdaviz.model.basics.parallel import each_of

_LEAST_LEFT = 1e-2  # of a column's scatter


@dataclass(frozen=True, eq=False)
class Moments:
    count: int
    mean: Floats  # (D,)
    scatter: Matrix  # (D, D)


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
    # Not `take` or `compress`, which would first copy the whole of a block that is a view of its table.
    found = each_of(lambda k: moments_of(values[np.flatnonzero(labels == k)], wide), present, size)
    return dict(zip(present, found, strict=True))


def within_scatter(classes: Iterable[Moments]) -> Matrix:
    scatter: Matrix = reduce(add, (each.scatter for each in classes))
    return scatter


def on_one_factor(classes: Sequence[Moments]) -> tuple[Moments, ...]:
    """Write wide classes' scatters with one factor and their own weights, so that any sum keeps its size."""
    within = within_scatter(classes)
    if not isinstance(within, LowRank):
        return tuple(classes)
    owners = np.repeat(np.arange(len(classes)), [each.count for each in classes])
    return tuple(
        replace(each, scatter=low_rank(within.left, weights=within.weights * (owners == place)))
        for place, each in enumerate(classes)
    )


def own_deviations(moments: Moments, ddof: int) -> Floats:
    """Return a class's (D,) standard deviations, whatever a model uses; NaN if it has too few rows."""
    deviations: Floats = np.sqrt(moments.scatter.diagonal() / (moments.count - ddof or np.nan))
    return deviations


def merge(parts: Sequence[Moments]) -> Moments:
    """Return the moments of all the parts' rows together."""
    if len(parts) == 1:
        return parts[0]
    counts = np.array([part.count for part in parts])
    shifted = np.array([part.mean for part in parts]) - parts[0].mean
    offset = counts @ shifted / counts.sum()
    shifted -= offset
    is_wide = isinstance(parts[0].scatter, LowRank)
    between = low_rank(shifted.T, weights=counts) if is_wide else (shifted.T * counts) @ shifted
    scatter = reduce(iadd, (part.scatter for part in parts), between)
    return Moments(int(counts.sum()), parts[0].mean + offset, scatter)


def less(whole: Moments, part: Moments) -> Moments | None:
    """Return the moments of the other rows. None where the subtraction would leave too few true digits."""
    if (count := whole.count - part.count) < 2:
        return None
    gap = whole.mean - part.mean
    scatter = np.outer(gap * (-part.count * whole.count / count), gap)
    scatter += dense(whole.scatter)
    scatter -= dense(part.scatter)
    if (scatter.diagonal() < _LEAST_LEFT * whole.scatter.diagonal()).any():
        return None
    return Moments(count, whole.mean + gap * (part.count / count), scatter)
