"""Scores that are linear in the features, and least squares on indicators, which is the simplest of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from gdaviz.model.basics.arrays import Floats, projected, within
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.gaussian import FARTHEST
from gdaviz.model.classifiers.parts import Formulas, Naming, Parameters, ParameterTable, Script, Stored
from gdaviz.model.classifiers.protocol import Boundary, Classifier, QuadraticClassifier, Rival
from gdaviz.model.data.points import Block, Points
from gdaviz.model.estimation.span import Span

_ALIKE = 1e-8  # of coefficients on whitened features
_LARGEST = 1e70  # keeps a plane's coefficients, and products of two of them, finite
INTERCEPT = "(intercept)"
LINEAR_SCORE = r"g_k(\x) = b_k + \w_k\T \x"
_SCRIPT = """
def _evidence(X):
    return (X - MEAN) @ SLOPES.T + INTERCEPTS{shares}
"""
_LM = """\
indicators <- sapply(fitted_classes, function(name) as.numeric(y[training] == name))
fit <- lm(indicators ~ x[training, ])
rownames(fit$coefficients) <- c("(Intercept)", features)
print(coef(fit))
score <- cbind(1, x) %*% coef(fit)
"""
_NEARLY_ALONE = 1e-6  # a row whose leverage is this near to 1 is refitted, not updated


@dataclass(frozen=True, eq=False)
class LinearClassifier(QuadraticClassifier, Rival):
    """Class k scores intercepts[k] + (x − centre) @ slopes[:, k], and ln(prior / share) on top."""

    classes: tuple[int, ...]
    priors: Floats
    shares: Floats  # (K,), of the training rows
    centre: Floats  # (D,)
    slopes: Floats  # (D, K)
    intercepts: Floats  # (K,)

    formulas: ClassVar[Formulas] = Formulas((LINEAR_SCORE,), "The largest g wins.")

    @property
    def is_linear(self) -> bool:
        return True

    @lazy
    def constants(self) -> Floats:
        with np.errstate(divide="ignore"):
            constants: Floats = self.intercepts + np.log(self.priors / self.shares)
        return constants

    @property
    def coefficients(self) -> Floats:
        """(K, 1 + D): each class's intercept and slopes in the data's own units, as they were fitted."""
        return np.column_stack([self.intercepts - self.centre @ self.slopes, self.slopes.T])

    def evidence(self, values: Floats) -> Floats:
        return within(projected(values, self.centre, self.slopes), FARTHEST)

    def plane_terms(self, origin: Floats, basis: Floats) -> list[tuple[float, ...]]:
        return [(0.0, 0.0, 0.0, *row) for row in within(self.slopes.T @ basis, _LARGEST).tolist()]

    def boundary(self, a: int, b: int) -> Boundary:
        w = self.slopes[:, a] - self.slopes[:, b]
        at_centre = float(self.constants[a]) - float(self.constants[b])
        return Boundary.flat(w, at_centre - float(w @ self.centre))

    def record(self) -> dict[str, Any]:
        return {
            "shares": self.shares,
            "centre": self.centre,
            "slopes": self.slopes.T,
            "intercepts": self.intercepts,
        }

    @classmethod
    def restored(cls, classes: tuple[int, ...], priors: Floats, dimension: int, stored: Stored) -> Self:
        count = len(classes)
        return cls(
            classes,
            priors,
            stored.array("shares", count, least=1e-9),
            stored.array("centre", dimension),
            stored.array("slopes", count, dimension).T,
            stored.array("intercepts", count),
        )

    def python(self) -> Script:
        constants = {"MEAN": self.centre, "INTERCEPTS": self.intercepts, "SLOPES": self.slopes.T}
        if self.has_posteriors:
            return Script(constants | {"SHARES": self.shares}, _SCRIPT.format(shares=" - np.log(SHARES)"))
        return Script(constants, _SCRIPT.format(shares=""))

    def parameters(self, naming: Naming) -> Parameters:
        return self._tables(naming, "Score of")

    def _tables(self, naming: Naming, title: str) -> Parameters:
        rows, pairs = [INTERCEPT, *naming.features], zip(naming.classes, self.coefficients, strict=True)
        return Parameters(
            [ParameterTable(f"{title} {name}", rows, {"coefficient": own}, name) for name, own in pairs]
        )


def without_rounding(coefficients: Floats) -> Floats:
    """Make equal those rows of whitened (K, 1 + r) coefficients that differ only by rounding.

    The intercepts and the slopes are compared apart. Otherwise noise would draw a boundary.
    """
    merged = coefficients.copy()
    for part in (merged[:, :1], merged[:, 1:]):
        gaps = np.abs(part[:, None] - part).max(axis=2, initial=0)
        part[:] = part[(gaps < _ALIKE).argmax(axis=1)]
    return merged


@dataclass(frozen=True, eq=False)
class LeastSquares(LinearClassifier):
    """Each class's 0/1 indicator regressed on the features. The scores are the fitted values."""

    has_posteriors: ClassVar[bool] = False
    score_name: ClassVar[str] = "fitted value"
    formulas: ClassVar[Formulas] = Formulas(
        (LINEAR_SCORE, r"E_k = \sum_i (t_{ik} - g_k(\x_i))^2"),
        "t is 1 for a point of class k, and else 0. The coefficients minimise E, and the largest g wins.",
    )
    whitener: Floats | None = None  # (D, r), of all the rows' scatter; a stored rule has none
    count: int = 0  # of those rows

    def with_priors(self, priors: Floats) -> Self:
        return self

    def parameters(self, naming: Naming) -> Parameters:
        return self._tables(naming, "Fitted 0/1 indicator of")

    def exported(self) -> dict[str, Any]:
        return {"least_squares": {"coefficients": self.coefficients}}

    def r_script(self) -> str:
        return _LM

    def scores_of_shares(self, shares: Floats) -> Floats:
        return shares

    def left_out_scores(self, block: Block, first: int) -> Floats | None:
        assert self.whitener is not None
        labels = block.fitted_labels
        values, indicators = block.values[labels >= 0], labels[labels >= 0] == np.c_[list(self.classes)]
        leverages = 1 / self.count + np.square((values - self.centre) @ self.whitener).sum(axis=1)
        alone = indicators[self.shares * self.count < 1.5].any(axis=0)
        kept = np.where((1 - leverages > _NEARLY_ALONE) & ~alone, 1 - leverages, np.nan)
        scores: Floats = (self.scores(values) - leverages * indicators) / kept
        return scores


def least_squares(points: Points, earlier: Classifier | None = None) -> LeastSquares:
    """Regress the indicators. Of many best fits, take the one with the least standardised slopes."""
    moments = list(points.moments.values())
    total = points.total
    span, shares = Span.of(total), np.array([each.count / total.count for each in moments])
    means = (np.array([each.mean for each in moments]) - span.centre) @ span.basis
    fitted = without_rounding(shares[:, None] * np.column_stack([np.ones(len(means)), means]))
    return LeastSquares(
        tuple(points.moments),
        shares,
        shares,
        span.centre,
        span.basis @ fitted[:, 1:].T,
        fitted[:, 0],
        span.basis / np.sqrt(total.count),
        total.count,
    )
