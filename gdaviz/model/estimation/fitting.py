"""From the classes' moments to a fitted QDA, LDA or Fisher model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from gdaviz.model.classifier import Classifier, normalised_priors
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.covariances import Pooled, class_gaussians, pool
from gdaviz.model.estimation.fisher import FisherAxes, Sides, fisher_axes
from gdaviz.model.estimation.moments import Moments, merge
from gdaviz.model.estimation.shrinkage import AutomaticShrinkage, ledoit_wolf
from gdaviz.model.estimation.span import Span
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.limits import MAX_FIT_FEATURES
from gdaviz.model.points import Block, Points
from gdaviz.model.settings import Settings


@dataclass(frozen=True, eq=False)
class Fit:
    """Sequences run over the classes that have rows, which `classifier.classes` names."""

    settings: Settings
    shrinkage: float  # as a number, where the settings leave it to the data
    moments: tuple[Moments, ...]
    span: Span
    pooled: Pooled
    gaussians: tuple[Gaussian, ...]  # in all the dimensions, as drawn and exported
    borrows: tuple[bool, ...]
    classifier: Classifier
    fisher: FisherAxes | None
    fisher_pooled: Pooled  # `pooled`, unless the classes count equally

    @property
    def count(self) -> int:
        return sum(each.count for each in self.moments)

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


def fit_points(
    points: Points, settings: Settings, priors: Sequence[float] | None = None, sides: Sides = ()
) -> Fit:
    """Fit the training rows. `priors` are weights for the classes that have any; by default their counts."""
    check_width(points.dimension)
    return fit_moments(points.moments, settings, priors, sides, points.blocks)


def fit_moments(
    by_class: Mapping[int, Moments],
    settings: Settings,
    priors: Sequence[float] | None = None,
    sides: Sides = (),
    blocks: Sequence[Block] = (),
) -> Fit:
    """Fit the classes' moments. Only automatic shrinkage reads the rows, and without them it is 0."""
    classes = tuple(by_class.values())
    total = merge(classes)
    span = Span.of(total)
    automatic = cache(partial(AutomaticShrinkage.of, by_class, blocks, span.varying))
    pooled, shrinkage = pool(classes, span, settings.ddof), None
    # Rows that repeat or columns that depend on others can leave a short table well-posed in its span.
    is_short = pooled.floored or span.rank == total.count - 1
    if is_short and not pooled.sphere and max(total.count - len(classes), 2) < span.varying.sum():
        shrinkage, within = automatic(), np.sum([each.scatter for each in classes], axis=0)
        span = Span.of(replace(total, scatter=total.scatter - within + shrinkage.apply(within)), shrunk=True)
        pooled = pool(classes, span, settings.ddof, shrinkage=shrinkage)

    @cache
    def stand_in() -> Pooled:
        if shrinkage or span.rank <= 2:
            return pooled
        return pool(classes, span, settings.ddof, shrinkage=automatic())

    resolved = settings
    if settings.shrinkage == "auto":
        resolved = replace(settings, shrinkage=ledoit_wolf(by_class, blocks, span.varying))
    fisher_pooled = pooled
    if settings.within == "equal":
        fisher_pooled = pool(classes, span, settings.ddof, "equal", shrinkage)
    fisher = fisher_axes(classes, fisher_pooled.gaussian, settings.ddof, settings.within)
    fisher = fisher.following(sides) if fisher else None
    if settings.model == "fisher":
        pooled = fisher_pooled
    gaussians, borrows = zip(*class_gaussians(classes, span, pooled, resolved, stand_in), strict=True)
    weights = [each.count for each in classes] if priors is None else priors
    classifier = Classifier(tuple(by_class), gaussians, normalised_priors(weights), settings.threshold)
    if fisher is None:
        classifier = replace(
            classifier, gaussians=tuple(replace(g, mean=gaussians[0].mean) for g in gaussians)
        )
    elif settings.model == "fisher":
        classifier = classifier.along(fisher.axes[:, : settings.axes])
    classifier = classifier.without_rounding()
    return Fit(
        settings,
        float(resolved.shrinkage),
        classes,
        span,
        pooled,
        gaussians,
        borrows,
        classifier,
        fisher,
        fisher_pooled,
    )
