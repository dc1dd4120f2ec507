"""gdaviz's mathematics from a script."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdaviz.model.arrays import Floats
from gdaviz.model.classifier import Boundary
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.fisher import FisherAxes
from gdaviz.model.estimation.fitting import Fit, fit_moments
from gdaviz.model.limits import MAX_CLASSES, MAX_MAGNITUDE
from gdaviz.model.points import Points
from gdaviz.model.settings import ModelName, Settings

Priors = Sequence[float] | Literal["equal"] | None


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model. Arrays run over `classes`, which are the labels in sorted order."""

    classes: NDArray[Any]
    _fit: Fit

    @property
    def priors(self) -> Floats:
        return self._fit.classifier.priors

    @property
    def means(self) -> Floats:
        return np.array([each.mean for each in self._fit.gaussians])

    @property
    def covariances(self) -> Floats:
        return np.array([each.covariance for each in self._fit.gaussians])

    @property
    def regularised(self) -> tuple[bool, ...]:
        return self._fit.regularised

    @property
    def fisher(self) -> FisherAxes | None:
        return self._fit.fisher

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._fit.classifier.posteriors(_table(X, self.means.shape[1]))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self.classes[self._fit.classifier.decide(_table(X, self.means.shape[1]))]

    def boundary(self, a: object, b: object) -> Boundary:
        """f(x) = xᵀWx + wᵀx + w0, which is positive where label a beats label b."""
        labels = self.classes.tolist()
        if a not in labels or b not in labels:
            raise InputError(f"The classes are {labels}.")
        return self._fit.classifier.boundary(labels.index(a), labels.index(b))


def fit(
    X: ArrayLike, y: ArrayLike, model: ModelName = "qda", *, priors: Priors = None, **options: Any
) -> Model:
    """Fit (n, D) values X to n labels y. `options` are the other fields of `Settings`."""
    values, labels = _table(X), np.asarray(y)
    if labels.shape != (len(values),) or not len(values):
        raise InputError("There must be at least one row, and one label for each.")
    if np.any(labels != labels) or (labels.dtype == object and None in labels.tolist()):
        raise InputError("Some labels are missing. Leave those rows out.")
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) > MAX_CLASSES:
        raise InputError(f"There are {len(classes):,} different labels; gdaviz takes at most {MAX_CLASSES}.")
    settings = Settings(model, **options)
    check_threshold(settings, len(classes))
    weights = prior_weights(priors, len(classes))
    return Model(classes, fit_moments(Points.of(values, codes).moments, settings, weights))


def prior_weights(priors: Priors, class_count: int) -> Sequence[float] | None:
    if priors is None:
        return None
    weights = [1.0] * class_count if isinstance(priors, str) and priors == "equal" else priors
    if isinstance(weights, str) or len(weights) != class_count:
        raise InputError(f"There are {class_count} classes, so give {class_count} priors, or “equal”.")
    return weights


def check_threshold(settings: Settings, class_count: int) -> None:
    if settings.threshold != 1 and class_count != 2:
        raise InputError(
            f"A threshold needs exactly two classes, not {class_count}. With more, the priors do its job.",
            "Use --priors.",
        )


def _table(X: ArrayLike, width: int | None = None) -> Floats:
    try:
        values = np.asarray(X, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("X must hold only numbers, with as many in every row.") from error
    if values.ndim != 2 or values.shape[1] != (width or values.shape[1] or 1):
        raise InputError(f"X must be a table with a row for each point and {width or 'some'} columns.")
    if not np.all(np.abs(values) <= MAX_MAGNITUDE):
        raise InputError("X must hold finite numbers, with no gaps.")
    return values
