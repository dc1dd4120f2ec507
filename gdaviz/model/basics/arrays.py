"""The array types used throughout, and the passes over large arrays that must be quick."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

_BATCH = 2**17  # numbers
_NEAR = 1e5  # a centre with coordinates below this can be taken off afterwards, at a cost of 1e-11


def within(array: Floats, limit: float) -> Floats:
    """Clip an array to ±limit in place. On small arrays this takes a third of the time of numpy's clip."""
    np.minimum(np.maximum(array, -limit, out=array), limit, out=array)
    return array


def is_ordinary(values: Floats, limit: float) -> bool:
    """Say whether no value is NaN or beyond ±limit. One pass settles nearly every case."""
    if not (values.flags.c_contiguous or values.flags.f_contiguous) and values.size > _BATCH:
        return bool(-limit <= values.min() and values.max() <= limit)  # ravel would copy them
    flat = values.ravel("K")
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(flat @ flat <= limit**2 or np.all(np.abs(flat) <= limit))


def batches(values: Floats) -> list[Floats]:
    """Split (n, D) values into runs of rows whose temporary copies stay in the processor's cache."""
    step = max(_BATCH // max(values.shape[1], 1), 512)
    return [values[start : start + step] for start in range(0, max(len(values), 1), step)]


def projected(values: Floats, centre: Floats, axes: Any) -> Floats:
    """Return the (k, n) coordinates of (n, D) values, measured from the centre along a (D, k) matrix."""
    if values.size <= _BATCH or len(centre) <= 2:
        return np.asarray(axes.T @ (values - centre).T)
    if isinstance(axes, np.ndarray) and (np.abs(centre) @ np.abs(axes)).max(initial=0) < _NEAR:
        coordinates: Floats = axes.T @ values.T
        coordinates -= (centre @ axes)[:, None]
        return coordinates
    return np.hstack([axes.T @ (batch - centre).T for batch in batches(values)])


def side_by_side(columns: Sequence[Floats]) -> Floats | None:
    """Return an (n, D) view of columns that lie evenly spaced in one array. None if they do not."""
    first, starts = columns[0], [each.ctypes.data for each in columns]
    is_alike = all(
        each.base is first.base and (each.shape, each.strides) == (first.shape, (8,)) for each in columns
    )
    if first.base is None or not is_alike or len(steps := np.unique(np.diff(starts))) != 1 or steps[0] <= 0:
        return None
    return as_strided(first, (len(first), len(columns)), (8, int(steps[0])), writeable=False)


Z = 1.959963984540054  # standard deviations on each side of a 95% interval
