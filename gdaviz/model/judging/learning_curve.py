"""How the true error of LDA and QDA falls as the sample grows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.classifier import Classifier
from gdaviz.model.estimation.fitting import fit_moments
from gdaviz.model.estimation.moments import moments_of
from gdaviz.model.judging.truth import true_error
from gdaviz.model.settings import Divisor, ModelName, Settings

SIZES = (3, 4, 6, 10, 16, 25, 50, 100, 200, 500)
MODELS: tuple[ModelName, ...] = ("lda", "qda")


@dataclass(frozen=True, eq=False)
class LearningCurve:
    errors: dict[ModelName, Floats]  # (len(SIZES), repeats)
    bayes_error: float


def learning_curve(
    truth: Classifier, divisor: Divisor, seed: int, repeats: int, progress: Callable[[float], None]
) -> LearningCurve:
    """Both models see the same samples, of SIZES points a class, and are given the true priors."""
    rng, priors = np.random.default_rng(seed), truth.priors.tolist()
    errors = {model: np.empty((len(SIZES), repeats)) for model in MODELS}
    for repeat in range(repeats):
        for row, size in enumerate(SIZES):
            progress((repeat + row / len(SIZES)) / repeats)
            sample = {
                k: moments_of(g.sample(size, rng))
                for k, g in zip(truth.classes, truth.gaussians, strict=True)
            }
            for model in MODELS:
                fit = fit_moments(sample, Settings(model, divisor), priors)
                errors[model][row, repeat] = true_error(fit.classifier, truth, rays=90)
    return LearningCurve(dict(errors), true_error(truth, truth))
