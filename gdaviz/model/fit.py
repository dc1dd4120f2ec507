"""One model on one set of points. Each part is worked out when it is first asked for."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.cache import Cache, lazy
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.protocol import Boundary, Classifier, QuadraticClassifier, normalised_priors
from gdaviz.model.data.moments import Moments
from gdaviz.model.data.points import Points
from gdaviz.model.estimation.covariances import Estimator
from gdaviz.model.estimation.estimate import Estimate, check_width, estimate_moments, estimate_points
from gdaviz.model.estimation.fisher import Sides
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.limits import MAX_CLASSES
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
    """Equal fits give equal answers. With no training rows, the model is built on the true Gaussians."""

    points: Points
    settings: Settings = field(default_factory=Settings)
    priors: tuple[tuple[int, float], ...] | None = None  # each class with its weight; None is the counts
    truth: GaussianClassifier | None = None
    class_count: int = MAX_CLASSES  # of the document, which sets the size of a confusion matrix
    direction: tuple[float, float] | None = None  # of an axis that was turned by hand
    sides: Sides = field(default=(), compare=False)  # which way Fisher's axes should point
    cache: Cache = field(default_factory=Cache, compare=False)
    counter: IncrementalCounter | None = field(default=None, compare=False)
    latest: dict[str, Classifier] = field(default_factory=dict, compare=False)  # of each model, to start from

    def refitted(self, points: Points) -> Fit:
        """Return the same model on other points, with the priors held as they are."""
        classifier, settings, priors = self.classifier, self.settings, self.priors
        if classifier and not settings.kind.reads_rows:
            priors = tuple(zip(classifier.classes, classifier.priors.tolist(), strict=True))
        if len(self.classes) != 2:  # or a threshold that stands aside would wake where a class drops out
            settings = replace(settings, threshold=1.0)
        return Fit(points, settings, priors, class_count=self.class_count, latest=dict(self.latest))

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
        return self.settings.stop == "QDA" or self.settings.kind.reads_rows

    @lazy
    def _estimate_or_truth(self) -> Estimate | None:
        if self.estimate or self.truth is None or self.uses_truth_itself:
            return self.estimate
        return self.cache(_estimate_truth, self.truth, self.settings.estimator)

    @lazy
    def model_rule(self) -> DecisionRule | None:
        """The model's own rule, whatever has been done to the axis."""
        settings, kind, priors = self.settings, self.settings.kind, self.priors
        options = [getattr(settings, name) for name in kind.options]
        if self.truth and not self.points.moments:
            priors = tuple(zip(self.truth.classes, self.truth.priors.tolist(), strict=True))
        classifier: Classifier
        if kind.reads_rows and self.points.moments:
            check_width(self.points)
            classifier = self.cache(
                kind.build, self.points, *options, earlier=self.latest.get(settings.model)
            )
            self.latest[settings.model] = classifier
        elif estimate := self._estimate_or_truth:
            classifier = self.cache(kind.build, estimate, *options)
        elif self.truth:
            classifier = self.truth
        else:
            return None
        deciding = Settings(threshold=settings.threshold, costs=settings.costs, reject=settings.reject)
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
        return not (self.settings.kind.reads_rows and self.points.moments)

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
        if "neighbours" in self.settings.kind.options and self.points.moments:
            rows = sum(each.count for each in self.points.moments.values())
            count = min(self.settings.neighbours, rows)
            return f"{count:,} nearest neighbour{'s' * (count > 1)}"
        return self.settings.title

    @property
    def short_title(self) -> str:
        return self.title.replace(" nearest", "").removesuffix(" regression")

    @property
    def costs(self) -> Floats | None:
        """The costs in force, over all the document's classes; None where errors are just counted."""
        if self.rule is None or self.rule.costs is None:
            return None
        costs = self.settings.cost_matrix(range(self.class_count)) if self.settings.costs else None
        if costs is None:
            costs = 1 - np.eye(self.class_count)
            costs[np.ix_(self.classes, self.classes)] = self.rule.costs.clip(
                max=MOST_COST
            )  # so that sums stay finite
        return costs

    def cost_of(self, confusion: Confusion) -> Cost | None:
        """Return what those decisions cost. Chosen priors weigh the classes in the expected cost."""
        if (costs := self.costs) is None or self.classifier is None:
            return None
        by_class = (costs * confusion.counts).sum(axis=1)
        rows = confusion.counts.sum(axis=1) + confusion.rejections
        weights = rows.astype(float)
        if self.priors is not None and self.settings.kind.takes_priors:
            weights[:], weights[list(self.classes)] = 0, self.classifier.priors
        weights *= rows > 0
        return Cost(float(by_class.sum()), float(weights @ (by_class / rows.clip(1)) / (weights.sum() or 1)))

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
    return DecisionRule(classifier, settings.cost_matrix(classifier.classes), settings.reject)
