"""Each class's counts of a score, in bins that they share."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.classifiers.protocol import Classifier
from gdaviz.model.data.points import Points
from gdaviz.model.scoring.incremental import IncrementalCounter, Partition
from gdaviz.model.scoring.score_axis import ScoreAxis
from gdaviz.model.scoring.threshold import log_ratio

_MANY_ROWS = 40_000
_REACH = 4.5  # standard deviations
_SAFE_DEPTH = 0.015  # of a bin's width; a row nearer to an edge is looked at again after any change


@dataclass(frozen=True)
class Bins:
    low: float
    width: float
    count: int

    @property
    def high(self) -> float:
        return self.low + self.width * self.count

    def places(self, scores: Floats) -> Floats:
        """Measure scores in bins from the low end.

        Those beyond either end fall in the middle of the end bin.
        """
        places: Floats = (scores - self.low) * (1 / self.width)
        return places.clip(0.5, self.count - 0.5, out=places)

    @staticmethod
    def covering(low: float, high: float, rows: int) -> Bins:
        """Choose bins with round edges and room to spare, so that small changes leave them as they are."""
        wanted = min(max(2.5 * math.sqrt(rows), 24), 90)
        width = 2 ** (round(2 * math.log2(max(high - low, abs(low) * 1e-9, 1e-120) / wanted)) / 2)
        first, last = math.floor(low / width / 2) * 2 - 1, math.ceil(high / width / 2) * 2 + 1
        return Bins(first * width, width, last - first)


@dataclass(frozen=True, eq=False)
class Histogram:
    bins: Bins
    counts: Ints  # (K, bins), over all the document's classes
    snug: Bins  # the bins that it would have if none were held
    unit: float = 1.0  # how far along it a score of 1 lies

    @staticmethod
    def in_own_units(
        points: Points, axis: ScoreAxis, class_count: int, counter: IncrementalCounter
    ) -> Histogram:
        """Count how far along a direction the training rows lie, on one scale for every angle."""
        unit, centre = 1 / float(np.linalg.norm(axis.weights)), axis.fisher.centre
        farthest = max(
            float(np.linalg.norm(block.values - centre, axis=1).max())
            for block in points.thinned(_MANY_ROWS).blocks
        )
        bins = Bins.covering(-farthest, farthest, 4 * len(points))
        along = replace(axis, weights=axis.weights * unit)
        return Histogram(bins, counter.count(points, _Binning(along, bins), class_count).training, bins, unit)

    @staticmethod
    def on_axis(
        points: Points, axis: ScoreAxis, class_count: int, held: Bins | None, counter: IncrementalCounter
    ) -> Histogram:
        """Count the training rows' scores on an axis, with room for the fitted curves."""
        if len(points) <= _MANY_ROWS:
            return Histogram.of(
                points, axis.scores, class_count, (axis.means.min() - 3, axis.means.max() + 3), held
            )
        # Among so many, a row beyond these ends would not show; it is counted in the end bin.
        spreads = np.sqrt(
            [
                max(float(axis.weights @ each.scatter @ axis.weights) / each.count, 1)
                for each in axis.estimate.moments
            ]
        )
        low, high = float((axis.means - _REACH * spreads).min()), float((axis.means + _REACH * spreads).max())
        snug = Bins.covering(low, high, len(points))
        bins = held if held and held.low <= axis.means.min() and axis.means.max() < held.high else snug
        return Histogram(bins, counter.count(points, _Binning(axis, bins), class_count).training, snug)

    @staticmethod
    def of_log_ratio(
        points: Points, classifier: Classifier, class_count: int, held: Bins | None
    ) -> Histogram:
        """Count f(x) of two classes. Its tails, which can run into the thousands, go into the end bins."""
        first, second = log_ratio(classifier, np.array([each.mean for each in points.moments.values()]))
        ends = min(3 * second, -10), max(3 * first, 10)
        return Histogram.of(
            points, lambda values: log_ratio(classifier, values).clip(*ends), class_count, (-1, 1), held
        )

    @staticmethod
    def of(
        points: Points,
        score: Callable[[Floats], Floats],
        class_count: int,
        at_least: tuple[float, float],
        held: Bins | None,
    ) -> Histogram:
        """Count the training rows' scores, over `at_least` or more. Held bins stay while every row fits."""
        scores, labels = (
            np.concatenate([score(block.values) for block in points.blocks]),
            points.fitted_labels,
        )
        if labels.min() < 0:
            scores, labels = scores[labels >= 0], labels[labels >= 0]
        low, high = float(scores.min()), float(scores.max())
        snug = Bins.covering(float(min(low, at_least[0])), float(max(high, at_least[1])), len(labels))
        bins = held if held and held.low <= low and high < held.high else snug
        cells = bins.places(scores).astype(np.int16) + labels * np.int16(bins.count)
        return Histogram(
            bins, np.bincount(cells, minlength=class_count * bins.count).reshape(class_count, -1), snug
        )


@dataclass(frozen=True, eq=False)
class _Binning(Partition):
    axis: ScoreAxis
    bins: Bins

    @property
    def cell_count(self) -> int:
        return self.bins.count

    def cells(self, values: Floats) -> Ints:
        return self.bins.places(self.axis.scores(values)).astype(np.uint8)

    def cells_and_doubts(self, values: Floats) -> tuple[Ints, Bools]:
        places = self.bins.places(self.axis.scores(values))
        return places.astype(np.uint8), np.abs(places - np.rint(places)) < _SAFE_DEPTH

    def drift(self, earlier: Partition, bounds: Floats) -> float:
        assert isinstance(earlier, _Binning)
        if (
            earlier.bins != self.bins
            or not len(earlier.axis.weights) == len(self.axis.weights) == bounds.shape[1]
        ):
            return math.inf
        middle, half = bounds.mean(axis=0), (bounds[1] - bounds[0]) / 2
        shift = abs(self.axis.scores(middle) - earlier.axis.scores(middle))
        return (
            float(shift + np.abs(self.axis.weights - earlier.axis.weights) @ half)
            / self.bins.width
            / _SAFE_DEPTH
        )
