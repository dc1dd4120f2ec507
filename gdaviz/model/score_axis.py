"""The plane seen along one direction: Fisher's, or one turned by hand."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.classifier import Classifier
from gdaviz.model.fisher import FisherAxes
from gdaviz.model.fitting import Fit
from gdaviz.model.gaussian import Gaussian, root
from gdaviz.model.moments import merge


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
        return replace(
            self.classifier, gaussians=tuple(Gaussian(m, unit, unit, 0.0) for m in self.means[:, None])
        )


def mean_difference(fit: Fit) -> Floats:
    """From the first mean to the second; with more classes, the direction in which the means differ most."""
    means = np.array([each.mean for each in fit.moments])
    direction: Floats = np.linalg.svd(means - means.mean(axis=0))[2][0]
    return direction


def first_component(fit: Fit) -> Floats:
    direction: Floats = np.linalg.eigh(merge(fit.moments).scatter)[1][:, -1]
    return direction
