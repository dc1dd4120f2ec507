"""How a model is fitted, and how its posteriors become decisions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES, MAX_ROWS
from gdaviz.model.classifiers.decision import threshold_costs
from gdaviz.model.classifiers.mixture import MOST_COMPONENTS
from gdaviz.model.classifiers.models import MODELS, Blend, ModelKind
from gdaviz.model.estimation.covariances import Estimator, Shrinkage, Towards, Within
from gdaviz.model.estimation.expectation_maximisation import MOST_STEPS

Divisor = Literal["unbiased", "mle"]
Costs = tuple[tuple[float, ...], ...]

MOST_COST = 1e300


@dataclass(frozen=True)
class Settings:
    """Which model is fitted, and how its posteriors become decisions.

    Every option of every model is here, so choosing another model and coming back loses nothing. `kind` says
    which of them count. Making one checks every value, and raises InputError.
    """

    model: str = "qda"
    divisor: Divisor = "unbiased"
    within: Within = "pooled"
    axes: int = 1
    threshold: float = 1.0  # the short way to give the costs of two classes
    pooling: float = 0.0
    shrinkage: Shrinkage = 0.0
    towards: Towards = "diagonal"
    neighbours: int = 5
    standardise: bool = False  # the features, before neighbours are found
    costs: Costs | None = None  # true class down; any error about a class beyond its size costs 1
    reject_cost: float | None = None  # of giving a point no class; None if every point must get one
    components: int = 2  # Gaussians in each class of a mixture
    em_steps: int | None = None  # after which its fit is stopped, to be looked at; None lets it settle

    def __post_init__(self) -> None:
        for name, value, allowed in (
            ("model", self.model, tuple(MODELS)),
            ("divisor", self.divisor, ("unbiased", "mle")),
            ("within-class spread", self.within, ("pooled", "equal")),
            ("shrinkage target", self.towards, ("sphere", "diagonal")),
        ):
            if value not in allowed:
                raise InputError(f"The {name} must be one of {', '.join(allowed)}, not {value!r}.")
        if not isinstance(self.axes, Integral) or self.axes < 1:
            raise InputError("The number of Fisher axes must be a whole number, and at least 1.")
        if not isinstance(self.neighbours, Integral) or not 1 <= self.neighbours <= MAX_ROWS:
            raise InputError(f"The number of neighbours must be a whole number, from 1 to {MAX_ROWS:,}.")
        if not isinstance(self.components, Integral) or not 1 <= self.components <= MOST_COMPONENTS:
            raise InputError(f"The number of components must be a whole number, from 1 to {MOST_COMPONENTS}.")
        if self.em_steps is not None and not (
            isinstance(self.em_steps, Integral) and 0 <= self.em_steps <= MOST_STEPS
        ):
            raise InputError(f"The number of EM's steps must be a whole number, from 0 to {MOST_STEPS}.")
        if not 0 < self.threshold < math.inf:
            raise InputError("The threshold must be a number above 0.")
        if self.reject_cost is not None and not 0 <= self.reject_cost <= MOST_COST:
            raise InputError("The cost of rejecting must be an ordinary number, and cannot be negative.")
        if self.costs is not None:
            _check_costs(self.costs, self.threshold)
        if not 0 <= self.pooling <= 1:
            raise InputError("The pooling must lie between 0 and 1.")
        if self.shrinkage != "auto" and (isinstance(self.shrinkage, str) or not 0 <= self.shrinkage <= 1):
            raise InputError("The shrinkage must lie between 0 and 1, or be “auto”.")
        if not self.kind.blends and (self.pooling or self.shrinkage):
            raise InputError(
                f"Pooling and shrinkage do not apply to the model “{self.kind.title}”.",
                "Use --model qda or lda.",
            )

    @property
    def kind(self) -> ModelKind:
        return MODELS[self.model]

    @property
    def options(self) -> list[Any]:
        """The value of each of the model's own options."""
        return [getattr(self, name) for name in self.kind.options]

    @lazy
    def blend(self) -> Blend:
        """The pooling and the shrinkage of the class Gaussians. The target is None while nothing shrinks."""
        if not self.kind.blends:
            return self.kind.blend
        pooling = self.kind.blend.pooling or self.pooling
        return Blend(pooling, self.shrinkage, self.towards if self.shrinkage else None)

    @property
    def estimator(self) -> Estimator:
        """The part of the settings on which the class Gaussians depend."""
        pooling, shrinkage, towards = self.blend
        return Estimator(self.ddof, self.within, pooling, shrinkage, towards or "diagonal", self.kind.on_axes)

    def is_plain(self, model: str) -> bool:
        """Say whether these settings amount to that model of the table."""
        return self.blend == MODELS[model].blend and model in (self.model, self.stop)

    def as_model(self, model: str) -> Settings:
        """Return the settings of that plain model, with no pooling, shrinkage or stopped EM left over."""
        return replace(self, model=model, pooling=0.0, shrinkage=0.0, em_steps=None)

    def blended(self, pooling: float, shrinkage: Shrinkage, towards: Towards | None = None) -> Settings:
        """Return the settings of that blend of QDA and LDA. Without `towards`, the target stays."""
        model, pooling = ("lda", 0.0) if pooling == 1 else ("qda", pooling)
        return replace(
            self, model=model, pooling=pooling, shrinkage=shrinkage, towards=towards or self.towards
        )

    def cost_matrix(self, classes: Sequence[int]) -> Floats | None:
        """Return the (K, K) costs among some of the document's classes; None if errors are just counted."""
        if self.costs is None:
            return threshold_costs(self.threshold) if len(classes) == 2 else None
        given = len(self.costs)
        matrix = 1 - np.eye(max(given, max(classes, default=0) + 1))
        matrix[:given, :given] = self.costs
        return matrix[np.ix_(classes, classes)]

    def with_costs(self, matrix: Floats) -> Settings:
        """Set the (K, K) costs over all the classes. Costs that only count errors are no costs."""
        is_plain = np.array_equal(matrix, 1 - np.eye(len(matrix)))
        return replace(self, threshold=1.0, costs=None if is_plain else tuple(map(tuple, matrix.tolist())))

    @property
    def ddof(self) -> int:
        """What a class's divisor falls short of its count by."""
        return int(self.divisor == "unbiased")

    @property
    def pooled_share(self) -> float:
        return self.blend.pooling

    @lazy
    def stop(self) -> str | None:
        """The key of the model that this pooling and shrinkage amount to, if there is one."""
        named = (model for model, stop in BLEND_STOPS.items() if stop == self.blend)
        return next(named, None) if self.kind.is_blend else None

    @property
    def has_decision_rule(self) -> bool:
        """Whether anything but the largest posterior decides."""
        return self.threshold != 1 or self.costs is not None or self.reject_cost is not None

    @property
    def title(self) -> str:
        if self.stop or not self.kind.blends:
            return MODELS[self.stop or self.model].title
        parts = ["LDA" if self.pooled_share == 1 else "QDA"]
        if 0 < self.pooled_share < 1:
            parts.append(f"pooling {self.pooling:.2g}")
        if self.shrinkage:
            parts.append("auto shrinkage" if self.shrinkage == "auto" else f"shrinkage {self.shrinkage:.2g}")
        return ", ".join(parts)


# The blends that have names of their own.
BLEND_STOPS = {model: kind.blend for model, kind in MODELS.items() if kind.is_blend}


def threshold_of(cutoff: float) -> float:
    """Turn a cut-off on the second class's posterior into the odds that the first class needs."""
    if not 0 < cutoff < 1:
        raise InputError("The cut-off is a posterior: it must lie between 0 and 1, and be neither.")
    return min((1 - cutoff) / cutoff, MOST_COST)


def reject_cost_of(level: float) -> float | None:
    """Turn a reject level into the cost that it stands for. A level of 0 rejects nothing."""
    if not 0 <= level <= 1:
        raise InputError("The reject level is a posterior: it must lie between 0 and 1.")
    return round(1 - level, 15) if level else None


def cutoff_of(threshold: float) -> float:
    return 1 / (1 + threshold)


def _check_costs(costs: Costs, threshold: float) -> None:
    if threshold != 1:
        raise InputError("The cut-off, the threshold and the costs are one setting. Give only one of them.")
    if not 0 < len(costs) <= MAX_CLASSES or any(len(row) != len(costs) for row in costs):
        raise InputError("The costs must be a square matrix, with a row and a column for each class.")
    if not all(0 <= cost <= MOST_COST for row in costs for cost in row):
        raise InputError("A cost must be an ordinary number, and cannot be negative.")
