"""What the model makes of one point, term by term."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Floats
from gdaviz.model.gaussian import FARTHEST, root


@dataclass(frozen=True)
class Reading:
    index: int  # of the class
    euclidean: float
    mahalanobis: float  # by the covariance that is drawn
    terms: tuple[float, float, float]  # −½d², −½ ln|Σ| and ln π, as the classifier has them
    posterior: float
    wins: bool

    @property
    def score(self) -> float:
        return sum(self.terms)


def read_probe(analysis: Analysis, position: Floats) -> list[Reading]:
    classifier = analysis.classifier
    if classifier is None:
        return []
    posteriors, winner = classifier.posteriors(position[None])[0], classifier.decide(position[None])[0]
    found = []
    for place, (index, drawn) in enumerate(analysis.gaussians.items()):
        offset, used = position - drawn.mean, classifier.gaussians[place]
        arms = root(drawn.covariance)
        scale = np.abs(arms).max(axis=1)
        z = np.linalg.lstsq(arms / scale[:, None], offset / scale)[0].clip(-FARTHEST, FARTHEST)
        squared = float(used.squared_distances(position[None])[0])
        terms = -squared / 2, -used.log_det / 2, float(classifier.log_priors[place])
        wins = bool(index == winner)
        found.append(
            Reading(index, math.hypot(*offset), math.hypot(*z), terms, float(posteriors[place]), wins)
        )
    return found
