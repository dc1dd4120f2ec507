"""The one rule that turns any classifier's scores into decisions."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.classifiers.protocol import Classifier, QuadraticClassifier
from gdaviz.model.data.points import Block

REJECTED = MAX_CLASSES  # the decision for a point that is given no class
REJECTED_NAME = "(rejected)"


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """Choose the class with the least expected cost. A tie goes to the earlier class.

    Giving no class is one more choice, which is taken where every class is expected to cost more than it.
    """

    classifier: Classifier
    costs: Floats | None = None  # (K, K), of saying the column when the row is true; None counts errors
    reject_cost: float | None = None

    @property
    def rejects(self) -> bool:
        return self.reject_cost is not None

    @property
    def rejection(self) -> str:
        """When a point is rejected, in words."""
        level, risk = reject_level(self.reject_cost), f"every class risks more than {self.reject_cost:.3g}"
        low, high = self.rejected_posteriors or (0, 1)
        if low >= high or (self.costs is None and level <= 1 / len(self.classes)):
            return f"{risk}, which never happens"
        if self.costs is None:
            return f"no posterior reaches {level:.3g}"
        if self.rejected_posteriors:
            return f"{risk}: the second class's posterior then lies between {low:.3g} and {high:.3g}"
        return risk

    @property
    def rejected_posteriors(self) -> tuple[float, float] | None:
        """The posteriors of the second class between which it rejects, if a right answer is free."""
        costs = 1 - np.eye(2) if self.costs is None else self.costs
        if (
            self.reject_cost is None
            or len(self.classes) != 2
            or costs.diagonal().any()
            or self.threshold is None
        ):
            return None
        return self.reject_cost / float(costs[1, 0]), 1 - self.reject_cost / float(costs[0, 1])

    @property
    def classes(self) -> tuple[int, ...]:
        return self.classifier.classes

    @lazy
    def class_weights(self) -> Floats | None:
        """What an error about each class costs, over a right answer; None if it depends on what is said."""
        count = len(self.classes)
        if self.costs is None or count == 1:
            return np.ones(count)
        regrets = self.costs - self.costs.diagonal()[:, None]
        errors: Floats = regrets[~np.eye(count, dtype=bool)].reshape(count, -1)
        return errors[:, 0] if np.all((errors == errors[:, :1]) & (errors > 0)) else None

    @lazy
    def decision_offsets(self) -> Floats | None:
        """The (K,) amounts to take from the scores so that the largest wins, where the costs allow that."""
        if self.class_weights is None:
            return None
        logs = [math.log(weight) for weight in self.class_weights.tolist()]
        return np.array([logs[-1] - each for each in logs])

    @property
    def threshold(self) -> float | None:
        """The odds T that the first of two classes needs; None where no odds describe the rule."""
        if len(self.classes) != 2 or self.class_weights is None:
            return None
        first, second = self.class_weights.tolist()
        return float(min(max(second / first, sys.float_info.min), sys.float_info.max))

    @property
    def is_plain(self) -> bool:
        """Whether the largest posterior always wins."""
        return self.costs is None and not self.rejects

    @property
    def is_conic(self) -> bool:
        """Whether the boundaries between the classes are conics, whatever is rejected."""
        return isinstance(self.classifier, QuadraticClassifier) and self.decision_offsets is not None

    @lazy
    def without_rejection(self) -> DecisionRule:
        return replace(self, reject_cost=None)

    def posterior_of_choice(self, scores: Floats) -> Floats:
        """Return the posterior of the class that (K, m) scores lead to, or if none, the largest.

        A model without posteriors gives that class's score.
        """
        chosen, classifier = self.choose(scores), self.classifier
        figures = classifier.posteriors_of(scores) if classifier.has_posteriors else scores
        places = np.where(chosen == REJECTED, figures.argmax(axis=0), np.searchsorted(self.classes, chosen))
        return np.asarray(figures[places, np.arange(len(places))])

    def choose(self, scores: Floats) -> Ints:
        """Return the class, by the document's index, that each column of (K, n) scores gets, or REJECTED."""
        classifier, offsets = self.classifier, self.decision_offsets
        lead = classifier.rounding * np.arange(len(scores))[:, None]  # of each class over the later ones
        if offsets is not None:
            places = argmax_rows(scores - (offsets[:, None] + lead))
        else:
            assert self.costs is not None
            risks = (self.costs / (self.costs.max() or 1)).T @ classifier.posteriors_of(scores)
            places = argmax_rows(-risks * (1 + lead))
        chosen: Ints = np.array(self.classes, np.int8).take(places)
        if self.reject_cost is not None:
            chosen[self._least_risks(scores) > self.reject_cost * (1 + classifier.rounding)] = REJECTED
        return chosen

    def _least_risks(self, scores: Floats) -> Floats:
        costs = 1 - np.eye(len(scores)) if self.costs is None else self.costs
        risks: Floats = (costs.T @ self.classifier.posteriors_of(scores)).min(axis=0)
        return risks

    def predict(self, values: Floats) -> Ints:
        """Return the document's index of the class of each of the (n, D) values, or REJECTED."""
        return self._decide(self.classifier.scores(values), values)

    def predict_block(self, block: Block) -> Ints:
        return self._decide(self.classifier.block_scores(block), block.values)

    def _decide(self, scores: Floats, values: Floats) -> Ints:
        chosen, undefined = self.choose(scores), self.classifier.undefined(values)
        return chosen if undefined is None else np.where(undefined, np.int8(REJECTED), chosen)


def reject_level(reject_cost: float | None) -> float:
    """Return the level that the largest posterior must reach, if errors are just counted."""
    return 0.0 if reject_cost is None else round(1 - reject_cost, 15)


def threshold_costs(threshold: float) -> Floats | None:
    """Return the costs that make the first of two classes need those odds."""
    return None if threshold == 1 else np.array([[0.0, 1.0], [threshold, 0.0]])


def argmax_rows(scores: Floats) -> Ints:
    """Return the row of each column's largest score, the earliest on a tie. Far quicker than argmax."""
    best, leader = scores[0].copy(), np.zeros(scores.shape[1:], np.int8)
    for index in range(1, len(scores)):
        np.maximum(leader, (scores[index] > best).view(np.int8) * np.int8(index), out=leader)
        np.maximum(best, scores[index], out=best)
    return leader
