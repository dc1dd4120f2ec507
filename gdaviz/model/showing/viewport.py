"""The part of the plane that is on show."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.limits import MAX_MAGNITUDE

# Ranges within this ratio of each other are drawn to one scale.
COMPARABLE = 3.0


@dataclass(frozen=True)
class Viewport:
    """A rectangle that stays in sight. With equal scales, one side shows more than it asks for."""

    x: float = 0.0
    y: float = 0.0
    width: float = 12.0
    height: float = 9.0
    equal: bool = True

    @staticmethod
    def around(bounds: Floats, equal: bool | None = None) -> Viewport:
        """Frame (2, 2) least and greatest coordinates, with a margin."""
        (x, y), spans = bounds.mean(axis=0).tolist(), bounds[1] - bounds[0]
        width, height = (1.24 * np.where(spans > 0, spans, spans.max() or 8.0)).tolist()
        if equal is None:
            equal = max(width, height) <= COMPARABLE * min(width, height)
        return Viewport(x, y, width, height, equal).limited()

    def limited(self) -> Viewport:
        """Keep it no closer than float64 can tell pixels apart, and no farther than data can lie."""
        x, y = (min(max(at, -MAX_MAGNITUDE), MAX_MAGNITUDE) for at in (self.x, self.y))
        least = [max(abs(at) * 1e-11, 1 / MAX_MAGNITUDE) for at in (x, y)]
        if self.equal:
            least = [max(least)] * 2
        width, height = (
            min(max(a, b), 4 * MAX_MAGNITUDE) for a, b in zip((self.width, self.height), least, strict=True)
        )
        return replace(self, x=x, y=y, width=width, height=height)
