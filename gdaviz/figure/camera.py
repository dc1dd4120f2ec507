"""Looking at a box from any side, without perspective: the map to the page, axes, and orbiting."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from gdaviz.figure.marks import Label, Mark, Rect, Segments
from gdaviz.figure.numbers import ticks
from gdaviz.figure.style import Style
from gdaviz.figure.text import fitted
from gdaviz.model.basics.arrays import Floats, within
from gdaviz.model.basics.cache import lazy
from gdaviz.model.document import Edit
from gdaviz.model.edits import options
from gdaviz.model.showing.display import Pair

_DEGREES_A_PIXEL = 0.4
_FAR = 1e7  # pixels


@dataclass(frozen=True)
class Camera:
    """The box's z is up. At an azimuth of 0 and an elevation of 90°, x runs right and y up the page."""

    azimuth: float  # degrees
    elevation: float
    scale: float = 1.0  # pixels to a unit of the box
    origin: Pair = (0.0, 0.0)  # on the page
    stretch: float = 1.0  # of the scale across the page, to use a wide room

    @staticmethod
    def fitting(orbit: Pair, corners: Floats, area: Rect, most_stretch: float) -> Camera:
        """Look from that side, so that the (n, 3) corners just fill the area."""
        page = Camera(*orbit).to_page(corners)
        low, high = page.min(axis=0), page.max(axis=0)
        scale = float((np.array([area.width, area.height]) / (high - low)).min())
        stretch = min(area.width / float(scale * (high - low)[0]), most_stretch)
        x, y = (area.centre - scale * (low + high) / 2 * [stretch, 1]).tolist()
        return Camera(*orbit, scale, (x, y), stretch)

    @lazy
    def directions(self) -> Floats:
        """Rows of unit length in the box: to the right on the page, up it, and towards the eye."""
        azimuth, elevation = math.radians(self.azimuth), math.radians(self.elevation)
        away, up = np.array([-math.sin(azimuth), math.cos(azimuth), 0]), np.array([0.0, 0, 1])
        sine, cosine = math.sin(elevation), math.cos(elevation)
        return np.array([[away[1], -away[0], 0], sine * away + cosine * up, sine * up - cosine * away])

    @lazy
    def matrix(self) -> Floats:
        """(2, 3): from a step in the box to one on the page."""
        return self.directions[:2] * [[self.stretch * self.scale], [-self.scale]]

    def to_page(self, points: Floats) -> Floats:
        return within(points @ self.matrix.T + self.origin, _FAR)


def box_corners(low: Floats, high: Floats) -> Floats:
    return np.array(list(product(*zip(low, high, strict=True))))


def orbiting(orbit: Pair, press: Floats, lowest: float) -> Callable[[Floats], Edit]:
    """Return the edit for each position of a drag that turns the view, down to that elevation."""

    def edit_at(page: Floats) -> Edit:
        across, down = (_DEGREES_A_PIXEL * (page - press)).tolist()
        turned = math.remainder(orbit[0] - across, 360), min(max(orbit[1] + down, lowest), 90.0)
        return partial(options.show, orbit=turned)

    return edit_at


def edge_axis(
    ends: Floats,
    inside: Floats,
    values: tuple[float, float],
    title: str,
    style: Style,
) -> Iterator[Mark]:
    """Draw ticks along an edge between two page positions, on the side that faces away from `inside`."""
    (start, end), scale, size = ends, style.scale, style.small_size
    length = math.dist(start, end)
    if length < 36 * scale:
        return
    outward = (end - start)[::-1] * [1, -1] / length
    outward *= 1 if outward @ (start - inside) > 0 else -1
    align = float(1 - np.clip(2 * outward[0], -1, 1)) / 2
    marked = ticks(*values, length / ((24 + 16 * abs(outward[1])) * scale))
    places = start + np.outer(marked.shares, end - start)
    yield Segments(places, places + 4 * scale * outward, style.muted, 1)
    for (x, y), text in zip((places + outward * [7, 12] * scale).tolist(), marked.labels, strict=True):
        yield Label(text, x, y, style.muted, size, align)
    widest = max((style.measure(text, size, False) for text in marked.labels), default=0)
    x, y = (
        (start + end) / 2 + outward * (abs(outward[0]) * widest + (20 + 10 * abs(outward[1])) * scale)
    ).tolist()
    angle = math.degrees(math.atan2(start[1] - end[1], end[0] - start[0]))
    text, own = fitted(title, max(length, 150 * scale), style, style.text_size)
    yield Label(text + marked.note, x, y, style.ink, own, 0.5, angle=(angle + 89) % 180 - 89)
