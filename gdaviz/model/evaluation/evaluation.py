"""The slow verdicts on a fit, gathered so that they can be worked out away from the window."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gdaviz.model.arrays import Ints
from gdaviz.model.cache import Job, Progress, lazy
from gdaviz.model.data.points import Points
from gdaviz.model.errors import or_reason
from gdaviz.model.evaluation.folds import Folds, Unseen, cross_validate
from gdaviz.model.evaluation.leave_one_out import leave_one_out
from gdaviz.model.evaluation.repeats import repeated_rows
from gdaviz.model.evaluation.statistics import Statistic, box_m, wilks
from gdaviz.model.fit import Cost, Fit
from gdaviz.model.scoring.predictions import Confusion
from gdaviz.model.scoring.threshold import Roc

TESTS = {"wilks": "Wilks' Λ", "box_m": "Box's M"}
_BIASED_CURVE = (
    "The area under the ROC curve is withheld: leaving a row out tilts this model against the row's class, "
    "which makes the area too low."
)
MEANINGS = {
    "training": "The rows that the model was fitted to. It has seen them, so this flatters it.",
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
    auc: float | None  # with two classes
    cost: Cost
    weighted_error: float | None  # with chosen priors
    decisions: Ints | None = None  # for every row, where they are not the fit's own predictions
    caution: str = ""  # why a figure is withheld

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
        return replace(assessment, caution=_BIASED_CURVE) if unseen.is_curve_withheld else assessment

    @staticmethod
    def _of(fit: Fit, confusion: Confusion, roc: Roc | None, decisions: Ints | None = None) -> Assessment:
        area = roc.area if roc else None
        return Assessment(confusion, area, fit.cost_of(confusion), fit.weighted_error(confusion), decisions)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A figure that cannot be had is replaced by the reason."""

    leave_one_out: Assessment | str
    wilks: Statistic | str
    box_m: Statistic | str
    repeated_rows: int  # that are the same as an earlier training row

    @staticmethod
    def job(fit: Fit, names: Sequence[str], why_seen: str | None) -> Job[Evaluation]:
        """Describe the work for a fit, given all the classes' names and the document's `why_seen`."""
        return Job(_evaluate, (fit, tuple(names), why_seen))


@dataclass(frozen=True)
class CrossValidation:
    """A way of cross-validating a document's rows, which serves for any model."""

    points: Points
    folds: Folds
    seed: int
    names: tuple[str, ...]  # of all the classes
    why_seen: str | None

    def job(self, fit: Fit) -> Job[Assessment | str]:
        return Job(CrossValidation.assess, (self, fit))

    def assess(self, fit: Fit, progress: Progress) -> Assessment | str:
        """Cross-validate a fit to these points, or give the reason why that cannot be done fairly."""
        if self.why_seen:
            return f"{self.why_seen} Cross-validation would flatter the model."
        return or_reason(
            lambda: Assessment.of_unseen(fit, cross_validate(fit, self._split, self.names, progress))
        )

    @lazy
    def _split(self) -> list[Ints]:
        return self.folds.split(self.points, self.seed)


def _evaluate(fit: Fit, names: Sequence[str], why_seen: str | None, progress: Progress) -> Evaluation:
    if why_seen:
        first, second = (
            f"{name} is withheld. {why_seen} Its p would mislead, even on pure noise."
            for name in TESTS.values()
        )
        return Evaluation(f"{why_seen} Leave-one-out would flatter the model.", first, second, 0)
    return Evaluation(
        or_reason(lambda: Assessment.of_unseen(fit, leave_one_out(fit, names, progress))),
        or_reason(lambda: wilks(fit.points)),
        or_reason(lambda: box_m(fit.points)),
        repeated_rows(fit.points),
    )
