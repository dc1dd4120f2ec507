"""What the model makes of one point, term by term."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import FARTHEST, covariance_factor
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.fit import Fit


@dataclass(frozen=True)
class ProbeReading:
    index: int  # of the class
    euclidean: float
    mahalanobis: float  # by the covariance that is drawn
    terms: tuple[float, float, float]  # −½d², −½ ln|Σ| and ln π, as the classifier has them
    score: float  # the sum of those terms; or under a rival, its log odds, fitted value or votes
    posterior: float  # NaN under a model that has none
    wins: bool
    density: float  # of the Gaussian that the classifier has


def read_probe(fit: Fit, position: Floats) -> list[ProbeReading]:
    """Return each class's distances, score and posterior at a (D,) position."""
    if fit.rule is None or np.any(fit.rule.classifier.undefined(position[None]) or False):
        return []
    classifier = fit.rule.classifier
    scores = classifier.scores(position[None])
    posteriors, winner = classifier.posteriors_of(scores)[:, 0], fit.rule.choose(scores)[0]
    scores = classifier.shown_scores(position[None])
    found = []
    for place, (index, drawn) in enumerate(fit.gaussians.items()):
        offset = position - drawn.mean
        used = classifier.gaussians[place] if isinstance(classifier, GaussianClassifier) else drawn
        if len(offset) <= 2:  # as the contours are drawn, also across a direction that is not scored
            arms = covariance_factor(drawn.covariance)
            scale = np.abs(arms).max(axis=1)
            z = np.linalg.lstsq(arms / scale[:, None], offset / scale)[0].clip(-FARTHEST, FARTHEST)
        else:
            z = drawn.whiten(position[None])[:, 0]
        squared = float(used.squared_distances(position[None])[0])
        terms = -squared / 2, -used.log_det / 2, float(classifier.log_priors[place])
        wins = bool(index == winner)
        score = sum(terms) if fit.is_gaussian else float(scores[place, 0])
        posterior = float(posteriors[place]) if classifier.has_posteriors else math.nan
        density = math.exp(min(sum(terms[:2]) - used.rank * math.log(math.tau) / 2, 700))
        found.append(
            ProbeReading(index, math.hypot(*offset), math.hypot(*z), terms, score, posterior, wins, density)
        )
    return found
