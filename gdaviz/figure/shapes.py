"""Ellipses, arrows and long lines, as paths on the page."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from gdaviz.figure.frame import FAR, Frame
from gdaviz.figure.marks import Area, Lines, Mark, Rect
from gdaviz.figure.style import Colour
from gdaviz.model.arrays import Floats, within

TOLERANCE = 0.2  # pixels by which a path may stray from its curve
_LARGE = 4_000  # pixels; a larger ellipse is refined only where it can be seen


@cache
def _circle(sides: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def ellipse(frame: Frame, mean: Floats, arms: Floats) -> Floats:
    """The closed path of mean + arms @ (cos t, sin t), true to TOLERANCE wherever the frame shows it."""
    centre, arms = frame.matrix @ (mean - frame.origin) + frame.centre, frame.matrix @ arms
    radius = math.hypot(*arms.flat)
    if radius <= _LARGE:
        sides = 4 * math.ceil(math.pi * math.sqrt(radius / 2 / TOLERANCE) / 4 + 1)
        return within(centre + _circle(sides) @ arms.T, FAR)
    angles = np.linspace(0, 2 * np.pi, 65)
    low, high = np.array(frame.rect[:2]), np.array([frame.rect.right, frame.rect.bottom])
    for _ in range(10):
        path = centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ arms.T
        stray = (radius * np.square(np.diff(angles)) / 8)[:, None]
        near = (np.maximum(path[1:], path[:-1]) + stray >= low) & (
            np.minimum(path[1:], path[:-1]) - stray <= high
        )
        coarse = np.flatnonzero(near.all(axis=1) & (stray[:, 0] > TOLERANCE))[:200]
        if not len(coarse):
            break
        angles = np.union1d(angles, np.linspace(angles[coarse], angles[coarse + 1], 9))
    # Drawn in towards the frame's centre, far corners keep their bearing and so stay out of sight.
    offsets = path - frame.centre
    drawn_in: Floats = offsets / np.maximum(np.abs(offsets).max(axis=1) / FAR, 1)[:, None]
    return frame.centre + drawn_in


def arrow(start: Floats, end: Floats, colour: Colour, width: float) -> Iterator[Mark]:
    length = math.dist(start, end)
    if length < 2:
        return
    along = (end - start) / length * min(5 * width, length * 0.6)
    across = np.array([-along[1], along[0]]) * 0.42
    yield Lines([np.array([start, end - along * 0.8])], colour, width)
    yield Area([np.array([end, end - along + across, end - along - across])], colour)


def line_across(rect: Rect, through: Floats, direction: Floats) -> Floats:
    """Two ends, beyond the rectangle, of the line with that unit direction."""
    nearest = through + direction * ((rect.centre - through) @ direction)
    ends: Floats = nearest + np.outer([-0.5, 0.5], direction) * math.hypot(rect.width, rect.height)
    return ends
