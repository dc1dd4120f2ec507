"""The plane seen along one direction: Fisher's, or one turned by hand."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.classifier import Classifier
from gdaviz.model.estimation.fisher import FisherAxes
from gdaviz.model.estimation.fitting import Fit
from gdaviz.model.estimation.moments import merge
from gdaviz.model.gaussian import Gaussian, root


@dataclass(frozen=True, eq=False)
class ScoreAxis:
    fit: Fit
    fisher: FisherAxes
    weights: Floats  # (D,), scaled to unit variance within the classes
    by_hand: bool

    @staticmethod
    def of(fit: Fit, direction: Floats | None = None) -> ScoreAxis | None:
        if fit.fisher is None:
            return None
        if direction is None:
            return ScoreAxis(fit, fit.fisher, fit.fisher.axes[:, 0], by_hand=False)
        deviation = np.linalg.norm(direction @ root(fit.fisher_pooled.gaussian.covariance))
        return ScoreAxis(fit, fit.fisher, direction / deviation, by_hand=True)

    def scores(self, values: Floats) -> Floats:
        return (values - self.fisher.centre) @ self.weights

    @property
    def cuts(self) -> list[float]:
        """The scores at which the rule changes its mind. Each class's score is a line; the top one wins."""
        rule = self.fit.classifier
        slopes = self.scores(np.array([each.mean for each in rule.gaussians]))
        offsets = rule.log_priors - rule.handicaps - np.square(slopes) / 2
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
        return self.scores(np.array([each.mean for each in self.fit.moments]))

    @cached_property
    def phi_terms(self) -> tuple[float, float]:
        """Φ's numerator and denominator, for the direction at unit length."""
        numerator, denominator = self.fisher.phi_terms(self.weights[None] / np.linalg.norm(self.weights))
        return float(numerator[0]), float(denominator[0])

    @property
    def phi(self) -> float:
        return self.phi_terms[0] / self.phi_terms[1]

    @cached_property
    def classifier(self) -> Classifier:
        """Fisher's rule on this axis, for points of the plane."""
        unprojected = replace(self.fit.classifier, gaussians=self.fit.gaussians)
        return unprojected.along(self.weights[:, None]).without_rounding()

    @cached_property
    def on_scores(self) -> Classifier:
        """The same rule, for scores."""
        unit = np.ones((1, 1))
        means = self.scores(np.array([each.mean for each in self.classifier.gaussians]))
        gaussians = tuple(Gaussian(mean, unit, unit, 0.0) for mean in means[:, None])
        return replace(self.classifier, gaussians=gaussians).without_rounding()


def mean_difference(fit: Fit) -> Floats:
    """From the first mean to the second; with more classes, the direction in which the means differ most."""
    means = np.array([each.mean for each in fit.moments])
    direction: Floats = np.linalg.svd(means - means.mean(axis=0))[2][0]
    return direction


def first_component(fit: Fit) -> Floats:
    direction: Floats = np.linalg.eigh(merge(fit.moments).scatter)[1][:, -1]
    return direction
