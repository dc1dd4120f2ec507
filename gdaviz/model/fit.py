"""One model on one set of points. Each part is worked out when it is first asked for."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.cache import Cache, lazy
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.protocol import (
    Boundary,
    Classifier,
    QuadraticClassifier,
    is_linear,
    normalised_priors,
)
from gdaviz.model.data.moments import Moments
from gdaviz.model.data.points import Points
from gdaviz.model.data.schema import Categories
from gdaviz.model.estimation.covariances import Estimator
from gdaviz.model.estimation.estimate import Estimate, check_width, estimate_moments, estimate_points
from gdaviz.model.estimation.fisher import Sides
from gdaviz.model.scoring.incremental import IncrementalCounter
from gdaviz.model.scoring.predictions import Confusion, Predictions
from gdaviz.model.scoring.score_axis import ScoreAxis
from gdaviz.model.scoring.threshold import Roc
from gdaviz.model.settings import MOST_COST, Settings

_MANY = 10**9  # rows, for which true Gaussians stand


class Cost(NamedTuple):
    total: float
    expected: float  # of one row


@dataclass(frozen=True)
class Fit:
    """One model on one set of points, from its estimate to its predictions.

    It is a frozen description: making one costs nothing, and each result is worked out when it is first asked
    for, on whichever thread asks. Equal fits give equal answers, so a fit can be the key of a cache or a job.
    With no training rows, the model is built on the true Gaussians.
    """

    points: Points
    settings: Settings = field(default_factory=Settings)
    priors: tuple[tuple[int, float], ...] | None = None  # each class with its weight; None is the counts
    truth: GaussianClassifier | None = None
    class_count: int = MAX_CLASSES  # of the document, which sets the size of a confusion matrix
    direction: tuple[float, float] | None = None  # of an axis that was turned by hand
    categories: Categories = ()
    sides: Sides = field(default=(), compare=False)  # which way Fisher's axes should point
    cache: Cache = field(default_factory=Cache, compare=False)
    counter: IncrementalCounter | None = field(default=None, compare=False)
    latest: dict[str, Classifier] = field(default_factory=dict, compare=False)  # of each model, to start from

    def in_plane(self, points: Points) -> Fit:
        """Return the same model on the same rows in other coordinates."""
        return self if points is self.points else replace(self, points=points, categories=())

    def refitted(self, points: Points) -> Fit:
        """Return the same model on other points, with the priors held as they are."""
        classifier, settings, priors = self.classifier, self.settings, self.priors
        if classifier and not settings.kind.reads_rows:
            priors = tuple(zip(classifier.classes, classifier.priors.tolist(), strict=True))
        if len(self.classes) != 2:  # or a threshold that stands aside would wake where a class drops out
            settings = replace(settings, threshold=1.0)
        return Fit(
            points,
            settings,
            priors,
            class_count=self.class_count,
            categories=self.categories,
            latest=dict(self.latest),
        )

    @lazy
    def estimate(self) -> Estimate | None:
        """The class Gaussians and Fisher's axes; None without training rows."""
        if not self.points.moments:
            return None
        estimate = self.cache(estimate_points, self.points, self.settings.estimator)
        flips = estimate.fisher.flips_to_follow(self.sides) if estimate.fisher else ()
        return self.cache(Estimate.flipped, estimate, flips) if flips else estimate

    @property
    def uses_truth_itself(self) -> bool:
        """Whether there are no rows, and the model is QDA or needs rows, so that the truth classifies."""
        if self.truth is None or self.points.moments:
            return False
        return self.settings.stop == "qda" or self.settings.kind.reads_rows

    @lazy
    def _estimate_or_truth(self) -> Estimate | None:
        if self.estimate or self.truth is None or self.uses_truth_itself:
            return self.estimate
        return self.cache(_estimate_truth, self.truth, self.settings.estimator)

    @lazy
    def model_rule(self) -> DecisionRule | None:
        """The model's own rule, whatever has been done to the axis."""
        settings, kind, priors = self.settings, self.settings.kind, self.priors
        if self.truth and not self.points.moments:
            priors = tuple(zip(self.truth.classes, self.truth.priors.tolist(), strict=True))
        classifier: Classifier
        if kind.build_with_text and self.categories and self.points.moments:
            classifier = self.cache(kind.build_with_text, self.points, self.categories, settings.estimator)
        elif kind.reads_rows and self.points.moments:
            check_width(self.points)
            classifier = self.cache(
                kind.build, self.points, *settings.options, earlier=self.latest.get(settings.model)
            )
            self.latest[settings.model] = classifier
        elif estimate := self._estimate_or_truth:
            classifier = self.cache(kind.build, estimate, *settings.options)
        elif self.truth:
            classifier = self.truth
        else:
            return None
        deciding = Settings(
            threshold=settings.threshold, costs=settings.costs, reject_cost=settings.reject_cost
        )
        return self.cache(_decision_rule, classifier, priors if kind.takes_priors else None, deciding)

    @lazy
    def axis(self) -> ScoreAxis | None:
        """Fisher's first axis, or the one that was turned by hand."""
        return (
            self.cache(ScoreAxis.of, self.estimate, self.model_rule, self.direction)
            if self.estimate
            else None
        )

    @property
    def is_turned(self) -> bool:
        """Whether an axis that was turned by hand classifies in place of Fisher's."""
        return self.settings.kind.on_axes and self.direction is not None and self.axis is not None

    @lazy
    def rule(self) -> DecisionRule | None:
        """The rule that classifies."""
        return self.axis.rule if self.is_turned and self.axis else self.model_rule

    @property
    def classifier(self) -> Classifier | None:
        return self.rule.classifier if self.rule else None

    @property
    def classes(self) -> tuple[int, ...]:
        return self.rule.classes if self.rule else ()

    @lazy
    def gaussians(self) -> dict[int, Gaussian]:
        """The Gaussian of each class, as it is drawn and exported."""
        source = self._estimate_or_truth or self.truth
        return dict(zip(source.classes, source.gaussians, strict=True)) if source else {}

    @property
    def is_gaussian(self) -> bool:
        """Whether the class Gaussians are what classifies. Otherwise they are only there to look at."""
        kind = self.settings.kind
        return not (self.points.moments and (kind.reads_rows or (kind.build_with_text and self.categories)))

    @property
    def is_regularised(self) -> bool:
        """Whether something stands in for a part that the rows do not determine."""
        if self.is_gaussian:
            return self.estimate is not None and any(self.estimate.regularised)
        return self.classifier is not None and bool(self.classifier.caveat)

    @property
    def has_square_terms(self) -> bool:
        """Whether its boundaries are written with a W, which for LDA shows that W is 0."""
        return self.is_gaussian or not is_linear(self.classifier)

    @property
    def is_bayes(self) -> bool:
        """Whether the rule makes the fewest errors possible, as by default with true Gaussians alone."""
        return self.uses_truth_itself and self.rule is not None and self.rule.is_plain

    @property
    def title(self) -> str:
        if self.is_turned:
            return "Turned axis"
        if self.uses_truth_itself:
            return "Bayes' rule for the true Gaussians"
        if self.truth and not self.points.moments:
            return f"{self.settings.title} on the true Gaussians"
        if (titled := self.settings.kind.titled) and self.points.moments:
            return titled(sum(each.count for each in self.points.moments.values()), *self.settings.options)
        return self.settings.title

    @property
    def short_title(self) -> str:
        return self.title.replace(" nearest", "").removesuffix(" regression")

    @property
    def costs(self) -> Floats | None:
        """The costs in force, over all the document's classes; None where errors are just counted.

        They judge every model, also one that cannot take them into account.
        """
        if self.settings.costs:
            return self.settings.cost_matrix(range(self.class_count))
        if (own := self.settings.cost_matrix(self.classes)) is None:
            return None
        costs = 1 - np.eye(self.class_count)
        costs[np.ix_(self.classes, self.classes)] = own.clip(max=MOST_COST)  # so that sums stay finite
        return costs

    def cost_of(self, confusion: Confusion) -> Cost:
        """Return what those decisions cost, each rejection included. Without costs, an error costs 1."""
        costs = 1 - np.eye(self.class_count) if self.costs is None else self.costs
        by_class = (costs * confusion.counts).sum(axis=1) + (
            self.settings.reject_cost or 0
        ) * confusion.rejections
        return Cost(float(by_class.sum()), self._per_row(by_class, confusion))

    def weighted_error(self, confusion: Confusion) -> float | None:
        """Return Σ π_k times class k's error rate, if priors were chosen."""
        errors = confusion.counts.sum(axis=1) - confusion.counts.diagonal()
        return self._per_row(errors, confusion) if self.has_chosen_priors else None

    @property
    def has_chosen_priors(self) -> bool:
        return any(weight for index, weight in self.priors or () if index in self.classes)

    def _per_row(self, by_class: Floats | Ints, confusion: Confusion) -> float:
        """Average the classes' totals over their rows. Chosen priors weigh the classes."""
        rows = confusion.counts.sum(axis=1) + confusion.rejections
        weights = rows.astype(float)
        if self.priors and self.has_chosen_priors:
            weights = np.array([dict(self.priors).get(index, 0) for index in range(self.class_count)], float)
            weights = weights / weights.max() * np.isin(range(self.class_count), self.classes) * (rows > 0)
        return float(weights @ (by_class / rows.clip(1)) / (weights.sum() or 1))

    @property
    def has_log_ratio(self) -> bool:
        """Whether there are two classes, either of which can win."""
        return bool(self.classifier and len(self.classes) == 2 and self.classifier.priors.all())

    @property
    def has_threshold(self) -> bool:
        return bool(self.has_log_ratio and self.classifier and self.classifier.has_posteriors)

    def boundary(self, a: int, b: int) -> Boundary:
        """Return the equation between the a-th and b-th classes of a model that has one."""
        assert isinstance(self.classifier, QuadraticClassifier)
        return self.cache(type(self.classifier).boundary, self.classifier, a, b)

    def roc(self, of_test: bool = False) -> Roc | None:
        """Return the ROC curve of the training or the test rows; None unless both classes are among them."""
        has_rows = self.points.has_test if of_test else self.points.moments
        return (
            self.cache(Roc.of, self.points, self.classifier, of_test)
            if has_rows and self.has_log_ratio
            else None
        )

    @lazy
    def predictions(self) -> Predictions | None:
        if self.rule is None:
            return None
        gaussians = list(self.gaussians.values()) if self.counter else []
        return self.cache(
            Predictions.of,
            self.points,
            self.rule,
            self.class_count,
            gaussians=gaussians,
            counter=self.counter,
        )


def _estimate_truth(truth: GaussianClassifier, estimator: Estimator) -> Estimate:
    """Estimate as if from endless samples of one size, so that no prior enters a covariance."""
    moments = [
        Moments(_MANY, each.mean, each.covariance * (_MANY - estimator.ddof)) for each in truth.gaussians
    ]
    return estimate_moments(dict(zip(truth.classes, moments, strict=True)), estimator)


def _decision_rule(
    classifier: Classifier, priors: tuple[tuple[int, float], ...] | None, settings: Settings
) -> DecisionRule:
    """Apply the priors, the costs and the reject level. Any that cannot apply stand aside."""
    if not classifier.has_posteriors:
        return DecisionRule(classifier)
    if priors is not None and any(weights := [dict(priors).get(index, 0) for index in classifier.classes]):
        classifier = classifier.with_priors(normalised_priors(weights))
    return DecisionRule(classifier, settings.cost_matrix(classifier.classes), settings.reject_cost)
