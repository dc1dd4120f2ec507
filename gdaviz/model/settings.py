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
Shrinkage = float | Literal["auto"]

MODEL_TITLES: dict[ModelName, str] = {"qda": "QDA", "lda": "LDA", "fisher": "Fisher"}


@dataclass(frozen=True)
class Settings:
    model: ModelName = "qda"
    divisor: Divisor = "unbiased"
    within: Within = "pooled"
    axes: int = 1
    threshold: float = 1.0
    pooling: float = 0.0
    shrinkage: Shrinkage = 0.0
    towards: Towards = "diagonal"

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
        if not 0 <= self.pooling <= 1:
            raise InputError("The pooling must lie between 0 and 1.")
        if self.shrinkage != "auto" and (isinstance(self.shrinkage, str) or not 0 <= self.shrinkage <= 1):
            raise InputError("The shrinkage must lie between 0 and 1, or be “auto”.")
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
    def stop(self) -> str | None:
        """The key in BLEND_STOPS of the blend that these settings amount to, if it has a name."""
        blend = self.pooled_share, self.shrinkage, self.towards if self.shrinkage else None
        named = (name for name, stop in BLEND_STOPS.items() if stop == blend)
        return None if self.model == "fisher" else next(named, None)

    @property
    def title(self) -> str:
        if self.stop or self.model == "fisher":
            return self.stop or "Fisher"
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
