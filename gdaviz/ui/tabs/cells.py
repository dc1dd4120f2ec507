"""Vectors and matrices as text, with the digits that matter."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gdaviz.figure.numbers import fixed, number, to_resolution
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.matrices import dense
from gdaviz.model.classifiers.protocol import Boundary
from gdaviz.ui.widgets.text.boxes import Cells, exact, shown

MOST_IN_MATRIX = 4  # features; a larger matrix does not fit a tab, and has no cells
_ALIKE = 30  # sizes within this factor are written with the same decimals
_SLIGHT = 0.1  # a term that changes f by less than this gets no further decimals


def gaussian_cells(gaussian: Gaussian, like: Gaussian, most: int | None = None) -> tuple[Cells, Cells]:
    """Write a mean and covariance, with the other's decimals where those will do, so that classes line up.

    With `most`, only so many features are written.
    """
    means = gaussian.mean[:most].tolist()
    pairs = zip(gaussian.variances[:most].tolist(), like.variances[:most].tolist(), strict=True)
    variances = [min(max(other, own / _ALIKE), 10 * own) for own, other in pairs]
    # To a hundredth of the spread, however far from 0 the mean lies, and to three digits if it is near.
    pairs = zip(means, map(math.sqrt, variances), strict=True)
    sizes = _shared(
        [max(abs(x), spread / 100) if spread / 1e4 < abs(x) < spread else spread for x, spread in pairs]
    )
    mean = tuple((_written(x, size),) for x, size in zip(means, sizes, strict=True))
    return mean, matrix_cells(dense(gaussian.covariance), variances) if len(
        gaussian.mean
    ) <= MOST_IN_MATRIX else ()


def boundary_cells(
    boundary: Boundary, first: Gaussian, second: Gaussian, *, most: int | None = None
) -> tuple[Cells, Cells]:
    """Write W and w to the digits that change f across the two classes. Mere rounding reads as 0."""
    variances = (first.variances + second.variances) / 2
    spreads = np.sqrt(variances)
    slope = max(float(np.abs(boundary.w * spreads).max()), _SLIGHT)
    square: Cells = ()
    if len(spreads) <= MOST_IN_MATRIX:
        W = dense(boundary.W)
        bend = max(float(np.abs(W * spreads * spreads[:, None]).max()), _SLIGHT)
        square = matrix_cells(W, [bend / each for each in variances.tolist()] if W.any() else [])
    sizes = _shared([slope / each for each in spreads[:most].tolist()])
    linear = tuple((_written(x, size),) for x, size in zip(boundary.w[:most].tolist(), sizes, strict=True))
    return square, linear


def matrix_cells(matrix: Floats, sizes: Sequence[float] = ()) -> Cells:
    """Write a symmetric matrix, whose rows may be in very different units. Its diagonal sets the digits."""
    rows = matrix.tolist()
    sizes = _shared(sizes or [abs(row[i]) for i, row in enumerate(rows)])
    roots = [math.sqrt(size) for size in sizes]
    return tuple(
        tuple(
            _written(x, sizes[i] if sizes[i] == sizes[j] else roots[i] * roots[j]) for j, x in enumerate(row)
        )
        for i, row in enumerate(rows)
    )


def unit_cells(matrix: Floats, decimals: int = 3) -> Cells:
    """Write directions or correlations, whose entries are at most 1."""
    return tuple(tuple(exact(x, fixed(x, decimals)) for x in row) for row in matrix.tolist())


def logarithm(value: float) -> str:
    """Write a score or the like, which has no units: digits beyond the thousandths change nothing."""
    return exact(value, fixed(value, 3) if abs(value) < 1 else number(value))


def signed(text: str) -> str:
    """Turn a written number into a term of a sum."""
    return f"− {re.sub('(?<![e×])[−-]', '', text)}" if shown(text).startswith("−") else f"+ {text}"


def percent(share: float) -> str:
    return exact(share, "<\N{NBSP}0.01%" if 0 < share < 1e-4 else f"{share:.2%}")


def figure(value: float, digits: int = 3) -> str:
    """Write a number that shows with those digits, and copies with all."""
    return exact(value, number(value, digits))


def brief(name: str, most: int = 24) -> str:
    """Return a user's name for something, short enough for a sentence."""
    return name if len(name) <= most else f"{name[: most - 1]}…"


def _shared(sizes: Sequence[float]) -> list[float]:
    least = min(sizes)
    return [least if size < _ALIKE * least else size for size in sizes]


@lru_cache(maxsize=256)
def _written(value: float, size: float) -> str:
    return exact(value, _rounded(value, size))


def _rounded(value: float, size: float) -> str:
    """Write a value to about three digits of the size."""
    resolution = size / 100
    if not (0 < resolution < math.inf and math.isfinite(value)):
        return number(value)
    if 1e-5 <= resolution < 1e4 and abs(value) < 1e13 * resolution:
        return fixed(value, max(-math.floor(math.log10(resolution)), 0))
    return "0" if abs(value) < resolution / 2 else to_resolution(value, resolution)
