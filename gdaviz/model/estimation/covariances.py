"""Each class's Gaussian, from as few points as there are.

A well-posed covariance is used as it is. docs/mathematics.md gives the policy for the others.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from gdaviz.model.arrays import Bools, Floats
from gdaviz.model.cache import checkpoint
from gdaviz.model.data.moments import Moments, merge, within_scatter
from gdaviz.model.estimation.shrinkage import AutomaticShrinkage
from gdaviz.model.estimation.span import FLOOR, NO_SPREAD, Span
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.limits import MAX_MAGNITUDE
from gdaviz.model.parallel import each_of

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
    floored: bool = False
    sphere: bool = False
    shrunk: bool = False  # automatically, for want of rows

    @property
    def regularised(self) -> bool:
        return self.floored or self.sphere or self.shrunk


def pool(
    classes: Sequence[Moments],
    span: Span,
    ddof: int,
    within: Within = "pooled",
    shrinkage: AutomaticShrinkage | None = None,
) -> Pooled:
    """Estimate the shared covariance, and floor its variance wherever it has none."""
    if not any(np.diag(each.scatter)[span.varying].any() for each in classes):
        return Pooled(_sphere(classes, span), sphere=True)
    raw, most = _raw_pooled(classes, ddof, within), sum(each.count - 1 for each in classes)
    if shrinkage:
        raw, most = shrinkage.apply(raw), span.rank
    variances, directions = np.linalg.eigh(span.reduce(raw))
    flat = span.flat_directions(variances, most)
    if floored := bool(flat.any()):
        variances = np.where(flat, FLOOR, variances)
        raw = span.restore((directions * variances) @ directions.T)
    return Pooled(span.gaussian(span.centre, raw, variances, directions), floored, shrunk=bool(shrinkage))


def class_gaussians(
    classes: Sequence[Moments],
    span: Span,
    pooled: Pooled,
    estimator: Estimator,
    stand_in: Callable[[], Pooled],
) -> list[tuple[Gaussian, bool]]:
    """Return each class's Gaussian after pooling and shrinkage, and whether it borrowed from `stand_in`."""
    shared = pooled.gaussian
    if estimator.pooling == 1 or pooled.sphere:
        if estimator.shrinkage and not pooled.sphere:
            shared = _shrunk(_raw_pooled(classes, estimator.ddof), shared, span, estimator)[0]
        return [(replace(shared, mean=each.mean), False) for each in classes]
    raw_pooled = _raw_pooled(classes, estimator.ddof)
    return each_of(
        lambda each: _own_gaussian(each, raw_pooled, pooled, span, estimator, stand_in), classes, span.rank**3
    )


def own_covariance(moments: Moments, ddof: int) -> Floats:
    return moments.scatter / max(moments.count - ddof, 1)


def _raw_pooled(classes: Sequence[Moments], ddof: int, within: Within = "pooled") -> Floats:
    if within == "equal":
        each = [own_covariance(moments, ddof) for moments in classes if moments.count > ddof]
        return np.asarray(np.mean(each, axis=0))
    return within_scatter(classes) / sum(moments.count - ddof for moments in classes)


def _own_gaussian(
    moments: Moments,
    raw_pooled: Floats,
    pooled: Pooled,
    span: Span,
    estimator: Estimator,
    stand_in: Callable[[], Pooled],
) -> tuple[Gaussian, bool]:
    share, shared = estimator.pooling, pooled.gaussian.covariance - span.outside
    own = own_covariance(moments, estimator.ddof)
    covariance = (1 - share) * own + share * shared
    undefined, most = moments.count <= estimator.ddof, span.rank if share else moments.count - 1
    checkpoint()
    if not (borrows := undefined or most < span.rank):
        variances, directions = np.linalg.eigh(span.reduce(covariance))
        borrows = bool(span.flat_directions(variances, most).any())
    if borrows and not (share or pooled.floored) and _has_own_spread(moments, span):
        gaussian = Gaussian.of(moments.mean, own)
        return _shrunk(own, gaussian, span, estimator) if estimator.shrinkage else (gaussian, False)
    if borrows:
        # The stand-in counts as D − 1 rows, and in a plane as one.
        rows, lent = max(span.rank - 1, 1), stand_in().gaussian.covariance - span.outside
        borrowed = (moments.scatter + rows * lent) / (moments.count + rows - 1)
        covariance = (1 - share) * borrowed + share * shared
        variances, directions = np.linalg.eigh(span.reduce(covariance))
        variances = variances.clip(NO_SPREAD / moments.count)
    gaussian = span.gaussian(moments.mean, covariance, variances, directions)
    if estimator.shrinkage:
        raw = np.zeros_like(own) if undefined else (1 - share) * own + share * raw_pooled
        return _shrunk(raw, gaussian, span, estimator)
    return gaussian, bool(borrows)


def _has_own_spread(moments: Moments, span: Span) -> bool:
    """Say whether a class spreads on its own scale, which a far outlier in another class can dwarf."""
    deviations, whole = np.sqrt(np.diag(moments.scatter) / moments.count), np.linalg.norm(span.back, axis=1)
    rounding = NO_SPREAD * np.maximum(np.abs(moments.mean), whole)
    if span.rank < len(deviations) or moments.count <= span.rank or np.any(deviations <= rounding):
        return False
    correlation = moments.scatter / moments.count / deviations / deviations[:, None]
    return bool(np.linalg.eigvalsh(correlation)[0] > 1e-6 and deviations.min() > 10 / MAX_MAGNITUDE)


def _shrunk(raw: Floats, fallback: Gaussian, span: Span, estimator: Estimator) -> tuple[Gaussian, bool]:
    """Shrink a covariance, or the fallback's if that leaves it singular. Also say which it was."""
    used = np.ix_(span.varying, span.varying)
    scale = np.sqrt(np.square(span.back[span.varying]).sum(axis=1))

    amount = float(estimator.shrinkage)

    def shrink(covariance: Floats) -> Floats:
        diagonal = np.diag(covariance)
        target = diagonal if estimator.towards == "diagonal" else np.full_like(diagonal, diagonal.mean())
        return (1 - amount) * covariance + amount * np.diag(target)

    def spectrum(covariance: Floats) -> tuple[Floats, Floats, Floats]:
        deviations = np.maximum(np.sqrt(np.diag(covariance)), NO_SPREAD * scale)
        variances, directions = np.linalg.eigh(covariance / deviations / deviations[:, None])
        return variances, directions, deviations

    inner = shrink(raw[used])
    variances, directions, deviations = spectrum(inner)
    borrows = bool(variances[0] < NO_SPREAD or np.any(deviations < NO_SPREAD**0.5 * scale))
    if borrows:
        inner = shrink(fallback.covariance[used])
        variances, directions, deviations = spectrum(inner)
        variances = variances.clip(NO_SPREAD)
    covariance, whitener = span.outside.copy(), np.zeros((len(raw), len(inner)))
    covariance[used] = inner
    whitener[span.varying] = directions / np.sqrt(variances) / deviations[:, None]
    log_det = float(np.log(variances).sum() + 2 * np.log(deviations).sum())
    return Gaussian(fallback.mean, covariance, whitener, log_det), borrows


def sphere_deviation(classes: Sequence[Moments], varying: Bools) -> float:
    """Return the standard deviation that stands in where no class has any spread."""
    means = np.array([each.mean[varying] for each in classes])
    gaps = np.array([np.linalg.norm(means - each, axis=1) for each in means])
    # Classes that all but coincide must not shrink the sphere to nothing.
    distinct = gaps[gaps > 1e-6 * gaps.max()]
    return float(distinct.min() / SPHERE_GAP) if len(distinct) else 1.0


def _sphere(classes: Sequence[Moments], span: Span) -> Gaussian:
    deviation, identity = sphere_deviation(classes, span.varying), np.eye(len(span.centre))
    return Gaussian(
        merge(classes).mean,
        deviation**2 * identity,
        identity[:, span.varying] / deviation,
        float(2 * span.varying.sum() * np.log(deviation)),
    )
