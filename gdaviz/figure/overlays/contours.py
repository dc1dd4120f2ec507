"""Mahalanobis contours, each labelled once with its distance and the share of a Gaussian that it holds."""

import math
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Lines, Mark, Rect
from gdaviz.figure.overlays.fisher_axis import drawn_axis
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.style import DASHED
from gdaviz.figure.text import tag, tag_rect
from gdaviz.model.gaussian import Gaussian, covariance_factor, coverage, rotation

_WIDTH = 1.3


def has_contours(pane: Pane) -> bool:
    """Say whether contours are drawn. A lone first point has none."""
    estimate = pane.fit.estimate
    is_lone = estimate is not None and estimate.pooled.sphere and len(estimate.moments) == 1
    return pane.show.contours and pane.dimension == 2 and not is_lone


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    if not has_contours(pane):
        return
    analysis, style, width = pane.analysis, pane.style, _WIDTH * pane.style.scale
    estimate, whitening = pane.fit.estimate, analysis.whitening
    regularised = estimate.regularised if estimate else ()
    for place, (index, gaussian) in enumerate(pane.fit.gaussians.items()):
        arms = covariance_factor(gaussian.covariance)
        rings = [ellipse(pane.transform, gaussian.mean, arms * d) for d in pane.show.distances]
        made_up = estimate is not None and (regularised[place] or estimate.span.rank < 2)
        yield Lines(rings, pane.line_colour(index), width, DASHED if made_up else ())
        if made_up:
            yield LegendEntry("regularised covariance", style.muted, width, DASHED)
    if not pane.fit.is_gaussian:
        yield LegendEntry("class Gaussians, which this model does not use", style.muted, width)
    is_pooled = pane.document.instruments.whitened_class is None
    if (
        whitening
        and is_pooled
        and estimate
        and len(estimate.moments) > 1
        and pane.fit.settings.pooled_share < 1
    ):
        # No class has the covariance that is being whitened, so nothing else would become a circle.
        arms = rotation(whitening.angle) * np.sqrt(whitening.variances)
        yield Lines([ellipse(pane.transform, whitening.mean, arms)], style.muted, width)
        yield LegendEntry("pooled covariance, d = 1", style.muted, width)


_SMALLEST = 0.42  # of the label's width; a contour of less radius would vanish under it
_MOST_AVOIDED = 400  # points
_ENDS, _SLIDES = np.repeat([1, -1], 3), np.tile([0, -0.35, 0.35], 2)


def draw_labels(pane: Pane) -> Iterator[Mark]:
    if not has_contours(pane) or pane.is_narrow:
        return
    axis, scale = drawn_axis(pane), pane.style.scale
    taken = [Rect(axis.knob[0], axis.knob[1], 0, 0).grown(70 * scale)] if axis else []
    for distance in reversed(pane.show.distances):
        text = f"d = {distance:.4g} · {coverage(distance):.1%}"
        for index, gaussian in pane.fit.gaussians.items():
            free = (
                rect for rect in _places(pane, gaussian, distance, text) if not any(map(rect.overlaps, taken))
            )
            if rect := next(free, None):
                taken.append(rect)
                yield from tag(text, rect, pane.line_colour(index), pane.style)
                break


def _places(pane: Pane, gaussian: Gaussian, distance: float, text: str) -> Iterator[Rect]:
    """Yield places for a label at the contour's foot and crown, those that hide the fewest points first."""
    transform = pane.transform
    arms = distance * transform.matrix @ covariance_factor(gaussian.covariance)
    depth = math.hypot(*arms[1])
    _, _, width, height = tag_rect(text, 0, 0, pane.style)
    if not depth or math.hypot(*arms.flat) < _SMALLEST * width:
        return
    x, y = transform.to_page(gaussian.mean)[:, None] + np.outer(arms @ (arms[1] / depth), _ENDS)
    x, y = x + _SLIDES * width, y + _ENDS * height / 5
    # Towards the other classes lies the boundary, which is as bad to hide as a few points.
    estimate, hidden = pane.fit.estimate, np.abs(_SLIDES)
    if estimate and len(estimate.moments) > 1:
        hidden += 3.5 * ((transform.matrix @ (estimate.span.centre - gaussian.mean))[1] * _ENDS > 0)
    if 0 < len(pane.points) <= _MOST_AVOIDED:
        across, down = transform.to_page(pane.points.values).T
        under = (np.abs(across - x[:, None]) < width / 2 + 4) & (np.abs(down - y[:, None]) < height / 2 + 4)
        hidden += under.sum(axis=1)
    for side in np.argsort(hidden, kind="stable"):
        rect = Rect(x[side] - width / 2, y[side] - height / 2, width, height)
        if transform.rect.holds(rect.left, rect.top) and transform.rect.holds(rect.right, rect.bottom):
            yield rect
