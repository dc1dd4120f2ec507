"""A model's errors after each step of selection, or on each number of principal components."""

from __future__ import annotations

from dataclasses import dataclass, replace

from gdaviz.model.basics.cache import Cache, Job, Progress, part_of
from gdaviz.model.basics.errors import or_reason
from gdaviz.model.data.projection import Projection
from gdaviz.model.estimation.reducer import Reducer, most_components
from gdaviz.model.estimation.stepwise import StepwiseMove
from gdaviz.model.evaluation.evaluation import Assessment, CrossValidation
from gdaviz.model.evaluation.rows import GivenRows
from gdaviz.model.fit import Fit
from gdaviz.model.scoring.predictions import Confusion

_COMPONENTS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 25, 30, 40, 50, 65, 80, 100, 150, 200)
_MOST_STEPS = 60


@dataclass(frozen=True, eq=False)
class ReductionCurve:
    """Each sequence runs over the counts. None marks a figure that cannot be had."""

    reducer: Reducer
    counts: tuple[int, ...]
    steps: list[StepwiseMove]  # of a selection
    training: list[Confusion | None]
    cross_validated: list[Confusion | None]
    test: list[Confusion | None]

    @staticmethod
    def job(reducer: Reducer, fit: Fit, validation: CrossValidation) -> Job[ReductionCurve | str]:
        return Job(_curve_or_reason, (replace(reducer, count=0), replace(fit, counter=None), validation))


def _curve_or_reason(
    reducer: Reducer, fit: Fit, validation: CrossValidation, progress: Progress
) -> ReductionCurve | str:
    return or_reason(lambda: _curve(reducer, fit, validation, progress))


def _curve(reducer: Reducer, fit: Fit, validation: CrossValidation, progress: Progress) -> ReductionCurve:
    unreduced = validation.unreduced
    path, names = reducer.path(unreduced), [""] * unreduced.dimension
    if isinstance(path, Projection):
        most = most_components(unreduced)
        counts = tuple(sorted({min(count, most) for count in _COMPONENTS}))
    else:
        counts = tuple(range(1, min(len(path), _MOST_STEPS) + 1))
    curve = ReductionCurve(reducer, counts, [] if isinstance(path, Projection) else path, [], [], [])
    validation = replace(validation, rows=GivenRows(unreduced, validation.groups), paths={})
    for number, count in enumerate(counts):
        own = replace(reducer, count=count)
        points = own.along(path, names).of_points(unreduced)
        each = replace(fit, points=points, categories=(), direction=None, sides=(), cache=Cache(), latest={})
        unseen = replace(validation, points=points, reducer=own).assess(
            each, part_of(progress, number, len(counts))
        )
        assert each.predictions
        curve.training.append(each.predictions.training)
        curve.cross_validated.append(unseen.confusion if isinstance(unseen, Assessment) else None)
        curve.test.append(each.predictions.test)
    return curve
