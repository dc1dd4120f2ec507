"""Mahalanobis contours, each labelled once with its distance and the share of a Gaussian that it holds."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Lines, Mark, Rect
from gdaviz.figure.overlays.fisher_axis import drawn_axis
from gdaviz.figure.overlays.knobs import knobs
from gdaviz.figure.pane import LegendEntry, Pane, at_small_steps
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.style import DASHED
from gdaviz.figure.text import tag, tag_rect
from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.gaussian import covariance_factor, coverage, rotation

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


_SMALLEST = 14  # pixels; a contour of less radius would vanish under its label
_MOST_AVOIDED = 1_500  # points
_AROUND = np.radians(90 + np.array([0, 180, 30, -30, 150, 210, 60, -60, 120, 240, 90, 270]))
_NORMALS = np.array([np.cos(_AROUND), np.sin(_AROUND)])


def draw_labels(pane: Pane) -> Iterator[Mark]:
    """Label each distance once, beside a contour, if there is a place where that hides nothing."""
    if (
        not has_contours(pane)
        or pane.is_narrow
        or not (pane.fit.gaussians and pane.style.lettering.contour_labels)
    ):
        return
    transform, style, rule = pane.transform, pane.style, pane.fit.rule
    lines = pane.boundaries(rule) if rule and pane.show.boundaries and len(rule.classes) > 1 else []
    axis = drawn_axis(pane)
    means = transform.to_page(np.array([each.mean for each in pane.fit.gaussians.values()]))
    lines = [at_small_steps(line, 12) for line in lines[:20]]
    seen = [transform.to_page(block.values[:_MOST_AVOIDED]) for block in pane.points.blocks[:1]]
    taken = [Rect(x, y, 0, 0).grown(70 * style.scale) for x, y in ([axis.knob] if axis else ())]
    across, down = (
        np.concatenate([means, knobs(pane), *lines, *seen]).T.clip(-1e9, 1e9).astype(np.float32, order="C")
    )
    for distance in sorted(pane.show.distances, reverse=True):
        for text in (f"d = {distance:.4g} ({coverage(distance):.1%} inside)", f"d = {distance:.4g}"):
            size = tag_rect(text, 0, 0, style)
            x, y, owners = _places(pane, means, distance, size)
            near = np.abs(down - y.astype(np.float32)[:, None]) < size.height / 2 + 4
            near &= np.abs(across - x.astype(np.float32)[:, None]) < size.width / 2 + 4
            rects = (
                (size._replace(left=x[i] + size.left, top=y[i] + size.top), owners[i])
                for i in np.flatnonzero(~near.any(axis=1))
            )
            if found := next(
                ((rect, index) for rect, index in rects if not any(map(rect.overlaps, taken))), None
            ):
                taken.append(found[0])
                yield from tag(text, found[0], pane.line_colour(found[1]), style)
                break


def _places(pane: Pane, means: Floats, distance: float, label: Rect) -> tuple[Floats, Floats, Ints]:
    """Return the x and y of labels in the pane that touch a contour from outside, and whose it is."""
    gaussians, rect = pane.fit.gaussians, pane.transform.rect
    factors = np.array([covariance_factor(each.covariance) for each in gaussians.values()])
    arms = (distance * pane.transform.matrix @ factors).clip(-1e9, 1e9)
    along = arms.transpose(0, 2, 1) @ _NORMALS
    reaches = np.hypot(along[:, 0], along[:, 1])
    halves = np.array([[label.width], [label.height]]) / 2 - 2
    touching = means[:, :, None] + arms @ (along / np.maximum(reaches, 1e-9)[:, None])
    x, y = (touching + halves * np.clip(2 * _NORMALS, -1, 1)).transpose(1, 0, 2)
    fits = (np.abs(x - rect.centre[0]) < (rect.width - label.width) / 2) & (
        np.abs(y - rect.centre[1]) < (rect.height - label.height) / 2
    )
    fits &= reaches.max(axis=1, keepdims=True) > _SMALLEST * pane.style.scale
    return x[fits], y[fits], np.array(list(gaussians))[np.nonzero(fits)[0]]
