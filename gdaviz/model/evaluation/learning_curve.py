"""How the true error of LDA and QDA falls as the sample grows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.cache import Progress
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.data.points import Points
from gdaviz.model.evaluation.truth import bayes_error, true_error
from gdaviz.model.fit import Fit
from gdaviz.model.settings import Divisor, Settings

SIZES = (3, 4, 6, 10, 16, 25, 50, 100, 200, 500)
_MODELS = ("lda", "qda")


@dataclass(frozen=True, eq=False)
class LearningCurve:
    errors: dict[str, Floats]  # (len(SIZES), repeats)
    bayes_error: float


def learning_curve(
    truth: GaussianClassifier, divisor: Divisor, seed: int, repeats: int, progress: Progress
) -> LearningCurve:
    """Fit the models to the same samples of SIZES points a class, with the true priors, and judge them."""
    rng, priors = np.random.default_rng(seed), tuple(zip(truth.classes, truth.priors.tolist(), strict=True))
    errors = {model: np.empty((len(SIZES), repeats)) for model in _MODELS}
    for repeat in range(repeats):
        for row, size in enumerate(SIZES):
            progress((repeat + row / len(SIZES)) / repeats)
            values = np.vstack([each.sample(size, rng) for each in truth.gaussians])
            sample = Points.of(values, np.repeat(truth.classes, size))
            for model in _MODELS:
                rule = Fit(sample, Settings(model, divisor), priors).rule
                assert rule
                errors[model][row, repeat] = true_error(rule, truth, rays=90)
    return LearningCurve(dict(errors), bayes_error(truth))
