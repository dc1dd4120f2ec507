"""The table that sets models beside each other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gdaviz.model.basics.arrays import Bools, Ints
from gdaviz.model.basics.cache import Progress, lazy
from gdaviz.model.classifiers.decision import REJECTED
from gdaviz.model.data.table import is_among
from gdaviz.model.evaluation.evaluation import Assessment, CrossValidation
from gdaviz.model.evaluation.truth import true_outcome
from gdaviz.model.evaluation.uncertainty import LEVEL, mcnemar
from gdaviz.model.fit import Fit


class Figures(NamedTuple):
    """One row of the table. None marks a figure that it lacks."""

    title: str
    training: Assessment | None = None
    test: Assessment | None = None
    folded: Assessment | None = None
    true_error: float | None = None
    rows: Ints | None = None  # the numbers of the training rows
    wrong: Bools | None = None  # which of them cross-validation gets wrong
    groups: Ints | None = None  # of those rows, where whole groups are left out
    is_regularised: bool = False

    @staticmethod
    def at_once(fit: Fit) -> Figures:
        return Figures(
            fit.title, Assessment.of(fit), Assessment.of(fit, True), is_regularised=fit.is_regularised
        )

    @staticmethod
    def in_full(fit: Fit, validation: CrossValidation, progress: Progress) -> Figures:
        true = true_outcome(fit.rule, fit.truth).error if fit.rule and fit.truth else None
        figures, unseen = Figures.at_once(fit)._replace(true_error=true), validation.assess(fit, progress)
        if isinstance(unseen, str) or unseen.decisions is None:
            return figures
        labels = fit.points.fitted_labels
        wrong = (unseen.decisions != labels) & (unseen.decisions != REJECTED)
        groups = None if validation.groups is None else validation.groups[labels >= 0]
        return figures._replace(
            folded=unseen, rows=fit.points.rows[labels >= 0], wrong=wrong[labels >= 0], groups=groups
        )

    def against(self, other: Figures) -> float | None:
        """Return McNemar's p on the rows that both have; None unless both were cross-validated."""
        if self.rows is None or self.wrong is None or other.rows is None or other.wrong is None:
            return None
        shared = is_among(self.rows, other.rows)
        groups = None if self.groups is None else self.groups[shared]
        return mcnemar(self.wrong[shared], other.wrong[is_among(other.rows, self.rows)], groups)


class FigureColumn(NamedTuple):
    title: str
    values: tuple[float | None, ...] | None  # each model's, if any; None while they are worked out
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
    rows: tuple[Figures, ...]
    columns: tuple[FigureColumn, ...]

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(each.title for each in self.rows)

    @lazy
    def p_values(self) -> tuple[float | None, ...]:
        """McNemar's test of each model against that with the fewest errors, on their common rows."""
        rates = {place: each.wrong.mean() for place, each in enumerate(self.rows) if each.wrong is not None}
        best = self.rows[min(rates, key=rates.__getitem__)] if rates else None
        return tuple(None if best is None or each is best else each.against(best) for each in self.rows)

    def is_tied(self, place: int) -> bool:
        """Say whether a model's errors cannot be told from the fewest."""
        p = self.p_values[place]
        return p is not None and p >= LEVEL

    @staticmethod
    def of(rows: Sequence[Figures], first: Fit, folds: int, of_test: bool, is_whole: bool) -> Comparison:
        """Gather the columns that apply. The area, and the share rejected, are the test rows' with `of_test`.

        One column ranks the models: the cross-validated expected cost, under the priors, the costs and the
        rejection in force. The training rows reward learning by heart, and the test rows must choose nothing.
        """
        settings = first.settings
        training, test = [each.training for each in rows], [each.test for each in rows]
        folded = [each.folded for each in rows] if is_whole else None
        true = tuple(each.true_error for each in rows) if is_whole else None
        errors_rank = not (settings.has_decision_rule or first.has_chosen_priors)
        columns = []
        if first.points.moments:
            columns.append(FigureColumn("training error", _each(training, _error)))
            columns.append(
                FigureColumn(f"{folds}-fold error", _each(folded, _error), ranks=errors_rank, is_folded=True)
            )
            if settings.costs or settings.reject_cost is not None:
                columns.append(
                    FigureColumn(f"{folds}-fold cost", _each(folded, _cost), is_share=False, ranks=True)
                )
            elif first.has_chosen_priors:
                weighted = _each(folded, lambda each: each.weighted_error)
                columns.append(
                    FigureColumn(f"{folds}-fold weighted", weighted, ranks=settings.threshold == 1)
                )
        if any(test) or (first.points.has_test and not is_whole):
            columns.append(FigureColumn("test error", _each(test, _error)))
            if settings.costs or settings.reject_cost is not None:
                columns.append(FigureColumn("test cost", _each(test, _cost), is_share=False))
            elif first.has_chosen_priors:
                columns.append(FigureColumn("test weighted", _each(test, lambda each: each.weighted_error)))
        if first.truth:
            columns.append(
                FigureColumn("true error", true, ranks=not (any(training) or settings.has_decision_rule))
            )
        name, judged = ("test", test) if of_test and any(test) else ("training", training)
        more = (
            FigureColumn(f"{name} AUC", _each(judged, lambda each: each.auc), is_share=False),
            FigureColumn(
                f"{name} rejected", _each(judged, lambda each: each.confusion.rejected / each.confusion.total)
            ),
        )
        columns += [column for column in more if any(column.values or ())]
        return Comparison(tuple(rows), tuple(columns))


def _error(assessment: Assessment) -> float:
    return assessment.confusion.error_rate


def _cost(assessment: Assessment) -> float:
    return assessment.cost.expected


def _each(
    assessments: Sequence[Assessment | None] | None, figure: Callable[[Assessment], float | None]
) -> tuple[float | None, ...] | None:
    return None if assessments is None else tuple(figure(each) if each else None for each in assessments)
