"""The true errors of several models, over many samples from the true Gaussians."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import Job, Progress
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.data.points import Points
from gdaviz.model.evaluation.truth import bayes_error, true_outcome
from gdaviz.model.fit import Fit
from gdaviz.model.settings import Settings

LEARNING_SIZES = (3, 4, 6, 10, 16, 25, 50, 100, 200, 500)
USUAL_SIZE = 20  # of a true class that has no points
MOST_SIZE = 2_000  # of the largest class; larger ones are scaled down, as errors hardly vary by then
Sizes = tuple[int, ...]  # of each true class


@dataclass(frozen=True, eq=False)
class Simulation:
    models: tuple[Settings, ...]
    sizes: tuple[Sizes, ...]
    errors: Floats  # (models, sizes, repeats)
    bayes_error: float | None  # unknown for real rows

    @staticmethod
    def by_size(
        truth: GaussianClassifier, models: Sequence[Settings], seed: int, repeats: int
    ) -> Job[Simulation]:
        """Describe a learning curve: samples with LEARNING_SIZES points in every class."""
        sizes = tuple((size,) * len(truth.classes) for size in LEARNING_SIZES)
        return Job(_simulate, (truth, without_decisions(models), sizes, seed, repeats))

    @staticmethod
    def like(
        points: Points, truth: GaussianClassifier, models: Sequence[Settings], seed: int, repeats: int
    ) -> Job[Simulation]:
        """Describe samples whose classes are as large as these points' are."""
        counts = [
            points.moments[index].count if index in points.moments else USUAL_SIZE for index in truth.classes
        ]
        sizes = tuple(max(round(count * min(MOST_SIZE / max(counts), 1)), 1) for count in counts)
        return Job(_simulate, (truth, without_decisions(models), (sizes,), seed, repeats))


def without_decisions(models: Sequence[Settings]) -> tuple[Settings, ...]:
    """Leave out costs and rejection, with which no error could be set against the Bayes error."""
    return tuple(replace(each, threshold=1.0, costs=None, reject_cost=None) for each in models)


def _simulate(
    truth: GaussianClassifier,
    models: tuple[Settings, ...],
    sizes: tuple[Sizes, ...],
    seed: int,
    repeats: int,
    progress: Progress,
) -> Simulation:
    """Fit all the models to the same samples, with the true priors, and judge them."""
    rng, priors = np.random.default_rng(seed), tuple(zip(truth.classes, truth.priors.tolist(), strict=True))
    errors = np.empty((len(models), len(sizes), repeats))
    for repeat in range(repeats):
        for row, counts in enumerate(sizes):
            values = [each.sample(count, rng) for each, count in zip(truth.gaussians, counts, strict=True)]
            sample = Points.of(np.vstack(values), np.repeat(truth.classes, counts))
            for place, settings in enumerate(models):
                progress((repeat + row / len(sizes)) / repeats)
                rule = Fit(sample, settings, priors).rule
                assert rule
                errors[place, row, repeat] = true_outcome(rule, truth, rough=True).error
    return Simulation(models, sizes, errors, bayes_error(truth))
