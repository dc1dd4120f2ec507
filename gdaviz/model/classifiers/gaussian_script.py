"""Gaussian classes, written in numpy for the exported script."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.matrices import LowRank, dense
from gdaviz.model.classifiers.parts import Script

_SHARED_COVARIANCE = """
def _evidence(X):
    # The squared Mahalanobis distance is the squared length of (x - mean) @ WHITENER.
    # The classes share a covariance, so the squares cancel. Leaving them out keeps far points exact.
    z, means = (X - MEANS[0]) @ WHITENER, (MEANS - MEANS[0]) @ WHITENER
    return z @ means.T - 0.5 * np.square(means).sum(axis=1)
"""
_OWN_COVARIANCES = """
def _evidence(X):
    # The squared Mahalanobis distance is the squared length of (x - mean) @ whitener.
    # The clipping keeps the square of any distance finite.
    z = (np.clip((X - mean) @ whitener, -1e140, 1e140) for mean, whitener in zip(MEANS, WHITENERS))
    return -0.5 * (np.column_stack([np.square(each).sum(axis=1) for each in z]) + LOG_DETS - LOG_DETS[0])
"""
_SHARED_SLOPES = """
def _evidence(X):
    return (X - MEANS[0]) @ SLOPES.T + OFFSETS
"""
_FACTORED_COVARIANCES = """
def _evidence(X):
    # A class's covariance is diag(1 / precisions) + FACTOR.T @ diag(weights) @ FACTOR.
    # A precision of 0 marks a constant column.
    squares = []
    for mean, precisions, weights in zip(MEANS, PRECISIONS, WEIGHTS):
        # Woodbury's identity, which inverts a matrix with a side for each row, not each feature.
        z, arms = (X - mean) * np.sqrt(precisions), FACTOR * np.sqrt(np.outer(weights, precisions))
        along = np.linalg.solve(np.linalg.cholesky(np.eye(len(arms)) + arms @ arms.T), arms @ z.T)
        squares.append(np.square(z).sum(axis=1) - np.square(along).sum(axis=0))
    return -0.5 * (np.column_stack(squares) + LOG_DETS - LOG_DETS[0])
"""


def gaussian_script(gaussians: Sequence[Gaussian], linear_terms: tuple[Floats, Floats] | None) -> Script:
    """Write Gaussians. `linear_terms` are their slopes and offsets, if they share a covariance."""
    first, means = gaussians[0], {"MEANS": np.array([each.mean for each in gaussians])}
    log_dets = {"LOG_DETS": np.array([each.log_det for each in gaussians])}
    if not isinstance(first.covariance, LowRank):
        if linear_terms:
            return Script(
                means | {"COVARIANCE": first.covariance, "WHITENER": first.whitener}, _SHARED_COVARIANCE
            )
        matrices = {
            "COVARIANCES": [dense(each.covariance) for each in gaussians],
            "WHITENERS": [dense(each.whitener) for each in gaussians],
        }
        return Script(means | matrices | log_dets, _OWN_COVARIANCES)
    if linear_terms:
        return Script(means | {"SLOPES": linear_terms[0].T, "OFFSETS": linear_terms[1]}, _SHARED_SLOPES)
    factors = {
        "PRECISIONS": np.square(
            [each.whitener.base for each in gaussians if isinstance(each.whitener, LowRank)]
        ),
        "WEIGHTS": np.array(
            [each.covariance.weights for each in gaussians if isinstance(each.covariance, LowRank)]
        ),
        "FACTOR": first.covariance.left.T,
    }
    return Script(means | factors | log_dets, _FACTORED_COVARIANCES)
