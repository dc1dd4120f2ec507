"""Planes and reductions: linear maps from the features, fitted on training rows alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.estimation.fitting import Fit
from gdaviz.model.estimation.moments import merge
from gdaviz.model.estimation.span import NO_SPREAD
from gdaviz.model.gaussian import EPSILON
from gdaviz.model.limits import MAX_FIT_FEATURES
from gdaviz.model.points import Points

Kind = Literal["features", "fisher", "pca"]

FISHER_NAME = "Fisher axis {}"


@dataclass(frozen=True)
class Plane:
    """Which two directions show data that have more than two."""

    kind: Kind = "fisher"
    axes: tuple[int, int] = (0, 1)
    standardise: bool = True


@dataclass(frozen=True, eq=False)
class Projection:
    kind: Kind
    names: tuple[str, ...]
    centre: Floats  # (D,)
    axes: Floats  # (D, k)
    shares: tuple[float | None, ...]  # of the separation (Fisher) or of the variance (PCA)
    scale: Floats | None = None  # (D,): what standardising divided each feature by

    @property
    def loadings(self) -> Floats:
        """The axes' weights on the features as the method saw them."""
        return self.axes if self.scale is None else self.axes * self.scale[:, None]

    @property
    def titles(self) -> tuple[str, ...]:
        standardised = self.scale is not None and bool((self.scale != 1).any())
        whole = "separation" if self.kind == "fisher" else "standardised " * standardised + "variance"
        return tuple(
            name if share is None else f"{name} ({share:.1%} of the {whole})"
            for name, share in zip(self.names, self.shares, strict=True)
        )

    def apply(self, values: Floats) -> Floats:
        return (values - self.centre) @ self.axes

    def pick(self, indices: Sequence[int]) -> Projection:
        return replace(
            self,
            names=tuple(self.names[i] for i in indices),
            axes=self.axes[:, list(indices)],
            shares=tuple(self.shares[i] for i in indices),
        )

    def after(self, earlier: Projection | None) -> Projection:
        """As one map from the features that `earlier` started with. Its kind is the one that saw most."""
        if earlier is None:
            return self
        centre = earlier.centre + np.linalg.lstsq(earlier.axes.T, self.centre)[0]
        kind = max(self.kind, earlier.kind, key=["features", "pca", "fisher"].index)
        return Projection(kind, self.names, centre, earlier.axes @ self.axes, (None,) * len(self.names))


def feature_projection(names: Sequence[str]) -> Projection:
    return Projection(
        "features", tuple(names), np.zeros(len(names)), np.eye(len(names)), (None,) * len(names)
    )


def principal_components(points: Points, standardise: bool) -> Projection:
    """Every component, largest first, each signed so that its largest loading is positive."""
    if points.dimension <= MAX_FIT_FEATURES and points.moments:
        total = merge(list(points.moments.values()))
        centre, covariance = total.mean, total.scatter / max(total.count - 1, 1)
        scale = _scale(np.diag(covariance), centre, standardise)
        variances, directions = np.linalg.eigh(covariance / scale / scale[:, None])
        variances, directions = variances[::-1].clip(0), directions[:, ::-1]
    else:
        # Too wide for a covariance matrix, or without labels.
        fitted = points.fitted_labels >= 0
        values = points.values[fitted if fitted.any() else ~points.held_out]
        if not len(values):
            values = np.zeros((1, points.dimension))
        centre = values[0] + (values - values[0]).mean(axis=0)
        scale = _scale(np.square(values - centre).sum(axis=0) / max(len(values) - 1, 1), centre, standardise)
        padded = np.vstack([(values - centre) / scale, np.zeros(points.dimension)])
        _, sizes, transposed = np.linalg.svd(padded, full_matrices=False)
        variances, directions = np.square(sizes), transposed.T
    order = range(len(variances))
    directions = directions * np.sign(directions[np.abs(directions).argmax(axis=0), order])
    shares = tuple((variances / (variances.sum() or 1)).tolist())
    return Projection(
        "pca", tuple(f"PC {i + 1}" for i in order), centre, directions / scale[:, None], shares, scale
    )


def fisher_projection(fit: Fit) -> Projection | None:
    """Every Fisher axis, or None where there is none."""
    if fit.fisher is None:
        return None
    shares = tuple(fit.fisher.proportions.tolist())
    names = tuple(FISHER_NAME.format(i + 1) for i in range(len(shares)))
    return Projection("fisher", names, fit.fisher.centre, fit.fisher.axes, shares)


def with_leftover_axis(single: Projection, fit: Fit) -> Projection:
    """Adds the leading principal direction of the standardised features, once the one axis is taken out."""
    total = merge(fit.moments)
    scale = _scale(np.diag(total.scatter), total.mean, standardise=True)
    covariance, axis = total.scatter / scale / scale[:, None], single.axes[:, 0] * scale
    explained = covariance @ axis / (axis @ covariance @ axis)
    variances, directions = np.linalg.eigh(covariance - np.outer(explained, covariance @ axis))
    leading = directions[:, -1] * np.sign(directions[np.abs(directions[:, -1]).argmax(), -1])
    second = (leading - axis * (explained @ leading)) / scale
    spread = np.linalg.norm(
        np.linalg.pinv(fit.fisher_pooled.gaussian.whitener * scale[:, None]) @ (second * scale)
    )
    second = second / spread if variances[-1] > NO_SPREAD and spread else np.zeros_like(second)
    return replace(
        single,
        names=(*single.names, "Main direction of what is left"),
        axes=np.column_stack([single.axes, second]),
        shares=(*single.shares, None),
    )


def _scale(variances: Floats, centre: Floats, standardise: bool) -> Floats:
    deviations = np.sqrt(variances)
    return np.where(standardise & (deviations > 2 * EPSILON * np.abs(centre)), deviations, 1.0)
