"""Bayes' rule over Gaussian classes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.errors import InputError
from gdaviz.model.gaussian import EPSILON, FARTHEST, Gaussian

_ALIKE = 1e-12  # in standard deviations


@dataclass(frozen=True, eq=False)
class Boundary:
    """f(x) = xᵀWx + wᵀx + w0, positive for the first of two classes."""

    W: Floats
    w: Floats
    w0: float  # not finite where a prior is 0


@dataclass(frozen=True, eq=False)
class Classifier:
    """Scores are (K, n), a row for each Gaussian; `classes` says which class each of those is."""

    classes: tuple[int, ...]
    gaussians: tuple[Gaussian, ...]
    priors: Floats
    threshold: float = 1.0  # counts with two classes only

    @cached_property
    def is_linear(self) -> bool:
        first = self.gaussians[0].whitener
        return all(each.whitener is first or np.array_equal(each.whitener, first) for each in self.gaussians)

    @cached_property
    def log_priors(self) -> Floats:
        return np.array([math.log(prior) if prior else -math.inf for prior in self.priors])

    @cached_property
    def handicaps(self) -> Floats:
        """What the threshold takes from each score before the largest wins."""
        return (
            np.array([math.log(self.threshold), 0]) if len(self.classes) == 2 else np.zeros_like(self.priors)
        )

    @cached_property
    def constants(self) -> Floats:
        """−½ ln|Σ| + ln π, less a term that all classes share."""
        log_dets = np.array([each.log_det for each in self.gaussians])
        constants: Floats = self.log_priors - 0.5 * (log_dets - log_dets[0])
        return constants

    def scores(self, values: Floats) -> Floats:
        """g_k(x) for (n, D) values, less a term that all classes share."""
        if self.is_linear:
            # Leaving the shared square out keeps far points exact.
            first = self.gaussians[0]
            means = first.whiten(np.array([each.mean for each in self.gaussians]))
            offsets = self.constants - 0.5 * np.square(means).sum(axis=0)
            linear: Floats = means.T @ first.whiten(values) + offsets[:, None]
            return linear
        scores = np.empty((len(self.gaussians), len(values)))
        for row, each in zip(scores, self.gaussians, strict=True):
            np.multiply(each.squared_distances(values), -0.5, out=row)
        scores += self.constants[:, None]
        return scores

    def posteriors(self, values: Floats) -> Floats:
        """(n, K)."""
        return softmax(self.scores(values)).T

    def decide(self, values: Floats) -> Ints:
        """The winning class of each row."""
        return np.array(self.classes, dtype=np.int8)[leaders(self.scores(values) - self.handicaps[:, None])]

    def boundary(self, a: int, b: int) -> Boundary:
        """Between the classifier's a-th and b-th classes, in the data's own units."""
        first, second = self.gaussians[a], self.gaussians[b]
        prior_term = float(self.log_priors[a]) - float(self.log_priors[b])
        if self.is_linear:
            w = first.whitener @ (first.whitener.T @ (first.mean - second.mean))
            return Boundary(
                np.zeros((len(w), len(w))), w, prior_term - float(w @ (first.mean + second.mean)) / 2
            )
        za, zb = (np.clip(each.mean @ each.whitener, -FARTHEST, FARTHEST) for each in (first, second))
        return Boundary(
            (second.whitener @ second.whitener.T - first.whitener @ first.whitener.T) / 2,
            first.whitener @ za - second.whitener @ zb,
            prior_term + float(zb @ zb - za @ za + second.log_det - first.log_det) / 2,
        )

    def along(self, axes: Floats) -> Classifier:
        """LDA on the scores of (D, k) axes that are white within the classes."""
        return replace(self, gaussians=tuple(replace(g, whitener=axes, log_det=0.0) for g in self.gaussians))

    def without_rounding(self) -> Classifier:
        """Gaussians that differ only by rounding are made the same, so that noise draws no boundary."""
        gaussians, means = list(self.gaussians), np.array([each.mean for each in self.gaussians])
        for index, each in enumerate(self.gaussians[1:], 1):
            gaps = np.abs((means[:index] - each.mean) @ each.whitener).max(axis=1, initial=0)
            rounding = 4 * EPSILON * (np.abs(each.mean) @ np.abs(each.whitener)).max(initial=0)
            for earlier in np.flatnonzero(gaps <= max(_ALIKE, rounding)).tolist():
                if _same_spread(gaussians[earlier], each):
                    gaussians[index] = gaussians[earlier]
                    break
        return replace(self, gaussians=tuple(gaussians))


def _same_spread(first: Gaussian, second: Gaussian) -> bool:
    if first.whitener is second.whitener:
        return True
    scale = np.sqrt(np.diag(first.covariance))
    close = np.abs(first.covariance - second.covariance) <= _ALIKE * scale * scale[:, None]
    return bool(close.all()) and abs(first.log_det - second.log_det) < 1e-3


def softmax(scores: Floats) -> Floats:
    shares: Floats = np.exp(scores - scores.max(axis=0))
    shares /= shares.sum(axis=0)
    return shares


def leaders(scores: Floats) -> Ints:
    """The row of each column's largest score, the earliest on a tie. Far quicker than argmax down rows."""
    best, leader = scores[0].copy(), np.zeros(scores.shape[1:], np.int8)
    for index in range(1, len(scores)):
        np.maximum(leader, (scores[index] > best).view(np.int8) * np.int8(index), out=leader)
        np.maximum(best, scores[index], out=best)
    return leader


def normalised_priors(weights: Sequence[float]) -> Floats:
    priors = np.array(weights, dtype=float)
    if not np.all(np.isfinite(priors) & (priors >= 0)):
        raise InputError("A prior must be a number, and cannot be negative.")
    if not priors.any():
        raise InputError("At least one prior must be above 0.")
    priors /= priors.max()
    priors /= priors.sum()
    return priors
