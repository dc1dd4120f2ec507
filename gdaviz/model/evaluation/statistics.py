"""Classical tests of the classes' means and covariances. One with no answer raises InputError."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from gdaviz.model.basics.errors import InputError
from gdaviz.model.data.points import Points
from gdaviz.model.estimation.covariances import Estimator
from gdaviz.model.estimation.estimate import Estimate, estimate_points


@dataclass(frozen=True)
class Statistic:
    value: float
    chi2: float
    df: int
    p: float

    @staticmethod
    def of(value: float, chi2: float, df: int) -> Statistic:
        from scipy.special import chdtrc  # slow to import, and not needed to open the window

        return Statistic(value, chi2, df, float(chdtrc(df, max(chi2, 0))))


def wilks(points: Points) -> Statistic:
    """Work out Wilks' Λ, with Bartlett's χ²."""
    return axis_tests(plain_estimate(points, 1.0, "Wilks' Λ"))[0]


def axis_tests(lda: Estimate) -> tuple[Statistic, ...]:
    """Test each of Fisher's axes together with the later ones. There is always a first test."""
    rank, classes = lda.span.rank, len(lda.moments)
    logs = np.log1p(lda.fisher.eigenvalues) if lda.fisher else np.zeros(1)
    return tuple(
        Statistic.of(
            math.exp(-left), (lda.count - 1 - (rank + classes) / 2) * left, (rank - i) * (classes - 1 - i)
        )
        for i, left in enumerate(logs[::-1].cumsum()[::-1].tolist())
    )


def box_m(points: Points) -> Statistic:
    qda = plain_estimate(points, 0.0, "Box's M")
    rank, classes = qda.span.rank, len(qda.moments)
    freedom = np.array([each.count - 1 for each in qda.moments])
    value = float(freedom @ [qda.pooled.gaussian.log_det - each.log_det for each in qda.gaussians])
    excess = float((1 / freedom).sum() - 1 / freedom.sum())
    correction = excess * (2 * rank**2 + 3 * rank - 1) / (6 * (rank + 1) * (classes - 1))
    return Statistic.of(value, (1 - correction) * value, rank * (rank + 1) * (classes - 1) // 2)


def plain_estimate(points: Points, pooling: float, name: str) -> Estimate:
    if len(points.moments) < 2:
        raise InputError(f"{name} needs two classes.")
    plain = None if points.is_wide else estimate_points(points, Estimator(pooling=pooling))
    if plain is None or not plain.is_well_posed:
        whose = "the classes together" if pooling else "every class"
        raise InputError(
            f"{name} needs {whose} to have more rows than features, and spread in every direction."
        )
    return plain
