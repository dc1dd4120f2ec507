"""Planes and reductions: linear maps from the features, fitted on training rows alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gdaviz.model.basics.arrays import Floats, projected
from gdaviz.model.basics.gaussian import EPSILON
from gdaviz.model.basics.limits import MAX_FIT_FEATURES
from gdaviz.model.basics.matrices import Matrix, dense
from gdaviz.model.basics.wording import only_if
from gdaviz.model.data.points import Points

Kind = Literal["features", "fisher", "pca"]


@dataclass(frozen=True)
class Turned:
    """A plane in any position: its coordinates are (x − centre) @ axes."""

    centre: tuple[float, ...]
    axes: tuple[tuple[float, float], ...]
    reach: float = 0.0  # of the biplot's longest arrow before the turn, which keeps them to one scale


@dataclass(frozen=True)
class Plane:
    """Which two directions show data that have more than two."""

    kind: Kind = "fisher"
    axes: tuple[int, int] = (0, 1)
    standardise: bool = True
    depth: int = 2  # the third direction, in space; if it is one of the two, the first that is free
    in_columns: bool = False  # in place of all that, the two columns that the features derive from
    turned: Turned | None = None  # from where the kind and the axes would have it


@dataclass(frozen=True, eq=False)
class Projection:
    kind: Kind
    names: tuple[str, ...]
    centre: Floats  # (D,)
    axes: Floats  # (D, k)
    shares: tuple[float | None, ...]  # of the separation (Fisher) or of the variance (PCA)
    scale: Floats | None = None  # (D,): what standardising divided each feature by

    @property
    def titles(self) -> tuple[str, ...]:
        standardised = self.scale is not None and bool((self.scale != 1).any())
        whole = "separation" if self.kind == "fisher" else only_if(standardised, "standardised ") + "variance"
        return tuple(
            name if share is None else f"{name} ({share:.1%} of the {whole})"
            for name, share in zip(self.names, self.shares, strict=True)
        )

    def apply(self, values: Floats) -> Floats:
        return (values - self.centre) @ self.axes

    def scores(self, values: Floats) -> Floats:
        """Do as `apply` does, for any number of rows. The result lies by column, as points do."""
        return np.asfortranarray(projected(values, self.centre, self.axes).T)

    def of_points(self, points: Points) -> Points:
        """Return the same rows as scores on the axes."""
        blocks = (
            replace(block, values=projected(block.values, self.centre, self.axes).T)
            for block in points.blocks
        )
        return Points(len(self.names), tuple(blocks))

    def pick(self, indices: Sequence[int]) -> Projection:
        return replace(
            self,
            names=tuple(self.names[i] for i in indices),
            axes=self.axes[:, list(indices)],
            shares=tuple(self.shares[i] for i in indices),
        )

    def after(self, earlier: Projection | None) -> Projection:
        """Join it to an earlier map, as one from the first features. Its kind is the one that saw most."""
        if earlier is None:
            return self
        centre = earlier.centre + np.linalg.lstsq(earlier.axes.T, self.centre)[0]
        kind = max(self.kind, earlier.kind, key=["features", "pca", "fisher"].index)
        return Projection(kind, self.names, centre, earlier.axes @ self.axes, (None,) * len(self.names))


def correlations(axes: Floats, covariance: Matrix) -> Floats:
    """Return the (D, k) correlations of the features with the axes' scores, under a (D, D) covariance."""
    products = covariance @ axes
    sizes = np.sqrt(np.outer(covariance.diagonal(), (axes * products).sum(axis=0).clip(0)))
    loadings: Floats = np.divide(products, sizes, out=np.zeros_like(products), where=sizes > 0)
    return loadings


def feature_projection(names: Sequence[str], chosen: Sequence[int]) -> Projection:
    """Return some of the features themselves as axes."""
    axes = np.equal.outer(range(len(names)), chosen).astype(float)
    return Projection(
        "features", tuple(names[at] for at in chosen), np.zeros(len(names)), axes, (None,) * len(chosen)
    )


def principal_components(points: Points, standardise: bool) -> Projection:
    """Return every component, largest first, each signed so that its largest loading is positive."""
    if points.dimension <= MAX_FIT_FEATURES and not points.is_wide and points.moments:
        total = points.total
        centre, covariance = total.mean, dense(total.scatter) / max(total.count - 1, 1)
        scale = feature_scales(np.diag(covariance), centre, standardise)
        variances, directions = np.linalg.eigh(covariance / scale / scale[:, None])
        variances, directions = variances[::-1].clip(0), directions[:, ::-1]
    else:
        # Too wide for a covariance matrix, or without labels.
        fitted = points.fitted_labels >= 0
        values = points.values[fitted if fitted.any() else ~points.held_out]
        if not len(values):
            values = np.zeros((1, points.dimension))
        centre = values[0] + (values - values[0]).mean(axis=0)
        scale = feature_scales(
            np.square(values - centre).sum(axis=0) / max(len(values) - 1, 1), centre, standardise
        )
        padded = np.vstack([(values - centre) / scale, np.zeros(points.dimension)])
        _, sizes, transposed = np.linalg.svd(padded, full_matrices=False)
        variances, directions = np.square(sizes), transposed.T
    order = range(len(variances))
    directions = directions * np.sign(directions[np.abs(directions).argmax(axis=0), order])
    shares = tuple((variances / (variances.sum() or 1)).tolist())
    return Projection(
        "pca", tuple(f"PC {i + 1}" for i in order), centre, directions / scale[:, None], shares, scale
    )


def feature_scales(variances: Floats, centre: Floats, standardise: bool) -> Floats:
    deviations = np.sqrt(variances)
    return np.where(standardise & (deviations > 2 * EPSILON * np.abs(centre)), deviations, 1.0)
