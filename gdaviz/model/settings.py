"""How a model is fitted."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Literal

from gdaviz.model.errors import InputError

ModelName = Literal["qda", "lda", "fisher"]
Divisor = Literal["unbiased", "mle"]
Within = Literal["pooled", "equal"]
Towards = Literal["sphere", "diagonal"]

MODEL_TITLES: dict[ModelName, str] = {"qda": "QDA", "lda": "LDA", "fisher": "Fisher"}


@dataclass(frozen=True)
class Settings:
    model: ModelName = "qda"
    divisor: Divisor = "unbiased"
    within: Within = "pooled"
    axes: int = 1
    threshold: float = 1.0
    pooling: float = 0.0
    shrinkage: float = 0.0
    towards: Towards = "sphere"

    def __post_init__(self) -> None:
        for name, value, allowed in (
            ("model", self.model, tuple(MODEL_TITLES)),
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
        for name, share in (("pooling", self.pooling), ("shrinkage", self.shrinkage)):
            if not 0 <= share <= 1:
                raise InputError(f"The {name} must lie between 0 and 1.")
        if self.model == "fisher" and (self.pooling or self.shrinkage):
            raise InputError(
                "Pooling and shrinkage do not apply to Fisher's model.", "Use --model qda or lda."
            )

    @property
    def ddof(self) -> int:
        """What a class's divisor falls short of its count by."""
        return int(self.divisor == "unbiased")

    @property
    def pooled_share(self) -> float:
        return self.pooling if self.model == "qda" else 1.0

    @property
    def title(self) -> str:
        """The name of the classifier that these settings amount to."""
        if self.model == "fisher":
            return "Fisher"
        blend = (self.pooled_share, self.shrinkage, self.towards if self.shrinkage else "sphere")
        return next(
            (name for name, stop in BLEND_STOPS.items() if stop == blend),
            f"Blend (λ = {blend[0]:.2f}, γ = {blend[1]:.2f})",
        )


# Pooling, shrinkage and target of the blends that have names of their own.
BLEND_STOPS: dict[str, tuple[float, float, Towards]] = {
    "QDA": (0.0, 0.0, "sphere"),
    "LDA": (1.0, 0.0, "sphere"),
    "Naive Bayes": (0.0, 1.0, "diagonal"),
    "Nearest mean": (1.0, 1.0, "sphere"),
}
