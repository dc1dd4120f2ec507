"""Which rows a classifier gets right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Bools, Floats, Ints
from gdaviz.model.classifiers.decision import DecisionRule, argmax_rows
from gdaviz.model.classifiers.protocol import QuadraticClassifier
from gdaviz.model.data.points import Points
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.geometry.field import ScoreField
from gdaviz.model.scoring.incremental import IncrementalCounter, Partition, count_afresh

_SLACK = 0.02


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Ints  # (K, K) over all the document's classes, true ones as rows

    @staticmethod
    def of(labels: Ints, decisions: Ints, class_count: int) -> Confusion:
        """Count labels against decisions, leaving out the rows with a negative label."""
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
class Predictions:
    points: Points
    decisions: tuple[Ints, ...]  # block by block
    training: Confusion
    test: Confusion | None

    @staticmethod
    def of(
        points: Points,
        rule: DecisionRule,
        class_count: int,
        gaussians: Sequence[Gaussian] = (),
        counter: IncrementalCounter | None = None,
    ) -> Predictions:
        """Classify every row. With the classes' Gaussians, a counter revisits only those near a boundary."""
        deciding = _Deciding(rule, class_count, gaussians)
        can_revisit = points.dimension <= 2 and isinstance(rule.classifier, QuadraticClassifier)
        count = (counter.count if counter and can_revisit else count_afresh)(points, deciding, class_count)
        test = Confusion(count.test) if count.test.any() else None
        return Predictions(points, count.cells, Confusion(count.training), test)

    @property
    def predicted(self) -> Ints:
        return np.concatenate(self.decisions or [np.empty(0, np.int8)])

    def wrong_within(self, bounds: Floats, most: int) -> Floats | None:
        """Return the wrongly classified points inside (2, D) bounds, or None for more than `most`."""
        found: list[Floats] = [np.empty((self.points.dimension, 0))]
        for block, decided in zip(self.points.blocks, self.decisions, strict=True):
            wrong = block.values.T.take(
                np.flatnonzero((block.labels != decided) & (block.labels >= 0)), axis=1
            )
            found.append(
                wrong[:, ((wrong >= bounds[0, :, None]) & (wrong <= bounds[1, :, None])).all(axis=0)]
            )
            most -= found[-1].shape[1]
            if most < 0:
                return None
        return np.concatenate(found, axis=1).T


@dataclass(frozen=True, eq=False)
class _Deciding:
    """A class's score is allowed to change by _SLACK × (1 + d²/2), d being the distance from its Gaussian."""

    rule: DecisionRule
    cell_count: int
    gaussians: Sequence[Gaussian]

    def cells(self, values: Floats) -> Ints:
        return self.rule.predict(values)

    def cells_and_doubts(self, values: Floats) -> tuple[Ints, Bools]:
        scores = self.rule.classifier.scores(values) - self.rule.decision_offsets[:, None]
        slack = _SLACK * (1 + np.array([each.squared_distances(values) for each in self.gaussians]) / 2)
        rivals = (scores + slack >= (scores - slack).max(axis=0)).sum(axis=0, dtype=np.int8)
        return np.array(self.rule.classes, np.int8).take(argmax_rows(scores)), rivals > 1

    def drift(self, earlier: Partition, bounds: Floats) -> float:
        assert isinstance(earlier, _Deciding)
        size = bounds.shape[1]
        if any(each.whitener.shape != (size, size) for each in (*self.gaussians, *earlier.gaussians)):
            return math.inf
        first = earlier.gaussians[0]
        basis = np.linalg.inv(first.whitener.T) @ np.eye(size, 2)
        now, then = (ScoreField.of(each.rule, first.mean, basis) for each in (self, earlier))
        if not now.classes == then.classes == self.rule.classes == earlier.rule.classes:
            return math.inf
        # Each score's change, as a quadratic zᵀAz + bᵀz + c in its own class's whitened coordinates.
        xx, xy, yy, x, y, constant = (now.coefficients - then.coefficients).T
        square = np.array([[xx, xy / 2], [xy / 2, yy]]).transpose(2, 0, 1)[:, :size, :size]
        slope = np.array([x, y]).T[:, :size]
        means = first.whiten(np.array([each.mean for each in earlier.gaussians])).T
        arms = first.whitener.T @ np.linalg.inv([each.whitener.T for each in earlier.gaussians])
        pull = np.einsum("kij,kj->ki", square, means)
        a = np.abs(arms.transpose(0, 2, 1) @ square @ arms).sum(axis=(1, 2))
        b = np.abs(np.einsum("kij,ki->kj", arms, 2 * pull + slope)).sum(axis=1)
        c = np.abs(((pull + slope) * means).sum(axis=1) + constant)
        rounding = 1e-12 * np.abs(now.coefficients).max() * (1 + np.square(means).max())
        return float(np.maximum(2 * a + b, b / 2 + c).max() + rounding) / _SLACK
