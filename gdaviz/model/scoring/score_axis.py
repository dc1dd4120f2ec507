"""The plane seen along one direction: Fisher's, or one turned by hand."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdaviz.model.basics.arrays import Floats, projected
from gdaviz.model.basics.gaussian import covariance_factor
from gdaviz.model.basics.matrices import dense
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.estimation.fisher import FisherAxes


@dataclass(frozen=True, eq=False)
class ScoreAxis:
    estimate: Estimate
    fisher: FisherAxes
    weights: Floats  # (D,), scaled to unit variance within the classes
    by_hand: bool
    like: DecisionRule  # whose priors, costs and reject level it takes

    @staticmethod
    def of(estimate: Estimate, like: DecisionRule, direction: tuple[float, float] | None) -> ScoreAxis | None:
        if estimate.fisher is None:
            return None
        if direction is None:
            return ScoreAxis(estimate, estimate.fisher, estimate.fisher.axes[:, 0], False, like)
        unit = np.array(direction) / math.hypot(*direction)
        deviation = np.linalg.norm(unit @ covariance_factor(estimate.fisher_pooled.gaussian.covariance))
        return ScoreAxis(estimate, estimate.fisher, unit / deviation, True, like)

    def scores(self, values: Floats) -> Floats:
        if values.ndim == 1:
            return (values - self.fisher.centre) @ self.weights
        return np.asarray(projected(values, self.fisher.centre, self.weights[:, None])[0])

    @property
    def cuts(self) -> list[float]:
        """The scores at which the rule changes its mind. Each class's score is a line; the top one wins."""
        slopes, rule = self.means.round(10), self.like  # means that differ by rounding alone have no cut
        assert rule.decision_offsets is not None
        offsets = rule.classifier.log_priors - rule.decision_offsets - np.square(slopes) / 2
        lines = sorted(
            (m, c) for m, c in zip(slopes.tolist(), offsets.tolist(), strict=True) if c > -math.inf
        )
        on_top: list[tuple[float, float, float]] = []  # slope, offset, and from where
        for slope, offset in dict(lines).items():
            start = -math.inf
            while on_top and (start := (on_top[-1][1] - offset) / (slope - on_top[-1][0])) <= on_top[-1][2]:
                on_top.pop()
            on_top.append((slope, offset, start))
        return [start for _, _, start in on_top[1:]]

    @cached_property
    def means(self) -> Floats:
        return self.scores(np.array([each.mean for each in self.estimate.moments]))

    @cached_property
    def phi_terms(self) -> tuple[float, float]:
        """Φ's numerator and denominator, for the direction at unit length."""
        numerator, denominator = self.fisher.phi_terms(self.weights[None] / np.linalg.norm(self.weights))
        return float(numerator[0]), float(denominator[0])

    @property
    def phi(self) -> float:
        return self.phi_terms[0] / self.phi_terms[1]

    @cached_property
    def rule(self) -> DecisionRule:
        """Fisher's rule on this axis, for points with all the features."""
        unprojected = GaussianClassifier(
            self.estimate.classes, self.estimate.gaussians, self.like.classifier.priors
        )
        return replace(self.like, classifier=unprojected.along(self.weights[:, None]).without_rounding())

    def class_scores(self, scores: Floats) -> Floats:
        """Return the (K, n) log posteriors, less a shared term, at (n,) scores on this axis."""
        means = self.means[:, None]
        logs: Floats = means * (scores - means / 2) + self.like.classifier.log_priors[:, None]
        return logs

    def log_ratio(self, score: float) -> float:
        """Return the log odds of the first of two classes, at that score."""
        (first, second), priors = self.means.tolist(), self.like.classifier.log_priors
        return float((first - second) * (score - (first + second) / 2) + priors[0] - priors[1])


def mean_difference(estimate: Estimate) -> Floats:
    """Return the direction in which the class means differ most."""
    means = np.array([each.mean for each in estimate.moments])
    direction: Floats = np.linalg.svd(means - means.mean(axis=0))[2][0]
    return direction


def first_component(estimate: Estimate) -> Floats:
    direction: Floats = np.linalg.eigh(dense(estimate.total.scatter))[1][:, -1]
    return direction
