"""Classical tests of the classes' means and covariances. One with no answer raises InputError."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from gdaviz.model.document import Document
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.fitting import Fit, fit_moments
from gdaviz.model.settings import ModelName, Settings


@dataclass(frozen=True)
class Statistic:
    value: float
    chi2: float
    df: int

    @property
    def p(self) -> float:
        from scipy.special import chdtrc  # slow to import, and not needed to open the window

        return float(chdtrc(self.df, max(self.chi2, 0)))


def wilks(document: Document) -> Statistic:
    """Wilks' Λ, with Bartlett's χ²."""
    lda = _plain(document, "lda", "Wilks' Λ")
    rank, classes = lda.span.rank, len(lda.moments)
    minus_log = float(np.log1p(lda.fisher.eigenvalues).sum()) if lda.fisher else 0.0
    return Statistic(
        math.exp(-minus_log), (lda.count - 1 - (rank + classes) / 2) * minus_log, rank * (classes - 1)
    )


def box_m(document: Document) -> Statistic:
    qda = _plain(document, "qda", "Box's M")
    rank, classes = qda.span.rank, len(qda.moments)
    freedom = np.array([each.count - 1 for each in qda.moments])
    value = float(freedom @ [qda.pooled.gaussian.log_det - each.log_det for each in qda.gaussians])
    excess = float((1 / freedom).sum() - 1 / freedom.sum())
    correction = excess * (2 * rank**2 + 3 * rank - 1) / (6 * (rank + 1) * (classes - 1))
    return Statistic(value, (1 - correction) * value, rank * (rank + 1) * (classes - 1) // 2)


def _plain(document: Document, model: ModelName, name: str) -> Fit:
    if len(document.points.moments) < 2:
        raise InputError(f"{name} needs two classes.")
    if reason := document.why_seen:
        raise InputError(f"{name} is withheld. {reason} Its p would mislead, even on pure noise.")
    plain = fit_moments(document.points.moments, Settings(model))
    if not plain.is_well_posed:
        whose = "every class" if model == "qda" else "the classes together"
        raise InputError(
            f"{name} needs {whose} to have more rows than features, and spread in every direction."
        )
    return plain
