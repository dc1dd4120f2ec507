"""Which rows a classifier gets right."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.classifier import Classifier
from gdaviz.model.points import Points


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Ints  # (K, K) over all the document's classes, true ones as rows

    @staticmethod
    def of(labels: Ints, decisions: Ints, class_count: int) -> Confusion:
        """Rows with a negative label are left out."""
        cells = (labels.astype(np.int16) + 1) * class_count + decisions
        counts = np.bincount(cells, minlength=(class_count + 1) * class_count)
        return Confusion(counts.reshape(-1, class_count)[1:])

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def errors(self) -> int:
        return self.total - int(self.counts.trace())

    def __str__(self) -> str:
        return f"{self.errors:,} of {self.total:,} wrong ({self.errors / max(self.total, 1):.1%})"


@dataclass(frozen=True, eq=False)
class Tally:
    points: Points
    decisions: tuple[Ints, ...]  # block by block
    training: Confusion
    test: Confusion | None

    @staticmethod
    def of(points: Points, classifier: Classifier, class_count: int) -> Tally:
        decisions = tuple(classifier.decide(block.values) for block in points.blocks)
        training, test = np.zeros((2, class_count, class_count), int)
        for block, decided in zip(points.blocks, decisions, strict=True):
            training += Confusion.of(block.fitted_labels, decided, class_count).counts
            if block.has_test:
                test += Confusion.of(
                    block.labels[block.held_out], decided[block.held_out], class_count
                ).counts
        return Tally(points, decisions, Confusion(training), Confusion(test) if test.any() else None)

    @property
    def predicted(self) -> Ints:
        return np.concatenate(self.decisions or [np.empty(0, np.int8)])

    def wrong_within(self, bounds: Floats, most: int) -> Floats | None:
        """The wrongly classified points inside (2, D) bounds, or None if there are more than `most`."""
        found = [np.empty((0, self.points.dimension))]
        for block, decided in zip(self.points.blocks, self.decisions, strict=True):
            wrong = block.values.compress((block.labels != decided) & (block.labels >= 0), axis=0)
            found.append(wrong[((wrong >= bounds[0]) & (wrong <= bounds[1])).all(axis=1)])
            most -= len(found[-1])
            if most < 0:
                return None
        return np.concatenate(found)
