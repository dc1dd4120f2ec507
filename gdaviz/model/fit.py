"""One model on one set of points. Each part is worked out when it is first asked for."""

from __future__ import annotations

from dataclasses import dataclass, field

from gdaviz.model.cache import Cache, lazy
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.protocol import Classifier, normalised_priors
from gdaviz.model.data.moments import Moments
from gdaviz.model.data.points import Points
from gdaviz.model.estimation.covariances import Estimator
from gdaviz.model.estimation.estimate import Estimate, estimate_moments, estimate_points
from gdaviz.model.estimation.fisher import Sides
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.limits import MAX_CLASSES
from gdaviz.model.scoring.incremental import IncrementalCounter
from gdaviz.model.scoring.predictions import Predictions
from gdaviz.model.scoring.score_axis import ScoreAxis
from gdaviz.model.scoring.threshold import Roc
from gdaviz.model.settings import Settings

_MANY = 10**9  # rows, for which true Gaussians stand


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

    def refitted(self, points: Points) -> Fit:
        """Return the same model on other points, with the priors held as they are."""
        classifier = self.classifier
        priors = (
            tuple(zip(classifier.classes, classifier.priors.tolist(), strict=True)) if classifier else None
        )
        return Fit(points, self.settings, priors, class_count=self.class_count)

    @lazy
    def estimate(self) -> Estimate | None:
        """The class Gaussians and Fisher's axes; None without training rows."""
        if not self.points.moments:
            return None
        estimate = self.cache(estimate_points, self.points, self.settings.estimator)
        flips = estimate.fisher.flips_to_follow(self.sides) if estimate.fisher else ()
        return self.cache(Estimate.flipped, estimate, flips) if flips else estimate

    @lazy
    def _estimate_or_truth(self) -> Estimate | None:
        if self.estimate or self.truth is None or self.settings.stop == "QDA":
            return self.estimate
        return self.cache(_estimate_truth, self.truth, self.settings.estimator)

    @lazy
    def model_rule(self) -> DecisionRule | None:
        """The model's own rule, whatever has been done to the axis."""
        estimate, kind = self._estimate_or_truth, self.settings.kind
        classifier: Classifier | None = self.truth
        if estimate:
            classifier = self.cache(
                kind.build, estimate, *(getattr(self.settings, name) for name in kind.options)
            )
        if classifier is None:
            return None
        priors = self.priors
        if self.truth and not self.estimate:
            priors = tuple(zip(self.truth.classes, self.truth.priors.tolist(), strict=True))
        return self.cache(_decision_rule, classifier, priors, self.settings.threshold)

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
    def is_bayes(self) -> bool:
        """Whether the rule is the best one for the true Gaussians, as it is by default without points."""
        return (
            self.rule is not None
            and not self.estimate
            and self.settings.stop == "QDA"
            and self.rule.threshold == 1
        )

    @property
    def title(self) -> str:
        if self.is_turned:
            return "Turned axis"
        if self.estimate or not self.truth:
            return self.settings.title
        return (
            "Bayes' rule for the true Gaussians"
            if self.is_bayes
            else f"{self.settings.title} on the true Gaussians"
        )

    @property
    def has_threshold(self) -> bool:
        """Whether there are two classes, either of which can win."""
        return bool(self.classifier and len(self.classes) == 2 and self.classifier.priors.all())

    @property
    def roc(self) -> Roc | None:
        return (
            self.cache(Roc.of, self.points, self.classifier) if self.estimate and self.has_threshold else None
        )

    @lazy
    def predictions(self) -> Predictions | None:
        if self.rule is None:
            return None
        gaussians = list(self.gaussians.values())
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
    classifier: Classifier, priors: tuple[tuple[int, float], ...] | None, threshold: float
) -> DecisionRule:
    """Apply the priors and the threshold. Any that cannot apply to these classes stand aside."""
    if priors is not None and any(weights := [dict(priors).get(index, 0) for index in classifier.classes]):
        classifier = classifier.with_priors(normalised_priors(weights))
    return DecisionRule(classifier, threshold if len(classifier.classes) == 2 else 1.0)
