"""One feature has no second coordinate, so each class gets a lane at the foot of the plot."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.data.points import Points

LANES_TOP = 0.28  # of the plot's height; the density curves stand on it


def scramble(rows: Ints) -> Floats:
    """An even spread over 0 to 1 that depends on the row alone, so that it survives edits."""
    spread: Floats = rows * 0.6180339887498949
    return spread - np.floor(spread)


@lru_cache(maxsize=1)
def in_lanes(points: Points, class_count: int) -> Points:
    lanes = class_count + any(block.labels.min() < 0 for block in points.blocks)
    blocks = []
    for block in points.blocks:
        lane = block.labels % lanes + 0.2 + 0.6 * scramble(block.rows)
        heights = LANES_TOP - 0.01 - (LANES_TOP - 0.02) * lane / lanes
        blocks.append(replace(block, values=np.array([block.values[:, 0], heights]).T))
    return Points(2, tuple(blocks))
