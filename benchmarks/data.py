"""The points that gdaviz and its peers are given."""

import numpy as np

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.gaussian import rotation


def sample(count: int, classes: int = 3, dimension: int = 2) -> tuple[Floats, Ints]:
    """Tilted Gaussians round a ring, which overlap a little, in a shuffled order."""
    rng = np.random.default_rng(1)
    labels = rng.permutation(np.arange(count) % classes)
    values = rng.standard_normal((count, 2)) * [1.2, 0.65]
    for index in range(classes):
        mean = rotation(2 * np.pi * index / classes) @ [0.5 + 0.55 * classes, 0]
        values[labels == index] = mean + values[labels == index] @ rotation(0.6 + 1.1 * index).T
    further = rng.standard_normal((count, dimension - 2)) + 0.5 * labels[:, None]
    return np.hstack([values, further]), labels
