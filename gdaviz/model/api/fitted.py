"""The fitted model that a script gets."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdaviz.model.api.inputs import Table, checked_labels, checked_values, plain_names
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.matrices import dense
from gdaviz.model.classifiers.decision import REJECTED, DecisionRule
from gdaviz.model.classifiers.logistic import LogisticRegression
from gdaviz.model.classifiers.mixture import Mixture
from gdaviz.model.classifiers.protocol import Boundary, QuadraticClassifier
from gdaviz.model.data.moments import within_scatter
from gdaviz.model.data.pictures import unit_rows
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import Projection
from gdaviz.model.document import ClassInfo, Document, plain_schema
from gdaviz.model.edits.data import set_reducer
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.estimation.fisher import FisherAxes
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.model.evaluation.evaluation import CrossValidation
from gdaviz.model.evaluation.folds import Folds
from gdaviz.model.evaluation.permutation import PermutationTest
from gdaviz.model.evaluation.rows import GivenRows
from gdaviz.model.evaluation.uncertainty import baseline, kappa, mcnemar
from gdaviz.model.fit import Fit


class LogisticFit(NamedTuple):
    coefficients: Floats  # (K − 1, 1 + D): each later class's log odds against the first, intercept first
    standard_errors: Floats | None
    deviance: float
    separated: bool
    null_deviance: float
    aic: float
    odds_ratios: Floats | None  # (3, K − 1, 1 + D): each ratio, and the two ends of its 95% interval


class CrossValidated(NamedTuple):
    errors: int
    error_rate: float
    confusion: Ints  # (K, K), true class down
    auc: float | None  # with two classes
    predicted: NDArray[Any]  # a label for each training row
    interval: tuple[float, float]  # 95%, of the error rate
    baseline: float  # the error rate of always saying the commonest class
    kappa: float | None
    auc_interval: tuple[float, float] | None


class Components(NamedTuple):
    weights: Floats  # (M,)
    means: Floats  # (M, D)
    covariances: Floats  # (M, D, D)


class Scatter(NamedTuple):
    within: Floats  # (D, D)
    between: Floats  # (D, D)


class SelectionStep(NamedTuple):
    feature: Any  # its name, or else its place from 0
    action: str
    wilks: float
    f: float


class Reduced(NamedTuple):
    reducer: Reducer
    projection: Projection
    unreduced: Points


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model. Arrays run over `classes`, the labels in sorted or in a given order.

    After a selection or a reduction, its parameters are those of the features that were kept, and its methods
    still take every column of X.
    """

    classes: NDArray[Any]
    features: tuple[Any, ...] | None  # the columns' names, if X had any
    _fit: Fit
    _rule: DecisionRule
    _reduced: Reduced | None = None
    _normalises: bool = False  # whether each row is first divided by its length
    _picture_shape: tuple[int, ...] | None = None  # if it was fitted to a stack

    @property
    def _estimate(self) -> Estimate:
        assert self._fit.estimate
        return self._fit.estimate

    def _table(self, X: Table) -> Floats:
        points = self._reduced.unreduced if self._reduced else self._fit.points
        shape = getattr(X, "shape", ())[1:]
        if self._picture_shape and len(shape) == 2 and shape != self._picture_shape:
            raise InputError(f"The pictures must have the shape {self._picture_shape}, not {shape}.")
        values = checked_values(X, self.features, points.dimension)
        if self._normalises:
            values = unit_rows(values)
        return self._reduced.projection.apply(values) if self._reduced else values

    @property
    def selection(self) -> list[SelectionStep]:
        """The steps of `select="stepwise"`."""
        if self._reduced is None or isinstance(
            path := self._reduced.reducer.path(self._reduced.unreduced), Projection
        ):
            return []
        names = self.features or range(self._reduced.unreduced.dimension)
        steps = path[: self._reduced.reducer.count or None]
        return [SelectionStep(names[each.feature], each.action, each.wilks, each.f) for each in steps]

    def transform(self, X: Table) -> Floats:
        """Return the (n, k) scores on Fisher's axes."""
        if self.fisher is None:
            raise InputError("There is no Fisher axis: it takes two classes whose means differ.")
        return (self._table(X) - self.fisher.centre) @ self.fisher.axes

    def distances(self, X: Table) -> Floats:
        """Return the (n, K) Mahalanobis distances from the classes' means."""
        values = self._table(X)
        return np.sqrt(np.column_stack([each.squared_distances(values) for each in self._estimate.gaussians]))

    @property
    def priors(self) -> Floats:
        return self._rule.classifier.priors

    @property
    def means(self) -> Floats:
        return np.array([each.mean for each in self._estimate.gaussians])

    @property
    def covariances(self) -> Floats:
        return np.array([dense(each.covariance) for each in self._estimate.gaussians])

    @property
    def regularised(self) -> tuple[bool, ...]:
        return self._estimate.regularised

    @property
    def fisher(self) -> FisherAxes | None:
        return self._estimate.fisher

    @property
    def logistic(self) -> LogisticFit | None:
        """The coefficients of logistic regression, and how sure they are; None under another model."""
        fitted = self._rule.classifier
        if not isinstance(fitted, LogisticRegression):
            return None
        return LogisticFit(
            fitted.log_odds,
            fitted.standard_errors,
            fitted.deviance,
            fitted.separated,
            fitted.null_deviance,
            fitted.aic,
            fitted.odds_ratios,
        )

    @property
    def mixtures(self) -> list[Components] | None:
        """Each class's Gaussians under a mixture; None under another model."""
        fitted = self._rule.classifier
        if not isinstance(fitted, Mixture):
            return None
        return [
            Components(
                own.weights,
                np.array([each.mean for each in own.gaussians]),
                np.array([dense(each.covariance) for each in own.gaussians]),
            )
            for own in fitted.mixtures
        ]

    @property
    def scatter(self) -> Scatter:
        """S_W and S_B: the sums of squares within the classes, and between their means."""
        within = dense(within_scatter(self._estimate.moments))
        return Scatter(within, dense(self._estimate.total.scatter) - within)

    def scores(self, X: Table) -> Floats:
        """Return (n, K) log posteriors, less a term for each row, or least squares' fitted values."""
        return self._rule.classifier.scores(self._table(X)).T

    def predict_proba(self, X: Table) -> Floats:
        if not self._rule.classifier.has_posteriors:
            raise InputError(f"{self._fit.settings.title} gives no posteriors. Use `scores(X)`.")
        return self._rule.classifier.posteriors(self._table(X))

    def predict(self, X: Table) -> NDArray[Any]:
        """Return a label for each row. With a reject level, the array is masked where none is given."""
        return self._labels(self._rule.predict(self._table(X)))

    def _labels(self, decisions: Ints) -> NDArray[Any]:
        labels = self.classes.take(decisions, mode="clip")
        return np.ma.masked_array(labels, decisions == REJECTED) if self._rule.rejects else labels

    def report(self) -> str:
        """Return the report that `gdaviz fit` prints, with its notes."""
        from gdaviz.files.report.as_text import report_on

        return report_on(self._document)

    def cross_validate(
        self, folds: int = 10, *, shuffle: bool = True, seed: int = 1, groups: ArrayLike | None = None
    ) -> CrossValidated:
        """Classify each training row by the model fitted to the other stratified folds.

        `groups` has a value for each row; rows with the same one stay in one fold.
        """
        found = self._validation(Folds(folds, shuffle), seed, groups).job(self._fit).run()
        if isinstance(found, str):
            raise InputError(found)
        assert found.decisions is not None
        count, confusion = len(self.classes), found.confusion
        predicted = self._labels(found.decisions[self._fit.points.fitted_labels >= 0])
        return CrossValidated(
            confusion.errors,
            confusion.error_rate,
            confusion.counts[:count, :count],
            found.auc,
            predicted,
            found.group_interval or found.interval,
            baseline(confusion),
            kappa(confusion),
            found.auc_interval,
        )

    def compare(
        self, other: Model, folds: int = 10, *, seed: int = 1, groups: ArrayLike | None = None
    ) -> float:
        """Return McNemar's p that another model of the same rows has as many cross-validated errors."""
        if not np.array_equal(self._truth, other._truth) or not np.array_equal(self.classes, other.classes):
            raise InputError("The two models must be fitted to the same rows, with the same classes.")
        wrong = [
            np.ma.filled(each.cross_validate(folds, seed=seed, groups=groups).predicted != self._truth, False)
            for each in (self, other)
        ]
        numbers = self._validation(Folds(folds), seed, groups).groups
        is_fitted = self._fit.points.fitted_labels >= 0
        return mcnemar(wrong[0], wrong[1], None if numbers is None else numbers[is_fitted])

    @property
    def _truth(self) -> NDArray[Any]:
        labels = self._fit.points.fitted_labels
        return self.classes.take(labels[labels >= 0])

    def permutation_test(
        self, permutations: int = 999, folds: int = 10, *, seed: int = 1, groups: ArrayLike | None = None
    ) -> PermutationTest:
        """Repeat the cross-validation with shuffled labels. The result has `p`, `errors` and `shuffled`."""
        validation = self._validation(Folds(folds, permutations=permutations or -1), seed, groups)
        found = PermutationTest.job(self._fit, validation).run()
        if isinstance(found, str):
            raise InputError(found)
        return found

    def _validation(self, folds: Folds, seed: int, groups: ArrayLike | None) -> CrossValidation:
        points, reduced = self._fit.points, self._reduced
        if groups is not None and np.shape(groups) != (len(points),):
            raise InputError(f"There must be one group for each of the {len(points):,} rows.")
        numbers = (
            None if groups is None else np.unique(checked_labels(groups, len(points)), return_inverse=True)[1]
        )
        rows = GivenRows(reduced.unreduced if reduced else points, numbers)
        names = tuple(map(str, self.classes.tolist()))
        return CrossValidation(
            points, folds, seed, names, self._document.why_seen, rows, reduced.reducer if reduced else None
        )

    @property
    def _document(self) -> Document:
        fit = self._fit
        points = self._reduced.unreduced if self._reduced else fit.points
        names = self.features or plain_names(points.dimension)
        classes = (
            ClassInfo(str(label), "", "", prior)
            for label, prior in zip(self.classes.tolist(), self.priors.tolist(), strict=True)
        )
        schema = plain_schema(list(map(str, names)), "class")
        document = Document(
            points,
            tuple(classes),
            schema,
            drawn=False,
            chosen_priors=fit.priors is not None,
            settings=fit.settings,
            notes=("Each row is divided by its length.",) if self._normalises else (),
        )
        return set_reducer(document, self._reduced.reducer) if self._reduced else document

    def boundary(self, a: object, b: object) -> Boundary:
        """Return f(x) = xᵀWx + wᵀx + w0, which is positive where label a beats label b."""
        labels = self.classes.tolist()
        if a not in labels or b not in labels:
            raise InputError(f"The classes are {labels}.")
        if not isinstance(self._rule.classifier, QuadraticClassifier):
            raise InputError("This model's boundaries have no equation.")
        found = self._rule.classifier.boundary(labels.index(a), labels.index(b))
        return replace(found, W=np.array(dense(found.W)))
