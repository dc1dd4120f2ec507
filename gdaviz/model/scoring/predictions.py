"""Which rows a classifier gets right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.matrices import dense
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.decision import REJECTED, DecisionRule, argmax_rows
from gdaviz.model.data.points import Block, Points
from gdaviz.model.geometry.field import ScoreField
from gdaviz.model.scoring.incremental import IncrementalCounter, Partition, count_afresh

RATES = ("sensitivity", "specificity", "precision")
RATES_WITH_REJECTION = (
    "The error rate is a share of all the rows. "
    "Sensitivity, specificity and precision are shares of those that are not rejected."
)
_SLACK = 0.02


@dataclass(frozen=True, eq=False)
class Confusion:
    """Rejected rows are counted apart: they are among the total, and are no errors."""

    counts: Ints  # (K, K) over all the document's classes, true ones as rows
    rejections: Ints  # (K,), by true class

    @staticmethod
    def of(labels: Ints, decisions: Ints, class_count: int) -> Confusion:
        """Count labels against decisions, leaving out the rows with a negative label."""
        size = class_count + 1
        cells = (labels.astype(np.int16) + 1) * size + decisions.clip(0, class_count)
        return Confusion.of_cells(np.bincount(cells, minlength=size * size).reshape(size, size)[1:])

    @staticmethod
    def of_cells(cells: Ints) -> Confusion:
        """Take (K, K + 1) counts, whose last column is the rejected rows."""
        return Confusion(cells[:, :-1], cells[:, -1])

    @lazy
    def rejected(self) -> int:
        return int(self.rejections.sum())

    @lazy
    def total(self) -> int:
        return int(self.counts.sum()) + self.rejected

    @lazy
    def errors(self) -> int:
        return self.total - self.rejected - int(self.counts.trace())

    @property
    def error_rate(self) -> float:
        return self.errors / max(self.total, 1)

    @property
    def rates(self) -> Floats:
        """(K, 3): each class's sensitivity, specificity and precision, among the rows not rejected.

        NaN stands where there is no row to take a share of.
        """
        right, true, said = self.counts.diagonal(), self.counts.sum(axis=1), self.counts.sum(axis=0)
        others = self.counts.sum() - true
        with np.errstate(invalid="ignore"):
            return np.column_stack([right / true, (others - said + right) / others, right / said])

    def __str__(self) -> str:
        rejected = only_if(self.rejected, f", {self.rejected:,} rejected")
        return f"{self.errors:,} of {self.total:,} wrong ({self.error_rate:.1%}){rejected}"


@dataclass(frozen=True, eq=False)
class Predictions:
    points: Points
    cells: tuple[Ints, ...]  # block by block: each row's class, or the number of classes if it is rejected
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
        deciding = _Deciding(rule, class_count + 1, gaussians)
        can_revisit = points.dimension <= 2 and rule.is_conic and not rule.rejects
        count = (counter.count if counter and can_revisit else count_afresh)(points, deciding, class_count)
        test = Confusion.of_cells(count.test) if count.test.any() else None
        return Predictions(points, count.cells, Confusion.of_cells(count.training), test)

    @property
    def predicted(self) -> Ints:
        """Each row's class, or REJECTED."""
        cells = np.concatenate(self.cells or [np.empty(0, np.int8)])
        return np.where(cells == len(self.training.counts), np.int8(REJECTED), cells)

    def wrong_within(self, bounds: Floats, most: int) -> Floats | None:
        """Return the wrongly classified points inside (2, D) bounds, or None for more than `most`."""
        found: list[Floats] = [np.empty((self.points.dimension, 0))]
        for block, decided in zip(self.points.blocks, self.cells, strict=True):
            is_wrong = (block.labels != decided) & (block.labels >= 0) & (decided < len(self.training.counts))
            wrong = block.values.T.take(np.flatnonzero(is_wrong), axis=1)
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
        return self._cells(self.rule.predict(values))

    def block_cells(self, block: Block) -> Ints:
        return self._cells(self.rule.predict_block(block))

    def _cells(self, decisions: Ints) -> Ints:
        return np.minimum(decisions, self.cell_count - 1) if self.rule.rejects else decisions

    def cells_and_doubts(self, values: Floats) -> tuple[Ints, Bools]:
        assert self.rule.decision_offsets is not None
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
        basis = np.linalg.inv(dense(first.whitener).T) @ np.eye(size, 2)
        now, then = (ScoreField.of(each.rule, first.mean, basis) for each in (self, earlier))
        if not now.classes == then.classes == self.rule.classes == earlier.rule.classes:
            return math.inf
        # Each score's change, as a quadratic zᵀAz + bᵀz + c in its own class's whitened coordinates.
        xx, xy, yy, x, y, constant = (now.coefficients - then.coefficients).T
        square = np.array([[xx, xy / 2], [xy / 2, yy]]).transpose(2, 0, 1)[:, :size, :size]
        slope = np.array([x, y]).T[:, :size]
        means = first.whiten(np.array([each.mean for each in earlier.gaussians])).T
        arms = first.whitener.T @ np.linalg.inv([dense(each.whitener).T for each in earlier.gaussians])
        pull = np.einsum("kij,kj->ki", square, means)
        a = np.abs(arms.transpose(0, 2, 1) @ square @ arms).sum(axis=(1, 2))
        b = np.abs(np.einsum("kij,ki->kj", arms, 2 * pull + slope)).sum(axis=1)
        c = np.abs(((pull + slope) * means).sum(axis=1) + constant)
        rounding = 1e-12 * np.abs(now.coefficients).max() * (1 + np.square(means).max())
        return float(np.maximum(2 * a + b, b / 2 + c).max() + rounding) / _SLACK
