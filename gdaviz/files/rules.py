"""A fitted rule as it is stored: in a scene's pinned boundaries, and in a parameter file."""

from collections.abc import Iterable
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, field

from gdaviz.files.json_files import plain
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
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.matrices import dense
from gdaviz.model.basics.wording import quoted_list
from gdaviz.model.classifiers.decision import DecisionRule, threshold_costs
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.classifiers.parts import Stored
from gdaviz.model.classifiers.protocol import Classifier, Rival

CostValue = Annotated[float, Meta(ge=0)]


class FactorisedRecord(Record, frozen=True):
    """A class as it is scored. Its covariance alone would lose the digits that a thin class needs."""

    index: ClassIndex
    prior: Share
    mean: list[Coordinate]
    covariance: list[list[Variance]]
    whitener: list[list[Factor]]
    log_det: LogDeterminant


# Its "model", "indices" and "priors", and then whatever that model's own record holds.
RivalRecord = dict[str, Any]


class RuleRecord(Record, frozen=True):
    """Either `classes`, which are Gaussians, or a `rival`."""

    classes: list[FactorisedRecord] = field(default_factory=list)
    threshold: Threshold = 1.0
    costs: list[list[CostValue]] | None = None
    reject_cost: CostValue | None = None
    rival: RivalRecord | None = None

    @staticmethod
    def of(rule: DecisionRule) -> "RuleRecord":
        scorer, threshold = rule.classifier, rule.threshold or 1.0
        costs = None if rule.costs is None else rule.costs.tolist()
        if not isinstance(scorer, GaussianClassifier):
            return RuleRecord([], threshold, costs, rule.reject_cost, rival_record(scorer, rule.classes))
        classes = [
            FactorisedRecord(
                index,
                prior,
                each.mean.tolist(),
                dense(each.covariance).tolist(),
                dense(each.whitener).tolist(),
                each.log_det,
            )
            for index, prior, each in zip(rule.classes, scorer.priors.tolist(), scorer.gaussians, strict=True)
        ]
        return RuleRecord(classes, threshold, costs, rule.reject_cost)

    def restored(self, dimension: int, gaussians: tuple[Gaussian, ...] = ()) -> DecisionRule:
        """Rebuild the rule, with its own Gaussians unless others are given."""
        classifier = _rival(self.rival, dimension) if self.rival else self._gaussian(dimension, gaussians)
        if not classifier.has_posteriors:
            return DecisionRule(classifier)
        count = len(classifier.classes)
        costs = threshold_costs(self.threshold) if count == 2 else None
        if self.costs is not None:
            costs = matrix(self.costs, count, count, "The costs")
        return DecisionRule(classifier, costs, self.reject_cost)

    def _gaussian(self, dimension: int, gaussians: tuple[Gaussian, ...]) -> Classifier:
        indices, priors = (
            [each.index for each in self.classes],
            np.array([each.prior for each in self.classes]),
        )
        _check_classes(indices, priors)
        gaussians = gaussians or tuple(
            Gaussian(
                vector(each.mean, dimension, "Each mean"),
                matrix(each.covariance, dimension, dimension, "Each covariance"),
                matrix(each.whitener, dimension, None, "Each whitener"),
                each.log_det,
            )
            for each in self.classes
        )
        return GaussianClassifier(tuple(indices), gaussians, priors)


def rival_record(classifier: Classifier, indices: Iterable[int]) -> RivalRecord:
    """Store a classifier that is not made of Gaussians, with those numbers for its classes."""
    assert isinstance(classifier, Rival)
    model = next(key for key, kind in MODELS.items() if kind.rival is type(classifier))
    shared = {"model": model, "indices": list(indices), "priors": classifier.priors}
    stored: RivalRecord = plain(shared | classifier.record())
    return stored


def _rival(record: RivalRecord, dimension: int) -> Classifier:
    rival = next((kind.rival for key, kind in MODELS.items() if key == record.get("model")), None)
    if rival is None:
        raise InputError("A rule names no model that this gdaviz has.")
    stored = Stored(record)
    indices = stored.whole("indices", None, below=MAX_CLASSES).tolist()
    priors = stored.array("priors", len(indices), least=0)
    _check_classes(indices, priors)
    classifier = rival.restored(tuple(indices), priors, dimension, stored)
    unknown = record.keys() - {"model", "indices", "priors"} - classifier.record().keys()
    require(not unknown, f"A rule has an unknown field: {quoted_list(sorted(unknown))}.")
    return classifier


def _check_classes(indices: list[int], priors: Floats) -> None:
    require(indices and indices == sorted(set(indices)), "A rule must list its classes once each, in order.")
    require(abs(priors.sum() - 1) < 1e-6, "The priors must add up to 1.")
