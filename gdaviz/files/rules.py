"""A fitted rule as it is stored: in a scene's pinned boundaries, and in a parameter file."""

from typing import Annotated

import numpy as np
from msgspec import Meta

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
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.gaussian import Gaussian


class FactorisedRecord(Record, frozen=True):
    """A class as it is scored. Its covariance alone would lose the digits that a thin class needs."""

    index: ClassIndex
    prior: Share
    mean: list[Coordinate]
    covariance: list[list[Variance]]
    whitener: list[list[Factor]]
    log_det: LogDeterminant


class RuleRecord(Record, frozen=True):
    classes: Annotated[list[FactorisedRecord], Meta(min_length=1)]
    threshold: Threshold = 1.0

    @staticmethod
    def of(rule: DecisionRule) -> "RuleRecord":
        scorer = rule.classifier
        assert isinstance(scorer, GaussianClassifier)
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
        return RuleRecord(classes, rule.threshold)

    def restored(self, dimension: int) -> DecisionRule:
        indices, priors = [each.index for each in self.classes], [each.prior for each in self.classes]
        require(indices == sorted(set(indices)), "A rule must list its classes once each, in order.")
        require(abs(sum(priors) - 1) < 1e-6, "The priors must add up to 1.")
        gaussians = tuple(
            Gaussian(
                vector(each.mean, dimension, "Each mean"),
                matrix(each.covariance, dimension, dimension, "Each covariance"),
                matrix(each.whitener, dimension, None, "Each whitener"),
                each.log_det,
            )
            for each in self.classes
        )
        classifier = GaussianClassifier(tuple(indices), gaussians, np.array(priors))
        return DecisionRule(classifier, self.threshold if len(indices) == 2 else 1.0)
