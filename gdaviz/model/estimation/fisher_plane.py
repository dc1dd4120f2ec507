"""Fisher's axes as a projection, and further directions where there are too few axes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from gdaviz.model.basics.gaussian import variances_along
from gdaviz.model.basics.matrices import LowRank, Matrix, eigenpairs, low_rank
from gdaviz.model.data.projection import Projection, feature_scales
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.estimation.span import NO_SPREAD

_FURTHER = "Largest remaining spread", "Next remaining spread"


def fisher_projection(estimate: Estimate) -> Projection | None:
    """Return every Fisher axis, or None where there is none."""
    if estimate.fisher is None:
        return None
    shares = tuple(estimate.fisher.proportions.tolist())
    names = tuple(f"Fisher axis {i + 1}" for i in range(len(shares)))
    return Projection("fisher", names, estimate.fisher.centre, estimate.fisher.axes, shares)


def fisher_plane(estimate: Estimate, least: int = 2) -> Projection:
    """Return Fisher's axes, and up to `least` in all, the leading principal directions of what they leave."""
    found = fisher_projection(estimate)
    assert found
    if len(found.names) >= least:
        return found
    total = estimate.total
    scale = feature_scales(total.scatter.diagonal(), total.mean, standardise=True)
    covariance, axes = total.scatter / scale / scale[:, None], found.axes * scale[:, None]
    explained = np.linalg.lstsq(axes.T @ covariance @ axes, axes.T @ covariance)[0].T
    left: Matrix
    if isinstance(own := covariance, LowRank):
        left = low_rank(own.left - explained @ (axes.T @ own.left), weights=own.weights)
    else:
        left = covariance - explained @ (axes.T @ covariance)
    variances, directions = eigenpairs(left)
    for place, name in zip(range(-1, len(found.names) - least - 1, -1), _FURTHER, strict=False):
        leading = directions[:, place] * np.sign(directions[np.abs(directions[:, place]).argmax(), place])
        further = (leading - axes @ (leading @ explained)) / scale
        further /= np.abs(further).max() or 1  # or its variance overflows, where units differ enough
        spread = variances_along(further[None], estimate.fisher_pooled.gaussian.covariance)[0] ** 0.5
        further = further / spread if variances[place] > NO_SPREAD and spread else np.zeros_like(further)
        found = replace(
            found,
            names=(*found.names, name),
            axes=np.column_stack([found.axes, further]),
            shares=(*found.shares, None),
        )
    return found
