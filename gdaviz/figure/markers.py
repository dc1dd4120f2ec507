"""The shapes that tell classes apart without colour."""

from functools import cache

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.gaussian import rotation

# Corners, the first one's angle from straight up in turns, and radii that make the shapes look alike in size.
_POLYGONS = {
    "triangle": (3, 0, [0.68]),
    "square": (4, 1 / 8, [0.62]),
    "diamond": (4, 0, [0.64]),
    "wedge": (3, 1 / 2, [0.68]),
    "star": (10, 0, [0.74, 0.36]),
    "hexagon": (6, 0, [0.56]),
}


@cache
def marker_outline(marker: str) -> Floats | None:
    """The corners of a marker of size 1, or None for the circle."""
    if marker == "cross":
        arm = np.array([[-0.15, 0.15], [-0.15, 0.5], [0.15, 0.5]]) @ rotation(np.pi / 4)
        return np.vstack([arm @ rotation(quarter * np.pi / 2) for quarter in range(4)])
    if marker not in _POLYGONS:
        return None
    corners, start, radii = _POLYGONS[marker]
    angles = 2 * np.pi * (start + np.arange(corners) / corners)
    outline: Floats = np.resize(radii, corners)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
    return outline
