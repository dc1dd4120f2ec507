"""The class Gaussians and Fisher's axes: all that is estimated from the moments, before any prior."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.data.moments import Moments, merge
from gdaviz.model.data.points import Block, Points
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.covariances import Estimator, Pooled, class_gaussians, pool
from gdaviz.model.estimation.fisher import FisherAxes, fisher_axes
from gdaviz.model.estimation.shrinkage import AutomaticShrinkage, ledoit_wolf
from gdaviz.model.estimation.span import Span
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.limits import MAX_FIT_FEATURES


@dataclass(frozen=True, eq=False)
class Estimate:
    """Sequences run over the classes that have training rows, which `classes` names."""

    classes: tuple[int, ...]
    shrinkage: float  # as a number, also where it was left to the data
    moments: tuple[Moments, ...]
    span: Span
    pooled: Pooled
    gaussians: tuple[Gaussian, ...]  # in all the dimensions, as drawn and exported
    borrows: tuple[bool, ...]
    fisher: FisherAxes | None
    fisher_pooled: Pooled  # `pooled`, unless the classes count equally

    @property
    def count(self) -> int:
        return sum(each.count for each in self.moments)

    @property
    def shares(self) -> Floats:
        return np.array([each.count / self.count for each in self.moments])

    def flipped(self, flips: tuple[int, ...]) -> Estimate:
        """Return the estimate with those Fisher axes reversed."""
        return replace(self, fisher=self.fisher and self.fisher.flipped(flips))

    @property
    def stand_ins(self) -> tuple[bool, ...]:
        """Whether each class is scored by a covariance that is not the plain estimate."""
        return tuple(self.pooled.regularised or borrows for borrows in self.borrows)

    @property
    def regularised(self) -> tuple[bool, ...]:
        """As `stand_ins`, and also where so few rows leave a direction that is drawn but not scored."""
        return tuple(bool(each or self.count <= self.span.varying.sum()) for each in self.stand_ins)

    @property
    def is_well_posed(self) -> bool:
        return not any(self.regularised)


def check_width(features: int) -> None:
    if features > MAX_FIT_FEATURES:
        raise InputError(
            f"One fit takes at most {MAX_FIT_FEATURES:,} features, and these data have {features:,}. "
            "Reduce them to their first principal components.",
            "Use gdaviz project --onto pca --axes K, or choose columns with --features.",
        )


def estimate_points(points: Points, estimator: Estimator) -> Estimate:
    """Estimate from the training rows, of which there must be one."""
    check_width(points.dimension)
    return estimate_moments(points.moments, estimator, points.blocks)


def estimate_moments(
    by_class: Mapping[int, Moments], estimator: Estimator, blocks: Sequence[Block] = ()
) -> Estimate:
    """Estimate from the classes' moments. Only automatic shrinkage reads the rows; without them it is 0."""
    classes = tuple(by_class.values())
    total = merge(classes)
    span = Span.of(total)
    automatic = partial(AutomaticShrinkage.of, by_class, blocks, span.varying)
    pooled, shrinkage = pool(classes, span, estimator.ddof), None
    # Rows that repeat or columns that depend on others can leave a short table well-posed in its span.
    is_short = pooled.floored or span.rank == total.count - 1
    if is_short and not pooled.sphere and max(total.count - len(classes), 2) < span.varying.sum():
        shrinkage, within = automatic(), np.sum([each.scatter for each in classes], axis=0)
        span = Span.of(replace(total, scatter=total.scatter - within + shrinkage.apply(within)), shrunk=True)
        pooled = pool(classes, span, estimator.ddof, shrinkage=shrinkage)

    def stand_in() -> Pooled:
        return (
            pooled
            if shrinkage or span.rank <= 2
            else pool(classes, span, estimator.ddof, shrinkage=automatic())
        )

    if estimator.shrinkage == "auto":
        estimator = estimator._replace(shrinkage=ledoit_wolf(by_class, blocks, span.varying))
    fisher_pooled = pooled
    if estimator.within == "equal":
        fisher_pooled = pool(classes, span, estimator.ddof, "equal", shrinkage)
    fisher = fisher_axes(classes, fisher_pooled.gaussian, estimator.ddof, estimator.within)
    if estimator.shares_fishers:
        pooled = fisher_pooled
    gaussians, borrows = zip(
        *class_gaussians(classes, span, pooled, estimator, cache(stand_in) if span.rank > 2 else stand_in),
        strict=True,
    )
    amount = float(estimator.shrinkage)
    return Estimate(tuple(by_class), amount, classes, span, pooled, gaussians, borrows, fisher, fisher_pooled)
