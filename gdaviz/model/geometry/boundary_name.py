"""What kind of curve parts two classes."""

from __future__ import annotations

import numpy as np

from gdaviz.model.classifier import Classifier
from gdaviz.model.gaussian import root
from gdaviz.model.geometry.conics import conic_name
from gdaviz.model.geometry.field import ScoreField

_ON_A_LINE = {"line": "one cut point", "pair of lines": "two cut points"}


def boundary_name(classifier: Classifier, a: int, b: int) -> str:
    """Between the classifier's a-th and b-th classes, at its threshold, in one or two dimensions."""
    a, b = sorted((a, b))
    first, second, priors = classifier.gaussians[a], classifier.gaussians[b], classifier.priors[[a, b]]
    if not priors.all():
        return "none"
    pair = Classifier((a, b), (first, second), priors, classifier.threshold)
    # In units of the classes' own spread, whatever the data's units and however far from 0 they lie.
    basis = root((first.covariance + second.covariance) / 2)
    on_a_line = len(basis) == 1
    field = ScoreField.of(pair, (first.mean + second.mean) / 2, np.pad(basis, ((0, 0), (0, on_a_line * 1))))
    if len(field.classes) < 2:
        return "none"
    name = conic_name((field.coefficients[0] - field.coefficients[1]).tolist())
    return _ON_A_LINE.get(name, name) if on_a_line else name
