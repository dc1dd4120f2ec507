"""The class Gaussians of data with far more features than rows, without any D × D matrix.

Each covariance is a diagonal plus a weighted sum of the classes' scatters, so all share one (D, n) factor
and differ in its weights. The rules are those of covariances.py for a table that is short of rows.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import cast

import numpy as np

from gdaviz.model.arrays import Bools, Floats, Ints
from gdaviz.model.cache import checkpoint
from gdaviz.model.data.moments import Moments, within_scatter
from gdaviz.model.data.points import Block
from gdaviz.model.estimation.covariances import Estimator, Pooled, Within, sphere_deviation
from gdaviz.model.estimation.shrinkage import ledoit_wolf
from gdaviz.model.estimation.span import FLOOR, NO_SPREAD, Columns, column_scales
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.low_rank import LowRank, diagonal_matrix, low_rank


class WideCovariances:
    def __init__(
        self, by_class: Mapping[int, Moments], total: Moments, blocks: Sequence[Block], ddof: int
    ) -> None:
        self._classes, self._ddof = list(by_class.values()), ddof
        self._scale, varying = column_scales(total)
        self._factor = cast(LowRank, within_scatter(self._classes)).left
        self._counts = np.array([each.count for each in self._classes])
        originals = _originals(total, self._scale)
        self._distinct = varying & (originals == np.arange(len(originals)))
        repeated = varying & (np.bincount(originals)[originals] > 1)
        self.columns = Columns(total.mean, varying, repeated, int(self._distinct.sum()))
        self._has_spread = bool(self._factor[varying].any())
        self._amount = ledoit_wolf(by_class, blocks, self._distinct)
        self.pooled = cache(self._pooled)

    def _pooled(self, within: Within) -> Pooled:
        """Estimate the shared covariance, shrunk automatically, and floored where that is not enough."""
        varying = self.columns.varying
        if not self._has_spread:
            sphere = np.full(len(varying), sphere_deviation(self._classes, varying) ** 2)
            covariance = self._scatters(0 * self._counts) + diagonal_matrix(sphere)
            return Pooled(Gaussian.of_low_rank(self.columns.centre, covariance, varying), sphere=True)
        raw = self._raw_pooled(within)
        covariance = raw * (1 - self._amount) + diagonal_matrix(self._amount * raw.diagonal())
        floored = bool((self._flat(covariance) & varying).any())
        return Pooled(self._gaussian(self.columns.centre, covariance, self._distinct), floored, shrunk=True)

    def gaussians(self, pooled: Pooled, estimator: Estimator) -> list[tuple[Gaussian, bool]]:
        """Return each class's Gaussian after pooling and shrinkage, and whether it borrowed."""
        if estimator.pooling < 1 and not pooled.sphere:
            return [self._own(place, pooled, estimator) for place in range(len(self._classes))]
        shared = pooled.gaussian
        if estimator.shrinkage and not pooled.sphere:
            shared = self._shrunk(shared.mean, self._raw_pooled("pooled"), shared.covariance, estimator)[0]
        return [(replace(shared, mean=each.mean), False) for each in self._classes]

    def _own(self, place: int, pooled: Pooled, estimator: Estimator) -> tuple[Gaussian, bool]:
        checkpoint()
        moments, share, shared = self._classes[place], estimator.pooling, pooled.gaussian.covariance
        scatter, undefined = self._scatters(np.eye(len(self._classes))[place]), moments.count <= self._ddof
        own = plain = scatter / max(moments.count - self._ddof, 1)
        if borrows := undefined or not share:
            rows = max(self.columns.rank - 1, 1)
            own = (scatter + self.pooled("pooled").gaussian.covariance * rows) / (moments.count + rows - 1)
        covariance = own * (1 - share) + shared * share
        if not estimator.shrinkage:
            return self._gaussian(moments.mean, covariance, self._distinct), borrows
        raw = (plain * (1 - share) + self._raw_pooled("pooled") * share) * (not undefined)
        return self._shrunk(moments.mean, raw, covariance, estimator)

    def _shrunk(
        self, mean: Floats, raw: Floats, fallback: Floats, estimator: Estimator
    ) -> tuple[Gaussian, bool]:
        """Shrink a covariance, or the fallback if that leaves it singular. Also say which it was."""
        amount, varying = float(estimator.shrinkage), self.columns.varying

        def shrink(covariance: Floats) -> Floats:
            diagonal = covariance.diagonal()
            target = diagonal if estimator.towards == "diagonal" else diagonal[varying].mean()
            return covariance * (1 - amount) + diagonal_matrix(amount * target * varying)

        borrows = bool((self._flat(shrink(raw)) & varying).any())
        return self._gaussian(mean, shrink(fallback if borrows else raw), varying), borrows

    def _raw_pooled(self, within: Within) -> Floats:
        freedom = self._counts - self._ddof
        if within == "equal":
            return self._scatters((freedom > 0) / freedom.clip(1) / np.count_nonzero(freedom))
        return self._scatters(np.full(len(freedom), 1 / freedom.sum()))

    def _scatters(self, weights: Floats) -> Floats:
        """Return the sum of the classes' scatters, with those (K,) weights."""
        return low_rank(self._factor, weights=np.repeat(weights, self._counts).astype(float))

    def _flat(self, covariance: Floats) -> Bools:
        flat: Bools = cast(LowRank, covariance).base < NO_SPREAD * self._scale**2
        return flat | ~self.columns.varying

    def _gaussian(self, mean: Floats, covariance: Floats, counted: Bools) -> Gaussian:
        floor = diagonal_matrix(FLOOR * self._scale**2 * self._flat(covariance))
        return Gaussian.of_low_rank(mean, covariance + floor, counted)


def _originals(total: Moments, scale: Floats) -> Ints:
    """Return for each column the first that holds the same values, but for unit and origin."""
    own = cast(LowRank, total.scatter)
    columns = own.left * np.sqrt(own.weights / total.count) / scale[:, None]
    # Repeats lie side by side when sorted by their size along any one direction.
    order = np.argsort(np.abs(columns @ np.cos(np.arange(columns.shape[1]) ** 2)))
    alike = np.abs((columns[order[1:]] * columns[order[:-1]]).sum(axis=1)) > 1 - NO_SPREAD
    starts = np.flatnonzero(np.append(True, ~alike))
    originals = np.empty_like(order)
    originals[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(order)))
    return originals
