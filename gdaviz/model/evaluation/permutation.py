"""The permutation test: how often does cross-validation do as well once the labels mean nothing?"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.cache import Job, Progress
from gdaviz.model.basics.errors import InputError, or_reason
from gdaviz.model.evaluation.evaluation import CrossValidation
from gdaviz.model.evaluation.groups import counts_by_group
from gdaviz.model.evaluation.rows import GivenRows
from gdaviz.model.fit import Fit

USUAL_PERMUTATIONS = 199
_MOST_PRODUCTS = 2_000_000  # that are kept, of each row with itself
_WELL_POSED = 1e-6  # the least variance of a fold's class, in any direction, as a share of the rows'


@dataclass(frozen=True, eq=False)
class PermutationTest:
    errors: int  # of the real labels
    shuffled: Ints  # of each permutation
    total: int  # rows

    @property
    def p(self) -> float:
        return (1 + int((self.shuffled <= self.errors).sum())) / (1 + len(self.shuffled))

    @staticmethod
    def job(fit: Fit, validation: CrossValidation) -> Job[PermutationTest | str]:
        """Describe the work, whose result is the test or the reason for none."""
        return Job(_test_or_reason, (replace(fit, counter=None), validation))


def _test_or_reason(fit: Fit, validation: CrossValidation, progress: Progress) -> PermutationTest | str:
    return or_reason(lambda: _test(fit, validation, progress))


def _test(fit: Fit, validation: CrossValidation, progress: Progress) -> PermutationTest:
    real = validation.assess(fit, lambda _: progress(0))
    if isinstance(real, str):
        raise InputError(real)
    rng, count = np.random.default_rng(validation.seed), validation.folds.permutations or USUAL_PERMUTATIONS
    labels, groups = fit.points.fitted_labels, validation.groups
    quick = _GaussianFolds(fit) if _GaussianFolds.suit(fit, validation) else None
    shuffled = np.empty(count, int)
    for number in range(count):
        progress(number / count)
        new = _shuffled(labels, groups, rng)
        errors = quick.errors(new, validation.folds.numbers(new, validation.seed)) if quick else None
        shuffled[number] = _refitted_errors(fit, validation, new) if errors is None else errors
    return PermutationTest(real.confusion.errors, shuffled, real.confusion.total)


def _shuffled(labels: Ints, groups: Ints | None, rng: np.random.Generator) -> Ints:
    """Shuffle the labels of the training rows, or of whole groups where each has one."""
    new, rows = labels.copy(), np.flatnonzero(labels >= 0)
    if groups is not None and ((counts := counts_by_group(labels, groups)) > 0).sum(axis=1).max() == 1:
        own, present = counts.argmax(axis=1), np.flatnonzero(counts.any(axis=1))
        own[present] = rng.permutation(own[present])
        new[rows] = own[groups[rows]]
    else:
        new[rows] = rng.permutation(labels[rows])
    return new


def _refitted_errors(fit: Fit, validation: CrossValidation, labels: Ints) -> int:
    rows = np.flatnonzero(labels >= 0)
    points = fit.points.with_labels(rows, labels[rows])
    unreduced = validation.unreduced.with_labels(rows, labels[rows]) if validation.reducer else points
    again = replace(validation, points=points, rows=GivenRows(unreduced, validation.groups), paths={})
    found = again.assess(fit.refitted(points), lambda _: None)
    if isinstance(found, str):
        raise InputError(found)
    return found.confusion.errors


class _GaussianFolds:
    """Cross-validates plain LDA or QDA in all the folds at once, from the sums that each fold lacks."""

    def __init__(self, fit: Fit) -> None:
        assert fit.estimate and fit.classifier
        self._rows, self._settings = np.flatnonzero(fit.points.fitted_labels >= 0), fit.settings
        self._values = fit.estimate.pooled.gaussian.whiten(fit.points.training[0]).T
        self._products = (self._values[:, :, None] * self._values[:, None]).reshape(len(self._rows), -1)
        self._classes, self._log_priors = np.array(fit.classes), fit.classifier.log_priors

    @staticmethod
    def suit(fit: Fit, validation: CrossValidation) -> bool:
        is_plain = fit.settings.stop in ("lda", "qda") and not fit.settings.has_decision_rule
        is_small = len(fit.points) * fit.points.dimension**2 <= _MOST_PRODUCTS
        is_exact = is_plain and is_small and fit.estimate is not None and fit.estimate.is_well_posed
        return is_exact and validation.reducer is None and validation.groups is None

    def errors(self, labels: Ints, folds: Ints) -> int | None:
        """Count the errors; None if some fold would need a stand-in, and so a fit of its own."""
        values, places, folds = (
            self._values,
            np.searchsorted(self._classes, labels[self._rows]),
            folds[self._rows],
        )
        shape, width = (folds.max() + 1, len(self._classes)), values.shape[1]
        members = np.zeros((*shape, len(values)))
        members[folds, places, range(len(values))] = 1
        members = members.sum(axis=0) - members  # of each fold's training rows
        counts = members.sum(axis=2)
        if counts.min() < 2:
            return None
        means = members @ values / counts[..., None]
        scatters = (members @ self._products).reshape(*shape, width, width)
        scatters -= counts[..., None, None] * means[..., None] * means[..., None, :]
        freedom = counts - self._settings.ddof
        if self._settings.pooled_share:
            scatters, freedom = scatters.sum(axis=1, keepdims=True), freedom.sum(axis=1, keepdims=True)
        variances, axes = np.linalg.eigh(scatters / freedom[..., None, None])
        if variances.min() < _WELL_POSED:
            return None
        whitened = (values[:, None] - means[folds])[:, :, None] @ (axes / np.sqrt(variances[..., None, :]))[
            folds
        ]
        costs = np.square(whitened).sum(axis=(2, 3)) + np.log(variances).sum(axis=2)[folds]
        return int(((self._log_priors - costs / 2).argmax(axis=1) != places).sum())
