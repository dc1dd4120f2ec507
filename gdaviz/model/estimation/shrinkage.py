"""Shrinking the pooled covariance towards its diagonal, by as much as the data call for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gdaviz.model.basics.arrays import Bools
from gdaviz.model.basics.cache import checkpoint
from gdaviz.model.basics.matrices import LowRank, Matrix, dense, plus_diagonal
from gdaviz.model.data.moments import Moments, merge, within_scatter
from gdaviz.model.data.points import Block
from gdaviz.model.estimation.span import NO_SPREAD, Columns


def ledoit_wolf(by_class: Mapping[int, Moments], blocks: Sequence[Block], columns: Bools) -> float:
    """Return Ledoit and Wolf's γ for the (D,) chosen columns, each scaled by its pooled spread."""
    count = sum(each.count for each in by_class.values())
    covariance = within_scatter(by_class.values()) / count
    used = columns & (covariance.diagonal() > 0)
    precisions = np.divide(1, covariance.diagonal(), out=np.zeros(len(used)), where=used)
    if isinstance(own := covariance, LowRank):
        arms = own.left * np.sqrt(own.weights) * np.sqrt(precisions)[:, None]
        squares = float(np.square(arms.T @ arms).sum())
    else:
        squares = float(np.square(own * np.sqrt(precisions) * np.sqrt(precisions)[:, None]).sum())
    fourth_powers = 0.0
    for block in blocks:
        checkpoint()
        for index, moments in by_class.items():
            offsets = block.values[block.fitted_labels == index].T - moments.mean[:, None]
            fourth_powers += float(np.square(precisions @ np.square(offsets, out=offsets)).sum())
    noise, distance = (fourth_powers - count * squares) / count**2, squares - int(used.sum())
    return min(max(noise, 0) / distance, 1.0) if distance > NO_SPREAD else 0.0


@dataclass(frozen=True, eq=False)
class AutomaticShrinkage:
    """The shrinkage that makes a stand-in for a covariance which has too few rows."""

    amount: float
    repeats: Bools | None = None  # (D, D): whether two columns hold the same values, but for unit and origin

    @staticmethod
    def of(by_class: Mapping[int, Moments], blocks: Sequence[Block], space: Columns) -> AutomaticShrinkage:
        """Where the rows are enough to show that a column repeats another, the two shrink as one."""
        if not space.dependent.any():
            return AutomaticShrinkage(ledoit_wolf(by_class, blocks, space.varying))
        scatter = dense(merge(list(by_class.values())).scatter)
        scale = np.where(space.varying, np.sqrt(np.diag(scatter)), np.inf)
        repeats = np.abs(scatter / scale / scale[:, None]) > 1 - NO_SPREAD
        distinct = space.varying & ~np.tril(repeats, -1).any(axis=1)
        return AutomaticShrinkage(ledoit_wolf(by_class, blocks, distinct), repeats)

    def apply(self, covariance: Matrix) -> Matrix:
        if self.repeats is None:
            return plus_diagonal(covariance * (1 - self.amount), self.amount * covariance.diagonal())
        return np.where(self.repeats, dense(covariance), (1 - self.amount) * dense(covariance))
