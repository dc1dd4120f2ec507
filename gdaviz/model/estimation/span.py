"""The space that the data span, in coordinates where rank can be judged whatever the units."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Bools, Floats
from gdaviz.model.data.moments import Moments
from gdaviz.model.gaussian import EPSILON, Gaussian
from gdaviz.model.limits import MAX_MAGNITUDE

NO_SPREAD = 1e-12  # as shares of the total variance in the same direction
FLOOR = 1e-3


@dataclass(frozen=True, eq=False)
class Span:
    """z = (x − centre) @ basis has the identity as its total covariance."""

    centre: Floats  # (D,)
    basis: Floats  # (D, r)
    back: Floats  # (D, r): x − centre = back @ z
    outside: Floats  # (D, D): the variance that every class is given where the data have none
    log_det: float  # of the total covariance, within the span
    varying: Bools  # (D,)
    dependent: Bools  # (D,): columns that other columns determine
    noise: float  # the share of a matrix's size that rounding can amount to in z

    @staticmethod
    def of(total: Moments, shrunk: bool = False) -> Span:
        """Find the span of all the rows. Unless their scatter is `shrunk`, n rows span under n directions."""
        covariance = total.scatter / total.count
        scale = np.sqrt(np.diag(covariance))
        varying = scale > np.maximum(2 * EPSILON * np.abs(total.mean), 1 / MAX_MAGNITUDE)
        scale = np.where(varying, scale, scale[varying].mean() if varying.any() else 1.0)
        standard = covariance / scale / scale[:, None]
        variances, inner = np.linalg.eigh(standard[varying][:, varying])
        directions = np.zeros((len(scale), len(variances)))
        directions[varying] = inner
        # Values far from 0 carry rounding of their own, which must not count as a direction.
        rounding = np.square(EPSILON * total.mean[varying] / scale[varying]).sum()
        largest = variances.max(initial=0)
        kept = variances > max(NO_SPREAD * largest, min(rounding, FLOOR))
        kept[: 0 if shrunk else max(0, len(kept) - (total.count - 1))] = False
        inside, lost, deviations = directions[:, kept], directions[:, ~kept], np.sqrt(variances[kept])
        unseen = lost @ lost.T + np.diag(~varying)
        return Span(
            centre=total.mean,
            basis=inside / deviations / scale[:, None],
            back=inside * deviations * scale[:, None],
            outside=FLOOR * unseen * scale * scale[:, None],
            log_det=float(2 * (np.log(deviations).sum() + np.log(scale[varying]).sum())),
            varying=varying,
            dependent=varying & (np.diag(unseen) > 1e-6),
            noise=float((8 * EPSILON * largest + rounding) / variances[kept].min(initial=1)),
        )

    @property
    def rank(self) -> int:
        return int(self.basis.shape[1])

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
