"""What kind of curve parts two classes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.protocol import QuadraticClassifier
from gdaviz.model.gaussian import Gaussian, covariance_factor
from gdaviz.model.geometry.conics import conic_name

_ON_A_LINE = {"line": "one cut point", "pair of lines": "two cut points"}


def boundary_name(rule: DecisionRule, a: int, b: int, around: Sequence[Gaussian]) -> str:
    """Name the curve between a quadratic rule's a-th and b-th classes, whose Gaussians are in `around`."""
    classifier, first, second = rule.classifier, around[a], around[b]
    assert isinstance(classifier, QuadraticClassifier)
    if not classifier.priors[[a, b]].all():
        return "none"
    # In units of the classes' own spread, whatever the data's units and however far from 0 they lie.
    origin, basis = (
        (first.mean + second.mean) / 2,
        covariance_factor((first.covariance + second.covariance) / 2),
    )
    on_a_line = len(basis) == 1
    terms = classifier.plane_terms(origin, np.pad(basis, ((0, 0), (0, on_a_line * 1))))
    constants = classifier.scores(origin[None])[:, 0] - rule.decision_offsets
    name = conic_name([*np.subtract(terms[a], terms[b]).tolist(), float(constants[a] - constants[b])])
    return _ON_A_LINE.get(name, name) if on_a_line else name
