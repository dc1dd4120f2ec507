"""Judging each training row by a model that is fitted without it: cross-validation, fold by fold."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_PICTURES
from gdaviz.model.basics.parallel import each_of
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.data.points import UNLABELLED, Points
from gdaviz.model.evaluation.groups import folds_of_groups
from gdaviz.model.fit import Fit
from gdaviz.model.scoring.predictions import Confusion
from gdaviz.model.scoring.threshold import Roc

MOST_FOLDS, MOST_PERMUTATIONS = 1_000, 99_999
_VISIBLE_BIAS = 0.005  # in an area under the ROC curve


@dataclass(frozen=True)
class Folds:
    """How the training rows are dealt out for stratified cross-validation."""

    count: int = 10
    shuffle: bool = True
    permutations: int = 0  # of the labels, for a test; 0 if none was asked for

    def __post_init__(self) -> None:
        if not 2 <= self.count <= MOST_FOLDS:
            raise InputError(f"There must be from 2 to {MOST_FOLDS:,} folds.", "Change --folds.")
        if not 0 <= self.permutations <= MOST_PERMUTATIONS:
            raise InputError(
                f"There must be from 1 to {MOST_PERMUTATIONS:,} permutations.", "Change --permutations."
            )

    def numbers(self, labels: Ints, seed: int) -> Ints:
        """Return each row's fold, or −1 for a negative label.

        Unshuffled, each class's j-th row goes to fold j mod k. Shuffled, each class goes on where the
        one before stopped, so that the folds are as even as can be.
        """
        rng, numbers, dealt = np.random.default_rng(seed), np.full(len(labels), -1), 0
        for index in range(labels.max(initial=-1) + 1):
            rows = np.flatnonzero(labels == index)
            numbers[rng.permutation(rows) if self.shuffle else rows] = (
                dealt + np.arange(len(rows))
            ) % self.count
            dealt += len(rows) * self.shuffle
        return numbers

    def split(self, points: Points, seed: int, groups: Ints | None = None) -> list[Ints]:
        """Return the indices of the rows of each fold that has any. A group stays in one fold."""
        if groups is None:
            numbers = self.numbers(points.fitted_labels, seed)
        else:
            rng = np.random.default_rng(seed) if self.shuffle else None
            numbers = folds_of_groups(points.fitted_labels, groups, self.count, rng)
        return [np.flatnonzero(numbers == number) for number in range(numbers.max(initial=-1) + 1)]


# Takes the indices of some rows, and gives all the rows as they are reduced while those are held out.
Reducing = Callable[[Ints], Points]


def holding_out(points: Points, indices: Ints) -> Points:
    return replace(points.with_held_out(indices, True), fold_of=(points, points.take(indices)))


class Unseen:
    """What models that had not seen each training row made of it."""

    def __init__(self, fit: Fit, method: str, reducing: Reducing | None = None) -> None:
        """Start with no row judged. Raises InputError, which names the `method`, if none can be."""
        if fit.rule is None or len(fit.points.moments) < 2:
            raise InputError(f"{method} needs two classes.")
        if fit.is_turned:
            raise InputError("You turned this axis with every row in view, so no row can be left out of it.")
        self._fit, self._rule, self._method = fit, fit.rule, method
        self._reducing = reducing
        self.decisions = np.full(len(fit.points), UNLABELLED, np.int8)  # UNLABELLED outside the fit
        self._ratios = np.zeros(len(fit.points) * fit.has_log_ratio)
        self.is_curve_withheld = False
        is_kept = fit.rule.classifier.has_posteriors and len(fit.points) <= MAX_PICTURES
        self.posteriors = np.zeros(len(fit.points)) if is_kept else None  # of each decision, for pictures

    @property
    def confusion(self) -> Confusion:
        return Confusion.of(self._fit.points.fitted_labels, self.decisions, self._fit.class_count)

    @property
    def roc(self) -> Roc | None:
        """Of all the folds' log ratios together."""
        labels = self._fit.points.fitted_labels
        return Roc.of_ratios(self._ratios, labels, self._rule.classifier) if len(self._ratios) else None

    def withhold_biased_curve(self) -> None:
        """After leave-one-out, drop the ROC curve if leaving a row out has visibly lowered it.

        A row's class has a smaller share of the rest, which pushes every row towards the other class. The
        bias is what the area gains when each log ratio gets that share back.
        """
        fit, classifier, pooled = self._fit, self._rule.classifier, self.roc
        counts = np.array([each.count for each in fit.points.moments.values()])
        if pooled is None or counts.min() < 2 or (fit.has_chosen_priors and classifier.has_posteriors):
            return
        labels, ratios = fit.points.fitted_labels, self._ratios.copy()
        for index, own in zip(classifier.classes, np.eye(2), strict=True):
            first, second = classifier.scores_of_shares((counts - own) / (counts.sum() - 1))
            ratios[labels == index] -= first - second
        evened = Roc.of_ratios(ratios, labels, classifier) if np.any(ratios != self._ratios) else None
        if evened and evened.area - pooled.area > _VISIBLE_BIAS:
            self._ratios, self.is_curve_withheld = np.empty(0), True

    def record(self, indices: Ints, scores: Floats, rule: DecisionRule) -> None:
        """Note the (K, m) scores that a fold's rule gave those rows."""
        self.decisions[indices] = rule.choose(scores)
        if self.posteriors is not None:
            self.posteriors[indices] = rule.posterior_of_choice(scores)
        if len(self._ratios):
            only = np.inf if rule.classes[0] == self._rule.classes[0] else -np.inf
            self._ratios[indices] = scores[0] - scores[1] if len(scores) == 2 else only

    def refit(self, folds: Iterable[Ints], names: Sequence[str]) -> Iterator[None]:
        """Judge each fold's rows by the model fitted to the rest, and yield after each."""
        waiting, points = iter(folds), self._fit.points
        while pair := list(islice(waiting, 2)):
            yield from each_of(partial(self._judge, names), pair, len(points) * points.dimension**2)

    def _judge(self, names: Sequence[str], indices: Ints) -> None:
        fit = self._fit
        rest = self._reducing(indices) if self._reducing else holding_out(fit.points, indices)
        fold, held_out = fit.refitted(rest), rest.take(indices)
        if fold.rule is None:
            raise InputError(f"{self._method} needs more rows: one fold holds them all.")
        # A class's only row is an error whatever the fold is like.
        is_only_row = len(indices) == 1 and fold.classes != fit.classes
        if not is_only_row and _is_another_model(fold, fit):
            without = f"row {held_out.rows[0]:,}, of class {names[held_out.labels[0]]}"
            raise InputError(
                f"{self._method} is withheld: without {without if len(indices) == 1 else 'one fold'}, a "
                "covariance has too few rows and is regularised, so it would judge another kind of "
                "model. Hold out test rows instead."
            )
        self.record(indices, fold.rule.classifier.scores(held_out.values), fold.rule)


def cross_validate(
    fit: Fit,
    folds: Sequence[Ints],
    names: Sequence[str],
    progress: Progress,
    reducing: Reducing | None = None,
) -> Unseen:
    """Choose all but the priors again in each fold. Raises InputError with the reason for no answer."""
    unseen = Unseen(fit, "Cross-validation", reducing)
    for done, _ in enumerate(unseen.refit(folds, names), 1):
        progress(done / len(folds))
    return unseen


def _is_another_model(fold: Fit, fit: Fit) -> bool:
    """Say whether a fit is exact, and its fold needs a stand-in only because it has fewer rows."""
    pooling, shrinkage, towards = fit.settings.blend
    if not fit.is_gaussian or (shrinkage == 1 and towards == "sphere"):
        return False
    assert fit.estimate and fold.estimate
    if fit.estimate.rests_on_stand_in or not fold.estimate.rests_on_stand_in:
        return False
    freedom = [each.count - 1 for each in fold.estimate.moments]
    return (sum(freedom) if pooling else min(freedom)) < (1 if shrinkage else fit.estimate.span.rank)
