"""A model's errors at each value of one of its settings: the rank, the pooling, the shrinkage or k."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats
from gdaviz.model.basics.cache import Cache, Job, Progress, part_of
from gdaviz.model.basics.wording import only_if
from gdaviz.model.evaluation.evaluation import Assessment, CrossValidation
from gdaviz.model.evaluation.truth import true_outcome
from gdaviz.model.fit import Fit
from gdaviz.model.scoring.predictions import Confusion
from gdaviz.model.settings import Settings

_SHARES = tuple(step / 20 for step in range(21))
_NEIGHBOURS = (1, 3, 5, 7, 9, 11, 15, 21, 31, 45, 65, 101, 151, 201)


@dataclass(frozen=True)
class Tunable:
    """A setting, with the model that has it."""

    values: Callable[[Fit], tuple[float, ...]]
    applied: Callable[[Settings, float], Settings]  # keeps as much of the present settings as fits
    present: Callable[[Fit], float | None]  # None while another model is in use


def _ranks(fit: Fit) -> tuple[float, ...]:
    fisher = fit.estimate.fisher if fit.estimate else None
    return tuple(range(1, len(fisher.eigenvalues) + 1)) if fisher else ()


def _neighbours(fit: Fit) -> tuple[float, ...]:
    rows = sum(each.count for each in fit.points.moments.values())
    return tuple(count for count in _NEIGHBOURS if count <= 0.8 * rows)


def _is_blend(fit: Fit) -> bool:
    return fit.settings.kind.is_blend


TUNABLES = {
    "rank": Tunable(
        _ranks,
        lambda settings, value: replace(settings.as_model("fisher"), axes=int(value)),
        lambda fit: min(fit.settings.axes, len(_ranks(fit))) if fit.settings.kind.on_axes else None,
    ),
    "pooling": Tunable(
        lambda _: _SHARES,
        lambda settings, value: settings.blended(value, *settings.blend[1:]),
        lambda fit: fit.settings.pooled_share if _is_blend(fit) else None,
    ),
    "shrinkage": Tunable(
        lambda _: (0.0, 0.01, 0.02, *_SHARES[1:]),
        lambda settings, value: settings.blended(settings.pooled_share, value, settings.blend.towards),
        lambda fit: fit.estimate.shrinkage if fit.estimate and _is_blend(fit) else None,
    ),
    "neighbours": Tunable(
        _neighbours,
        lambda settings, value: replace(settings.as_model("knn"), neighbours=int(value)),
        lambda fit: fit.settings.neighbours if fit.settings.model == "knn" else None,
    ),
}


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    """Each sequence runs over the values. None marks a figure that cannot be had."""

    name: str  # a key of TUNABLES
    model: str  # what is the same all along the curve
    values: tuple[float, ...]
    training: tuple[Confusion | None, ...]
    cross_validated: tuple[Confusion | None, ...]
    test: tuple[Confusion | None, ...]
    true: Floats | None
    stand_ins: Bools  # where the rows are too few for the model that was asked for

    @staticmethod
    def job(name: str, fit: Fit, validation: CrossValidation) -> Job[ValidationCurve]:
        """Describe the work, which is the same whichever value is chosen."""
        tunable = TUNABLES[name]
        values = tunable.values(fit)
        first = replace(fit, settings=tunable.applied(fit.settings, values[0]), direction=None, counter=None)
        return Job(_curve, (name, values, first, validation))


def _curve(
    name: str, values: tuple[float, ...], first: Fit, validation: CrossValidation, progress: Progress
) -> ValidationCurve:
    found, true, stand_ins, cache = [], [], [], Cache()
    for number, value in enumerate(values):
        settings, cache = TUNABLES[name].applied(first.settings, value), Cache(cache)
        fit = replace(first, settings=settings, cache=cache, latest={})
        assert fit.rule and fit.predictions
        unseen = validation.assess(fit, part_of(progress, number, len(values)))
        folded = unseen.confusion if isinstance(unseen, Assessment) else None
        found.append((fit.predictions.training, folded, fit.predictions.test))
        stand_ins.append(bool(fit.is_gaussian and fit.estimate and fit.estimate.rests_on_stand_in))
        if fit.truth:
            true.append(true_outcome(fit.rule, fit.truth).error)
    training, folded_all, test = zip(*found, strict=True)
    return ValidationCurve(
        name,
        _family(name, first.settings),
        values,
        training,
        folded_all,
        test,
        np.array(true) if true else None,
        np.array(stand_ins),
    )


def _family(name: str, first: Settings) -> str:
    if name == "pooling":
        return f"QDA to LDA{''.join(first.title.partition(',')[1:])}"
    if name == "shrinkage":
        return f"{first.title}, towards {'a sphere' if first.towards == 'sphere' else 'the diagonal'}"
    return "Fisher's model" if name == "rank" else only_if(first.standardise, "standardised features")
