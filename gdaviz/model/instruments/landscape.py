"""A model as a height over its plane: the densities, the scores or a posterior."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.cache import lazy
from gdaviz.model.classifiers.decision import argmax_rows
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.protocol import Classifier
from gdaviz.model.showing.display import Pair, SurfaceName

_BELOW_PEAKS, _BELOW_PASSES = 7.0, 3.0  # how far down the scores are shown
_DEEPEST = 1e4


def log_densities(classifier: GaussianClassifier, values: Floats, weighted: bool = True) -> Floats:
    """Return the (K, n) scores in full: −½ d² − ½ ln|Σ|, and with `weighted`, ln π."""
    logs = np.array([each.squared_distances(values) + each.log_det for each in classifier.gaussians])
    logs *= -0.5
    return logs + classifier.log_priors[:, None] if weighted else logs


def densities(classifier: GaussianClassifier, values: Floats, weighted: bool = True) -> Floats:
    """Return each class's (K, n) density, and with `weighted`, times its prior."""
    found: Floats = np.exp(
        (log_densities(classifier, values, weighted) - _log_volume(classifier)).clip(max=690)
    )
    return found


def _log_volume(classifier: GaussianClassifier) -> float:
    return float(classifier.gaussians[0].rank * math.log(2 * math.pi) / 2)


@dataclass(frozen=True)
class Landscape:
    """The highest of the classes' surfaces, over a rectangle whose own coordinates run from −1 to 1."""

    name: SurfaceName
    classifier: Classifier
    centre: Pair
    halves: Pair  # of its sides, in the data's units
    weighted: bool = True  # of densities
    place: int | None = None  # of the one class whose posterior is the height

    def values(self, points: Floats) -> Floats:
        values: Floats = (points.T * np.array(self.halves)[:, None] + np.array(self.centre)[:, None]).T
        return values

    def at(self, points: Floats) -> tuple[Floats, Ints]:
        """Return the height at (n, 2) points, from 0 to 1 over `limits`, and the place of the class on top.

        Scores that are too low to show have a height below 0.
        """
        scores = self._scores(self.values(points))
        on_top, (low, high) = argmax_rows(scores), self._log_limits
        if self.name == "posteriors":
            shares = self.classifier.posteriors_of(scores)
            return shares.max(axis=0) if self.place is None else shares[self.place], on_top
        highest = scores.max(axis=0)
        if self.name == "densities":
            return np.exp((highest - high).clip(-60, 0)), on_top
        return ((highest - low) / (high - low)).clip(-0.01, 1), on_top

    @property
    def limits(self) -> Pair:
        """What the heights 0 and 1 stand for."""
        if self.name == "densities":
            assert isinstance(self.classifier, GaussianClassifier)
            return 0.0, math.exp(min(self._log_limits[1] - _log_volume(self.classifier), 690))
        return self._log_limits

    def _scores(self, values: Floats) -> Floats:
        if self.name != "posteriors" and isinstance(self.classifier, GaussianClassifier):
            return log_densities(self.classifier, values, self.weighted or self.name == "scores")
        return self.classifier.scores(values)

    @lazy
    def _log_limits(self) -> Pair:
        if self.name == "posteriors":
            return 0.0, 1.0
        if not isinstance(self.classifier, GaussianClassifier):
            grid = np.array(np.meshgrid(*[np.linspace(-1, 1, 17)] * 2)).reshape(2, -1).T
            highest = self._scores(self.values(grid)).max(axis=0)
            low, high = float(highest.min()), float(highest.max())
            spread = max(high - low, 1e-6, 1e-9 * abs(high))
            return low - 0.12 * spread, low + spread
        means = np.array([each.mean for each in self.classifier.gaussians])
        peaks = self._scores(means).max(axis=0)
        # The way between each two means is in view, so that the crease is.
        ways = np.vstack([means[:1], *(np.linspace(a, b, 9) for a, b in combinations(means[:12], 2))])
        lowest = min(
            float(peaks.min()) - _BELOW_PEAKS, float(self._scores(ways).max(axis=0).min()) - _BELOW_PASSES
        )
        return max(lowest, float(peaks.max()) - _DEEPEST), float(peaks.max())
