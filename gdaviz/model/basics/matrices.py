"""Square matrices: written out, or as a diagonal and a few factors where features far outnumber rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdaviz.model.basics.arrays import Floats


@dataclass(frozen=True, eq=False)
class LowRank:
    """The (D, D) matrix diag(base) + left diag(weights) rightᵀ.

    It takes an array's place in +, −, @, scaling, `.T` and `.diagonal()`, so that formulas are written
    once. Anything else that needs every entry fails, unless it asks for `dense`.
    """

    base: Floats  # (D,)
    left: Floats  # (D, m)
    weights: Floats  # (m,)
    right: Floats  # (D, m)

    __array_ufunc__ = None  # so that `array @ self` and the like come here

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self)

    @property
    def T(self) -> LowRank:
        return replace(self, left=self.right, right=self.left)

    def __len__(self) -> int:
        return len(self.base)

    def diagonal(self) -> Floats:
        diagonal: Floats = self.base + (self.left * self.right) @ self.weights
        return diagonal

    def __matmul__(self, other: Any) -> Any:
        if isinstance(other, LowRank):
            scaled: LowRank = other * self.base[:, None]
            return scaled + replace(self, base=0 * self.base, right=other.T @ self.right)
        return (other.T * self.base + (other.T @ self.right * self.weights) @ self.left.T).T

    def __rmatmul__(self, other: Floats) -> Any:
        return (self.T @ other.T).T

    def __mul__(self, factor: Any) -> LowRank:
        """Scale by a number, or as numpy broadcasts: the columns by a (D,) array, the rows by a (D, 1)."""
        base = self.base * np.ravel(factor)
        if np.ndim(factor) == 0:
            return replace(self, base=base, weights=self.weights * factor)
        if np.ndim(factor) == 1:
            return replace(self, base=base, right=self.right * factor[:, None])
        return replace(self, base=base, left=self.left * factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> LowRank:
        return self.__mul__(1 / divisor)

    def __add__(self, other: Matrix) -> LowRank:
        if not isinstance(other, LowRank):
            raise TypeError("A matrix that is written out cannot be added to one that is too large for that.")
        if not len(other.weights):
            return replace(self, base=self.base + other.base)
        if other.left is self.left and other.right is self.right:
            return replace(self, base=self.base + other.base, weights=self.weights + other.weights)
        left, right = np.hstack([self.left, other.left]), np.hstack([self.right, other.right])
        return LowRank(self.base + other.base, left, np.append(self.weights, other.weights), right)

    __radd__ = __add__

    def __sub__(self, other: Matrix) -> LowRank:
        return self + other * -1

    def __rsub__(self, other: Matrix) -> LowRank:
        return self * -1 + other


Matrix = Floats | LowRank


def low_rank(factor: Floats, base: Floats | None = None, weights: Floats | None = None) -> LowRank:
    """Return diag(base) + factor diag(weights) factorᵀ."""
    base = np.zeros(len(factor)) if base is None else base
    return LowRank(base, factor, np.ones(factor.shape[1]) if weights is None else weights, factor)


def diagonal_matrix(entries: Floats) -> LowRank:
    return low_rank(np.empty((len(entries), 0)), entries)


def plus_diagonal(matrix: Matrix, entries: Floats) -> Matrix:
    if isinstance(matrix, LowRank):
        return replace(matrix, base=matrix.base + entries)
    return matrix + np.diag(entries)


def dense(matrix: Matrix) -> Floats:
    """Write a matrix out. For one that is so already, this costs nothing."""
    if not isinstance(matrix, LowRank):
        return matrix
    entries: Floats = (matrix.left * matrix.weights) @ matrix.right.T + np.diag(matrix.base)
    return entries


def eigenpairs(covariance: Matrix) -> tuple[Floats, Floats]:
    """Return ascending eigenvalues and their vectors. A LowRank has no base, and gives only its m."""
    if not isinstance(covariance, LowRank):
        variances, directions = np.linalg.eigh(covariance)
        return variances, directions
    directions, sizes, _ = np.linalg.svd(covariance.left * np.sqrt(covariance.weights), full_matrices=False)
    return np.square(sizes[::-1]), directions[:, ::-1]


def triangular_inverse(lower: Floats) -> Floats:
    """Invert a lower triangular matrix by halves. scipy's routine would hold up every other thread."""
    if (half := len(lower) // 2) < 32:
        return np.tril(np.linalg.inv(lower.T).T)
    inverse = np.zeros_like(lower)
    inverse[:half, :half] = first = triangular_inverse(lower[:half, :half])
    inverse[half:, half:] = second = triangular_inverse(lower[half:, half:])
    inverse[half:, :half] = -second @ (lower[half:, :half] @ first)
    return inverse
