"""gdaviz's mathematics from a script."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Number
from typing import Any, Literal, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdaviz.model.basics.arrays import Floats, Ints, is_ordinary
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES, MAX_MAGNITUDE
from gdaviz.model.basics.matrices import dense
from gdaviz.model.classifiers.decision import REJECTED, DecisionRule
from gdaviz.model.classifiers.logistic import LogisticRegression
from gdaviz.model.classifiers.protocol import Boundary, QuadraticClassifier, normalised_priors
from gdaviz.model.data.points import UNLABELLED, Points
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
from gdaviz.model.evaluation.uncertainty import baseline, kappa
from gdaviz.model.fit import Fit
from gdaviz.model.settings import Settings, reject_cost_of, threshold_of

Priors = Sequence[float] | Mapping[Any, float] | Literal["equal"] | None
Table = ArrayLike | Mapping[Any, ArrayLike]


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


class SelectionStep(NamedTuple):
    feature: Any  # its name, or else its place from 0
    action: str
    wilks: float
    f: float


class _Reduced(NamedTuple):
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
    _reduced: _Reduced | None = None

    @property
    def _estimate(self) -> Estimate:
        assert self._fit.estimate
        return self._fit.estimate

    def _table(self, X: Table) -> Floats:
        if self._reduced:
            return self._reduced.projection.apply(_table(X, self.features, self._reduced.unreduced.dimension))
        return _table(X, self.features, self._fit.points.dimension)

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
        numbers = None if groups is None else np.unique(_labels(groups, len(points)), return_inverse=True)[1]
        rows = GivenRows(reduced.unreduced if reduced else points, numbers)
        names = tuple(map(str, self.classes.tolist()))
        return CrossValidation(
            points, folds, seed, names, self._document.why_seen, rows, reduced.reducer if reduced else None
        )

    @property
    def _document(self) -> Document:
        fit = self._fit
        points = self._reduced.unreduced if self._reduced else fit.points
        names = self.features or _plain_names(points.dimension)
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


def fit(
    X: Table,
    y: ArrayLike,
    model: str = "qda",
    *,
    priors: Priors = None,
    cutoff: float | None = None,
    costs: ArrayLike | None = None,
    reject: float | None = None,
    classes: Sequence[Any] | None = None,
    select: str | None = None,
    reduce: str | None = None,
    **options: Any,
) -> Model:
    """Fit (n, D) values X to n labels y. `options` are the other fields of `Settings`."""
    values = _table(X)
    order, (labels, codes) = classes, np.unique(_labels(y, len(values)), return_inverse=True)
    if order is not None:
        if len(order) != len(labels) or set(order) != set(labels.tolist()):
            raise InputError(f"`classes` must put these in order: {labels.tolist()}.")
        places = np.array([labels.tolist().index(each) for each in order])
        labels, codes = labels[places], np.argsort(places)[codes]
    reducer = Reducer.named(select, reduce, options.get("standardise", True))
    if len(labels) > MAX_CLASSES:
        raise InputError(f"There are {len(labels):,} different labels; gdaviz takes at most {MAX_CLASSES}.")
    deciding = decision_settings(len(labels), options.pop("threshold", None), cutoff, costs)
    deciding |= reject_settings(reject, options.pop("reject_cost", None))
    settings = Settings(model, **options, **deciding)
    check_applies(settings, priors is not None, settings.has_decision_rule)
    weights = prior_weights(_in_class_order(priors, labels.tolist()), len(labels))
    if weights is not None:
        normalised_priors(weights)  # refuses what a fit would set aside
    points, reduced = Points.of(values, codes), None
    if reducer:
        reduced = _Reduced(reducer, reducer.fitted(points, _plain_names(points.dimension)), points)
        points = reduced.projection.of_points(points)
    fitted = Fit(points, settings, None if weights is None else tuple(enumerate(weights)))
    assert fitted.rule
    return Model(labels, _column_names(X), fitted, fitted.rule, reduced)


def _plain_names(count: int) -> list[str]:
    return [f"x{place + 1}" for place in range(count)]


def model_of(document: Document, labels: NDArray[Any]) -> Model:
    """Return a document's model. `labels` has one for each of its classes; those with no rows drop out."""
    whole, points = document.fit, document.points
    if not points.moments or whole.rule is None:
        raise InputError("There is no model yet: it takes at least one point with a class.")
    present = list(whole.classes)
    places = np.full(len(labels) + 1, UNLABELLED)
    places[present] = range(len(present))
    costs = None if whole.rule.costs is None else tuple(map(tuple, whole.rule.costs.tolist()))
    fitted = Fit(
        Points.of(points.values, places[points.labels], points.held_out, points.rows),
        replace(document.settings, costs=costs, threshold=1.0)
        if document.settings.costs
        else document.settings,
        whole.priors and tuple(enumerate(whole.rule.classifier.priors.tolist())),
        categories=whole.categories,
    )
    assert fitted.rule
    if document.reducer and document.reduction:
        unreduced = Points.of(
            document.validation.unreduced.values, fitted.points.labels, points.held_out, points.rows
        )
        reduced = _Reduced(document.reducer, document.reduction, unreduced)
        return Model(labels[present], document.schema.features, fitted, fitted.rule, reduced)
    return Model(labels[present], document.features, fitted, fitted.rule)


def prior_weights(priors: Sequence[float] | str | None, class_count: int) -> Sequence[float] | None:
    if priors is None:
        return None
    weights = [1.0] * class_count if isinstance(priors, str) and priors == "equal" else priors
    if isinstance(weights, str) or len(weights) != class_count:
        raise InputError(f"There are {class_count} classes, so give {class_count} priors, or “equal”.")
    return weights


def decision_settings(
    class_count: int, threshold: float | None, cutoff: float | None, costs: ArrayLike | None
) -> dict[str, Any]:
    """Check whichever one of the three is given, and return the fields of Settings that it stands for."""
    threshold = None if threshold == 1 and (cutoff is not None or costs is not None) else threshold
    if sum(each is not None for each in (threshold, cutoff, costs)) > 1:
        raise InputError("The cut-off, the threshold and the costs are one setting. Give only one of them.")
    if costs is not None:
        size = f"There are {class_count} classes, so the costs must be {class_count} rows of {class_count}."
        try:
            matrix = np.asarray(costs, dtype=float)
        except (TypeError, ValueError):
            raise InputError(size, "Change --costs.") from None
        if matrix.shape != (class_count, class_count):
            raise InputError(size, "Change --costs.")
        return {"threshold": 1.0, "costs": Settings(costs=tuple(map(tuple, matrix.tolist()))).costs}
    threshold = threshold if cutoff is None else threshold_of(cutoff)
    Settings(threshold=1.0 if threshold is None else threshold)  # refuses one that is no odds
    if threshold not in (None, 1) and class_count != 2:
        raise InputError(
            f"A {'threshold' if cutoff is None else 'cut-off'} needs exactly two classes, not {class_count}. "
            "With more, costs do its job.",
            "Use --costs.",
        )
    return {} if threshold is None else {"threshold": threshold, "costs": None}


def reject_settings(level: float | None, cost: float | None) -> dict[str, Any]:
    """Check whichever of the two is given, and return the field of Settings that it stands for."""
    if level is not None and cost is not None:
        raise InputError("The reject level and the cost of rejecting are one setting. Give only one of them.")
    if level is not None:
        return {"reject_cost": reject_cost_of(level)}
    return {} if cost is None else {"reject_cost": Settings(reject_cost=cost).reject_cost}


def check_applies(settings: Settings, priors: bool, decisions: bool) -> None:
    """Refuse priors, or costs and rejection, that were asked for under a model which cannot use them."""
    if priors and not settings.kind.takes_priors:
        raise InputError(f"{settings.title} takes no priors.", "Leave out --priors.")
    if decisions and not settings.kind.has_posteriors:
        raise InputError(
            f"{settings.title} gives no posteriors, so a cut-off, costs and rejection do not apply.",
            "Leave them out, or use --model logistic.",
        )


def _labels(y: ArrayLike, count: int) -> NDArray[Any]:
    labels = np.asarray(y)
    if labels.shape != (count,) or not count:
        raise InputError("There must be at least one row, and one label for each.")
    # numpy would turn a list of text and numbers, NaN among them, into text.
    given = (
        np.asarray(y, dtype=object) if labels.dtype.kind == "U" and not isinstance(y, np.ndarray) else labels
    )
    distinct = set(given.tolist()) if given.dtype.kind in "OU" else np.unique(given).tolist()
    if np.ma.is_masked(y) or any(map(_is_missing, distinct)):
        raise InputError("Some labels are missing. Leave those rows out.")
    if len({isinstance(label, Number | np.bool_) for label in distinct}) > 1:
        raise InputError("The labels mix text and numbers. Make them all one or the other.")
    return labels


def _is_missing(label: object) -> bool:
    try:
        return label is None or bool(label != label) or (isinstance(label, str) and not label.strip())
    except TypeError:  # pandas' NA, which is neither true nor false
        return True


def _in_class_order(priors: Any, labels: list[Any]) -> Sequence[float] | str | None:
    """Return the weights of a dict or a Series in the order of the labels, and anything else as it is."""
    if not hasattr(priors, "keys"):
        return cast("Sequence[float] | str | None", priors)
    named = list(priors.keys())
    if len(named) == len(labels) and set(named) == set(labels):
        by_label = dict(priors.items())
        return [by_label[label] for label in labels]
    if not isinstance(priors, Mapping) and _are_positions(named):
        return list(priors)
    raise InputError(f"The priors are for {named}, but the classes are {labels}.")


def _column_names(X: Any) -> tuple[Any, ...] | None:
    names = X.keys() if isinstance(X, Mapping) else getattr(X, "columns", None)
    return None if names is None else tuple(names)


def _are_positions(names: Sequence[Any]) -> bool:
    """Say whether these are only the numbers that pandas gives where nothing was named."""
    return list(names) == list(range(len(names)))


def _by_name(X: Any, features: tuple[Any, ...] | None) -> Any:
    """Return X with its columns in the order of the features, where both have names."""
    names = _column_names(X)
    if names is not None and features is not None and names != features:
        missing = [name for name in features if name not in names]
        if not missing:
            X, names = X if isinstance(X, Mapping) else X[list(features)], features
        elif not (_are_positions(names) or _are_positions(features)):
            raise InputError(f"X lacks the columns {missing}. It has {list(names)}.")
    return [X[name] for name in names or ()] if isinstance(X, Mapping) else X


def _table(X: Table, features: tuple[Any, ...] | None = None, width: int | None = None) -> Floats:
    ordered = _by_name(X, features)
    try:
        values = np.asarray(ordered, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("X must hold only numbers, with as many in every row.") from error
    values = np.atleast_2d(values.T) if isinstance(X, Mapping) else values
    if values.ndim != 2 or values.shape[1] != (width or values.shape[1] or 1):
        raise InputError(f"X must be a table with a row for each point and {width or 'some'} columns.")
    if not is_ordinary(values, MAX_MAGNITUDE):
        raise InputError("X must hold finite numbers, with no gaps.")
    return values
