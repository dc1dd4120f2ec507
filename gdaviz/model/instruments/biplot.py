"""The features' arrows in a plane, and turning the plane: by an arrow, or into another plane."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.matrices import Matrix, diagonal_matrix
from gdaviz.model.data.moments import Moments
from gdaviz.model.data.projection import Plane, Projection, Turned, feature_scales
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.showing.viewport import Viewport

_ROUNDS = 40  # of moving the arrow and squaring the plane up again


def _metric(plane: Plane, estimate: Estimate) -> Matrix:
    """Return the (D, D) matrix in which the plane's axes have length 1 and are square to each other."""
    if plane.kind == "fisher":
        return estimate.fisher_pooled.gaussian.covariance
    total = estimate.total
    return diagonal_matrix(
        feature_scales(total.scatter.diagonal() / max(total.count - 1, 1), total.mean, plane.standardise) ** 2
    )


def _deviations(plane: Plane, estimate: Estimate) -> Floats:
    if plane.kind == "fisher":
        return np.sqrt(estimate.fisher_pooled.gaussian.covariance.diagonal())
    total = estimate.total
    return np.sqrt(total.scatter.diagonal() / max(total.count - 1, 1))


def arrows(projection: Projection, plane: Plane, estimate: Estimate) -> tuple[Floats, float]:
    """Return how a point moves, (D, 2), as each feature rises by a standard deviation; and a full length.

    The deviations are within the classes on Fisher's plane, so these are its standardised coefficients.
    """
    moves = projection.axes * _deviations(plane, estimate)[:, None]
    return moves, (plane.turned and plane.turned.reach) or float(np.linalg.norm(moves, axis=1).max())


def pulled(projection: Projection, plane: Plane, estimate: Estimate, feature: int, to: Floats) -> Turned:
    """Turn the plane as little as brings that feature's arrow as near as it can come to `to`."""
    metric, axes = _metric(plane, estimate), projection.axes.copy()
    for _ in range(_ROUNDS):
        tried = axes.copy()
        tried[feature] = to / (_deviations(plane, estimate)[feature] or 1)
        sizes, turn = np.linalg.eigh(tried.T @ metric @ tried)
        if not sizes[0] > 1e-12 * sizes[1]:
            break
        axes = tried @ (turn / np.sqrt(sizes)) @ turn.T
    return _turned(projection.centre, axes, arrows(projection, plane, estimate)[1])


def turned_projection(turned: Turned, plane: Plane, estimate: Estimate | None) -> Projection:
    """Return the plane, with each axis's share of the separation, or of the variance."""
    axes, shares = np.array(turned.axes), list[float | None]([None, None])
    if estimate and turned.reach and (plane.kind == "pca" or estimate.fisher):
        metric, total = _metric(plane, estimate), estimate.total
        lengths = np.einsum("dk,dk->k", metric @ axes, axes).clip(1e-300)
        if plane.kind == "fisher" and estimate.fisher:
            along = axes.T @ metric @ estimate.fisher.axes
            shares = list((np.square(along) @ estimate.fisher.proportions / lengths).clip(0, 1).tolist())
        else:
            whole = (total.scatter.diagonal() / metric.diagonal()).sum() or 1
            shares = list(
                (np.einsum("dk,dk->k", total.scatter @ axes, axes) / lengths / whole).clip(0, 1).tolist()
            )
    return Projection(
        plane.kind, ("Turned axis 1", "Turned axis 2"), np.array(turned.centre), axes, tuple(shares)
    )


@dataclass(frozen=True, eq=False)
class Turn:
    """The planes between two others, in the coordinates of the last one."""

    total: Moments
    axes: tuple[Floats, Floats]  # (D, 2), at the start and at the end
    middles: tuple[Floats, Floats]  # where the data's mean lies

    @staticmethod
    def of(
        total: Moments, start: Projection, start_seen: Viewport, end: Projection, end_seen: Viewport
    ) -> Turn:
        """`start_seen` and `end_seen` are what fills the frame before and after."""
        stretch = np.array([end_seen.width / start_seen.width, end_seen.height / start_seen.height])
        middle = (start.apply(total.mean) - [start_seen.x, start_seen.y]) * stretch + [end_seen.x, end_seen.y]
        return Turn(total, (start.axes * stretch, end.axes), (middle, end.apply(total.mean)))

    def at(self, share: float) -> Turned:
        """Mix the two, and stretch the mixture so that the cloud does not shrink on the way."""

        def spreads(axes: Floats) -> Floats:
            return np.asarray(np.sqrt(np.einsum("dk,dk->k", self.total.scatter @ axes, axes).clip(0)))

        axes, middle = (first + share * (last - first) for first, last in (self.axes, self.middles))
        wanted = spreads(self.axes[0]) * (1 - share) + spreads(self.axes[1]) * share
        axes = axes * wanted / np.maximum(spreads(axes), 0.2 * wanted + 1e-300)
        return _turned(self.total.mean - np.linalg.lstsq(axes.T, middle)[0], axes)


def _turned(centre: Floats, axes: Floats, reach: float = 0.0) -> Turned:
    return Turned(tuple(centre.tolist()), tuple(map(tuple, axes.tolist())), reach)
