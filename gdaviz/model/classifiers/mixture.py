"""A mixture of Gaussians for each class."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.matrices import dense
from gdaviz.model.basics.wording import agreeing, quoted_list
from gdaviz.model.classifiers.parts import Formulas, Naming, Parameters, ParameterTable, Script, Stored
from gdaviz.model.classifiers.protocol import Classifier, EvidenceClassifier, Rival, softmax
from gdaviz.model.data.points import Points
from gdaviz.model.estimation.covariances import Estimator
from gdaviz.model.estimation.estimate import estimate_points
from gdaviz.model.estimation.expectation_maximisation import fit_components

MOST_COMPONENTS = 12
_SCRIPT = """
def _evidence(X):
    # Each component belongs to the class at its place in OWNERS. The clipping keeps any square finite.
    z = (np.clip((X - mean) @ whitener, -1e140, 1e140) for mean, whitener in zip(MEANS, WHITENERS))
    logs = np.log(WEIGHTS) - 0.5 * (np.column_stack([np.square(each).sum(axis=1) for each in z]) + LOG_DETS)
    return np.column_stack([np.logaddexp.reduce(logs[:, OWNERS == k], axis=1) for k in range(len(CLASSES))])
"""


class ClassMixture(NamedTuple):
    weights: Floats  # (M,)
    gaussians: tuple[Gaussian, ...]
    source: tuple[object, ...] = ()  # all that it was fitted to, so that an edit refits only its own class

    def logs(self, values: Floats) -> Floats:
        """Return the (M, n) log of each weight times its density, up to a constant."""
        squares = np.array([each.squared_distances(values) + each.log_det for each in self.gaussians])
        return np.log(self.weights)[:, None] - squares / 2

    def responsibilities(self, values: Floats) -> Floats:
        return softmax(self.logs(values))


@dataclass(frozen=True, eq=False)
class Mixture(EvidenceClassifier, Rival):
    formulas: ClassVar[Formulas] = Formulas(
        (r"p(\x \mid k) = \sum_m a_{km} \, N(\x ; \mu_{km}, \Sigma_{km})",),
        "Each class's density is a weighted sum of Gaussians, which EM fits. Bayes' rule does the rest.",
    )
    classes: tuple[int, ...]
    priors: Floats
    mixtures: tuple[ClassMixture, ...]
    wanted: int  # components in each class

    @property
    def constants(self) -> Floats:
        return self.log_priors

    def evidence(self, values: Floats) -> Floats:
        return np.array([np.logaddexp.reduce(each.logs(values), axis=0) for each in self.mixtures])

    def log_likelihood(self, points: Points) -> float:
        """Add up the log of each training row's density in its own class. No step of EM lowers it."""
        values, places = points.training
        own = self.evidence(values)[places, np.arange(len(places))]
        return float(own.sum() - values.size / 2 * np.log(2 * np.pi))

    def landmarks(self) -> tuple[Floats, Ints]:
        record = self.record()
        return record["means"], record["owners"]

    def refit_work(self, rows: int) -> float:
        return 1e7 * len(self.classes)  # EM takes as long as that, however few the rows

    def record(self) -> dict[str, Any]:
        gaussians = [own for each in self.mixtures for own in each.gaussians]
        return {
            "components": self.wanted,
            "owners": np.repeat(np.arange(len(self.mixtures)), [len(each.weights) for each in self.mixtures]),
            "weights": np.concatenate([each.weights for each in self.mixtures]),
            "means": np.array([each.mean for each in gaussians]),
            "covariances": np.array([dense(each.covariance) for each in gaussians]),
            "whiteners": np.array([dense(each.whitener) for each in gaussians]),
            "log_dets": np.array([each.log_det for each in gaussians]),
        }

    @classmethod
    def restored(cls, classes: tuple[int, ...], priors: Floats, dimension: int, stored: Stored) -> Self:
        owners = stored.whole("owners", None, below=len(classes))
        if len(np.unique(owners)) < len(classes):
            raise InputError("Each class of a mixture must have a component.")
        count, weights = len(owners), stored.array("weights", len(owners), least=1e-300)
        parts = (
            stored.array("means", count, dimension),
            stored.array("covariances", count, dimension, dimension),
            stored.array("whiteners", count, dimension, None),
            stored.array("log_dets", count).tolist(),
        )
        gaussians = [Gaussian(*each) for each in zip(*parts, strict=True)]
        own = (np.flatnonzero(owners == place) for place in range(len(classes)))
        mixtures = tuple(ClassMixture(weights[at], tuple(gaussians[each] for each in at)) for at in own)
        return cls(classes, priors, mixtures, int(stored.whole("components", least=1)))

    def python(self) -> Script:
        return Script({name.upper(): value for name, value in self.record().items()}, _SCRIPT)

    def parameters(self, naming: Naming) -> Parameters:
        tables = [
            ParameterTable(
                f"Components of {name}",
                ["weight", *naming.features],
                {
                    str(place + 1): np.append(weight, gaussian.mean)
                    for place, (weight, gaussian) in enumerate(zip(own.weights, own.gaussians, strict=True))
                },
                name,
            )
            for name, own in zip(naming.classes, self.mixtures, strict=True)
        ]
        return Parameters(
            tables, description="Each component has a weight, a mean and a covariance of its own."
        )

    def remarks(self, naming: Naming) -> list[str]:
        pairs = zip(naming.classes, self.mixtures, strict=True)
        if few := [name for name, own in pairs if len(own.weights) < self.wanted]:
            has = agreeing(len(few), "has", "have")
            return [
                f"{quoted_list(few)} {has} fewer than {self.wanted} components: the rows cannot carry more."
            ]
        return []


def mixture(
    points: Points, components: int, steps: int | None, ddof: int, earlier: Classifier | None = None
) -> Mixture:
    """Fit each class by EM, for so many steps or until it settles. A single component is QDA's Gaussian."""
    estimate, (values, places) = estimate_points(points, Estimator(ddof)), points.training
    known = earlier.mixtures if isinstance(earlier, Mixture) else ()
    mixtures = []
    for place, gaussian in enumerate(estimate.gaussians):
        rows = values[places == place]
        count = min(components, len(rows) // (2 * (gaussian.rank + 1)))
        if count < 2 or estimate.regularised[place] or not gaussian.rank:
            mixtures.append(ClassMixture(np.ones(1), (gaussian,)))
            continue
        source = (rows.tobytes(), count, steps, gaussian.log_det)
        mixtures.append(
            _among(known, source) or _fitted(rows, gaussian, count, steps)._replace(source=source)
        )
    return Mixture(estimate.classes, estimate.shares, tuple(mixtures), components)


def _among(known: Sequence[ClassMixture], source: tuple[object, ...]) -> ClassMixture | None:
    return next((each for each in known if each.source == source), None)


def _fitted(rows: Floats, whole: Gaussian, count: int, steps: int | None) -> ClassMixture:
    """Fit in the class's whitened coordinates, where units play no part, and bring the result back."""
    found = fit_components(whole.whiten(rows).T, count, steps)
    whitener, gaussians = dense(whole.whitener), []
    back = dense(whole.covariance) @ whitener
    for mean, covariance in zip(found.means, found.covariances, strict=True):
        lower = np.linalg.cholesky(covariance)
        log_det = whole.log_det + 2 * float(np.log(lower.diagonal()).sum())
        own = whitener @ np.linalg.inv(lower).T
        gaussians.append(Gaussian(whole.mean + back @ mean, back @ covariance @ back.T, own, log_det))
    return ClassMixture(found.weights, tuple(gaussians))
