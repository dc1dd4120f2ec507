"""From the classes' moments to a fitted QDA, LDA or Fisher model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from gdaviz.model.classifier import Classifier, normalised_priors
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.covariances import Pooled, class_gaussians, pool
from gdaviz.model.estimation.fisher import FisherAxes, Sides, fisher_axes
from gdaviz.model.estimation.moments import Moments, merge
from gdaviz.model.estimation.span import Span
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.limits import MAX_FIT_FEATURES
from gdaviz.model.settings import Settings


@dataclass(frozen=True, eq=False)
class Fit:
    """Sequences run over the classes that have rows, which `classifier.classes` names."""

    settings: Settings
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
    def regularised(self) -> tuple[bool, ...]:
        shared = self.pooled.regularised or self.count <= self.span.varying.sum()
        return tuple(bool(shared or borrows) for borrows in self.borrows)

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


def fit_moments(
    by_class: Mapping[int, Moments],
    settings: Settings,
    priors: Sequence[float] | None = None,
    sides: Sides = (),
) -> Fit:
    """`priors` are weights, one for each class in `by_class`; the default is their counts."""
    classes = tuple(by_class.values())
    check_width(len(classes[0].mean))
    span = Span.of(merge(classes))
    pooled = fisher_pooled = pool(classes, span, settings.ddof)
    if settings.within == "equal":
        fisher_pooled = pool(classes, span, settings.ddof, "equal")
    fisher = fisher_axes(classes, fisher_pooled.gaussian, settings.ddof, settings.within)
    fisher = fisher.following(sides) if fisher else None
    if settings.model == "fisher":
        pooled = fisher_pooled
    gaussians, borrows = zip(*class_gaussians(classes, span, pooled, settings), strict=True)
    weights = [each.count for each in classes] if priors is None else priors
    classifier = Classifier(tuple(by_class), gaussians, normalised_priors(weights), settings.threshold)
    if fisher is None:
        classifier = replace(
            classifier, gaussians=tuple(replace(g, mean=gaussians[0].mean) for g in gaussians)
        )
    elif settings.model == "fisher":
        classifier = classifier.along(fisher.axes[:, : settings.axes])
    classifier = classifier.without_rounding()
    return Fit(settings, classes, span, pooled, gaussians, borrows, classifier, fisher, fisher_pooled)
