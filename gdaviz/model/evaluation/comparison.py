"""The table that sets models beside each other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gdaviz.model.cache import Job, Progress, part_of
from gdaviz.model.evaluation.evaluation import Assessment, CrossValidation
from gdaviz.model.evaluation.truth import true_outcome
from gdaviz.model.fit import Fit

# Each model's cross-validation and its true error.
SlowFigures = tuple[tuple[Assessment | None, float | None], ...]


class Column(NamedTuple):
    title: str
    values: (
        tuple[float | None, ...] | None
    )  # for each model, where it has one; None while they are worked out
    is_share: bool = True
    ranks: bool = False  # whether its least value marks the model to choose
    is_folded: bool = False

    def written(self, place: int) -> str:
        if self.values is None:
            return "…"
        value = self.values[place]
        if value is None or self.is_share:
            return "–" if value is None else f"{value:.1%}"
        return f"{value:.3f}" if 0.01 < value < 100 else f"{value:.3g}"

    def marked(self, place: int) -> str:
        """Write a figure, or that it is withheld. Only a fold's can be: the others just do not apply."""
        is_withheld = self.is_folded and self.values is not None and self.values[place] is None
        return "withheld" if is_withheld else self.written(place)

    def is_best(self, place: int) -> bool:
        known = {value for value in self.values or () if value is not None}
        return self.ranks and len(known) > 1 and self.values is not None and self.values[place] == min(known)


@dataclass(frozen=True)
class Comparison:
    models: tuple[str, ...]
    columns: tuple[Column, ...]

    @staticmethod
    def job(fits: Sequence[Fit], validation: CrossValidation) -> Job[SlowFigures]:
        return Job(_slow_figures, (tuple(fits), validation))

    @staticmethod
    def of(fits: Sequence[Fit], folds: int, of_test: bool, slow: SlowFigures | None) -> Comparison:
        """Gather the columns that apply. The area, and the share rejected, are the test rows' with `of_test`.

        One column ranks the models: the cross-validated expected cost, under the priors, the costs and the
        rejection in force. The training rows reward learning by heart, and the test rows must choose nothing.
        """
        first, settings = fits[0], fits[0].settings
        training, test = ([Assessment.of(fit, flag) for fit in fits] for flag in (False, True))
        folded, true = zip(*slow, strict=True) if slow else (None, None)
        errors_rank = not (settings.has_decision_rule or first.has_chosen_priors)
        columns = []
        if any(training):
            columns.append(Column("training error", _each(training, _error)))
            columns.append(
                Column(f"{folds}-fold error", _each(folded, _error), ranks=errors_rank, is_folded=True)
            )
            if settings.costs or settings.reject_cost is not None:
                columns.append(Column(f"{folds}-fold cost", _each(folded, _cost), is_share=False, ranks=True))
            elif first.has_chosen_priors:
                weighted = _each(folded, lambda each: each.weighted_error)
                columns.append(Column(f"{folds}-fold weighted", weighted, ranks=settings.threshold == 1))
        if any(test):
            columns.append(Column("test error", _each(test, _error)))
            if settings.costs or settings.reject_cost is not None:
                columns.append(Column("test cost", _each(test, _cost), is_share=False))
            elif first.has_chosen_priors:
                columns.append(Column("test weighted", _each(test, lambda each: each.weighted_error)))
        if first.truth:
            columns.append(
                Column("true error", true, ranks=not (any(training) or settings.has_decision_rule))
            )
        name, rows = ("test", test) if of_test and any(test) else ("training", training)
        more = (
            Column(f"{name} AUC", _each(rows, lambda each: each.auc), is_share=False),
            Column(
                f"{name} rejected", _each(rows, lambda each: each.confusion.rejected / each.confusion.total)
            ),
        )
        columns += [column for column in more if any(column.values or ())]
        return Comparison(tuple(fit.title for fit in fits), tuple(columns))


def _error(assessment: Assessment) -> float:
    return assessment.confusion.error_rate


def _cost(assessment: Assessment) -> float:
    return assessment.cost.expected


def _each(
    assessments: Sequence[Assessment | None] | None, figure: Callable[[Assessment], float | None]
) -> tuple[float | None, ...] | None:
    return None if assessments is None else tuple(figure(each) if each else None for each in assessments)


def _slow_figures(fits: tuple[Fit, ...], validation: CrossValidation, progress: Progress) -> SlowFigures:
    found = []
    for number, fit in enumerate(fits):
        unseen = validation.assess(fit, part_of(progress, number, len(fits)))
        folded = unseen if isinstance(unseen, Assessment) else None
        found.append((folded, true_outcome(fit.rule, fit.truth).error if fit.rule and fit.truth else None))
    return tuple(found)
