"""True Gaussians: the best rule there is, and how often any rule is really wrong."""

from __future__ import annotations

import numpy as np

from gdaviz.model.classifier import Classifier, normalised_priors
from gdaviz.model.document import Document
from gdaviz.model.gaussian import root
from gdaviz.model.geometry.field import ScoreField, where_ahead

_REACH = 9.0  # standard deviations; less than 1e-17 of a Gaussian lies beyond


def bayes_classifier(document: Document) -> Classifier | None:
    truths = {index: each.truth for index, each in enumerate(document.classes) if each.truth}
    if not truths:
        return None
    weights = [truth.prior for truth in truths.values()]
    priors = normalised_priors(weights if any(weights) else [1.0] * len(weights))
    return Classifier(tuple(truths), tuple(truth.gaussian for truth in truths.values()), priors)


def true_error(rule: Classifier, truth: Classifier, rays: int = 720) -> float:
    """The chance that the rule is wrong about a fresh 2-D point from the truth.

    Along a ray from a whitened class's mean, the stretches that the class wins are roots of quadratics,
    and the mass out to radius r is 1 − exp(−r²/2). Only the sum over the rays' angles is numerical.
    """
    angles = (np.arange(rays) + 0.5) * 2 * np.pi / rays
    ends = _REACH * np.column_stack([np.cos(angles), np.sin(angles)])
    right = 0.0
    for index, gaussian, prior in zip(truth.classes, truth.gaussians, truth.priors, strict=True):
        field = ScoreField.of(rule, gaussian.mean, root(gaussian.covariance))
        if index in field.classes:
            margins = field.margins(np.zeros_like(ends), ends, np.full(rays, field.classes.index(index)))
            _, first, last = where_ahead(margins)
            mass = np.exp(-0.5 * (_REACH * first) ** 2) - np.exp(-0.5 * (_REACH * last) ** 2)
            right += float(prior * mass.sum()) / rays
    return max(0.0, 1 - right)
