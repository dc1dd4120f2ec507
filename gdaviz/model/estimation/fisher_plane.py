"""Fisher's axes as a projection, and a second direction where there is only one axis."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from gdaviz.model.data.moments import merge
from gdaviz.model.data.projection import Projection, feature_scales
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.estimation.span import NO_SPREAD


def fisher_projection(estimate: Estimate) -> Projection | None:
    """Return every Fisher axis, or None where there is none."""
    if estimate.fisher is None:
        return None
    shares = tuple(estimate.fisher.proportions.tolist())
    names = tuple(f"Fisher axis {i + 1}" for i in range(len(shares)))
    return Projection("fisher", names, estimate.fisher.centre, estimate.fisher.axes, shares)


def fisher_plane(estimate: Estimate) -> Projection:
    """Return Fisher's axes, and after a lone one, the leading principal direction of what it leaves."""
    single = fisher_projection(estimate)
    assert single
    if len(single.names) > 1:
        return single
    total = merge(estimate.moments)
    scale = feature_scales(np.diag(total.scatter), total.mean, standardise=True)
    covariance, axis = total.scatter / scale / scale[:, None], single.axes[:, 0] * scale
    explained = covariance @ axis / (axis @ covariance @ axis)
    variances, directions = np.linalg.eigh(covariance - np.outer(explained, covariance @ axis))
    leading = directions[:, -1] * np.sign(directions[np.abs(directions[:, -1]).argmax(), -1])
    second = (leading - axis * (explained @ leading)) / scale
    spread = np.linalg.norm(
        np.linalg.pinv(estimate.fisher_pooled.gaussian.whitener * scale[:, None]) @ (second * scale)
    )
    second = second / spread if variances[-1] > NO_SPREAD and spread else np.zeros_like(second)
    return replace(
        single,
        names=(*single.names, "Main direction of what is left"),
        axes=np.column_stack([single.axes, second]),
        shares=(*single.shares, None),
    )
