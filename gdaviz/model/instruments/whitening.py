"""z = Λ^(−1/2) Qᵀ(x − μ), in two stages that can be stopped anywhere."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import Gaussian, covariance_factor, principal_axes, rotation
from gdaviz.model.basics.matrices import dense
from gdaviz.model.showing.display import TURNED

_RIM = 3 * np.array([rotation(step * math.pi / 8)[0] for step in range(16)])


@dataclass(frozen=True, eq=False)
class Whitening:
    mean: Floats
    variances: Floats  # (2,), λ along each turned axis
    angle: float  # of Q
    outline: Floats  # (m, 2): points round the classes, for a view to keep in sight

    @staticmethod
    def of(gaussian: Gaussian, classes: Sequence[tuple[Floats, Floats]] = (), near: float = 0.0) -> Whitening:
        """Whiten a Gaussian, by the turn nearest to `near`.

        `classes` are the means and covariances in view.
        """
        rims = [
            mean + _RIM @ covariance_factor(spread).T
            for mean, spread in classes or [(gaussian.mean, dense(gaussian.covariance))]
        ]
        variances, turn = principal_axes(gaussian.covariance)
        angle = math.atan2(turn[1, 0], turn[0, 0])
        quarters = round((near - angle) / (math.pi / 2) * (1 - 1e-9))  # a tie keeps the smallest turn
        variances = np.roll(variances, quarters).clip(1e-300)
        return Whitening(gaussian.mean, variances, angle + quarters * math.pi / 2, np.vstack(rims))

    def matrix(self, progress: float) -> Floats:
        """Return what x − μ is multiplied by."""
        turned, stretched = stages(progress)
        matrix: Floats = self.variances[:, None] ** (-stretched / 2) * rotation(-turned * self.angle)
        return matrix


def stages(progress: float) -> tuple[float, float]:
    """Return how much of the turn and of the stretch is done, each from 0 to 1."""
    return min(progress, TURNED), max(progress - TURNED, 0.0)
