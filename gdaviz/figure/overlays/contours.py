"""Mahalanobis contours, each labelled once with its distance."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.labels import Tag
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Lines, Mark
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.style import DASHED
from gdaviz.model.basics.gaussian import covariance_factor, coverage, rotation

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
        yield Lines(rings, pane.contour_colour(index), width, DASHED if made_up else ())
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


_SMALLEST = 14  # pixels; a contour of less radius could not be told by its label
_GAPS = (6.0, 9.0, 13.0)
_AROUND = np.radians(90 + np.array([0, 180, 30, -30, 150, 210, 60, -60, 120, 240, 90, 270]))
_NORMALS = np.array([np.cos(_AROUND), np.sin(_AROUND)])


def draw_labels(pane: Pane) -> Iterator[Tag]:
    """Label each distance once, just outside one of its contours."""
    gaussians, style = pane.fit.gaussians.values(), pane.style
    if not has_contours(pane) or pane.is_narrow or not (gaussians and style.lettering.contour_labels):
        return
    means = pane.transform.to_page(np.array([each.mean for each in gaussians]))
    factors = np.array([covariance_factor(each.covariance) for each in gaussians])
    arms = (pane.transform.matrix @ factors).clip(-1e9, 1e9)
    along = arms.transpose(0, 2, 1) @ _NORMALS
    reaches = np.hypot(along[:, 0], along[:, 1])
    offsets = (arms @ (along / np.maximum(reaches, 1e-9)[:, None])).transpose(0, 2, 1)
    for distance in sorted(pane.show.distances, reverse=True):
        is_large = distance * reaches.max(axis=1) > _SMALLEST * style.scale
        anchors = (means[:, None] + distance * offsets)[is_large].reshape(-1, 2)
        text = f"d = {distance:.4g}"
        if pane.show.coverage:
            text += f" ({coverage(distance):.1%} inside)"
        gaps = np.repeat(_GAPS, len(anchors))
        yield Tag(
            text, style.muted, np.resize(anchors, (len(gaps), 2)), np.resize(_NORMALS.T, (len(gaps), 2)), gaps
        )
