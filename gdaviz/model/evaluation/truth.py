"""How often a rule is really wrong, where the classes' true Gaussians are known.

Each true Gaussian is whitened, and rays are followed from its mean. Along a ray all scores are quadratics, so
the stretches that a class wins are found exactly, and that from radius a to b holds exp(−a²/2) − exp(−b²/2)
of the ray's probability. Only the average over the rays is approximate; where neighbours differ much, they
are refined. Where the boundaries are no conics, the points of a Fibonacci lattice are classified instead.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import Job, Progress
from gdaviz.model.basics.gaussian import Gaussian, covariance_factor
from gdaviz.model.classifiers.decision import REJECTED, DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.fit import Fit
from gdaviz.model.geometry.field import ScoreField, where_ahead

_REACH = 9.0  # standard deviations; less than 1e-17 of a Gaussian lies beyond
_JUMP, _FINER = 0.1, 64
_RAYS, _ROUGH_RAYS = 720, 90
_LATTICE, _ROUGH_LATTICE = (75_025, 121_393), (1_597, 2_584)  # neighbours among Fibonacci's numbers
_MOST_LIVE = 4  # classes whose true error can follow a drag; each takes about a third of a millisecond


class TrueOutcome(NamedTuple):
    """What happens to a fresh point from the true Gaussians."""

    error: float  # the chance that it is given a wrong class
    rejected: float  # the chance that it is given none
    risk: float  # its expected cost
    missed: tuple[float, ...]  # for each true class, the chance that a point of it is given a wrong class


def true_outcome(
    rule: DecisionRule, truth: GaussianClassifier, costs: Floats | None = None, rough: bool = False
) -> TrueOutcome:
    """Integrate a rule over 1-D or 2-D Gaussians. Any `costs` run over the document's classes."""
    error = rejected = risk = 0.0
    missed = []
    for index, gaussian, prior in zip(truth.classes, truth.gaussians, truth.priors.tolist(), strict=True):
        if rule.is_conic and not rule.rejects:
            shares = (_by_rays if len(gaussian.mean) == 2 else _along_the_line)(
                rule, gaussian, [index] if costs is None else rule.classes, rough
            )
        else:
            shares = _by_lattice(rule, gaussian, rough)
        wrong = max(1 - shares[index] - shares[REJECTED], 0)
        missed.append(float(wrong))
        error, rejected = error + prior * wrong, rejected + prior * shares[REJECTED]
        risk += prior * (wrong if costs is None else costs[index] @ shares[: len(costs)])
        risk += prior * (rule.reject_cost or 0) * shares[REJECTED]
    return TrueOutcome(float(error), float(rejected), float(risk), tuple(missed))


def true_outcome_job(fit: Fit) -> Job[TrueOutcome] | None:
    """Describe the work for a fit; None without true Gaussians, or without a rule."""
    if fit.rule is None or fit.truth is None:
        return None
    is_quick = fit.rule.is_conic and not fit.rule.rejects and fit.class_count <= _MOST_LIVE
    return Job(_of_fit, (fit,), is_quick)


def _of_fit(fit: Fit, _: Progress) -> TrueOutcome:
    assert fit.rule and fit.truth
    return fit.cache(true_outcome, fit.rule, fit.truth, costs=fit.costs)  # the rule settles the costs


@lru_cache(maxsize=4)
def bayes_error(truth: GaussianClassifier) -> float:
    return true_outcome(DecisionRule(truth), truth).error


def bayes_risk(truth: GaussianClassifier, costs: Floats, reject_cost: float | None) -> float:
    """Return the least expected cost of giving every point one of the true classes, or none."""
    rule = DecisionRule(truth, costs[np.ix_(truth.classes, truth.classes)], reject_cost)
    return true_outcome(rule, truth, costs).risk


def _by_rays(rule: DecisionRule, gaussian: Gaussian, wanted: Sequence[int], rough: bool) -> Floats:
    """Return the share of a Gaussian that each wanted class wins, by the document's index.

    Along a ray from the whitened mean, the stretches that a class wins are roots of quadratics,
    and the mass out to radius r is 1 − exp(−r²/2). Only the sum over the rays' angles is numerical.
    """
    rays, shares = _ROUGH_RAYS if rough else _RAYS, np.zeros(REJECTED + 1)
    step = 2 * np.pi / rays
    angles = (np.arange(rays) + 0.5) * step
    field = ScoreField.of(rule, gaussian.mean, covariance_factor(gaussian.covariance))
    for index in set(wanted) & set(field.classes):
        won = _mass_won(field, index, angles)
        # A boundary close to the mean makes the mass jump between two rays, so their sectors get more.
        jumps = np.abs(won - np.roll(won, 1)) > _JUMP
        if len(uneven := np.flatnonzero(jumps | np.roll(jumps, -1))):
            finer = angles[uneven, None] + step * ((np.arange(_FINER) + 0.5) / _FINER - 0.5)
            won[uneven] = _mass_won(field, index, finer.ravel()).reshape(-1, _FINER).mean(axis=1)
        shares[index] = won.mean()
    return shares


def _along_the_line(rule: DecisionRule, gaussian: Gaussian, wanted: Sequence[int], rough: bool) -> Floats:
    """Return the same for one feature, where the stretches that a class wins give it exactly."""
    field = ScoreField.of(rule, gaussian.mean, np.array([[math.sqrt(gaussian.variances[0]), 0]]))
    shares, start = np.zeros(REJECTED + 1), np.array([[-_REACH, 0]])
    for index in set(wanted) & set(field.classes):
        _, *ends = where_ahead(field.margins(start, -start, np.array([field.classes.index(index)])))
        first, last = (
            sum(math.erf(_REACH * (2 * t - 1) / math.sqrt(2)) for t in each.tolist()) for each in ends
        )
        shares[index] = (last - first) / 2
    return shares


def _by_lattice(rule: DecisionRule, gaussian: Gaussian, rough: bool) -> Floats:
    """Return the share of a Gaussian that gets each decision, by classifying evenly spread points."""
    standard = sunflower(*_ROUGH_LATTICE if rough else _LATTICE)[:, : len(gaussian.mean)]
    values = gaussian.mean + standard @ covariance_factor(gaussian.covariance).T
    return np.bincount(rule.predict(values), minlength=REJECTED + 1) / len(values)


@lru_cache(maxsize=3)
def sunflower(turns: int, count: int) -> Floats:
    """Return (count, 2) points that each stand for an equal share of the standard normal."""
    places = np.arange(count)
    radii, angles = (
        np.sqrt(-2 * np.log1p(-(places + 0.5) / count)),
        2 * np.pi * (places * turns % count) / count,
    )
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _mass_won(field: ScoreField, index: int, angles: Floats) -> Floats:
    """Return the share of each ray's probability on which that class wins."""
    ends = _REACH * np.column_stack([np.cos(angles), np.sin(angles)])
    margins = field.margins(np.zeros_like(ends), ends, np.full(len(ends), field.classes.index(index)))
    ray, first, last = where_ahead(margins)
    mass = np.exp(-0.5 * (_REACH * first) ** 2) - np.exp(-0.5 * (_REACH * last) ** 2)
    return np.bincount(ray, mass, len(ends)).astype(float)
