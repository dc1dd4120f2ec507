"""One plane of a document turning into another."""

from collections.abc import Callable
from dataclasses import replace

from gdaviz.model.analysis import Analysis
from gdaviz.model.document import Document
from gdaviz.model.instruments.biplot import Turn
from gdaviz.model.showing.viewport import Viewport

_MOST_TURNED = 500_000  # coordinates, past which the frames would be too slow
_USUAL_ASPECT = 1.5  # of the frame


def plane_turn(
    start: Analysis, seen: Viewport, end: Analysis
) -> Callable[[Document, float], Document] | None:
    """Return what puts the end's document a share of the way from the start's plane, if it can turn."""
    document, points = end.document, end.document.points
    is_alike = start.document.features == document.features and len(points) * points.dimension <= _MOST_TURNED
    if not (is_alike and points.moments and start.projection and end.projection and document.home):
        return None
    total = points.total
    turn = Turn.of(total, start.projection, _filling(seen), end.projection, _filling(document.home))
    return lambda now, share: replace(now, plane=replace(now.plane, turned=turn.at(share)))


def _filling(viewport: Viewport) -> Viewport:
    """Widen a viewport with equal scales to about what a frame shows of it."""
    height = max(viewport.height, viewport.width / _USUAL_ASPECT)
    return replace(viewport, width=_USUAL_ASPECT * height, height=height) if viewport.equal else viewport
