"""Mahalanobis contours, labelled with their distance and the share of the Gaussian that they hold."""

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Lines, Mark, Rect
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.stage import Key, Stage
from gdaviz.figure.style import DASHED
from gdaviz.figure.text import tag, tag_rect
from gdaviz.model.arrays import Floats
from gdaviz.model.gaussian import coverage, root

WIDTH = 1.3
_SMALLEST_LABELLED = 14  # pixels across


def draw(stage: Stage) -> Iterator[Mark | Key]:
    fit, style = stage.analysis.fit, stage.style
    if not stage.show.contours or stage.dimension != 2:
        return
    if fit and fit.pooled.sphere and len(fit.moments) == 1:
        return
    rings: dict[int, list[Floats]] = {}
    for place, (index, gaussian) in enumerate(stage.analysis.gaussians.items()):
        arms = root(gaussian.covariance)
        rings[index] = [ellipse(stage.frame, gaussian.mean, arms * d) for d in stage.show.distances]
        made_up = fit is not None and (fit.regularised[place] or fit.span.rank < 2)
        yield Lines(rings[index], stage.line_colour(index), WIDTH * style.scale, DASHED if made_up else ())
        if made_up:
            yield Key("regularised covariance", style.muted, WIDTH * style.scale, DASHED)
    yield from _labels(stage, rings)


def _labels(stage: Stage, rings: dict[int, list[Floats]]) -> Iterator[Mark | Key]:
    """Each distance once, just outside the first class's contour that has room for it."""
    style, taken = stage.style, list[Rect]()
    for level, distance in reversed(list(enumerate(stage.show.distances))):
        text = f"d = {distance:.4g} · {coverage(distance):.1%}"
        for index, paths in rings.items():
            rect = _place(stage, paths[level], text, taken)
            if rect:
                taken.append(rect)
                yield from tag(text, rect, stage.line_colour(index), style)
                break


def _place(stage: Stage, path: Floats, text: str, taken: list[Rect]) -> Rect | None:
    top, bottom = path[path[:, 1].argmin()], path[path[:, 1].argmax()]
    if math.hypot(*np.ptp(path, axis=0)) < _SMALLEST_LABELLED:
        return None
    inner = stage.frame.rect
    for (x, y), side in ((bottom, 1), (top, -1)):
        rect = tag_rect(text, x, y + side * 9 * stage.style.scale, stage.style)
        in_sight = inner.holds(rect.left, rect.top) and inner.holds(rect.right, rect.bottom)
        if in_sight and not any(rect.overlaps(other) for other in taken):
            return rect
    return None
