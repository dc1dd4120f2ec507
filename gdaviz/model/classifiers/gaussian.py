"""Bayes' rule over Gaussian classes."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Floats, projected, within
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.gaussian import EPSILON, FARTHEST, Gaussian
from gdaviz.model.basics.matrices import LowRank, dense
from gdaviz.model.basics.parallel import each_of
from gdaviz.model.classifiers.gaussian_script import gaussian_script
from gdaviz.model.classifiers.parts import Script
from gdaviz.model.classifiers.protocol import Boundary, QuadraticClassifier
from gdaviz.model.estimation.estimate import Estimate

_ALIKE = 1e-12  # in standard deviations
_LARGEST = 1e70  # keeps a plane's coefficients, and products of two of them, finite


@dataclass(frozen=True, eq=False)
class GaussianClassifier(QuadraticClassifier):
    """A Gaussian for each class. QDA, LDA and Fisher's model differ only in how those were estimated."""

    classes: tuple[int, ...]
    gaussians: tuple[Gaussian, ...]
    priors: Floats

    @lazy
    def is_linear(self) -> bool:
        first, *others = (each.whitener for each in self.gaussians)
        if isinstance(first, LowRank):
            return all(each is first for each in others)
        return all(each is first or np.array_equal(dense(each), first) for each in others)

    @lazy
    def constants(self) -> Floats:
        """−½ ln|Σ| + ln π, less a term that all classes share."""
        log_dets = np.array([each.log_det for each in self.gaussians])
        constants: Floats = self.log_priors - 0.5 * (log_dets - log_dets[0])
        return constants

    @lazy
    def linear_terms(self) -> tuple[Floats, Floats]:
        """With one covariance, the evidence is (x − first mean) @ slopes + offsets: (D, K) and (K,)."""
        # Leaving the shared square out keeps far points exact.
        first = self.gaussians[0]
        means = first.whiten(np.array([each.mean for each in self.gaussians]))
        return first.whitener @ means, -0.5 * np.square(means).sum(axis=0)

    def evidence(self, values: Floats) -> Floats:
        if self.is_linear:
            slopes, offsets = self.linear_terms
            with np.errstate(over="ignore", invalid="ignore"):
                linear = within(projected(values, self.gaussians[0].mean, slopes), FARTHEST**2)
            linear += offsets[:, None]
            return linear
        size = values.size * values.shape[1]
        evidence = np.array(each_of(lambda each: each.squared_distances(values), self.gaussians, size))
        evidence *= -0.5
        return evidence

    def plane_terms(self, origin: Floats, basis: Floats) -> list[tuple[float, ...]]:
        terms = []
        for each in self.gaussians:
            steps = within(each.whitener.T @ basis, _LARGEST)
            if self.is_linear:
                square, towards = (0.0, 0.0, 0.0), each.mean - self.gaussians[0].mean
            else:
                (xx, xy), (_, yy) = (steps.T @ steps).tolist()
                square, towards = (-xx / 2, -xy, -yy / 2), each.mean - origin
            terms.append((*square, *(within(towards @ each.whitener, _LARGEST) @ steps).tolist()))
        return terms

    def boundary(self, a: int, b: int) -> Boundary:
        first, second = self.gaussians[a], self.gaussians[b]
        prior_term = float(self.log_priors[a]) - float(self.log_priors[b])
        if self.is_linear:
            w = first.whitener @ (first.whitener.T @ (first.mean - second.mean))
            return Boundary.flat(w, prior_term - float(w @ (first.mean + second.mean)) / 2)
        za, zb = (np.clip(each.mean @ each.whitener, -FARTHEST, FARTHEST) for each in (first, second))
        return Boundary(
            (second.precision - first.precision) / 2,
            first.whitener @ za - second.whitener @ zb,
            prior_term + float(zb @ zb - za @ za + second.log_det - first.log_det) / 2,
        )

    def python(self) -> Script:
        return gaussian_script(self.gaussians, self.linear_terms if self.is_linear else None)

    def along(self, axes: Floats) -> GaussianClassifier:
        """Return LDA on the scores of (D, k) axes that are white within the classes."""
        return replace(self, gaussians=tuple(replace(g, whitener=axes, log_det=0.0) for g in self.gaussians))

    def without_rounding(self) -> GaussianClassifier:
        """Merge Gaussians that differ only by rounding, so that noise draws no boundary."""
        gaussians, means = list(self.gaussians), np.array([each.mean for each in self.gaussians])
        for index, each in enumerate(self.gaussians[1:], 1):
            gaps = np.abs((means[:index] - each.mean) @ each.whitener).max(axis=1, initial=0)
            rounding = 4 * EPSILON * each.mean_sizes.max(initial=0)
            for earlier in np.flatnonzero(gaps <= max(_ALIKE, rounding)).tolist():
                if _same_spread(gaussians[earlier], each):
                    gaussians[index] = gaussians[earlier]
                    break
        return replace(self, gaussians=tuple(gaussians))


def _same_spread(first: Gaussian, second: Gaussian) -> bool:
    if first.whitener is second.whitener:
        return True
    if isinstance(first.covariance, LowRank):
        return False
    scale = np.sqrt(np.diag(first.covariance))
    close = np.abs(first.covariance - dense(second.covariance)) <= _ALIKE * scale * scale[:, None]
    return bool(close.all()) and abs(first.log_det - second.log_det) < 1e-3


def gaussian_classifier(estimate: Estimate) -> GaussianClassifier:
    """Build Bayes' rule for the estimated Gaussians, with the classes' shares of the rows as priors."""
    gaussians = estimate.gaussians
    if estimate.fisher is None:  # the means are equal, but for rounding
        gaussians = tuple(replace(each, mean=gaussians[0].mean) for each in gaussians)
    return GaussianClassifier(estimate.classes, gaussians, estimate.shares).without_rounding()


def nearest_mean_classifier(estimate: Estimate) -> GaussianClassifier:
    """Build Bayes' rule with equal priors, which for one shared sphere chooses the nearest mean."""
    count = len(estimate.classes)
    return gaussian_classifier(estimate).with_priors(np.full(count, 1 / count))


def fisher_classifier(estimate: Estimate, axes: int) -> GaussianClassifier:
    """Build LDA on the scores of the first Fisher axes."""
    if estimate.fisher is None:
        return gaussian_classifier(estimate)
    unprojected = GaussianClassifier(estimate.classes, estimate.gaussians, estimate.shares)
    return unprojected.along(estimate.fisher.axes[:, :axes]).without_rounding()
