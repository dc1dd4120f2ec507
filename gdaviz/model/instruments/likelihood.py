"""How likely a Gaussian that was placed by hand makes a class's points."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import principal_axes, rotation
from gdaviz.model.basics.matrices import dense
from gdaviz.model.data.points import Points
from gdaviz.model.showing.display import Candidate

_FLATTEST = 1e-12  # the least variance that is no rounding, as a share of the largest


class Likelihood(NamedTuple):
    owner: int  # the class
    values: Floats  # (n, D), its training rows
    logs: Floats  # (n,), their log densities
    peak: float  # the greatest log-likelihood that any Gaussian has; infinite for rows on one line

    @staticmethod
    def of(candidate: Candidate | None, points: Points) -> Likelihood | None:
        if candidate is None or not points.moments:
            return None
        (owner, moments), dimension = next(iter(points.moments.items())), points.dimension
        values, arms = points.values[points.fitted_labels == owner], arms_of(candidate, dimension)
        z = np.linalg.solve(arms, (values - candidate.mean[:dimension]).T).clip(-1e100, 1e100)
        log_det = 2 * np.log(candidate.deviations[:dimension]).sum()
        logs = -(np.square(z).sum(axis=0) + log_det + dimension * math.log(math.tau)) / 2
        variances = np.linalg.eigvalsh(dense(moments.scatter) / moments.count)
        if variances[0] <= _FLATTEST * variances[-1]:
            return Likelihood(owner, values, logs, math.inf)
        peak = -moments.count / 2 * (np.log(variances).sum() + dimension * (1 + math.log(math.tau)))
        return Likelihood(owner, values, logs, float(peak))

    @property
    def total(self) -> float:
        return float(self.logs.sum())

    @property
    def gap(self) -> float:
        return max(round(self.peak - self.total, 9), 0.0)


def arms_of(candidate: Candidate, dimension: int) -> Floats:
    """Return the (D, D) matrix whose columns reach one standard deviation along its axes."""
    return (
        np.array([candidate.deviations[:1]])
        if dimension == 1
        else rotation(candidate.angle) * candidate.deviations
    )


def at_the_peak(points: Points) -> Candidate:
    """Return the first class's Gaussian of maximum likelihood. It always has some spread."""
    moments, angle = next(iter(points.moments.values())), 0.0
    variances: Floats = np.resize(dense(moments.scatter).diagonal() / moments.count, 2)
    if points.dimension == 2:
        variances, turn = principal_axes(moments.scatter / moments.count)
        angle = math.atan2(turn[1, 0], turn[0, 0])
    first, second = np.sqrt(np.maximum(variances, 1e-6 * variances.max() or 1)).tolist()
    x, y = np.append(moments.mean, 0)[:2].tolist()
    return Candidate((x, y), (first, second), angle)


def first_guess(points: Points) -> Candidate:
    """Return a round Gaussian beside the points, which leaves something to find."""
    best = at_the_peak(points)
    size = max(best.deviations)
    return Candidate((best.mean[0] + size, best.mean[1] + size / 2), (0.6 * size, 0.6 * size))


def with_arm(candidate: Candidate, place: int, tip: Floats) -> Candidate:
    """Put the end of one of its axes at a (D,) position. The other axis turns with it."""
    offset, deviations = tip - candidate.mean[: len(tip)], list(candidate.deviations)
    deviations[place] = min(max(float(np.linalg.norm(offset)), 1e-3 * max(deviations), 1e-100), 1e100)
    angle = math.atan2(offset[1], offset[0]) - place * math.pi / 2 if len(tip) == 2 else 0.0
    return replace(candidate, deviations=(deviations[0], deviations[1]), angle=angle)
