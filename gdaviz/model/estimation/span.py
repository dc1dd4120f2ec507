"""The space that the data span, in coordinates where rank can be judged whatever the units."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Bools, Floats
from gdaviz.model.cache import lazy
from gdaviz.model.data.moments import Moments
from gdaviz.model.gaussian import EPSILON, Gaussian
from gdaviz.model.limits import MAX_MAGNITUDE
from gdaviz.model.low_rank import eigenpairs, parts

NO_SPREAD = 1e-12  # as shares of the total variance in the same direction
FLOOR = 1e-3


@dataclass(frozen=True, eq=False)
class Columns:
    """What the data's columns amount to."""

    centre: Floats  # (D,)
    varying: Bools  # (D,)
    dependent: Bools  # (D,): columns that other columns determine
    rank: int


def column_scales(total: Moments) -> tuple[Floats, Bools]:
    """Return each column's standard deviation, with the others' mean for a constant one; and which vary."""
    scale = np.sqrt(total.scatter.diagonal() / total.count)
    varying = scale > np.maximum(2 * EPSILON * np.abs(total.mean), 1 / MAX_MAGNITUDE)
    return np.where(varying, scale, scale[varying].mean() if varying.any() else 1.0), varying


@dataclass(frozen=True, eq=False)
class Span(Columns):
    """z = (x − centre) @ basis has the identity as its total covariance."""

    basis: Floats  # (D, r)
    back: Floats  # (D, r): x − centre = back @ z
    lost: Floats  # (D, j): the standardised directions of varying columns in which the data have no spread
    scale: Floats  # (D,)
    log_det: float  # of the total covariance, within the span
    noise: float  # the share of a matrix's size that rounding can amount to in z

    @staticmethod
    def of(total: Moments, shrunk: bool = False) -> Span:
        """Find the span of all the rows. Unless their scatter is `shrunk`, n rows span under n directions."""
        scale, varying = column_scales(total)
        standard = total.scatter / total.count / scale / scale[:, None]
        if parts(standard):
            variances, directions = eigenpairs(standard * varying[:, None])
        else:
            variances, inner = eigenpairs(standard[varying][:, varying])
            directions = np.zeros((len(scale), len(variances)))
            directions[varying] = inner
        # Values far from 0 carry rounding of their own, which must not count as a direction.
        rounding = np.square(EPSILON * total.mean[varying] / scale[varying]).sum()
        largest = variances.max(initial=0)
        kept = variances > max(NO_SPREAD * largest, min(rounding, FLOOR))
        kept[: 0 if shrunk else max(0, len(kept) - (total.count - 1))] = False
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

    def reduce(self, covariance: Floats) -> Floats:
        return self.basis.T @ covariance @ self.basis

    def restore(self, reduced: Floats) -> Floats:
        covariance = self.back @ reduced @ self.back.T
        return (covariance + covariance.T) / 2

    def flat_directions(self, variances: Floats, most: int) -> Bools:
        """Return which of a reduced covariance's ascending eigenvalues are 0; its rank is `most` at most."""
        flat = variances < max(NO_SPREAD, min(self.noise, FLOOR) * variances.max(initial=0))
        flat[: max(0, len(flat) - most)] = True
        return flat

    def gaussian(self, mean: Floats, covariance: Floats, variances: Floats, directions: Floats) -> Gaussian:
        """Build a Gaussian from a covariance within the span, and the eigenpairs of its reduced form."""
        return Gaussian(
            mean,
            covariance + self.outside,
            self.basis @ directions / np.sqrt(variances),
            float(np.log(variances).sum()) + self.log_det,
        )
