"""Naive Bayes where some features are text. Each of those is one categorical variable, and no Gaussian."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.parts import Formulas, Naming, Parameters, ParameterTable, Script, Stored
from gdaviz.model.classifiers.protocol import Boundary, QuadraticClassifier, Rival
from gdaviz.model.data.points import Points
from gdaviz.model.data.schema import Categories
from gdaviz.model.estimation.covariances import Estimator
from gdaviz.model.estimation.estimate import estimate_points

UNSEEN_SHARE = 0.001  # of a level that a class never has, as in R's e1071
_SCRIPT = """
def _evidence(X):
    # A weight of 0 marks a text's level, whose share of the class is in SLOPES and OFFSETS.
    z = np.clip((X[:, None] - MEANS) * WEIGHTS, -1e140, 1e140)
    return -0.5 * np.square(z).sum(axis=2) + X @ SLOPES.T + OFFSETS
"""


@dataclass(frozen=True, eq=False)
class CategoricalNaiveBayes(QuadraticClassifier, Rival):
    """Its scores are still quadratics: the log of a level's share is linear in the levels' 0/1 features."""

    classes: tuple[int, ...]
    priors: Floats
    means: Floats  # (K, D); a level's is its share of the class
    weights: Floats  # (K, D): 1 over the standard deviation, and 0 for a level or a constant
    slopes: Floats  # (K, D): the log of a level's share, over that of the text's first level
    offsets: Floats  # (K,): the logs of the first levels' shares and of the weights

    formulas: ClassVar[Formulas] = Formulas(
        (r"g_k(\x) = \ln \pi_k + \sum_j \ln p(x_j \mid k)",),
        "For a number, p is a Gaussian's density. For text, it is the share of the class that has that "
        "level.",
    )

    @lazy
    def _of_numbers(self) -> GaussianClassifier:
        """The Gaussian part, without its log determinants, which are among the offsets."""
        pairs = zip(self.means, self.weights, strict=True)
        gaussians = tuple(Gaussian(mean, np.eye(len(mean)), np.diag(own), 0.0) for mean, own in pairs)
        return GaussianClassifier(self.classes, gaussians, self.priors)

    @property
    def is_linear(self) -> bool:
        return self._of_numbers.is_linear

    @lazy
    def constants(self) -> Floats:
        return self.log_priors + self.offsets

    def evidence(self, values: Floats) -> Floats:
        return self._of_numbers.evidence(values) + self.slopes @ values.T

    def plane_terms(self, origin: Floats, basis: Floats) -> list[tuple[float, ...]]:
        terms = np.array(self._of_numbers.plane_terms(origin, basis))
        terms[:, 3:] += self.slopes @ basis
        return list(map(tuple, terms.tolist()))

    def boundary(self, a: int, b: int) -> Boundary:
        own = self._of_numbers.boundary(a, b)
        return Boundary(
            own.W, own.w + self.slopes[a] - self.slopes[b], own.w0 + self.offsets[a] - self.offsets[b]
        )

    def record(self) -> dict[str, Any]:
        return {"means": self.means, "weights": self.weights, "slopes": self.slopes, "offsets": self.offsets}

    @classmethod
    def restored(cls, classes: tuple[int, ...], priors: Floats, dimension: int, stored: Stored) -> Self:
        means, weights, slopes = (
            stored.array(name, len(classes), dimension) for name in ("means", "weights", "slopes")
        )
        return cls(classes, priors, means, weights, slopes, stored.array("offsets", len(classes)))

    def python(self) -> Script:
        return Script({name.upper(): own for name, own in self.record().items()}, _SCRIPT)

    def parameters(self, naming: Naming) -> Parameters:
        deviations = np.divide(
            1, self.weights, out=np.full_like(self.weights, np.nan), where=self.weights > 0
        )
        tables = [
            ParameterTable(
                f"Class {name}", naming.features, {"mean or share": mean, "standard deviation": own}, name
            )
            for name, mean, own in zip(naming.classes, self.means, deviations, strict=True)
        ]
        description = (
            "Each number is a Gaussian. Each text is one categorical variable, whose first level has the "
            f"share that the others leave. A share of 0 counts as {UNSEEN_SHARE:g}."
        )
        return Parameters(tables, description=description)


def categorical_naive_bayes(
    points: Points, categories: Categories, estimator: Estimator
) -> CategoricalNaiveBayes:
    counts = np.array([each.count for each in points.moments.values()])
    means = np.array([each.mean for each in points.moments.values()])
    slopes, offsets, is_number = np.zeros_like(means), np.zeros(len(means)), np.ones(points.dimension, bool)
    for levels in categories:
        rows = (means[:, levels] * counts[:, None]).round()
        shares = np.column_stack([counts - rows.sum(axis=1), rows]) / counts[:, None]
        logs = np.log(np.where(shares > 0, shares, UNSEEN_SHARE))
        slopes[:, levels], is_number[levels] = logs[:, 1:] - logs[:, :1], False
        offsets += logs[:, 0]
    weights = _weights(points, is_number, estimator)
    offsets += np.log(np.where(weights > 0, weights, 1)).sum(axis=1)
    return CategoricalNaiveBayes(
        tuple(points.moments), counts / counts.sum(), means, weights, slopes, offsets
    )


def _weights(points: Points, is_number: Bools, estimator: Estimator) -> Floats:
    """Estimate the numbers alone, just as they would be without the text."""
    weights = np.zeros((len(points.moments), points.dimension))
    if is_number.any():
        blocks = tuple(
            replace(block, values=np.asfortranarray(block.values[:, is_number])) for block in points.blocks
        )
        estimate = estimate_points(Points(int(is_number.sum()), blocks), estimator)
        weights[:, is_number] = [
            estimate.span.varying / np.sqrt(each.variances) for each in estimate.gaussians
        ]
    return weights
