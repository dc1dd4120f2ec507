"""Quadratic scores over a plane: where along a segment a class leads, and what curve parts two classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.gaussian import EPSILON, Gaussian, covariance_factor
from gdaviz.model.classifiers.decision import REJECTED, DecisionRule
from gdaviz.model.classifiers.protocol import QuadraticClassifier
from gdaviz.model.geometry.conics import conic_name

_LOWEST = -1e140  # keeps products of two coefficients finite


@dataclass(frozen=True, eq=False)
class ScoreField:
    """Only classes that can win are in it: none with a prior of 0, and no twin of an earlier one."""

    classes: tuple[int, ...]
    coefficients: Floats  # (K, 6), of x², xy, y², x, y, 1

    @staticmethod
    def of(rule: DecisionRule, origin: Floats, basis: Floats) -> ScoreField:
        """Write a quadratic rule over the plane `origin + basis @ (x, y)`, which keeps any zoom exact."""
        classifier = rule.classifier
        assert isinstance(classifier, QuadraticClassifier) and rule.decision_offsets is not None
        constants = (classifier.scores(origin[None])[:, 0] - rule.decision_offsets).tolist()
        rows: dict[tuple[float, ...], int] = {}
        for index, terms, constant in zip(
            rule.classes, classifier.plane_terms(origin, basis), constants, strict=True
        ):
            if constant > -np.inf:
                rows.setdefault((*terms, max(constant, _LOWEST)), index)
        return ScoreField(tuple(rows.values()), np.array(list(rows)))

    @staticmethod
    def of_two_with_rejection(rule: DecisionRule, origin: Floats, basis: Floats) -> ScoreField:
        """Add REJECTED to two classes' scores. It wins between the rule's `rejected_posteriors`."""
        field = ScoreField.of(DecisionRule(rule.classifier), origin, basis)
        if len(field.classes) == 1:
            return field
        assert rule.rejected_posteriors
        posteriors = np.clip(rule.rejected_posteriors, EPSILON, 1 - EPSILON)
        first_wins, second_wins = np.log((1 - posteriors) / posteriors).tolist()  # as log odds of the first
        scores = field.coefficients.copy()
        scores[0, -1] -= (first_wins + second_wins) / 2
        doubt = scores.mean(axis=0)
        doubt[-1] += (first_wins - second_wins) / 4
        return ScoreField((*field.classes, REJECTED), np.vstack([scores, doubt]))

    def at(self, points: Floats) -> Floats:
        """Return the (K, n) scores at (n, 2) points."""
        x, y = points.T
        scores: Floats = self.coefficients @ np.array([x * x, x * y, y * y, x, y, np.ones_like(x)])
        return scores

    def along(self, starts: Floats, ends: Floats) -> Floats:
        """Write each score as a·t² + b·t + c, for t from 0 to 1 along each of S segments: (3, K, S)."""
        (x, y), (dx, dy) = starts.T, (ends - starts).T
        zero, one = np.zeros_like(x), np.ones_like(x)
        monomials = np.array(
            [
                [dx * dx, dx * dy, dy * dy, zero, zero, zero],
                [2 * x * dx, x * dy + y * dx, 2 * y * dy, dx, dy, zero],
                [x * x, x * y, y * y, x, y, one],
            ]
        )
        scores: Floats = self.coefficients @ monomials
        return scores

    def margins(self, starts: Floats, ends: Floats, rows: Ints) -> Floats:
        """Write, as `along` does, how far each segment's own row is ahead of every other."""
        scores = self.along(starts, ends)
        return np.subtract(scores[:, rows, np.arange(len(rows))][:, None], scores, out=scores)


def where_ahead(margins: Floats) -> tuple[Ints, Floats, Floats]:
    """Find where no (3, C, S) quadratic is negative: each stretch's segment, first t and last t."""
    a, b, c = margins
    # A quadratic lies between the least and the greatest of its Bézier control values.
    control, at_end = c + b / 2, a + b + c
    possible = np.maximum(np.maximum(c, at_end), control).min(axis=0) >= 0
    certain = np.minimum(np.minimum(c, at_end), control).min(axis=0) >= 0
    whole, mixed = np.flatnonzero(certain), np.flatnonzero(possible & ~certain)
    a, b, c = margins[:, :, mixed].transpose(0, 2, 1)
    with np.errstate(all="ignore"):
        half = -0.5 * (b + np.copysign(np.sqrt(b * b - 4 * a * c), b))
        ends = np.zeros((len(mixed), 1))
        cuts = np.sort(np.fmax(np.fmin(np.hstack([half / a, c / half, ends, ends + 1]), 1), 0), axis=1)
    segment, step = np.nonzero(cuts[:, 1:] > cuts[:, :-1])
    first, last = cuts[segment, step], cuts[segment, step + 1]
    middle = ((first + last) / 2)[:, None]
    ahead = ((a[segment] * middle + b[segment]) * middle + c[segment] >= 0).all(axis=1)
    segments = np.concatenate([whole, mixed[segment[ahead]]])
    order = np.argsort(segments, kind="stable")
    firsts = np.concatenate([np.zeros(len(whole)), first[ahead]])
    return segments[order], firsts[order], np.concatenate([np.ones(len(whole)), last[ahead]])[order]


_ON_A_LINE = {"line": "one cut point", "pair of lines": "two cut points"}


def boundary_name(rule: DecisionRule, a: int, b: int, around: Sequence[Gaussian]) -> str:
    """Name the curve between a rule's a-th and b-th classes, whose Gaussians are in `around`."""
    classifier, first, second = rule.classifier, around[a], around[b]
    if not isinstance(classifier, QuadraticClassifier) or rule.decision_offsets is None:
        return "no conic"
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
