"""One Gaussian, factorised for distances."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdaviz.model.basics.arrays import Bools, Floats, batches, projected, within
from gdaviz.model.basics.cache import checkpoint, lazy
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_MAGNITUDE
from gdaviz.model.basics.matrices import LowRank, Matrix, dense

EPSILON = float(np.finfo(float).eps)
# Far enough to lose every comparison, near enough for its square to be finite.
FARTHEST = 1e140
_RUN = 160  # columns: enough for a matrix product at full speed


@dataclass(frozen=True, eq=False)
class Gaussian:
    """z = (x − mean) @ whitener is standard normal in the r directions that count; log_det is theirs."""

    mean: Floats  # (D,)
    covariance: Matrix  # (D, D)
    whitener: Matrix  # (D, r)
    log_det: float

    @staticmethod
    def of(mean: ArrayLike, covariance: ArrayLike) -> Gaussian:
        """Factorise a Gaussian. Raises InputError, with the reason, for a matrix that is no covariance."""
        centre, matrix = np.asarray(mean, dtype=float), np.asarray(covariance, dtype=float)
        if matrix.shape != (len(centre), len(centre)):
            raise InputError(f"The covariance must be a {len(centre)} × {len(centre)} matrix.")
        if not (np.all(np.abs(centre) <= MAX_MAGNITUDE) and np.all(np.abs(matrix) <= MAX_MAGNITUDE**2)):
            raise InputError("The mean and covariance must be ordinary, finite numbers.")
        if np.any(np.diag(matrix) <= MAX_MAGNITUDE**-2):
            raise InputError("That matrix is no covariance: the variances on its diagonal must be above 0.")
        scale = np.sqrt(np.diag(matrix))
        with np.errstate(over="ignore"):
            correlation = np.clip(matrix / scale / scale[:, None], -2, 2)
        if not np.allclose(correlation, correlation.T, rtol=0, atol=1e-9):
            raise InputError("That matrix is no covariance: it must be symmetric.")
        variances, directions = np.linalg.eigh(correlation)
        if variances[0] <= 2 * EPSILON:
            raise InputError(
                "That matrix is no covariance: it gives some direction no variance, or less. "
                "Each covariance must be smaller in size than the product of its two standard deviations."
            )
        log_det = np.log(variances).sum() + 2 * np.log(scale).sum()
        return Gaussian(centre, matrix, directions / np.sqrt(variances) / scale[:, None], float(log_det))

    @staticmethod
    def of_low_rank(mean: Floats, own: LowRank, counted: Bools) -> Gaussian:
        """Factorise a covariance whose base is above 0, in the columns that are counted."""
        inverse = np.where(counted, own.base**-0.5, 0)
        arms = own.left[:, own.weights > 0] * np.sqrt(own.weights[own.weights > 0]) * inverse[:, None]
        squares, turn = np.linalg.eigh(arms.T @ arms)
        # (I + AAᵀ)^(−1/2) is I − A h(AᵀA) Aᵀ, with an h that is smooth where an eigenvalue is 0.
        arms, roots = arms @ turn, np.sqrt(1 + squares.clip(0))
        whitener = LowRank(inverse, arms * inverse[:, None], -1 / (roots * (1 + roots)), arms)
        log_det = np.log(own.base[counted]).sum() + 2 * np.log(roots).sum()
        return Gaussian(mean, own, whitener, float(log_det))

    @property
    def rank(self) -> int:
        """The number of directions that count."""
        if isinstance(self.whitener, LowRank):
            return int(np.count_nonzero(self.whitener.base))
        return int(self.whitener.shape[1])

    @lazy
    def variances(self) -> Floats:
        return self.covariance.diagonal()

    @lazy
    def precision(self) -> Matrix:
        """The (D, D) inverse of the covariance, in the directions that count."""
        return self.whitener @ self.whitener.T

    @property
    def mean_sizes(self) -> Floats:
        """The (r,) sizes of the terms in the whitened mean, which say how much rounding it carries."""
        if isinstance(self.whitener, LowRank):
            return np.abs(self.mean) * self.whitener.base
        return np.abs(self.mean) @ np.abs(self.whitener)

    @lazy
    def _feature_weights(self) -> Floats | None:
        """Each feature's (D,) weight in the squared distance, if there are many and they are independent."""
        if (
            len(self.mean) <= 2
            or isinstance(self.whitener, LowRank)
            or np.count_nonzero(self.whitener) > self.rank
        ):
            return None
        precisions: Floats = np.square(self.whitener).sum(axis=1)
        return precisions

    def whiten(self, values: Floats) -> Floats:
        """Turn (n, D) values into (r, n) standard normal coordinates."""
        return within(projected(values, self.mean, self.whitener), FARTHEST)

    def squared_distances(self, values: Floats) -> Floats:
        if len(self.mean) <= 2:
            z = self.whiten(values)
            squares: Floats = np.einsum("rn,rn->n", z, z)
            return squares
        with np.errstate(over="ignore"):
            return np.concatenate([self._squares(batch - self.mean) for batch in batches(values)]).clip(
                max=FARTHEST**2
            )

    def _squares(self, offsets: Floats) -> Floats:
        checkpoint()
        if self._feature_weights is not None:
            return np.square(offsets, out=offsets) @ self._feature_weights
        squares = np.zeros(len(offsets))
        for rows, columns in self._whitener_parts:
            z = offsets[:, :rows] @ columns
            squares += np.einsum("nr,nr->n", z, z)
        return squares

    @lazy
    def _whitener_parts(self) -> list[tuple[int, Matrix]]:
        """Runs of the whitener's columns, each cut below its last entry: a triangular one is half zeros."""
        whitener = self.whitener
        if isinstance(whitener, LowRank) or self.rank <= _RUN or whitener[-1, 0]:
            return [(len(whitener), whitener)]
        runs = [whitener[:, at : at + _RUN] for at in range(0, self.rank, _RUN)]
        heights = [int(np.flatnonzero(run.any(axis=1)).max(initial=-1)) + 1 for run in runs]
        return [(height, run[:height]) for height, run in zip(heights, runs, strict=True)]

    def density(self, values: Floats) -> Floats:
        constant = self.log_det + self.rank * math.log(2 * math.pi)
        density: Floats = np.exp(-0.5 * (self.squared_distances(values) + constant))
        return density

    def sample(self, count: int, rng: np.random.Generator) -> Floats:
        standard = rng.standard_normal((count, len(self.mean)))
        if isinstance(own := self.covariance, LowRank):
            shared = rng.standard_normal((count, len(own.weights))) * np.sqrt(own.weights)
            return self.mean + standard * np.sqrt(own.base) + shared @ own.left.T
        return self.mean + standard @ covariance_factor(self.covariance).T


def covariance_factor(matrix: Matrix) -> Floats:
    """Return an R with R Rᵀ = covariance, accurate whatever the units, and also for a singular one."""
    covariance = dense(matrix)
    if len(covariance) == 2:  # every ellipse of every frame
        (xx, xy), (_, yy) = covariance.tolist()
        x, y = math.sqrt(xx), math.sqrt(yy)
        correlation = min(max(xy / x / y, -1), 1) if x and y else 0
        plus, minus = math.sqrt(1 + correlation) / 2, math.sqrt(1 - correlation) / 2
        return np.array([[x * (plus + minus), x * (plus - minus)], [y * (plus - minus), y * (plus + minus)]])
    scale = np.sqrt(np.diag(covariance))
    safe = np.where(scale > 0, scale, 1)
    variances, directions = np.linalg.eigh(covariance / safe / safe[:, None])
    factor: Floats = scale[:, None] * (directions * np.sqrt(variances.clip(0))) @ directions.T
    return factor


def variances_along(directions: Floats, covariance: Matrix) -> Floats:
    """Return the variance of the scores on each of the (m, D) directions."""
    if len(covariance) <= 2:  # a sum of squares, which stays exact across a needle
        return np.asarray(np.square(directions @ covariance_factor(covariance)).sum(axis=1))
    return np.asarray((directions @ covariance * directions).sum(axis=1).clip(0))


def principal_axes(covariance: Matrix) -> tuple[Floats, Floats]:
    """Return variances λ and the rotation Q of a 2 × 2 covariance QΛQᵀ: no mirror, and the smallest turn."""
    (xx, xy), (_, yy) = dense(covariance).tolist()
    # At 45° the two turns tie. The one that lays the long axis flat is taken, whatever rounding says.
    tied = abs(xx - yy) < 1e-9 * abs(xy) or xx == yy
    angle = math.copysign(math.pi / 4, xy) * bool(xy) if tied else 0.5 * math.atan(2 * xy / (xx - yy))
    turn = rotation(angle)
    return np.square(turn.T @ covariance_factor(covariance)).sum(axis=1), turn


def largest_first(covariance: Matrix) -> tuple[Floats, Floats]:
    """Return λ and the rotation Q of a 2 × 2 covariance as textbooks write them, with the larger λ first."""
    variances, turn = principal_axes(covariance)
    return (variances, turn) if variances[0] >= variances[1] else (variances[::-1], turn[:, ::-1] * [1, -1])


def rotation(angle: float) -> Floats:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def coverage(distance: float) -> float:
    """Return the share of a 2-D Gaussian inside its contour at this Mahalanobis distance."""
    return 1 - math.exp(-(distance**2) / 2)
