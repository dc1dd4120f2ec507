"""The space in which covariances are judged and factorised, whatever the units.

With enough rows that is the `Span` of the data. A short table spans too little to tell what its columns
can do, so there it is all the `Columns` that vary.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.gaussian import EPSILON, Gaussian
from gdaviz.model.basics.limits import MAX_MAGNITUDE
from gdaviz.model.basics.matrices import LowRank, Matrix, eigenpairs, plus_diagonal, triangular_inverse
from gdaviz.model.data.moments import Moments

NO_SPREAD = 1e-12  # as shares of the total variance in the same direction
FLOOR = 1e-3
_MANY_FEATURES = 100  # from here on, eigenvectors take several times as long as a Cholesky factor


@dataclass(frozen=True, eq=False)
class Columns:
    """Every column that varies, as a direction of its own. Its matrices may be dense or low-rank."""

    centre: Floats  # (D,)
    scale: Floats  # (D,): each column's standard deviation, and the others' mean for a constant one
    varying: Bools  # (D,)
    dependent: Bools  # (D,): columns that other columns are known to determine
    rank: int

    @staticmethod
    def of(total: Moments) -> Columns:
        scale, varying = _scales(total)
        return Columns(total.mean, scale, varying, np.zeros_like(varying), int(varying.sum()))

    def exact(self, mean: Floats, covariance: Matrix, most: int) -> Gaussian | None:
        """Factorise a covariance whose rank is `most` at most. None if it is singular."""
        return self.in_columns(mean, covariance) if most >= self.rank else None

    def floored(self, covariance: Matrix, most: int) -> Matrix | None:
        """Give a covariance a small variance wherever it has none. None if that is nowhere."""
        flat = self.varying & (covariance.diagonal() < NO_SPREAD * self.scale**2)
        if most < self.rank:
            flat = self.varying
        return plus_diagonal(covariance, FLOOR * self.scale**2 * flat) if flat.any() else None

    def clipped(self, mean: Floats, covariance: Matrix, least: float = NO_SPREAD) -> Gaussian:
        """Factorise a covariance that is regular but for rounding, which `least` stands in for."""
        gaussian = self.in_columns(mean, covariance, least)
        assert gaussian
        return gaussian

    def in_columns(self, mean: Floats, covariance: Matrix, least: float = 0.0) -> Gaussian | None:
        """Factorise a covariance in the columns that vary. Without `least`, None if it is singular there."""
        varying, lowest = self.varying, NO_SPREAD * self.scale**2
        unseen = FLOOR * self.scale**2 * ~varying
        if isinstance(covariance, LowRank):
            if not least and (covariance.base < lowest)[varying].any():
                return None
            base = np.where(varying, np.maximum(covariance.base, lowest), unseen)
            return Gaussian.of_low_rank(mean, replace(covariance, base=base), varying)
        inner = covariance[np.ix_(varying, varying)]
        deviations = np.sqrt(np.maximum(inner.diagonal(), NO_SPREAD * lowest[varying]))
        variances, directions = np.linalg.eigh(inner / deviations / deviations[:, None])
        if not least and (variances[0] < NO_SPREAD or (inner.diagonal() < lowest[varying]).any()):
            return None
        if variances[0] < least:
            variances, arms = variances.clip(least), directions * deviations[:, None]
            inner = (arms * variances) @ arms.T
        whole, whitener = np.diag(unseen), np.zeros((len(varying), len(inner)))
        whole[np.ix_(varying, varying)] = inner
        whitener[varying] = directions / np.sqrt(variances) / deviations[:, None]
        return Gaussian(mean, whole, whitener, float(np.log(variances).sum() + 2 * np.log(deviations).sum()))


@dataclass(frozen=True, eq=False)
class Span(Columns):
    """z = (x − centre) @ basis has the identity as its total covariance."""

    basis: Floats  # (D, r)
    back: Floats  # (D, r): x − centre = back @ z
    lost: Floats  # (D, j): the standardised directions of varying columns in which the data have no spread
    log_det: float  # of the total covariance, within the span
    noise: float  # the share of a matrix's size that rounding can amount to in z

    @staticmethod
    def of(total: Moments) -> Span:
        """Find the span of all the rows. n rows span fewer than n directions."""
        scale, varying = _scales(total)
        standard = total.scatter / total.count / scale / scale[:, None]
        if isinstance(standard, LowRank):
            variances, directions = eigenpairs(standard * varying[:, None])
        else:
            variances, inner = eigenpairs(standard[varying][:, varying])
            directions = np.zeros((len(scale), len(variances)))
            directions[varying] = inner
        # Values far from 0 carry rounding of their own, which must not count as a direction.
        rounding = np.square(EPSILON * total.mean[varying] / scale[varying]).sum()
        largest = variances.max(initial=0)
        kept = variances > max(NO_SPREAD * largest, min(rounding, FLOOR))
        kept[: max(0, len(kept) - (total.count - 1))] = False
        inside, deviations = directions[:, kept], np.sqrt(variances[kept])
        return Span(
            centre=total.mean,
            varying=varying,
            dependent=varying & (np.square(inside).sum(axis=1) < 1 - 1e-6),
            rank=len(deviations),
            basis=inside / deviations / scale[:, None],
            back=inside * deviations * scale[:, None],
            lost=directions[:, ~kept],
            scale=scale,
            log_det=float(2 * (np.log(deviations).sum() + np.log(scale[varying]).sum())),
            noise=float((8 * EPSILON * largest + rounding) / variances[kept].min(initial=1)),
        )

    @lazy
    def outside(self) -> Floats:
        """(D, D): the variance that every class is given where the data have none. Not for wide data."""
        unseen = self.lost @ self.lost.T + np.diag(~self.varying)
        outside: Floats = FLOOR * unseen * self.scale * self.scale[:, None]
        return outside

    def exact(self, mean: Floats, covariance: Matrix, most: int) -> Gaussian | None:
        if most < self.rank:
            return None
        if gaussian := self._clearly_regular(mean, covariance):
            return gaussian
        variances, directions = self._spectrum(covariance)
        if self._flat(variances, most).any():
            return None
        return self._gaussian(mean, covariance, variances, directions)

    def floored(self, covariance: Matrix, most: int) -> Matrix | None:
        variances, directions = self._spectrum(covariance)
        if not (flat := self._flat(variances, most)).any():
            return None
        arms = self.back @ directions
        restored: Floats = (arms * np.where(flat, FLOOR, variances)) @ arms.T
        return (restored + restored.T) / 2

    def clipped(self, mean: Floats, covariance: Matrix, least: float = NO_SPREAD) -> Gaussian:
        if gaussian := self._clearly_regular(mean, covariance):
            return gaussian
        variances, directions = self._spectrum(covariance)
        return self._gaussian(mean, covariance, variances.clip(least), directions)

    @lazy
    def _total(self) -> tuple[Floats, Floats]:
        """The (D, D) total covariance, and its inverse."""
        return self.back @ self.back.T, self.basis @ self.basis.T

    def _clearly_regular(self, mean: Floats, covariance: Matrix) -> Gaussian | None:
        """Factorise a large covariance by Cholesky, if it is provably far from what `_flat` would flag."""
        if self.rank < _MANY_FEATURES or self.lost.size or isinstance(covariance, LowRank):
            return None
        total, inverse = self._total
        trace = float(np.vdot(inverse, covariance))  # of its reduced form, so no eigenvalue is larger
        margin = 2 * max(NO_SPREAD, min(self.noise, FLOOR) * trace)
        inner = (...,) if self.varying.all() else np.ix_(self.varying, self.varying)
        try:
            np.linalg.cholesky((covariance - margin * total)[inner])
            lower = np.linalg.cholesky(covariance[inner])
        except np.linalg.LinAlgError:
            return None
        whitener = np.zeros(self.basis.shape, order="F")
        whitener[self.varying] = triangular_inverse(lower).T
        whole = covariance if self.varying.all() else covariance + self.outside
        return Gaussian(mean, whole, whitener, float(2 * np.log(lower.diagonal()).sum()))

    def _spectrum(self, covariance: Matrix) -> tuple[Floats, Floats]:
        return eigenpairs(self.basis.T @ covariance @ self.basis)

    def _flat(self, variances: Floats, most: int) -> Bools:
        """Return which of a reduced covariance's ascending eigenvalues are 0; its rank is `most` at most."""
        flat = variances < max(NO_SPREAD, min(self.noise, FLOOR) * variances.max(initial=0))
        flat[: max(0, len(flat) - most)] = True
        return flat

    def _gaussian(self, mean: Floats, covariance: Matrix, variances: Floats, directions: Floats) -> Gaussian:
        """Build a Gaussian from a covariance within the span, and the eigenpairs of its reduced form."""
        return Gaussian(
            mean,
            covariance + self.outside,
            self.basis @ directions / np.sqrt(variances),
            float(np.log(variances).sum()) + self.log_det,
        )


def _scales(total: Moments) -> tuple[Floats, Bools]:
    scale = np.sqrt(total.scatter.diagonal() / total.count)
    varying = scale > np.maximum(2 * EPSILON * np.abs(total.mean), 1 / MAX_MAGNITUDE)
    return np.where(varying, scale, scale[varying].mean() if varying.any() else 1.0), varying
