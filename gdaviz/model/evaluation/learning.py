"""A learning curve of real rows: models are fitted to smaller draws of them, and judged on other rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.cache import Job, Progress
from gdaviz.model.evaluation.evaluation import CrossValidation
from gdaviz.model.evaluation.folds import Folds
from gdaviz.model.evaluation.simulation import Simulation, without_decisions
from gdaviz.model.fit import Fit
from gdaviz.model.settings import Settings

DRAWS = 10  # of each size
_SIZES = 8
_JUDGING_FOLDS = 5  # without test rows, one such fold is kept out of each draw


def learning_job(fit: Fit, models: Sequence[Settings], validation: CrossValidation) -> Job[Simulation]:
    plain = replace(fit, settings=Settings(), counter=None, direction=None)
    return Job(_learn, (plain, without_decisions(models), replace(validation, folds=Folds())))


def _learn(
    fit: Fit, models: tuple[Settings, ...], validation: CrossValidation, progress: Progress
) -> Simulation:
    points, rng = validation.points, np.random.default_rng(validation.seed)
    labels = points.fitted_labels
    draws = [_judged_and_pool(validation, number) for number in range(DRAWS)]
    least = np.min([np.bincount(labels[pool], minlength=labels.max() + 1) for _, pool in draws], axis=0)
    shares = np.geomspace(min(3 / least[least > 0].min(), 1), 1, _SIZES)
    sizes = tuple(
        dict.fromkeys(tuple(np.ceil(share * least - 1e-9).astype(int).tolist()) for share in shares)
    )
    errors = np.empty((len(models), len(sizes), DRAWS))
    for number, (judged, pool) in enumerate(draws):
        by_class = [rng.permutation(pool[labels[pool] == index]) for index in range(len(least))]
        for row, counts in enumerate(sizes):
            drawn = np.concatenate([own[:count] for own, count in zip(by_class, counts, strict=True)])
            left_out = np.setdiff1d(np.flatnonzero(labels >= 0), drawn)
            rest = replace(validation, paths={}).reduced_without(left_out)
            unseen = rest.take(judged)
            for place, settings in enumerate(models):
                progress((number + row / len(sizes)) / DRAWS)
                rule = Fit(
                    rest, settings, fit.priors, class_count=fit.class_count, categories=fit.categories
                ).rule
                assert rule
                errors[place, row, number] = np.mean(rule.predict(unseen.values) != unseen.labels)
    return Simulation(models, sizes, errors, None)


def _judged_and_pool(validation: CrossValidation, number: int) -> tuple[Ints, Ints]:
    """Return the rows on which a draw is judged, and those from which it is taken."""
    points, groups = validation.points, validation.groups
    training, test = np.flatnonzero(points.fitted_labels >= 0), np.flatnonzero(points.test_labels >= 0)
    if len(test):
        return test, training
    folds = [
        each
        for each in Folds(_JUDGING_FOLDS).split(points, validation.seed + number // _JUDGING_FOLDS, groups)
        if len(each)
    ]
    judged = folds[number % len(folds)]
    return judged, np.setdiff1d(training, judged)
