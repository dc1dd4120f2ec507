"""The class Gaussians and Fisher's axes: all that is estimated from the moments, before any prior."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.limits import MAX_FIT_FEATURES
from gdaviz.model.data.moments import Moments, merge, on_one_factor
from gdaviz.model.data.points import Block, Points
from gdaviz.model.data.projection import correlations
from gdaviz.model.estimation.covariances import Covariances, Estimator, Pooled, is_short
from gdaviz.model.estimation.fisher import FisherAxes, fisher_axes
from gdaviz.model.estimation.shrinkage import AutomaticShrinkage, ledoit_wolf
from gdaviz.model.estimation.span import Columns, Span


@dataclass(frozen=True, eq=False)
class Estimate:
    """Sequences run over the classes that have training rows, which `classes` names."""

    classes: tuple[int, ...]
    shrinkage: float  # as a number, also where it was left to the data
    moments: tuple[Moments, ...]
    total: Moments  # of all the classes together
    span: Columns
    pooled: Pooled
    gaussians: tuple[Gaussian, ...]  # in all the dimensions, as drawn and exported
    borrows: tuple[bool, ...]
    singular: tuple[bool, ...]
    fisher: FisherAxes | None
    fisher_pooled: Pooled  # `pooled`, unless the classes count equally

    @lazy
    def count(self) -> int:
        return sum(each.count for each in self.moments)

    @property
    def shares(self) -> Floats:
        return np.array([each.count / self.count for each in self.moments])

    def flipped(self, flips: tuple[int, ...]) -> Estimate:
        """Return the estimate with those Fisher axes reversed."""
        return replace(self, fisher=self.fisher and self.fisher.flipped(flips))

    @lazy
    def loadings(self) -> Floats | None:
        """The (D, k) correlations of the features with Fisher's scores, within the classes."""
        return correlations(self.fisher.axes, self.fisher_pooled.gaussian.covariance) if self.fisher else None

    @lazy
    def stand_ins(self) -> tuple[bool, ...]:
        """Whether each class is scored by a covariance that is not the plain estimate."""
        return tuple(self.pooled.regularised or borrows for borrows in self.borrows)

    @lazy
    def regularised(self) -> tuple[bool, ...]:
        """As `stand_ins`, and also where so few rows leave a direction that is drawn but not scored."""
        return tuple(bool(each or self.count <= self.span.varying.sum()) for each in self.stand_ins)

    @property
    def rests_on_stand_in(self) -> bool:
        """Whether any class's Gaussian is not the one that was asked for.

        Shrinkage needs no pooled stand-in.
        """
        return any(self.borrows) or self.pooled.sphere or (self.pooled.regularised and not self.shrinkage)

    @property
    def is_well_posed(self) -> bool:
        return not any(self.regularised)


def check_width(points: Points) -> None:
    if points.dimension > MAX_FIT_FEATURES and not points.is_wide:
        raise InputError(
            f"One fit takes at most {MAX_FIT_FEATURES:,} features, unless more vary than there are rows, and "
            f"these data have {points.dimension:,}. Reduce them to their first principal components.",
            "Use gdaviz project --onto pca --axes K, or choose columns with --features.",
        )


_in_use: WeakKeyDictionary[Points, WeakValueDictionary[Estimator, Estimate]] = WeakKeyDictionary()


def estimate_points(points: Points, estimator: Estimator) -> Estimate:
    """Estimate from the training rows, of which there must be one. An estimate still in use is reused."""
    check_width(points)
    if points.dimension <= 2:
        return estimate_moments(points.moments, estimator, points.blocks)
    known = _in_use.setdefault(points, WeakValueDictionary())
    if found := known.get(estimator):
        return found
    others = (reference() for reference in known.valuerefs())  # a copy, as another thread may add one
    other = next((each for each in others if each is not None), None)
    return known.setdefault(estimator, estimate_moments(points.moments, estimator, points.blocks, other))


def estimate_moments(
    by_class: Mapping[int, Moments],
    estimator: Estimator,
    blocks: Sequence[Block] = (),
    other: Estimate | None = None,
) -> Estimate:
    """Estimate from the classes' moments. Only automatic shrinkage reads the rows; without them it is 0.

    `other` is any estimate from the same moments, whose span is then not found again.
    """
    classes = tuple(by_class.values())
    total = other.total if other else merge(classes)
    space = other.span if other else _space_of(classes, total)
    if estimator.shrinkage == "auto":
        estimator = estimator._replace(shrinkage=ledoit_wolf(by_class, blocks, space.varying))
    automatic = cache(partial(AutomaticShrinkage.of, by_class, blocks, space))
    covariances = Covariances(on_one_factor(classes), space, estimator, automatic)
    fisher_pooled = pooled = covariances.pooled(estimator.within)
    if estimator.within != "pooled" and not estimator.shares_fishers:
        pooled = covariances.pooled()
    gaussians, borrows, singular = zip(*covariances.of_classes(pooled), strict=True)
    return Estimate(
        classes=tuple(by_class),
        shrinkage=float(estimator.shrinkage),
        moments=classes,
        total=total,
        span=space,
        pooled=pooled,
        gaussians=gaussians,
        borrows=borrows,
        singular=singular,
        fisher=fisher_axes(classes, fisher_pooled.gaussian, estimator.ddof, estimator.within),
        fisher_pooled=fisher_pooled,
    )


def _space_of(classes: Sequence[Moments], total: Moments) -> Columns | Span:
    if len(total.mean) > 2 and is_short(classes, columns := Columns.of(total)):
        return columns
    return Span.of(total)
