"""The few kinds of thing that a figure is made of. Positions are page pixels, with y downward."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdaviz.figure.style import Colour, Dashes
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import rotation
from gdaviz.model.data.points import Points


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> Floats:
        return np.array([self.left + self.width / 2, self.top + self.height / 2])

    def inset(self, left: float, top: float, right: float, bottom: float) -> Rect:
        """Cut margins off. The result lies on whole pixels, and is never empty."""
        width, height = self.width - left - right, self.height - top - bottom
        return Rect(
            round(self.left + left), round(self.top + top), max(round(width), 8), max(round(height), 8)
        )

    def grown(self, by: float) -> Rect:
        return Rect(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)

    def holds(self, x: float, y: float) -> bool:
        return bool(self.left <= x <= self.right and self.top <= y <= self.bottom)

    def contains(self, other: Rect) -> bool:
        return self.holds(other.left, other.top) and self.holds(other.right, other.bottom)

    def overlaps(self, other: Rect) -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


@dataclass(eq=False, slots=True)
class Area:
    loops: Sequence[Floats]  # filled by the even-odd rule
    colour: Colour
    smooth: bool = True  # an edge that a line will cover needs no antialiasing


@dataclass(eq=False, slots=True)
class Lines:
    paths: Sequence[Floats]  # each (m, 2)
    colour: Colour
    width: float = 1.0
    dashes: Dashes = ()


@dataclass(eq=False, slots=True)
class Segments:
    """Many separate straight lines."""

    starts: Floats
    ends: Floats
    colour: Colour
    width: float = 1.0


@dataclass(eq=False, slots=True)
class Boxes:
    rects: Sequence[Sequence[float]]  # each left, top, width, height
    colour: Colour


@dataclass(eq=False, slots=True)
class RoundedBox:
    rect: Rect
    colour: Colour
    edge: Colour | None
    radius: float


class Symbol(NamedTuple):
    marker: str
    size: float
    fill: Colour | None
    edge: Colour | None
    edge_width: float = 1.0


@dataclass(eq=False, slots=True)
class Dots:
    positions: Floats
    symbol: Symbol


@dataclass(eq=False, slots=True)
class Cloud:
    """All the points, left unmapped so that a painter can tell which of them have not moved."""

    points: Points  # 2-D; the page position of x is rect's centre + matrix (x − origin)
    rect: Rect
    origin: Floats
    matrix: Floats
    symbols: tuple[Symbol, ...]  # unlabelled, then each class; then the same for test rows


@dataclass(eq=False, slots=True)
class Raster:
    pixels: NDArray[np.uint8]  # (height, width, 4): red, green, blue and alpha, premultiplied
    rect: Rect
    smooth: bool


@dataclass(eq=False, slots=True)
class Label:
    """Plain text. `y` is its middle; `align` runs from 0 (starts at x) to 1 (ends at x)."""

    text: str
    x: float
    y: float
    colour: Colour
    size: float
    align: float = 0.0
    bold: bool = False
    angle: float = 0.0  # degrees anticlockwise, about (x, y)


@dataclass(eq=False, slots=True)
class Clipped:
    rect: Rect
    marks: Sequence[Mark]
    outline: Floats | None = None  # a polygon inside the rectangle, to which they are cut as well


@dataclass(eq=False, slots=True)
class Group:
    """Marks that stay inside the rectangle. While a figure keeps the same Group, it is not painted again."""

    rect: Rect
    marks: Sequence[Mark]


@dataclass(eq=False, slots=True)
class Typeset:
    """Text that the window has laid out, such as a card's numbers. `paint` is handed the painter."""

    paint: Callable[[Any], None]


Mark = (
    Typeset | Group | Area | Lines | Segments | Boxes | RoundedBox | Dots | Cloud | Raster | Label | Clipped
)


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
    """Return the corners of a marker of size 1, or None for the circle."""
    if marker == "cross":
        arm = np.array([[-0.15, 0.15], [-0.15, 0.5], [0.15, 0.5]]) @ rotation(np.pi / 4)
        return np.vstack([arm @ rotation(quarter * np.pi / 2) for quarter in range(4)])
    if marker not in _POLYGONS:
        return None
    corners, start, radii = _POLYGONS[marker]
    angles = 2 * np.pi * (start + np.arange(corners) / corners)
    outline: Floats = np.resize(radii, corners)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
    return outline
