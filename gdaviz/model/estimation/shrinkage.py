"""Shrinking the pooled covariance towards its diagonal, by as much as the data call for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gdaviz.model.arrays import Bools, Floats
from gdaviz.model.data.moments import Moments, merge
from gdaviz.model.data.points import Block
from gdaviz.model.estimation.span import NO_SPREAD


def ledoit_wolf(by_class: Mapping[int, Moments], blocks: Sequence[Block], columns: Bools) -> float:
    """Return Ledoit and Wolf's γ for the (D,) chosen columns, each scaled by its pooled spread."""
    count = sum(each.count for each in by_class.values())
    covariance = np.sum([each.scatter for each in by_class.values()], axis=0) / count
    used = np.flatnonzero(columns & (np.diag(covariance) > 0))
    scale = np.sqrt(np.diag(covariance)[used])
    squares = float(np.square(covariance[np.ix_(used, used)] / scale / scale[:, None]).sum())
    fourth_powers = 0.0
    for block in blocks:
        for index, moments in by_class.items():
            z = (block.values[np.ix_(block.fitted_labels == index, used)] - moments.mean[used]) / scale
            fourth_powers += float(np.square(np.square(z).sum(axis=1)).sum())
    noise, distance = (fourth_powers - count * squares) / count**2, squares - len(used)
    return min(max(noise, 0) / distance, 1.0) if distance > NO_SPREAD else 0.0


@dataclass(frozen=True, eq=False)
class AutomaticShrinkage:
    """The shrinkage that makes a stand-in for a covariance which has too few rows.

    A column and its exact repeats shrink as one, so that repeating a column changes no posterior.
    """

    amount: float
    repeats: Bools  # (D, D): whether two columns hold the same values, but for unit and origin

    @staticmethod
    def of(by_class: Mapping[int, Moments], blocks: Sequence[Block], varying: Bools) -> AutomaticShrinkage:
        scatter = merge(list(by_class.values())).scatter
        scale = np.where(varying, np.sqrt(np.diag(scatter)), np.inf)
        repeats = np.abs(scatter / scale / scale[:, None]) > 1 - NO_SPREAD
        distinct = varying & ~np.tril(repeats, -1).any(axis=1)
        return AutomaticShrinkage(ledoit_wolf(by_class, blocks, distinct), repeats)

    def apply(self, covariance: Floats) -> Floats:
        return np.where(self.repeats, covariance, (1 - self.amount) * covariance)
