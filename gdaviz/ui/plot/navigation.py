"""Panning and zooming. Both act on the page, so they feel the same however the picture is whitened."""

from dataclasses import replace

import numpy as np

from gdaviz.figure.pane import Pane
from gdaviz.figure.transform import Transform
from gdaviz.model.arrays import Floats
from gdaviz.model.viewport import Viewport

_MARGIN = 1.06


def panned(viewport: Viewport, transform: Transform, pixels: Floats) -> Viewport:
    """`frame` is an unwhitened one of this viewport."""
    across, up = (transform.inverse @ pixels).tolist()
    return replace(viewport, x=viewport.x - across, y=viewport.y - up)


def zoomed(viewport: Viewport, transform: Transform, about: Floats, factor: float) -> Viewport:
    """What is at the page position `about` stays there."""
    closer = replace(viewport, width=viewport.width / factor, height=viewport.height / factor)
    if not np.isclose(closer.limited().width / closer.width * closer.limited().height / closer.height, 1):
        return viewport
    return panned(closer, transform, (transform.rect.centre - about) * (1 - 1 / factor))


def keeping_points(viewport: Viewport, pane: Pane) -> Viewport:
    """If this stage shows every point, a viewport that shows them all at any other size and shape too."""
    if pane.dimension != 2 or not len(pane.points):
        return viewport
    seen = pane.unwhitened.seen(viewport)
    width, height = (2 * np.abs(pane.points.bounds - [viewport.x, viewport.y]).max(axis=0)).tolist()
    if width > seen.width or height > seen.height:
        return viewport
    width, height = min(_MARGIN * width, seen.width), min(_MARGIN * height, seen.height)
    return replace(viewport, width=max(width, viewport.width), height=max(height, viewport.height))
