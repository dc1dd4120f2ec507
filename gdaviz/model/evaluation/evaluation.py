"""The slow verdicts on a fit, gathered so that they can be worked out away from the window."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.cache import Job, Progress, lazy
from gdaviz.model.basics.errors import InputError, or_reason
from gdaviz.model.classifiers.decision import REJECTED
from gdaviz.model.data.points import Points
from gdaviz.model.estimation.reducer import Path, Reducer
from gdaviz.model.evaluation.folds import Folds, Unseen, cross_validate, holding_out
from gdaviz.model.evaluation.groups import check_groups
from gdaviz.model.evaluation.leave_one_out import leave_one_out, refit_each_row
from gdaviz.model.evaluation.repeats import repeated_rows
from gdaviz.model.evaluation.rows import Rows
from gdaviz.model.evaluation.statistics import Statistic, box_m, wilks
from gdaviz.model.evaluation.uncertainty import (
    Interval,
    area_interval,
    error_interval,
    group_interval,
    written_interval,
)
from gdaviz.model.fit import Cost, Fit
from gdaviz.model.scoring.predictions import Confusion
from gdaviz.model.scoring.threshold import Roc

TESTS = {"wilks": "Wilks' Λ", "box_m": "Box's M"}
_BIASED_CURVE = (
    "The area under the ROC curve is withheld: leaving a row out tilts this model against the row's class, "
    "which makes the area too low."
)
MEANINGS = {
    "training": "The rows that the model was fitted to. Errors on them understate the error on new rows.",
    "leave_one_out": "Each row is classified by the model fitted to all the others.",
    "cross_validation": "Each fold of the rows is classified by the model fitted to the other folds.",
    "test": "Rows that took no part in the fit: the fairest guide to new data.",
    "eigenvalues": "Spread between the classes over spread within them, along each Fisher axis.",
    "wilks": "The share of the spread that the classes do not explain: near 0, the means differ clearly.",
    "box_m": "Tests LDA's assumption of one shared covariance. Skew, outliers or many rows also make p "
    "small, and LDA often predicts better all the same: compare the errors on unseen rows.",
}


@dataclass(frozen=True, eq=False)
class Assessment:
    """How a model did on some rows."""

    confusion: Confusion
    roc: Roc | None  # with two classes
    cost: Cost
    weighted_error: float | None  # with chosen priors
    decisions: Ints | None = None  # for every row, where they are not the fit's own predictions
    caution: str = ""  # why a figure is withheld
    posteriors: Floats | None = None  # of those decisions
    group_interval: Interval | None = None  # where the rows come in groups

    @property
    def auc(self) -> float | None:
        return self.roc.area if self.roc else None

    @lazy
    def auc_interval(self) -> Interval | None:
        return area_interval(self.roc) if self.roc else None

    @lazy
    def interval(self) -> Interval:
        return error_interval(self.confusion.errors, self.confusion.total)

    @property
    def written_interval(self) -> str:
        """The interval that a reader should go by."""
        return written_interval(self.group_interval or self.interval)

    @staticmethod
    def of(fit: Fit, of_test: bool = False) -> Assessment | None:
        """Assess a fit on its training or its test rows; None if there are none."""
        predictions = fit.predictions if fit.points.moments else None
        confusion = predictions and (predictions.test if of_test else predictions.training)
        return Assessment._of(fit, confusion, fit.roc(of_test)) if confusion else None

    @staticmethod
    def of_counts(fit: Fit, confusion: Confusion) -> Assessment:
        """Assess decisions without the ROC curve, which takes a sort of every row."""
        return Assessment._of(fit, confusion, None)

    @staticmethod
    def of_unseen(fit: Fit, unseen: Unseen) -> Assessment:
        assessment = Assessment._of(fit, unseen.confusion, unseen.roc, unseen.decisions)
        assessment = replace(assessment, posteriors=unseen.posteriors)
        return replace(assessment, caution=_BIASED_CURVE) if unseen.is_curve_withheld else assessment

    @staticmethod
    def _of(fit: Fit, confusion: Confusion, roc: Roc | None, decisions: Ints | None = None) -> Assessment:
        return Assessment(confusion, roc, fit.cost_of(confusion), fit.weighted_error(confusion), decisions)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A figure that cannot be had is replaced by the reason."""

    leave_one_out: Assessment | str
    wilks: Statistic | str
    box_m: Statistic | str
    repeated_rows: int  # that are the same as an earlier training row

    @staticmethod
    def job(fit: Fit, validation: CrossValidation) -> Job[Evaluation]:
        # These figures do not depend on the folds.
        return Job(_evaluate, (fit, replace(validation, folds=Folds(), seed=0)))


@dataclass(frozen=True)
class CrossValidation:
    """A way of cross-validating a document's rows, which serves for any model.

    With a `reducer`, the points are those that it gave for all the training rows, and each fold gets its own
    from `rows`. The paths that it finds are kept for the next model.
    """

    points: Points
    folds: Folds
    seed: int
    names: tuple[str, ...]  # of all the classes
    why_seen: str | None
    rows: Rows | None = None  # where there are groups or a reducer
    reducer: Reducer | None = None
    paths: dict[bytes, Path] = field(default_factory=dict, compare=False)  # by the fold

    @property
    def groups(self) -> Ints | None:
        return self.rows.groups if self.rows else None

    @property
    def unreduced(self) -> Points:
        return self.rows.unreduced if self.rows else self.points

    @property
    def why_untested(self) -> str | None:
        """Why a test's p would mislead, if it would."""
        if self.reducer and self.reducer.kind == "stepwise":
            return "These features were selected with the labels of these very rows."
        return self.why_seen

    def job(self, fit: Fit) -> Job[Assessment | str]:
        return Job(CrossValidation.assess, (self, fit))

    def assess(self, fit: Fit, progress: Progress) -> Assessment | str:
        """Cross-validate a fit to these points, or give the reason why that cannot be done fairly."""
        if self.why_seen:
            return f"{self.why_seen} Cross-validation would understate the error."
        reducing = self.reduced_without if self.reducer else None
        found = or_reason(
            lambda: Assessment.of_unseen(fit, cross_validate(fit, self.split, self.names, progress, reducing))
        )
        if isinstance(found, str) or found.decisions is None:
            return found
        return self._over_groups(found, self.points.fitted_labels, found.decisions)

    def assess_rows(self, fit: Fit, of_test: bool = False) -> Assessment | None:
        """Assess a fit on its training or its test rows, with the interval that allows for any groups."""
        found = Assessment.of(fit, of_test)
        if found is None or self.groups is None or fit.predictions is None:
            return found
        labels = self.points.test_labels if of_test else self.points.fitted_labels
        return self._over_groups(found, labels, fit.predictions.predicted)

    def _over_groups(self, assessment: Assessment, labels: Ints, decisions: Ints) -> Assessment:
        if self.groups is None:
            return assessment
        wrong = (decisions != labels) & (decisions != REJECTED)
        interval = group_interval(wrong[labels >= 0], self.groups[labels >= 0])
        return replace(assessment, group_interval=interval)

    def reduced_without(self, indices: Ints) -> Points:
        """Hold those rows out, fit the reducer to the rest, and return all the rows as it reduces them."""
        rest, key = holding_out(self.unreduced, indices), indices.tobytes()
        if self.reducer is None:
            return rest
        path = self.paths[key] if key in self.paths else self.reducer.path(rest)
        if len(indices) > 1:
            self.paths[key] = path
        return self.reducer.along(path, [""] * rest.dimension).of_points(rest)

    @lazy
    def split(self) -> list[Ints]:
        """The indices of each fold's rows. Raises InputError if the groups do not allow them."""
        if self.groups is not None:
            check_groups(self.points.fitted_labels, self.groups, self.names, self.folds.count)
        return self.folds.split(self.points, self.seed, self.groups)


def _evaluate(fit: Fit, validation: CrossValidation, progress: Progress) -> Evaluation:
    left_out = or_reason(lambda: Assessment.of_unseen(fit, _left_out(fit, validation, progress)))
    repeats = 0 if validation.why_seen else repeated_rows(validation.unreduced)
    if reason := validation.why_untested:
        first, second = (
            f"{name} is withheld. {reason} Its p would mislead, even on pure noise."
            for name in TESTS.values()
        )
        return Evaluation(left_out, first, second, repeats)
    return Evaluation(
        left_out, or_reason(lambda: wilks(fit.points)), or_reason(lambda: box_m(fit.points)), repeats
    )


def _left_out(fit: Fit, validation: CrossValidation, progress: Progress) -> Unseen:
    if validation.why_seen:
        raise InputError(f"{validation.why_seen} Leave-one-out would understate the error.")
    if validation.groups is not None:
        raise InputError(
            "Leave-one-out is withheld: a row's own group would stay in the fit. Cross-validation leaves out "
            "whole groups."
        )
    if validation.reducer is None:
        return leave_one_out(fit, validation.names, progress)
    count, width = len(fit.points), validation.unreduced.dimension
    work = count * width * min(count, width)
    return refit_each_row(fit, validation.names, progress, validation.reduced_without, work)
