"""Two classes: the log ratio f(x), and what each threshold on it would do."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.classifiers.protocol import Classifier
from gdaviz.model.data.points import Points

# e to this power is still a float64.
LARGEST_LOG = 700.0


def log_ratio(classifier: Classifier, values: Floats) -> Floats:
    """Return f(x) = g_first − g_second. The first class wins where f(x) ≥ ln T."""
    first, second = classifier.scores(values)
    ratio: Floats = first - second
    return ratio


def threshold_at(log_threshold: float) -> float:
    return math.exp(min(max(log_threshold, -LARGEST_LOG), LARGEST_LOG))


@dataclass(frozen=True, eq=False)
class Roc:
    """Of the training rows. The second class is the positive one, so raising T finds more of it."""

    negatives: Floats  # f(x) of each class's rows, ascending
    positives: Floats

    @staticmethod
    def of(points: Points, classifier: Classifier) -> Roc:
        ratios = np.concatenate([log_ratio(classifier, block.values) for block in points.blocks])
        labels = points.fitted_labels
        return Roc(*(np.sort(ratios[labels == index]) for index in classifier.classes))

    def rates(self, cuts: Floats) -> Floats:
        """Return the (m, 2) false and true positive rates at each ln T."""
        return np.column_stack([np.searchsorted(f, cuts) / len(f) for f in (self.negatives, self.positives)])

    def cuts(self, most: int = 1000) -> Floats:
        """Return a value of ln T for each corner of the curve, or for an even choice of them."""
        ratios = np.unique(
            np.concatenate([f[:: len(f) // most + 1] for f in (self.negatives, self.positives)])
        )
        highest = max(self.negatives[-1], self.positives[-1])
        return np.concatenate([[ratios[0] - 1], (ratios[1:] + ratios[:-1]) / 2, [highest + 1]])

    @property
    def area(self) -> float:
        """The chance that a positive row scores below a negative one, a tie counting half."""
        below = np.searchsorted(self.positives, self.negatives, "left").mean()
        up_to = np.searchsorted(self.positives, self.negatives, "right").mean()
        return float(below + up_to) / 2 / len(self.positives)
