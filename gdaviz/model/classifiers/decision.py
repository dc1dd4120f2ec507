"""The one rule that turns any classifier's scores into decisions."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.cache import lazy
from gdaviz.model.classifiers.protocol import Classifier


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """Choose the class with the largest score, less its offset. A tie goes to the earlier class."""

    classifier: Classifier
    threshold: float = 1.0  # the odds that the first class needs; it must be 1 unless there are two

    @property
    def classes(self) -> tuple[int, ...]:
        return self.classifier.classes

    @lazy
    def decision_offsets(self) -> Floats:
        """The (K,) amounts that are taken from the scores before the largest wins."""
        return np.array([math.log(self.threshold), *[0.0] * (len(self.classes) - 1)])

    def choose(self, scores: Floats) -> Ints:
        """Return the class, by its index in the document, that each column of (K, n) scores leads to."""
        return np.array(self.classes, np.int8).take(argmax_rows(scores - self.decision_offsets[:, None]))

    def predict(self, values: Floats) -> Ints:
        """Return the class of each of the (n, D) values, by its index in the document."""
        return self.choose(self.classifier.scores(values))


def argmax_rows(scores: Floats) -> Ints:
    """Return the row of each column's largest score, the earliest on a tie. Far quicker than argmax."""
    best, leader = scores[0].copy(), np.zeros(scores.shape[1:], np.int8)
    for index in range(1, len(scores)):
        np.maximum(leader, (scores[index] > best).view(np.int8) * np.int8(index), out=leader)
        np.maximum(best, scores[index], out=best)
    return leader
