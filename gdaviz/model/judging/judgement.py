"""The slow verdicts on a fit, gathered so that they can be worked out away from the window."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from gdaviz.model.arrays import Ints
from gdaviz.model.document import Document
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.fitting import Fit
from gdaviz.model.judging.leave_one_out import leave_one_out
from gdaviz.model.judging.statistics import Statistic, box_m, wilks
from gdaviz.model.judging.tally import Confusion

T = TypeVar("T")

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
class Judgement:
    """A figure that cannot be had is replaced by the reason."""

    left_out: Ints | None
    leave_one_out: Confusion | str
    wilks: Statistic | str
    box_m: Statistic | str

    @staticmethod
    def of(document: Document, fit: Fit) -> Judgement:
        left_out = _or_reason(lambda: leave_one_out(document, fit))
        tests = _or_reason(lambda: wilks(document)), _or_reason(lambda: box_m(document))
        if isinstance(left_out, str):
            return Judgement(None, left_out, *tests)
        confusion = Confusion.of(document.points.fitted_labels, left_out.clip(0), len(document.classes))
        return Judgement(left_out, confusion, *tests)


def _or_reason(work: Callable[[], T]) -> T | str:
    try:
        return work()
    except InputError as reason:
        return str(reason)
