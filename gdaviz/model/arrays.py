"""The array types used throughout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def within(array: Floats, limit: float) -> Floats:
    """Clip an array to ±limit in place. On small arrays this takes a third of the time of numpy's clip."""
    np.minimum(np.maximum(array, -limit, out=array), limit, out=array)
    return array
