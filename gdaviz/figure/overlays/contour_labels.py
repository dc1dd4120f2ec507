"""Each contour's distance and the share of a Gaussian that it holds, written once."""

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Mark, Rect
from gdaviz.figure.overlays.contours import has_contours
from gdaviz.figure.overlays.fisher_axis import drawn_axis
from gdaviz.figure.stage import Stage
from gdaviz.figure.text import tag, tag_rect
from gdaviz.model.gaussian import Gaussian, coverage, root

_SMALLEST = 0.42  # of the label's width; a contour of less radius would vanish under it
_MOST_AVOIDED = 400  # points
_ENDS, _SLIDES = np.repeat([1, -1], 3), np.tile([0, -0.35, 0.35], 2)


def draw(stage: Stage) -> Iterator[Mark]:
    if not has_contours(stage) or stage.is_narrow:
        return
    axis, scale = drawn_axis(stage), stage.style.scale
    taken = [Rect(axis.knob[0], axis.knob[1], 0, 0).grown(70 * scale)] if axis else []
    for distance in reversed(stage.show.distances):
        text = f"d = {distance:.4g} · {coverage(distance):.1%}"
        for index, gaussian in stage.analysis.gaussians.items():
            free = (
                rect
                for rect in _places(stage, gaussian, distance, text)
                if not any(map(rect.overlaps, taken))
            )
            if rect := next(free, None):
                taken.append(rect)
                yield from tag(text, rect, stage.line_colour(index), stage.style)
                break


def _places(stage: Stage, gaussian: Gaussian, distance: float, text: str) -> Iterator[Rect]:
    """On the contour's foot or crown, where it runs level; those that hide the fewest points first."""
    frame = stage.frame
    arms = distance * frame.matrix @ root(gaussian.covariance)
    depth = math.hypot(*arms[1])
    _, _, width, height = tag_rect(text, 0, 0, stage.style)
    if not depth or math.hypot(*arms.flat) < _SMALLEST * width:
        return
    x, y = frame.to_page(gaussian.mean)[:, None] + np.outer(arms @ arms[1] / depth, _ENDS)
    x, y = x + _SLIDES * width, y + _ENDS * height / 5
    # Towards the other classes lies the boundary, which is as bad to hide as a few points.
    fit, hidden = stage.analysis.fit, np.abs(_SLIDES)
    if fit and len(fit.moments) > 1:
        hidden += 3.5 * ((frame.matrix @ (fit.span.centre - gaussian.mean))[1] * _ENDS > 0)
    if 0 < len(stage.points) <= _MOST_AVOIDED:
        across, down = frame.to_page(stage.points.values).T
        under = (np.abs(across - x[:, None]) < width / 2 + 4) & (np.abs(down - y[:, None]) < height / 2 + 4)
        hidden += under.sum(axis=1)
    for side in np.argsort(hidden, kind="stable"):
        rect = Rect(x[side] - width / 2, y[side] - height / 2, width, height)
        if frame.rect.holds(rect.left, rect.top) and frame.rect.holds(rect.right, rect.bottom):
            yield rect
