"""The table that sets models beside each other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gdaviz.model.cache import Job, Progress, part_of
from gdaviz.model.evaluation.evaluation import Assessment, CrossValidation
from gdaviz.model.evaluation.truth import true_outcome
from gdaviz.model.fit import Fit

SlowFigures = tuple[tuple[float | None, float | None], ...]  # each model's cross-validated and true error


class Column(NamedTuple):
    title: str
    values: (
        tuple[float | None, ...] | None
    )  # for each model, where it has one; None while they are worked out
    is_share: bool = True
    best: int = -1  # −1 if the least is the best, 1 if the greatest is, and 0 if neither

    def written(self, place: int) -> str:
        if self.values is None:
            return "…"
        value = self.values[place]
        if value is None or self.is_share:
            return "–" if value is None else f"{value:.1%}"
        return f"{value:.3f}" if 0.01 < value < 100 else f"{value:.3g}"

    def is_best(self, place: int) -> bool:
        known = [self.best * value for value in self.values or () if value is not None]
        value = self.values[place] if self.values else None
        return len(set(known)) > 1 and value is not None and self.best * value == max(known)


@dataclass(frozen=True)
class Comparison:
    models: tuple[str, ...]
    columns: tuple[Column, ...]

    @staticmethod
    def job(fits: Sequence[Fit], validation: CrossValidation) -> Job[SlowFigures]:
        return Job(_slow_figures, (tuple(fits), validation))

    @staticmethod
    def of(fits: Sequence[Fit], folds: int, of_test: bool, slow: SlowFigures | None) -> Comparison:
        """Gather the columns that apply. The area and the cost are the test rows' with `of_test`."""
        training, test = ([Assessment.of(fit, flag) for fit in fits] for flag in (False, True))
        folded, true = zip(*slow, strict=True) if slow else (None, None)
        columns = []
        if any(training):
            columns.append(Column("training error", _each(training, _error), best=0))
            columns.append(Column(f"{folds}-fold error", folded))
        if any(test):
            columns.append(Column("test error", _each(test, _error)))
        if fits[0].truth:
            columns.append(Column("true error", true))
        # On the training rows the best figure only shows which model has learnt them by heart.
        name, rows, fair = ("test", test, 1) if of_test and any(test) else ("training", training, 0)
        more = (
            Column(f"{name} AUC", _each(rows, lambda each: each.auc), False, fair),
            Column(
                f"{name} cost",
                _each(rows, lambda each: each.cost.expected if each.cost else None),
                False,
                -fair,
            ),
            Column(
                "rejected", _each(rows, lambda each: each.confusion.rejected / each.confusion.total), best=0
            ),
        )
        columns += [column for column in more if any(column.values or ())]
        return Comparison(tuple(fit.title for fit in fits), tuple(columns))


def _error(assessment: Assessment) -> float:
    return assessment.confusion.error_rate


def _each(
    assessments: Sequence[Assessment | None], figure: Callable[[Assessment], float | None]
) -> tuple[float | None, ...]:
    return tuple(figure(each) if each else None for each in assessments)


def _slow_figures(fits: tuple[Fit, ...], validation: CrossValidation, progress: Progress) -> SlowFigures:
    found = []
    for number, fit in enumerate(fits):
        unseen = validation.assess(fit, part_of(progress, number, len(fits)))
        folded = unseen.confusion.error_rate if isinstance(unseen, Assessment) else None
        found.append((folded, true_outcome(fit.rule, fit.truth).error if fit.rule and fit.truth else None))
    return tuple(found)
