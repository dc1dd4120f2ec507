"""How a model is fitted."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal

from gdaviz.model.classifiers.models import MODELS, ModelKind
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.covariances import Estimator, Shrinkage, Towards, Within

Divisor = Literal["unbiased", "mle"]


@dataclass(frozen=True)
class Settings:
    model: str = "qda"
    divisor: Divisor = "unbiased"
    within: Within = "pooled"
    axes: int = 1
    threshold: float = 1.0
    pooling: float = 0.0
    shrinkage: Shrinkage = 0.0
    towards: Towards = "diagonal"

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
        if not 0 < self.threshold < math.inf:
            raise InputError("The threshold must be a number above 0.")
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
    def estimator(self) -> Estimator:
        """The part of the settings on which the class Gaussians depend."""
        return Estimator(
            self.ddof, self.within, self.pooled_share, self.shrinkage, self.towards, self.kind.on_axes
        )

    def is_plain(self, model: str) -> bool:
        """Say whether these settings amount to that model of the table, with no blend."""
        return self.stop == self.as_model(model).stop if MODELS[model].blends else self.model == model

    def as_model(self, model: str) -> Settings:
        """Return the settings of that plain model, with no pooling or shrinkage left over."""
        return replace(self, model=model, pooling=0.0, shrinkage=0.0)

    @property
    def ddof(self) -> int:
        """What a class's divisor falls short of its count by."""
        return int(self.divisor == "unbiased")

    @property
    def pooled_share(self) -> float:
        return 1.0 if self.kind.pools else self.pooling

    @property
    def stop(self) -> str | None:
        """The key in BLEND_STOPS of the blend that these settings amount to, if it has a name."""
        blend = self.pooled_share, self.shrinkage, self.towards if self.shrinkage else None
        named = (name for name, stop in BLEND_STOPS.items() if stop == blend)
        return next(named, None) if self.kind.blends else None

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


# Pooling, shrinkage and target of the blends that have names of their own.
BLEND_STOPS: dict[str, tuple[float, float, Towards | None]] = {
    "QDA": (0.0, 0.0, None),
    "LDA": (1.0, 0.0, None),
    "Naive Bayes": (0.0, 1.0, "diagonal"),
    "Nearest mean": (1.0, 1.0, "sphere"),
}
