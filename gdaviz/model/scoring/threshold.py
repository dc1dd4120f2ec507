"""Two classes: the log ratio f(x), and what each threshold on it would do."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.classifiers.protocol import Classifier
from gdaviz.model.data.points import Points

LARGEST_LOG = 690.0  # e to this power is still a cost


def log_ratio(classifier: Classifier, values: Floats) -> Floats:
    """Return f(x) = g_first − g_second. The first class wins where f(x) ≥ ln T."""
    first, second = classifier.scores(values)
    ratio: Floats = first - second
    return ratio


def threshold_at(log_threshold: float) -> float:
    return math.exp(min(max(log_threshold, -LARGEST_LOG), LARGEST_LOG))


@dataclass(frozen=True, eq=False)
class Roc:
    """The second class is the positive one, so raising T finds more of it."""

    negatives: Floats  # f(x) of each class's rows, ascending
    positives: Floats
    rounding: float = 0.0  # a ratio this near to a cut lies on it

    @staticmethod
    def of(points: Points, classifier: Classifier, of_test: bool = False) -> Roc | None:
        ratios = np.concatenate([np.subtract(*classifier.block_scores(block)) for block in points.blocks])
        return Roc.of_ratios(ratios, points.test_labels if of_test else points.fitted_labels, classifier)

    @staticmethod
    def of_ratios(ratios: Floats, labels: Ints, classifier: Classifier) -> Roc | None:
        """Sort the log ratios by their rows' classes. None if either of the classifier's two has no row."""
        if classifier.rounding:
            ratios = ratios.round(9)
        sides = [np.sort(ratios[labels == index]) for index in classifier.classes]
        return Roc(sides[0], sides[1], 1e-8 * bool(classifier.rounding)) if all(map(len, sides)) else None

    def rates(self, cuts: Floats) -> Floats:
        """Return the (m, 2) false and true positive rates at each ln T."""
        return np.column_stack(
            [np.searchsorted(f, cuts - self.rounding) / len(f) for f in (self.negatives, self.positives)]
        )

    def cuts(self, most: int = 1000) -> Floats:
        """Return a value of ln T for each corner of the curve, or for an even choice of them."""
        ratios = np.unique(
            np.concatenate([f[:: len(f) // most + 1] for f in (self.negatives, self.positives)])
        )
        highest = max(self.negatives[-1], self.positives[-1])
        margins = np.minimum(np.diff(ratios) / 2, 0.5)
        between = np.clip(0, ratios[:-1] + margins, ratios[1:] - margins)  # the plainest that will do
        return np.concatenate([[ratios[0] - 1], between, [highest + 1]])

    @property
    def area(self) -> float:
        """The chance that a positive row scores below a negative one, a tie counting half."""
        below = np.searchsorted(self.positives, self.negatives, "left").mean()
        up_to = np.searchsorted(self.positives, self.negatives, "right").mean()
        return float(below + up_to) / 2 / len(self.positives)
