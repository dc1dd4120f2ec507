"""Painting a landscape as a lit solid, with numpy alone.

Each column of the image looks along one line over the ground. Going from front to back, a sample shows
only where it rises above all before it: above the horizon. The same horizon hides the lines on the surface.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdaviz.figure.camera import Camera, box_corners
from gdaviz.figure.marks import Raster, Rect
from gdaviz.figure.style import Colour
from gdaviz.model.basics.arrays import Bools, Floats
from gdaviz.model.basics.cache import Job, Progress
from gdaviz.model.instruments.landscape import Landscape
from gdaviz.model.showing.display import Pair

_LIGHT = np.array([-0.5, -0.45, 0.74])  # towards it: from the left, the front and above
_DARKEST, _BRIGHTEST, _WALL = 0.5, 1.2, 0.88  # of the light on level ground
_SHADES, _TONES = 96, 64
_DRAFT_PIXELS, _DRAFT_SAMPLES = 2.0, 110  # page pixels to one of the image's, and samples along a column
_FINE_SAMPLES, _MOST_RATIO = 700, 2.5
_STRIP = 128  # columns at a time


@dataclass(frozen=True)
class Relief:
    """A landscape in a box: its ground runs over ±`halves`, and its heights from `base` up by `rise`."""

    landscape: Landscape
    camera: Camera
    halves: Pair
    base: float
    rise: float
    colours: tuple[Colour, ...]  # of the classifier's classes
    background: Colour

    def draft(self) -> Painting:
        return _paint(self, 1 / _DRAFT_PIXELS, _DRAFT_SAMPLES, 1, lambda _: None)

    def fine(self, ratio: float) -> Job[Painting]:
        """Describe the painting with smooth edges, at that many pixels to a page pixel."""
        return Job(_paint, (self, min(ratio, _MOST_RATIO), _FINE_SAMPLES, 2))

    def in_box(self, points: Floats, heights: Floats | float) -> Floats:
        """Place (n, 2) points of the landscape, at those heights from 0 to 1, in the box."""
        return np.column_stack(
            [points * self.halves, np.broadcast_to(self.base + self.rise * heights, len(points))]
        )


class Painting(NamedTuple):
    raster: Raster
    across: Floats  # (C,): where each column looks, in the box's units to the right
    fronts: Floats  # (C,): how far away its ground starts, and ends
    backs: Floats
    horizons: Floats  # (M, C): the page's y of the highest sample up to each one

    def shows(self, relief: Relief, points: Floats) -> Bools:
        """Say of (n, 3) points on the surface whether they can be seen."""
        right, (samples, columns) = relief.camera.directions[0], self.horizons.shape
        u, v = points @ right, points @ [-right[1], right[0], 0]
        left = (np.searchsorted(self.across, u) - 1).clip(0, max(columns - 2, 0))
        lowest = np.full(len(points), -np.inf)
        for column in (left, np.minimum(left + 1, columns - 1)):
            depth = (v - self.fronts[column]) / np.maximum(self.backs[column] - self.fronts[column], 1e-9)
            before = np.floor(depth.clip(0, 1) * (samples - 1)).astype(int) - 1
            lowest = np.maximum(lowest, np.where(before < 0, np.inf, self.horizons[before.clip(0), column]))
        seen: Bools = relief.camera.to_page(points)[:, 1] <= lowest + 1
        return seen


def _paint(relief: Relief, ratio: float, samples: int, oversampling: int, progress: Progress) -> Painting:
    camera, (a, b), detail = relief.camera, relief.halves, ratio * oversampling
    corners = camera.to_page(
        box_corners(np.array([-a, -b, relief.base]), np.array([a, b, relief.base + relief.rise]))
    )
    left, top = np.floor(corners.min(axis=0)).tolist()
    width, height = (
        oversampling * np.ceil((corners.max(axis=0) - [left, top]) * ratio + 1).astype(int)
    ).tolist()
    across = (left + (np.arange(width) + 0.5) / detail - camera.origin[0]) / (camera.stretch * camera.scale)
    fronts, backs = _ground(across, camera.directions[0], relief.halves)
    columns, horizons = [], []
    step = _STRIP if oversampling > 1 else width
    for start in range(0, width, step):
        progress(start / width)
        # With a column more on each side, for the slopes.
        part, kept = slice(max(start - 1, 0), start + step + 1), slice(bool(start), bool(start) + step)
        looks, levels = (
            each[:, kept] for each in _sample(relief, across[part], fronts[part], backs[part], samples)
        )
        np.minimum.accumulate(levels, axis=0, out=levels)
        # From the foot of the image: nothing, the wall, each sample that shows, and nothing again.
        rows = (
            np.rint((levels - top) * detail).clip(0, height).astype(np.int32)
            * (backs > fronts)[start : start + step]
        )
        counts = -np.diff(rows.T, prepend=height, append=0)
        pixels = np.pad(looks.T, ((0, 0), (0, 1))).ravel().repeat(counts.ravel()).reshape(-1, height)
        columns.append(_shrunk(np.ascontiguousarray(pixels.T[::-1]), oversampling))
        horizons.append(levels[1:].astype(np.float32))
    raster = Raster(np.hstack(columns), Rect(left, top, width / detail, height / detail), smooth=True)
    return Painting(raster, across, fronts, backs, np.hstack(horizons))


def _ground(across: Floats, right: Floats, halves: Pair) -> tuple[Floats, Floats]:
    """Find how far away each column's line meets the ground, and leaves it. A miss has no length."""
    fronts, backs = np.full(len(across), -np.inf), np.full(len(across), np.inf)
    for along, away, half in zip(right[:2], (-right[1], right[0]), halves, strict=True):
        ends = (np.array([[-half], [half]]) - across * along) / (away if abs(away) > 1e-9 else 1e-9)
        fronts, backs = np.maximum(fronts, ends.min(axis=0)), np.minimum(backs, ends.max(axis=0))
    reach = math.hypot(*halves)
    fronts = fronts.clip(-reach, reach)
    return fronts, np.maximum(backs.clip(-reach, reach), fronts)


def _sample(
    relief: Relief, across: Floats, fronts: Floats, backs: Floats, samples: int
) -> tuple[NDArray[np.uint32], Floats]:
    """Return (M + 1, C) colours, of nothing, the wall and the surface, and the page's y where each ends."""
    camera, (a, b), shares = relief.camera, relief.halves, np.linspace(0, 1, samples)[:, None]
    (cosine, sine, _), lengths = camera.directions[0], backs - fronts
    away = fronts + shares * lengths
    points = np.array([(across * cosine - away * sine) / a, (across * sine + away * cosine) / b])
    heights, places = (each.reshape(away.shape) for each in relief.landscape.at(points.reshape(2, -1).T))
    shown = heights.clip(0).astype(np.float32)
    by_sample, by_column = np.gradient(shown * np.float32(relief.rise))
    pitch = across[1] - across[0]
    back = by_sample * ((samples - 1) / np.maximum(lengths, 1e-3)).astype(np.float32)
    shear = (np.gradient(fronts) + shares * np.gradient(lengths)).astype(np.float32)
    side = (by_column - back * shear) * np.float32(1 / pitch)
    x, y, z = (_LIGHT / _LIGHT[2]).astype(np.float32)
    light = 0.55 + 0.45 * (z - x * side - y * back) / np.sqrt(1 + side * side + back * back)
    light[0] = _WALL + 0.1 * np.tanh(4 * np.gradient(fronts) / pitch)  # each wall has its own shade
    shades = (
        ((light - _DARKEST) * ((_SHADES - 1) / (_BRIGHTEST - _DARKEST))).clip(0, _SHADES - 1).astype(np.int32)
    )
    tones = (np.sqrt(shown) * (_TONES - 1)).astype(np.int32)
    tones[0] //= 4
    looks = _palette(relief.colours, relief.background).take(
        (places * np.int32(_TONES) + tones) * _SHADES + shades
    )
    looks[heights < 0] = 0
    up = camera.matrix[1, 2]
    ground = (
        camera.origin[1] + up * relief.base - camera.scale * math.sin(math.radians(camera.elevation)) * away
    )
    return np.vstack([np.zeros_like(looks[:1]), looks]), np.vstack(
        [ground[:1], ground + (up * relief.rise) * shown]
    )


@lru_cache(maxsize=4)
def _palette(colours: tuple[Colour, ...], background: Colour) -> NDArray[np.uint32]:
    """Return each class's colour at each tone of height and shade of light, packed for a Raster."""
    ground, own = np.array(background[:3], float), np.array(colours, float)[:, None, None, :3]
    toned = ground + (own - ground) * np.linspace(0.24, 0.74, _TONES)[:, None, None]
    light = np.linspace(_DARKEST, _BRIGHTEST, _SHADES)[:, None]
    lit = toned * light.clip(max=1) + (255 - toned) * 1.6 * (light - 1).clip(0)
    opaque = np.concatenate([lit, np.full_like(lit[..., :1], 255)], axis=-1).round().astype(np.uint8)
    return opaque.view(np.uint32).ravel()


def _shrunk(pixels: NDArray[np.uint32], factor: int) -> NDArray[np.uint8]:
    """Unpack an image, and average each square of that side into one pixel."""
    channels = pixels.view(np.uint8).reshape(*pixels.shape, 4)
    if factor == 1:
        return channels
    total = sum(
        channels[row::factor, column::factor].astype(np.uint16) for row, column in np.ndindex(factor, factor)
    )
    return np.asarray(total // factor**2, np.uint8)
