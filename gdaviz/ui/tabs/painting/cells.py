"""Vectors and matrices as text, with the digits that matter."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from gdaviz.figure.numbers import fixed, number, to_resolution
from gdaviz.model.arrays import Floats
from gdaviz.model.classifier import Classifier
from gdaviz.model.gaussian import Gaussian
from gdaviz.ui.tabs.painting.boxes import Cells

_ALIKE = 30  # sizes within this factor are written with the same decimals
_SLIGHT = 0.1  # a term that changes f by less than this gets no further decimals


def gaussian_cells(gaussian: Gaussian, like: Gaussian) -> tuple[Cells, Cells]:
    """Its mean and covariance, with the other's decimals where those will do, so that classes line up."""
    pairs = zip(gaussian.covariance.diagonal().tolist(), like.covariance.diagonal().tolist(), strict=True)
    variances = [min(max(other, own / _ALIKE), 10 * own) for own, other in pairs]
    # To a hundredth of the spread, however far from 0 the mean lies.
    spreads = _shared([math.sqrt(variance) for variance in variances])
    mean = tuple((_written(x, spread),) for x, spread in zip(gaussian.mean.tolist(), spreads, strict=True))
    return mean, matrix_cells(gaussian.covariance, variances)


def boundary_cells(classifier: Classifier, a: int, b: int) -> tuple[Cells, Cells, float]:
    """W, w and w0, to the digits that change f across the classes. What is only rounding reads as 0."""
    boundary = classifier.boundary(a, b)
    variances = (
        classifier.gaussians[a].covariance.diagonal() + classifier.gaussians[b].covariance.diagonal()
    ) / 2
    spreads = np.sqrt(variances)
    bend = max(float(np.abs(boundary.W * spreads * spreads[:, None]).max()), _SLIGHT)
    slope = max(float(np.abs(boundary.w * spreads).max()), _SLIGHT)
    square = matrix_cells(
        boundary.W, [bend / each for each in variances.tolist()] if boundary.W.any() else ()
    )
    sizes = _shared([slope / each for each in spreads.tolist()])
    linear = tuple((_written(x, size),) for x, size in zip(boundary.w.tolist(), sizes, strict=True))
    return square, linear, boundary.w0


def matrix_cells(matrix: Floats, sizes: Sequence[float] = ()) -> Cells:
    """Of a symmetric matrix, whose rows may be in very different units. Its diagonal sets the digits."""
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
    """Of directions, which have unit length."""
    return tuple(tuple(fixed(x, decimals) for x in row) for row in matrix.tolist())


def logarithm(value: float) -> str:
    """Such as a score, which has no units: digits beyond the thousandths change nothing."""
    return fixed(value, 3) if abs(value) < 1 else number(value)


def signed(text: str) -> str:
    """A written number, as a term of a sum."""
    return f"− {text[1:]}" if text.startswith("−") else f"+ {text}"


def percent(share: float) -> str:
    return "< 0.01%" if 0 < share < 1e-4 else f"{share:.2%}"


def brief(name: str, most: int = 24) -> str:
    """A user's name for something, short enough for a sentence."""
    return name if len(name) <= most else f"{name[: most - 1]}…"


def _shared(sizes: Sequence[float]) -> list[float]:
    least = min(sizes)
    return [least if size < _ALIKE * least else size for size in sizes]


def _written(value: float, size: float) -> str:
    """To about three digits of the size."""
    resolution = size / 100
    if not (0 < resolution < math.inf and math.isfinite(value)):
        return number(value)
    if 1e-5 <= resolution < 1e4 and abs(value) < 1e13 * resolution:
        return fixed(value, max(-math.floor(math.log10(resolution)), 0))
    return "0" if abs(value) < resolution / 2 else to_resolution(value, resolution)
