"""How often a rule is really wrong, where the classes' true Gaussians are known."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.gaussian import covariance_factor
from gdaviz.model.geometry.field import ScoreField, where_ahead

_REACH = 9.0  # standard deviations; less than 1e-17 of a Gaussian lies beyond
_JUMP, _FINER = 0.1, 64


def true_error(rule: DecisionRule, truth: GaussianClassifier, rays: int = 720) -> float:
    """Return the chance that the rule is wrong about a fresh 2-D point from the truth.

    Along a ray from a whitened class's mean, the stretches that the class wins are roots of quadratics,
    and the mass out to radius r is 1 − exp(−r²/2). Only the sum over the rays' angles is numerical.
    """
    step, right = 2 * np.pi / rays, 0.0
    angles = (np.arange(rays) + 0.5) * step
    for index, gaussian, prior in zip(truth.classes, truth.gaussians, truth.priors, strict=True):
        field = ScoreField.of(rule, gaussian.mean, covariance_factor(gaussian.covariance))
        if index in field.classes:
            won = _mass_won(field, index, angles)
            # A boundary close to the mean makes the mass jump between two rays, so their sectors get more.
            jumps = np.abs(won - np.roll(won, 1)) > _JUMP
            if len(rough := np.flatnonzero(jumps | np.roll(jumps, -1))):
                finer = angles[rough, None] + step * ((np.arange(_FINER) + 0.5) / _FINER - 0.5)
                won[rough] = _mass_won(field, index, finer.ravel()).reshape(-1, _FINER).mean(axis=1)
            right += float(prior * won.mean())
    return max(0.0, 1 - right)


@lru_cache(maxsize=4)
def bayes_error(truth: GaussianClassifier) -> float:
    return true_error(DecisionRule(truth), truth)


def _mass_won(field: ScoreField, index: int, angles: Floats) -> Floats:
    """Return the share of each ray's probability on which that class wins."""
    ends = _REACH * np.column_stack([np.cos(angles), np.sin(angles)])
    margins = field.margins(np.zeros_like(ends), ends, np.full(len(ends), field.classes.index(index)))
    ray, first, last = where_ahead(margins)
    mass = np.exp(-0.5 * (_REACH * first) ** 2) - np.exp(-0.5 * (_REACH * last) ** 2)
    return np.bincount(ray, mass, len(ends)).astype(float)
