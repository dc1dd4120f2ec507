"""The points that gdaviz and its peers are given."""

from pathlib import Path

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.gaussian import rotation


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


def measurements(count: int, dimension: int, classes: int) -> tuple[Floats, Ints]:
    """Correlated features in unlike units, with classes that overlap."""
    rng = np.random.default_rng(2)
    labels = rng.permutation(np.arange(count) % classes)
    values = rng.standard_normal((count, dimension))
    values += rng.standard_normal((count, 5)) @ rng.standard_normal((5, dimension)) / 2
    values += (rng.standard_normal((classes, dimension)) * 2 / np.sqrt(dimension))[labels]
    values *= rng.uniform(1, 30, dimension)
    return values + 100, labels


def write_table(path: Path, count: int, dimension: int, classes: int, decimal: str = ".") -> None:
    """Write such measurements as CSV. A decimal comma brings semicolons with it."""
    import pandas  # not in the processes that hold the window

    values, labels = measurements(count, dimension, classes)
    table = pandas.DataFrame(values.round(2), columns=[f"x{place + 1}" for place in range(dimension)])
    table["class"] = [f"c{label}" for label in labels]
    table.to_csv(path, index=False, sep=";" if decimal == "," else ",", decimal=decimal)


def write_bytes(path: Path, count: int, dimension: int, classes: int) -> None:
    """Write such measurements as an .npz file of bytes, which is how pictures come."""
    values, labels = measurements(count, dimension, classes)
    spread = 128 + 35 * (values - values.mean(axis=0)) / values.std(axis=0)
    np.savez(path, X=spread.clip(0, 255).astype(np.uint8), y=labels.astype(np.uint8))
