"""A fitted rule as it is stored: in a scene's pinned boundaries, and in a parameter file."""

from collections.abc import Iterable
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, field

from gdaviz.files.records import (
    ClassIndex,
    Coordinate,
    Factor,
    LogDeterminant,
    Record,
    Share,
    Threshold,
    Variance,
    matrix,
    require,
    vector,
)
from gdaviz.model.arrays import Floats
from gdaviz.model.classifiers.decision import DecisionRule, threshold_costs
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.linear import LeastSquares, LinearClassifier
from gdaviz.model.classifiers.logistic import LogisticRegression
from gdaviz.model.classifiers.neighbours import NearestNeighbours, Voters
from gdaviz.model.classifiers.protocol import Classifier
from gdaviz.model.gaussian import Gaussian

CostValue = Annotated[float, Meta(ge=0)]


class FactorisedRecord(Record, frozen=True):
    """A class as it is scored. Its covariance alone would lose the digits that a thin class needs."""

    index: ClassIndex
    prior: Share
    mean: list[Coordinate]
    covariance: list[list[Variance]]
    whitener: list[list[Factor]]
    log_det: LogDeterminant


class RivalRecord(Record, frozen=True, kw_only=True):
    indices: Annotated[list[ClassIndex], Meta(min_length=1)]
    priors: list[Share]


class LinearRecord(RivalRecord, frozen=True, tag_field="model", tag="logistic"):
    """Class k scores intercepts[k] + slopes[k] · (x − centre) + ln(priors[k] / shares[k])."""

    shares: list[Annotated[float, Meta(ge=1e-9, le=1)]]
    centre: list[Coordinate]
    slopes: list[list[Factor]]
    intercepts: list[Factor]


class LeastSquaresRecord(LinearRecord, frozen=True, tag="least-squares"):
    pass


class NeighboursRecord(RivalRecord, frozen=True, tag_field="model", tag="knn"):
    """The training rows, which are all that this model is."""

    neighbours: Annotated[int, Meta(ge=1)]
    standardise: bool
    values: list[list[Coordinate]]
    places: list[ClassIndex]  # each row's class, by its place in `indices`


AnyRival = LinearRecord | LeastSquaresRecord | NeighboursRecord


class RuleRecord(Record, frozen=True):
    """Either `classes`, which are Gaussians, or a `rival`."""

    classes: list[FactorisedRecord] = field(default_factory=list)
    threshold: Threshold = 1.0
    costs: list[list[CostValue]] | None = None
    reject: Share = 0.0
    rival: AnyRival | None = None

    @staticmethod
    def of(rule: DecisionRule) -> "RuleRecord":
        scorer, threshold = rule.classifier, rule.threshold or 1.0
        costs = None if rule.costs is None else rule.costs.tolist()
        if not isinstance(scorer, GaussianClassifier):
            return RuleRecord([], threshold, costs, rule.reject, rival_record(scorer, rule.classes))
        classes = [
            FactorisedRecord(
                index,
                prior,
                each.mean.tolist(),
                each.covariance.tolist(),
                each.whitener.tolist(),
                each.log_det,
            )
            for index, prior, each in zip(rule.classes, scorer.priors.tolist(), scorer.gaussians, strict=True)
        ]
        return RuleRecord(classes, threshold, costs, rule.reject)

    def restored(self, dimension: int, gaussians: tuple[Gaussian, ...] = ()) -> DecisionRule:
        """Rebuild the rule, with its own Gaussians unless others are given."""
        rival = self.rival
        indices = rival.indices if rival else [each.index for each in self.classes]
        priors = vector(
            rival.priors if rival else [each.prior for each in self.classes], len(indices), "The priors"
        )
        require(
            indices and indices == sorted(set(indices)), "A rule must list its classes once each, in order."
        )
        require(abs(priors.sum() - 1) < 1e-6, "The priors must add up to 1.")
        count = len(indices)
        costs = threshold_costs(self.threshold) if count == 2 else None
        costs = costs if self.costs is None else matrix(self.costs, count, count, "The costs")
        if rival:
            classifier = _rival(rival, priors, dimension)
            return (
                DecisionRule(classifier, costs, self.reject)
                if classifier.has_posteriors
                else DecisionRule(classifier)
            )
        gaussians = gaussians or tuple(
            Gaussian(
                vector(each.mean, dimension, "Each mean"),
                matrix(each.covariance, dimension, dimension, "Each covariance"),
                matrix(each.whitener, dimension, None, "Each whitener"),
                each.log_det,
            )
            for each in self.classes
        )
        return DecisionRule(GaussianClassifier(tuple(indices), gaussians, priors), costs, self.reject)


def rival_record(classifier: Classifier, indices: Iterable[int]) -> AnyRival:
    """Store a classifier that is not made of Gaussians, with those numbers for its classes."""
    shared: dict[str, Any] = {"indices": list(indices), "priors": classifier.priors.tolist()}
    if isinstance(classifier, NearestNeighbours):
        voters = classifier.voters
        values, places = voters.values.tolist(), voters.places.tolist()
        return NeighboursRecord(voters.count, voters.standardise, values, places, **shared)
    assert isinstance(classifier, LinearClassifier)
    arrays = classifier.shares, classifier.centre, classifier.slopes.T, classifier.intercepts
    kind = LinearRecord if classifier.has_posteriors else LeastSquaresRecord
    return kind(*(each.tolist() for each in arrays), **shared)


def _rival(stored: AnyRival, priors: Floats, dimension: int) -> Classifier:
    classes, count = tuple(stored.indices), len(stored.indices)
    if isinstance(stored, NeighboursRecord):
        require(
            set(stored.places) == set(range(count)), "Each class of a rule must have rows, and no other may."
        )
        values, places = (
            matrix(stored.values, len(stored.places), dimension, "The rows"),
            np.array(stored.places, np.int8),
        )
        voters = Voters(values, places, min(stored.neighbours, len(places)), stored.standardise)
        return NearestNeighbours(classes, priors, voters)
    kind = LeastSquares if isinstance(stored, LeastSquaresRecord) else LogisticRegression
    return kind(
        classes,
        priors,
        vector(stored.shares, count, "The shares"),
        vector(stored.centre, dimension, "The centre"),
        matrix(stored.slopes, count, dimension, "The slopes").T,
        vector(stored.intercepts, count, "The intercepts"),
    )
