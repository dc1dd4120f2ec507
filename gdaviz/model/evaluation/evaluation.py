"""The slow verdicts on a fit, gathered so that they can be worked out away from the window."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from gdaviz.model.arrays import Ints
from gdaviz.model.cache import Job, Progress
from gdaviz.model.errors import InputError
from gdaviz.model.evaluation.leave_one_out import leave_one_out
from gdaviz.model.evaluation.statistics import Statistic, box_m, wilks
from gdaviz.model.fit import Fit
from gdaviz.model.scoring.predictions import Confusion

T = TypeVar("T")

TESTS = {"wilks": "Wilks' Λ", "box_m": "Box's M"}
MEANINGS = {
    "training": "The rows that the model was fitted to. It has seen them, so this flatters it.",
    "leave_one_out": "Each row is classified by the model fitted to all the others.",
    "test": "Rows that took no part in the fit: the fairest guide to new data.",
    "eigenvalues": "Spread between the classes over spread within them, along each Fisher axis.",
    "wilks": "The share of the spread that the classes do not explain: near 0, the means differ clearly.",
    "box_m": "Tests LDA's assumption of one shared covariance. Skew, outliers or many rows also make p "
    "small, and LDA often predicts better all the same: compare the errors on unseen rows.",
}


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A figure that cannot be had is replaced by the reason."""

    left_out: Ints | None
    leave_one_out: Confusion | str
    wilks: Statistic | str
    box_m: Statistic | str

    @staticmethod
    def job(fit: Fit, names: Sequence[str], why_seen: str | None) -> Job[Evaluation]:
        """Describe the work for a fit, given all the classes' names and the document's `why_seen`."""
        return Job(_evaluate, (fit, tuple(names), why_seen))


def _evaluate(fit: Fit, names: Sequence[str], why_seen: str | None, progress: Progress) -> Evaluation:
    if why_seen:
        tests = (
            f"{name} is withheld. {why_seen} Its p would mislead, even on pure noise."
            for name in TESTS.values()
        )
        return Evaluation(None, f"{why_seen} Leave-one-out would flatter the model.", *tests)
    left_out = _or_reason(lambda: leave_one_out(fit, names, progress))
    statistics = _or_reason(lambda: wilks(fit.points)), _or_reason(lambda: box_m(fit.points))
    if isinstance(left_out, str):
        return Evaluation(None, left_out, *statistics)
    return Evaluation(
        left_out, Confusion.of(fit.points.fitted_labels, left_out.clip(0), len(names)), *statistics
    )


def _or_reason(work: Callable[[], T]) -> T | str:
    try:
        return work()
    except InputError as reason:
        return str(reason)
