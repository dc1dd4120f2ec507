"""How a model is fitted, and how its posteriors become decisions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.cache import lazy
from gdaviz.model.classifiers.decision import threshold_costs
from gdaviz.model.classifiers.models import MODELS, Blend, ModelKind
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.covariances import Estimator, Shrinkage, Towards, Within
from gdaviz.model.limits import MAX_CLASSES, MAX_ROWS

Divisor = Literal["unbiased", "mle"]
Costs = tuple[tuple[float, ...], ...]

MOST_COST = 1e300


@dataclass(frozen=True)
class Settings:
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
    reject: float = 0.0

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
        if not 0 < self.threshold < math.inf:
            raise InputError("The threshold must be a number above 0.")
        if not 0 <= self.reject <= 1:
            raise InputError("The reject level is a posterior: it must lie between 0 and 1.")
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
        return self.blend == MODELS[model].blend and (self.model == model or self.stop == MODELS[model].title)

    def as_model(self, model: str) -> Settings:
        """Return the settings of that plain model, with no pooling or shrinkage left over."""
        return replace(self, model=model, pooling=0.0, shrinkage=0.0)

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
        """The key in BLEND_STOPS of the blend that classifies, if it has a name."""
        named = (name for name, stop in BLEND_STOPS.items() if stop == self.blend)
        return None if self.kind.on_axes or self.kind.reads_rows else next(named, None)

    @property
    def title(self) -> str:
        if self.stop or not self.kind.blends:
            return self.stop or self.kind.title
        parts = ["LDA" if self.pooled_share == 1 else "QDA"]
        if 0 < self.pooled_share < 1:
            parts.append(f"pooling {self.pooling:.2g}")
        if self.shrinkage:
            parts.append("auto shrinkage" if self.shrinkage == "auto" else f"shrinkage {self.shrinkage:.2g}")
        return ", ".join(parts)


# The blends that have names of their own.
BLEND_STOPS = {kind.title: kind.blend for kind in MODELS.values() if not (kind.on_axes or kind.reads_rows)}


def threshold_of(cutoff: float) -> float:
    """Turn a cut-off on the second class's posterior into the odds that the first class needs."""
    if not 0 < cutoff < 1:
        raise InputError("The cut-off is a posterior: it must lie between 0 and 1, and be neither.")
    return min((1 - cutoff) / cutoff, MOST_COST)


def cutoff_of(threshold: float) -> float:
    return 1 / (1 + threshold)


def _check_costs(costs: Costs, threshold: float) -> None:
    if threshold != 1:
        raise InputError("The cut-off, the threshold and the costs are one setting. Give only one of them.")
    if not 0 < len(costs) <= MAX_CLASSES or any(len(row) != len(costs) for row in costs):
        raise InputError("The costs must be a square matrix, with a row and a column for each class.")
    if not all(0 <= cost <= MOST_COST for row in costs for cost in row):
        raise InputError("A cost must be an ordinary number, and cannot be negative.")
