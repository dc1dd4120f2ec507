"""Ellipses, arrows and long lines, as paths on the page."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from gdaviz.figure.marks import Area, Dots, Lines, Mark, Rect, Symbol
from gdaviz.figure.style import Colour, Style
from gdaviz.figure.transform import FAR, Transform
from gdaviz.model.basics.arrays import Floats, within

TOLERANCE = 0.2  # pixels by which a path may stray from its curve
_LARGE = 4_000  # pixels; a larger ellipse is refined only where it can be seen


@cache
def _circle(sides: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def ellipse(transform: Transform, mean: Floats, arms: Floats) -> Floats:
    """Return the closed path of mean + arms @ (cos t, sin t), true to TOLERANCE wherever it is seen."""
    centre, arms = transform.matrix @ (mean - transform.origin) + transform.centre, transform.matrix @ arms
    radius = math.hypot(*arms.flat)
    if radius <= _LARGE:
        sides = 4 * math.ceil(math.pi * math.sqrt(radius / 2 / TOLERANCE) / 4 + 1)
        return within(centre + _circle(sides) @ arms.T, FAR)
    angles = np.linspace(0, 2 * np.pi, 65)
    low, high = np.array(transform.rect[:2]), np.array([transform.rect.right, transform.rect.bottom])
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
    # Drawn in towards the pane's centre, far corners keep their bearing and so stay out of sight.
    offsets = path - transform.centre
    drawn_in: Floats = offsets / np.maximum(np.abs(offsets).max(axis=1) / FAR, 1)[:, None]
    return transform.centre + drawn_in


def arrow(start: Floats, end: Floats, colour: Colour, width: float) -> Iterator[Mark]:
    length = math.dist(start, end)
    if length < 2:
        return
    along = (end - start) / length * min(5 * width, length * 0.6)
    across = np.array([-along[1], along[0]]) * 0.42
    yield Lines([np.array([start, end - along * 0.8])], colour, width)
    yield Area([np.array([end, end - along + across, end - along - across])], colour)


def line_across(rect: Rect, through: Floats, direction: Floats) -> Floats:
    """Return two ends, beyond the rectangle, of the line with that unit direction."""
    nearest = through + direction * ((rect.centre - through) @ direction)
    ends: Floats = nearest + np.outer([-0.5, 0.5], direction) * math.hypot(rect.width, rect.height)
    return ends


def knob_at(position: Floats, colour: Colour, style: Style, size: float = 10) -> Dots:
    """Mark a position with a ring to drag, or in an export with a plain dot."""
    ring = Symbol("circle", size * style.scale, style.background, colour, 2 * style.scale)
    return Dots(position[None], ring if style.knobs else Symbol("circle", 7 * style.scale, colour, None))
