"""Each class's Gaussian, from as few points as there are. This is the one policy, for data of any width.

A well-posed covariance is used as it is. docs/mathematics.md gives the rules for the others.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Literal, NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats
from gdaviz.model.basics.cache import checkpoint, lazy
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.limits import MAX_MAGNITUDE
from gdaviz.model.basics.matrices import LowRank, Matrix, dense, plus_diagonal
from gdaviz.model.basics.parallel import each_of
from gdaviz.model.data.moments import Moments, within_scatter
from gdaviz.model.estimation.shrinkage import AutomaticShrinkage
from gdaviz.model.estimation.span import NO_SPREAD, Columns

# With no spread to go by, the closest two means are put this many standard deviations apart.
SPHERE_GAP = 6.0

Within = Literal["pooled", "equal"]
Towards = Literal["sphere", "diagonal"]
Shrinkage = float | Literal["auto"]


class Estimator(NamedTuple):
    """How the covariances are estimated."""

    ddof: int = 1  # what a class's divisor falls short of its count by
    within: Within = "pooled"  # the spread that Fisher's criterion divides by
    pooling: float = 0.0
    shrinkage: Shrinkage = 0.0
    towards: Towards = "diagonal"
    shares_fishers: bool = False  # whether that spread also serves as the pooled covariance


@dataclass(frozen=True, eq=False)
class Pooled:
    """The covariance that the classes share, as a Gaussian about the overall mean."""

    gaussian: Gaussian
    covariance: Matrix  # without the variance that the Gaussian has where the data have none
    floored: bool = False
    sphere: bool = False
    shrunk: bool = False  # automatically, for want of rows

    @property
    def regularised(self) -> bool:
        return self.floored or self.sphere or self.shrunk


class ClassEstimate(NamedTuple):
    gaussian: Gaussian
    borrows: bool = False  # from the pooled covariance
    is_singular: bool = False  # a class also borrows where only another is


def is_short(classes: Sequence[Moments], columns: Columns) -> bool:
    """Say whether more than two features vary, and more than a pooled covariance has the rows for."""
    return columns.rank > max(sum(each.count - 1 for each in classes), 2)


def own_covariance(moments: Moments, ddof: int) -> Matrix:
    return moments.scatter / max(moments.count - ddof, 1)


@dataclass(frozen=True, eq=False)
class Covariances:
    """Estimates the covariances of some classes, each in the best way that their rows allow."""

    classes: Sequence[Moments]
    space: Columns
    estimator: Estimator
    automatic: Callable[[], AutomaticShrinkage]  # reads the rows, so it is called only if it is needed

    def pooled(self, within: Within = "pooled") -> Pooled:
        """Estimate the shared covariance: shrunk in a short table, and floored where it has no spread."""
        return self._pooled(within, is_shrunk=is_short(self.classes, self.space))

    def of_classes(self, pooled: Pooled) -> list[ClassEstimate]:
        """Return each class's Gaussian, after the pooling and the shrinkage that were asked for."""
        estimator = self.estimator
        if estimator.pooling == 1 or pooled.sphere:
            shared = pooled.gaussian
            if estimator.shrinkage and not pooled.sphere:
                shared = self._shrunk(shared.mean, self._raw_pooled(), lambda: pooled.covariance).gaussian
            return [ClassEstimate(replace(shared, mean=each.mean)) for each in self.classes]
        work = self.space.rank**3
        if estimator.shrinkage:
            return each_of(lambda each: self._shrunk_class(each, pooled), self.classes, work)
        exact = each_of(lambda each: self._exact(each, pooled), self.classes, work)
        # With many features, a barely exact class beside one that borrows would lose nearly every row.
        all_borrow = self.space.rank > 2 and not estimator.pooling and not all(exact)
        return [
            ClassEstimate(own)
            if own and not all_borrow
            else ClassEstimate(self._borrowing(each, pooled), True, not own)
            for each, own in zip(self.classes, exact, strict=True)
        ]

    def _pooled(self, within: Within, is_shrunk: bool) -> Pooled:
        space = self.space
        if not any(each.scatter.diagonal()[space.varying].any() for each in self.classes):
            return self._sphere()
        covariance, most = self._raw_pooled(within), sum(each.count - 1 for each in self.classes)
        if is_shrunk:
            shrinkage = self.automatic()
            covariance = shrinkage.apply(covariance)
            most = space.rank if shrinkage.amount > NO_SPREAD else most
        if gaussian := space.exact(space.centre, covariance, most):
            return Pooled(gaussian, covariance, shrunk=is_shrunk)
        floored = space.floored(covariance, most)
        covariance = covariance if floored is None else floored
        return Pooled(space.clipped(space.centre, covariance), covariance, floored=True, shrunk=is_shrunk)

    def _raw_pooled(self, within: Within = "pooled") -> Matrix:
        ddof = self.estimator.ddof
        if within == "pooled":
            return within_scatter(self.classes) / sum(each.count - ddof for each in self.classes)
        covariances = [own_covariance(each, ddof) for each in self.classes if each.count > ddof]
        total: Matrix = reduce(add, covariances)
        return total / len(covariances)

    def _sphere(self) -> Pooled:
        """Stand in where no class has any spread, in the data's own units."""
        varying, deviation = self.space.varying, sphere_deviation(self.classes, self.space.varying)
        covariance = plus_diagonal(self.classes[0].scatter * 0, np.full(len(varying), deviation**2))
        if isinstance(covariance, LowRank):
            gaussian = Gaussian.of_low_rank(self.space.centre, covariance, varying)
        else:
            whitener, log_det = (
                np.eye(len(varying))[:, varying] / deviation,
                2 * varying.sum() * np.log(deviation),
            )
            gaussian = Gaussian(self.space.centre, covariance, whitener, float(log_det))
        return Pooled(gaussian, covariance, sphere=True)

    def _blended(self, own: Matrix, shared: Matrix) -> Matrix:
        share = self.estimator.pooling
        return own * (1 - share) + shared * share if share else own

    def _exact(self, moments: Moments, pooled: Pooled) -> Gaussian | None:
        """Return a class's Gaussian after pooling, or None if its covariance is singular."""
        checkpoint()
        if moments.count <= self.estimator.ddof:
            return None
        own, is_pooling = own_covariance(moments, self.estimator.ddof), bool(self.estimator.pooling)
        most = self.space.rank if is_pooling else moments.count - 1
        gaussian = self.space.exact(moments.mean, self._blended(own, pooled.covariance), most)
        if gaussian is None and not (is_pooling or pooled.floored) and _has_own_spread(moments, self.space):
            return Gaussian.of(moments.mean, dense(own))
        return gaussian

    def _borrowed(self, moments: Moments, pooled: Pooled) -> Matrix:
        """Add the lender to a class's scatter, as D − 1 further rows; in a plane, as one."""
        rows = max(self.space.rank - 1, 1)
        lent = self._shrunk_lender.covariance if self.space.rank > 2 else pooled.covariance
        return self._blended((moments.scatter + lent * rows) / (moments.count + rows - 1), pooled.covariance)

    def _borrowing(self, moments: Moments, pooled: Pooled) -> Gaussian:
        checkpoint()
        return self.space.clipped(moments.mean, self._borrowed(moments, pooled), NO_SPREAD / moments.count)

    @lazy
    def _shrunk_lender(self) -> Pooled:
        return self._pooled("pooled", is_shrunk=True)

    def _shrunk_class(self, moments: Moments, pooled: Pooled) -> ClassEstimate:
        checkpoint()
        raw = self._blended(own_covariance(moments, self.estimator.ddof), self._raw_pooled())
        if moments.count <= self.estimator.ddof:
            raw = raw * 0

        def fallback() -> Matrix:
            is_enough = self.estimator.pooling and moments.count > self.estimator.ddof
            own = own_covariance(moments, self.estimator.ddof)
            return self._blended(own, pooled.covariance) if is_enough else self._borrowed(moments, pooled)

        return self._shrunk(moments.mean, raw, fallback)

    def _shrunk(self, mean: Floats, raw: Matrix, fallback: Callable[[], Matrix]) -> ClassEstimate:
        """Shrink a covariance as was asked. If that leaves it singular, shrink the fallback instead."""
        amount, space = float(self.estimator.shrinkage), self.space

        def shrink(covariance: Matrix) -> Matrix:
            variances = covariance.diagonal()
            target = variances if self.estimator.towards == "diagonal" else variances[space.varying].mean()
            return plus_diagonal(covariance * (1 - amount), amount * target * space.varying)

        if gaussian := space.in_columns(mean, shrink(raw)):
            return ClassEstimate(gaussian)
        gaussian = space.in_columns(mean, shrink(fallback()), NO_SPREAD)
        assert gaussian
        return ClassEstimate(gaussian, True, True)


def _has_own_spread(moments: Moments, space: Columns) -> bool:
    """Say whether a class spreads on its own scale, which a far outlier in another class can dwarf."""
    deviations = np.sqrt(moments.scatter.diagonal() / moments.count)
    rounding = NO_SPREAD * np.maximum(np.abs(moments.mean), space.scale)
    if space.rank < len(deviations) or moments.count <= space.rank or np.any(deviations <= rounding):
        return False
    correlation = dense(moments.scatter) / moments.count / deviations / deviations[:, None]
    return bool(np.linalg.eigvalsh(correlation)[0] > 1e-6 and deviations.min() > 10 / MAX_MAGNITUDE)


def sphere_deviation(classes: Sequence[Moments], varying: Bools) -> float:
    """Return the standard deviation that stands in where no class has any spread."""
    means = np.array([each.mean[varying] for each in classes])
    gaps = np.array([np.linalg.norm(means - each, axis=1) for each in means])
    # Classes that all but coincide must not shrink the sphere to nothing.
    distinct = gaps[gaps > 1e-6 * gaps.max()]
    return float(distinct.min() / SPHERE_GAP) if len(distinct) else 1.0
