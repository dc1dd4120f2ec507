"""Fisher's axes: the directions that part the means most, for the spread within the classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.gaussian import EPSILON, Gaussian, variances_along
from gdaviz.model.basics.matrices import Matrix
from gdaviz.model.data.moments import Moments
from gdaviz.model.estimation.covariances import Within

# Which way earlier axes pointed: as those (D, j) axes, or for the very same data, as their flips.
Sides = Floats | tuple[int, ...]


@dataclass(frozen=True, eq=False)
class FisherAxes:
    centre: Floats  # (D,), where the scores are 0
    axes: Floats  # (D, k), each with unit variance within the classes
    eigenvalues: Floats  # (k,)
    within: Matrix  # (D, D) and (D, K): Φ(ω) = |ωᵀ between|² / ωᵀ within ω
    between: Floats
    flips: tuple[int, ...] = ()  # the axes that point the other way than they do on opening

    @property
    def proportions(self) -> Floats:
        return self.eigenvalues / float(self.eigenvalues.sum())

    @lazy
    def phi(self) -> float:
        """Fisher's criterion on the first axis."""
        numerator, denominator = self.phi_terms(self.axes[:, :1].T)
        return float(numerator[0] / denominator[0])

    def phi_terms(self, directions: Floats) -> tuple[Floats, Floats]:
        """Return the numerator and denominator of Φ for each of the (m, D) directions."""
        spread = variances_along(directions, self.within)
        return np.square(directions @ self.between).sum(axis=1), spread

    def flips_to_follow(self, earlier: Sides) -> tuple[int, ...]:
        """Find the axes to flip, so that each points the same way as the previous frame's."""
        if isinstance(earlier, tuple):
            return tuple(axis for axis in earlier if axis < self.axes.shape[1])
        if len(earlier) != len(self.axes):
            return ()
        shared = min(earlier.shape[1], self.axes.shape[1])
        agreement = np.einsum("dk,dk->k", self.within @ earlier[:, :shared], self.axes[:, :shared])
        return tuple(np.flatnonzero(agreement < 0).tolist())

    def flipped(self, flips: tuple[int, ...]) -> FisherAxes:
        signs = [-1 if axis in flips else 1 for axis in range(self.axes.shape[1])]
        return replace(self, axes=self.axes * signs, flips=flips)


def fisher_axes(classes: Sequence[Moments], pooled: Gaussian, ddof: int, within: Within) -> FisherAxes | None:
    """Solve for Fisher's axes. Return None with one class, or with equal means."""
    counts = np.array([each.count for each in classes], dtype=float)
    gaps = np.array([each.mean - pooled.mean for each in classes])
    if within == "equal":
        weights, divisor = np.full(len(classes), 1 / max(len(classes) - 1, 1)), 1.0
    else:
        weights, divisor = counts, max(counts.sum() - ddof * len(classes), 1)
    gaps -= weights @ gaps / weights.sum()
    between = gaps.T * np.sqrt(weights)
    whitened = pooled.whitener.T @ between / np.sqrt(divisor)
    directions, sizes, _ = np.linalg.svd(whitened, full_matrices=False)
    # Means are known to the rounding of their own size, and no better.
    rounding = 4 * EPSILON * np.linalg.norm(pooled.mean_sizes)
    kept = np.flatnonzero(sizes > max(1e-12, rounding, 1e-10 * sizes.max(initial=0)))[: len(classes) - 1]
    if not len(kept):
        return None
    axes = pooled.whitener @ _untied(directions[:, kept], sizes[kept], whitened)
    # The first class scores below the last, or where those two tie, below the last that it differs from.
    rises = (gaps[::-1] - gaps[0]) @ axes
    clear = np.abs(rises) > 1e-9 * np.abs(rises).max(axis=0)
    axes *= np.where(rises[clear.argmax(axis=0), range(len(kept))] < 0, -1, 1)
    if len(classes) == 2:
        between, divisor = (gaps[0] - gaps[1])[:, None], 2.0
    return FisherAxes(pooled.mean, axes, np.square(sizes[kept]), divisor * pooled.covariance, between)


def _untied(directions: Floats, sizes: Floats, means: Floats) -> Floats:
    """Turn axes with equal eigenvalues, which rounding would choose, to point at the classes in turn."""
    if all(later < earlier * (1 - 1e-9) for earlier, later in pairwise(sizes.tolist())):
        return directions
    turned = directions.copy()
    for group in np.split(np.arange(len(sizes)), np.flatnonzero(sizes[1:] < sizes[:-1] * (1 - 1e-9)) + 1):
        if len(group) > 1:
            places = directions[:, group].T @ means
            for axis in group:
                lengths = np.linalg.norm(places, axis=0)
                first = int(np.argmax(lengths > 1e-3 * lengths.max()))
                towards = places[:, first] / lengths[first]
                turned[:, axis] = directions[:, group] @ towards
                places = places - np.outer(towards, towards @ places)
    return turned
