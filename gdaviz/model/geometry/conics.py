"""Conics, solved and not sampled on a grid: a grid loses thin and tiny ones."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints

# Crowded towards both ends, where an arc may turn fastest.
_FIRST_CUTS = (1 - np.cos(np.linspace(0, np.pi, 9))) / 2
_MOST_REFINEMENTS = 11


class Arc(NamedTuple):
    """u = centre + side·√(q2·v² + q1·v + q0) from v = start to end, in axes turned by (cos, sin).

    It bends one way only, and runs so that the conic's function is positive to its left (with y up).
    """

    cos: float
    sin: float
    centre: float
    side: float
    q2: float
    q1: float
    q0: float
    start: float
    end: float


def arcs(conic: Sequence[float], radius: float) -> Iterator[Arc]:
    """Yield the arcs, out to `radius`, where xx·x² + xy·xy + yy·y² + x·x + y·y + c changes sign."""
    xx, xy, yy, x, y, c = conic
    slope = math.hypot(x, y)
    if (abs(xx) + abs(xy) + abs(yy)) * radius <= 1e-5 * slope:
        if abs(c) < radius * slope:
            yield Arc(x / slope, y / slope, -c / slope, 0, 0, 0, 0, radius, -radius)
        return
    angle = 0.5 * math.atan2(xy, xx - yy) + (math.pi / 2 if xx + yy < 0 else 0)
    cos, sin = math.cos(angle), math.sin(angle)
    steep = xx * cos * cos + xy * cos * sin + yy * sin * sin
    gentle = xx * sin * sin - xy * cos * sin + yy * cos * cos
    centre = -(x * cos + y * sin) / (2 * steep)
    q2, q1, q0 = -gentle / steep, (x * sin - y * cos) / steep, centre * centre - c / steep
    if (abs(q2) * radius + abs(q1)) * radius + abs(q0) <= 1e-14 * radius * radius:
        return  # a double line: the function touches 0 there, and only rounding crosses it
    for side in (1, -1):
        near, far = max(0, -radius - side * centre), radius - side * centre
        if far <= 0:
            continue
        turns = [*_roots(q2, q1, q0 - near * near), *_roots(q2, q1, q0 - far * far), *_roots(0, 2 * q2, q1)]
        for low, high in pairwise(sorted({-radius, radius, *(v for v in turns if abs(v) < radius)})):
            middle = (low + high) / 2
            if near * near < (q2 * middle + q1) * middle + q0 <= far * far:
                start, end = (high, low) if steep * side > 0 else (low, high)
                yield Arc(cos, sin, centre, side, q2, q1, q0, start, end)


@dataclass(frozen=True, eq=False)
class Chords:
    """Straight stand-ins for stretches of arcs, in order along them."""

    table: Floats  # (9, A): the fields of every arc
    arc: Ints  # (S,)
    first: Floats  # (S,): v at each chord's start and end
    last: Floats

    @staticmethod
    def of(curves: Sequence[Arc], tolerance: float) -> Chords:
        """Cut chords that stay within `tolerance` of the arcs."""
        table = np.array(curves, dtype=float).reshape(-1, 9).T
        start, end = table[7:, :, None]
        cuts = start + (end - start) * _FIRST_CUTS
        arc = np.repeat(np.arange(len(curves)), len(_FIRST_CUTS) - 1)
        chords = Chords(table, arc, cuts[:, :-1].ravel(), cuts[:, 1:].ravel())
        for _ in range(_MOST_REFINEMENTS):
            first, last = chords.first, chords.last
            u, step = chords._offsets(np.array([first, (first + last) / 2, last])), last - first
            # An arc that bends one way strays at most twice as far from its chord as its middle does.
            stray = np.abs((2 * u[1] - u[0] - u[2]) * step) / np.sqrt(step**2 + (u[2] - u[0]) ** 2 + 1e-300)
            if stray.max(initial=0) <= tolerance:
                break
            pieces = np.where(stray > tolerance, np.minimum(np.sqrt(stray / tolerance) + 1.5, 64), 1)
            chords = chords.split(pieces.astype(int))
        return chords

    def split(self, pieces: Ints) -> Chords:
        """Cut each chord into that many, which may be none."""
        parent = np.repeat(np.arange(len(pieces)), pieces)
        place = np.arange(len(parent)) - (np.cumsum(pieces) - pieces)[parent]
        step = (self.last - self.first)[parent] / pieces[parent]
        first = self.first[parent] + step * place
        return Chords(self.table, self.arc[parent], first, first + step)

    @property
    def ends(self) -> Floats:
        """(2, S, 2): each chord's start and end."""
        (cos, sin, centre, side), v = self.table[:4].take(self.arc, axis=1), np.array([self.first, self.last])
        u = centre + side * self._offsets(v)
        return np.stack([u * cos - v * sin, u * sin + v * cos], axis=2)

    def _offsets(self, v: Floats) -> Floats:
        q2, q1, q0 = self.table[4:7].take(self.arc, axis=1)
        offsets: Floats = np.sqrt(np.maximum((q2 * v + q1) * v + q0, 0))
        return offsets


def conic_name(conic: Sequence[float]) -> str:
    """Name a conic, from its coefficients in coordinates in which the data are about 1 in size."""
    xx, xy, yy, x, y, c = conic
    tiny = 1e-9 * max(1.0, *map(abs, conic))
    variances, directions = np.linalg.eigh([[xx, xy / 2], [xy / 2, yy]])
    slopes = directions.T @ [x, y]
    curved = np.abs(variances) > tiny
    if np.any(np.abs(slopes[~curved]) > tiny):
        return "parabola" if curved.any() else "line"
    at_centre = c - float((slopes[curved] ** 2 / (4 * variances[curved])).sum())
    if curved.all() and variances[0] * variances[1] < 0:
        return "hyperbola" if abs(at_centre) > tiny else "pair of lines"
    if not curved.any() or abs(at_centre) <= tiny or at_centre * variances[curved][0] > 0:
        return "none"
    return "ellipse" if curved.all() else "pair of lines"


def _roots(a: float, b: float, c: float) -> list[float]:
    discriminant = b * b - 4 * a * c
    if not discriminant >= 0:
        return []
    half = -0.5 * (b + math.copysign(math.sqrt(discriminant), b))
    return [top / bottom for top, bottom in ((half, a), (c, half)) if bottom]
