"""Mahalanobis contours, labelled with their distance and the share of the Gaussian that they hold."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Lines, Mark, Rect
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.stage import Key, Stage
from gdaviz.figure.style import DASHED
from gdaviz.figure.text import tag, tag_rect
from gdaviz.model.arrays import Floats
from gdaviz.model.gaussian import coverage, root, rotation

WIDTH = 1.3
_SMALLEST_LABELLED = 14  # pixels across
_MOST_AVOIDED = 400  # points
_SIDES = np.array([(0, 1), (0, -1), (-1, 0), (1, 0), (-0.7, 0.7), (0.7, 0.7), (-0.7, -0.7), (0.7, -0.7)])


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
    whitening = stage.analysis.whitening
    if (
        whitening
        and fit
        and stage.document.instruments.whitened_class is None
        and not fit.classifier.is_linear
    ):
        # No class has the covariance that is being whitened, so nothing else would become a circle.
        arms = rotation(whitening.angle) * np.sqrt(whitening.variances)
        yield Lines([ellipse(stage.frame, whitening.mean, arms)], style.muted, WIDTH * style.scale)
        yield Key("pooled covariance, d = 1", style.muted, WIDTH * style.scale)
    yield from _labels(stage, rings)


def _labels(stage: Stage, rings: dict[int, list[Floats]]) -> Iterator[Mark | Key]:
    """Each distance once, just outside the first class's contour that has room for it."""
    if not rings or stage.is_narrow:
        return
    taken: list[Rect] = []
    points = (
        stage.frame.to_page(stage.points.values) if len(stage.points) <= _MOST_AVOIDED else np.empty((0, 2))
    )
    for level, distance in reversed(list(enumerate(stage.show.distances))):
        text = f"d = {distance:.4g} · {coverage(distance):.1%}"
        for index, paths in rings.items():
            if rect := _place(stage, paths[level], text, taken, points):
                taken.append(rect)
                yield from tag(text, rect, stage.line_colour(index), stage.style)
                break


def _place(stage: Stage, path: Floats, text: str, taken: list[Rect], points: Floats) -> Rect | None:
    """On the side where it hides the fewest points."""
    reach = path @ _SIDES.T
    if (reach.max(axis=0) - reach.min(axis=0)).max() < _SMALLEST_LABELLED:
        return None
    size, inner = np.array(tag_rect(text, 0, 0, stage.style)[2:]), stage.frame.rect
    centres = path[reach.argmax(axis=0)] + np.sign(_SIDES) * size / 2
    hidden = (np.abs(points[:, None] - centres) < size / 2 + 4).all(axis=2).sum(axis=0)
    for side in np.argsort(hidden, kind="stable"):
        rect = Rect(*(centres[side] - size / 2).tolist(), *size.tolist())
        in_sight = inner.holds(rect.left, rect.top) and inner.holds(rect.right, rect.bottom)
        if in_sight and not any(rect.overlaps(other) for other in taken):
            return rect
    return None
