"""What a lecturer puts on the picture by hand: pen strokes, text, a guess, and floating controls."""

from dataclasses import dataclass
from typing import Literal

Stroke = tuple[tuple[float, float], ...]
FloatingName = Literal[
    "model", "priors", "cutoff", "costs", "reject", "pooling", "shrinkage", "axis", "whitening", "gaussian",
    "resample", "plane", "features", "case", "parameters", "boundary", "coefficients", "confusion", "rates",
    "cost", "unseen", "truth", "phi", "points", "verdict", "em", "scatter",
]  # fmt: skip

MOST_STROKES, MOST_STROKE_POINTS, MOST_TEXTS, LONGEST_TEXT = 500, 5_000, 100, 120


@dataclass(frozen=True)
class Text:
    position: tuple[float, float]  # of its middle
    text: str


@dataclass(frozen=True)
class Annotations:
    """In the coordinates of the plane, so that they stay with the points through a pan or a zoom."""

    strokes: tuple[Stroke, ...] = ()
    texts: tuple[Text, ...] = ()
    guess: tuple[Stroke, ...] = ()  # at the boundary


NO_ANNOTATIONS = Annotations()
