"""What every classifier gives, and what more a view may ask of one whose scores are quadratics."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from gdaviz.model.arrays import Bools, Floats
from gdaviz.model.data.points import Block
from gdaviz.model.errors import InputError


class Classifier(Protocol):
    """A fitted model, as a frozen dataclass. It scores points, and leaves the choice to a DecisionRule."""

    classes: tuple[int, ...]  # the document's index of each of its K classes, ascending
    priors: Floats  # (K,)
    has_posteriors: ClassVar[bool] = True  # without them the largest score wins, whatever the costs
    rounding: ClassVar[float] = 0.0  # scores or posteriors that are this close are tied

    @abstractmethod
    def scores(self, values: Floats) -> Floats:
        """Return the (K, n) log posteriors of (n, D) values, up to a term that all classes share."""

    def posteriors(self, values: Floats) -> Floats:
        """Return the (n, K) posteriors of (n, D) values."""
        return self.posteriors_of(self.scores(values)).T

    def posteriors_of(self, scores: Floats) -> Floats:
        """Turn its own (K, n) scores into (K, n) posteriors."""
        return softmax(scores)

    def undefined(self, values: Floats) -> Bools | None:
        """Mark any values that it cannot score, as where a feature is the log of 0."""
        return None

    def left_out_scores(self, block: Block, first: int) -> Floats | None:
        """Score each training row as a refit without it would, if that can be done without refitting.

        `first` is the number of training rows in earlier blocks. A row that needs a refit gets NaN.
        """
        return None

    def with_priors(self, priors: Floats) -> Self:
        """Return the same fit under other (K,) priors."""
        this: Any = self
        changed: Self = replace(this, priors=priors)
        return changed

    @property
    def log_priors(self) -> Floats:
        return np.array([math.log(prior) if prior else -math.inf for prior in self.priors.tolist()])


@dataclass(frozen=True, eq=False)
class Boundary:
    """f(x) = xᵀWx + wᵀx + w0, positive for the first of two classes."""

    W: Floats
    w: Floats
    w0: float  # not finite where a prior is 0


class QuadraticClassifier(Classifier):
    """A classifier whose scores are quadratics, so that its boundaries can be solved exactly."""

    @property
    @abstractmethod
    def is_linear(self) -> bool:
        """Whether every boundary is flat."""

    @abstractmethod
    def boundary(self, a: int, b: int) -> Boundary:
        """Return the difference of its a-th and b-th scores, in the data's own units."""

    @abstractmethod
    def plane_terms(self, origin: Floats, basis: Floats) -> list[tuple[float, ...]]:
        """Return each score's coefficients of x², xy, y², x and y at the point origin + basis @ (x, y)."""


def is_linear(classifier: Classifier | None) -> bool:
    return isinstance(classifier, QuadraticClassifier) and classifier.is_linear


def softmax(scores: Floats) -> Floats:
    """Turn (K, n) scores into shares that add up to 1 down each column."""
    shares: Floats = np.exp(scores - scores.max(axis=0))
    shares /= shares.sum(axis=0)
    return shares


def normalised_priors(weights: Sequence[float]) -> Floats:
    priors = np.array(weights, dtype=float)
    if not np.all(np.isfinite(priors) & (priors >= 0)):
        raise InputError("A prior must be a number, and cannot be negative.")
    if not priors.any():
        raise InputError("At least one prior must be above 0.")
    priors /= priors.max()
    priors /= priors.sum()
    return priors
