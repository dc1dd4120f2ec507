"""Each class's counts of a score, in bins that they share."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.points import Points


@dataclass(frozen=True)
class Bins:
    low: float
    width: float
    count: int

    @property
    def high(self) -> float:
        return self.low + self.width * self.count

    @staticmethod
    def covering(low: float, high: float, rows: int) -> Bins:
        """On round edges, with room to spare, so that small changes leave them as they are."""
        wanted = min(max(2.5 * math.sqrt(rows), 24), 90)
        width = 2 ** (round(2 * math.log2(max(high - low, abs(low) * 1e-9, 1e-9) / wanted)) / 2)
        first, last = math.floor(low / width / 2) * 2 - 1, math.ceil(high / width / 2) * 2 + 1
        return Bins(first * width, width, last - first)


@dataclass(frozen=True, eq=False)
class Histogram:
    bins: Bins
    counts: Ints  # (K, bins), over all the document's classes

    @staticmethod
    def of(
        points: Points,
        score: Callable[[Floats], Floats],
        class_count: int,
        at_least: tuple[float, float],
        held: Bins | None,
    ) -> Histogram:
        """Of the training rows, over `at_least` or more. Held bins are kept while every row fits in them."""
        scored = []
        for block in points.blocks:
            labels, scores = block.fitted_labels, score(block.values)
            scored.append(
                (labels, scores) if labels.min() >= 0 else (labels[labels >= 0], scores[labels >= 0])
            )
        low = min(float(scores.min(initial=math.inf)) for _, scores in scored)
        high = max(float(scores.max(initial=-math.inf)) for _, scores in scored)
        if held and held.low <= low and high < held.high:
            bins = held
        else:
            rows = sum(len(labels) for labels, _ in scored)
            bins = Bins.covering(min(low, at_least[0]), max(high, at_least[1]), rows)
        counts = np.zeros(class_count * bins.count, int)
        for labels, scores in scored:
            cells = np.minimum((scores - bins.low) * (1 / bins.width), bins.count - 1).astype(np.int16)
            cells += labels * np.int16(bins.count)
            counts += np.bincount(cells, minlength=len(counts))
        return Histogram(bins, counts.reshape(class_count, bins.count))
