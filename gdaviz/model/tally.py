"""Which rows a classifier gets right."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Bools, Floats, Ints
from gdaviz.model.classifier import Classifier, leaders
from gdaviz.model.field import ScoreField
from gdaviz.model.points import Points
from gdaviz.model.recount import Recounter, Rule, count_afresh

_SAFE_LEAD = 0.3  # in scores; a row that wins by less is looked at again after any change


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
    def of(
        points: Points, classifier: Classifier, class_count: int, recounter: Recounter | None = None
    ) -> Tally:
        rule = _Deciding(classifier, class_count)
        counter = recounter.count if recounter and points.dimension <= 2 else count_afresh
        count = counter(points, rule, class_count)
        return Tally(
            points,
            count.cells,
            Confusion(count.training),
            Confusion(count.test) if count.test.any() else None,
        )

    @property
    def predicted(self) -> Ints:
        return np.concatenate(self.decisions or [np.empty(0, np.int8)])

    def wrong_within(self, bounds: Floats, most: int) -> Floats | None:
        """The wrongly classified points inside (2, D) bounds, or None if there are more than `most`."""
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
    classifier: Classifier
    cell_count: int

    def cells(self, values: Floats) -> Ints:
        return self.classifier.decide(values)

    def cells_and_doubts(self, values: Floats) -> tuple[Ints, Bools]:
        scores = self.classifier.scores(values) - self.classifier.handicaps[:, None]
        rivals = (scores >= scores.max(axis=0) - _SAFE_LEAD).sum(axis=0, dtype=np.int8)
        return np.array(self.classifier.classes, np.int8).take(leaders(scores)), rivals > 1

    def drift(self, earlier: Rule, bounds: Floats) -> float:
        assert isinstance(earlier, _Deciding)
        if any(len(each.classifier.gaussians[0].mean) != bounds.shape[1] for each in (self, earlier)):
            return math.inf
        # In coordinates that run from −1 to 1, a quadratic is no larger than the sum of its coefficients.
        basis = np.diag((bounds[1] - bounds[0]) / 2) @ np.eye(bounds.shape[1], 2)
        now, then = (ScoreField.of(each.classifier, bounds.mean(axis=0), basis) for each in (self, earlier))
        if not now.classes == then.classes == self.classifier.classes == earlier.classifier.classes:
            return math.inf
        change = now.coefficients - then.coefficients
        rounding = 1e-12 * np.abs(now.coefficients).max()
        return float(np.abs(change[:, None] - change).sum(axis=2).max() + rounding) / _SAFE_LEAD
