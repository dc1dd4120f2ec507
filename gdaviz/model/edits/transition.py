"""The scenes between two steps of a lesson. `share` runs from 0 to 1."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import get_args

import numpy as np

from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.matrices import dense
from gdaviz.model.data.points import Points
from gdaviz.model.document import ClassInfo, Document, Truth
from gdaviz.model.edits import classes, motions, options
from gdaviz.model.showing.display import SurfaceName
from gdaviz.model.showing.viewport import Viewport

_MOST_MOVED = 20_000  # coordinates


def is_same_plane(start: Document, end: Document) -> bool:
    """Say whether one picture can move into the other, where otherwise it can only fade."""
    alike = start.features == end.features and start.class_names == end.class_names
    is_small = len(end.points) * end.dimension <= _MOST_MOVED
    return alike and is_small and (end.dimension <= 2 or start.plane == end.plane)


def between(start: Document, end: Document, share: float) -> Document:
    """Return the end, with all that can slide only part of the way from where the start had it."""
    now = end
    if (
        start.points is not end.points
        and len(end.points)
        and np.array_equal(start.points.labels, end.points.labels)
    ):
        own = end.points
        values = start.points.values + share * (own.values - start.points.values)
        now = replace(now, points=Points.of(values, own.labels, own.held_out, own.rows))
    infos = zip(start.classes, end.classes, strict=True)
    now = replace(now, classes=tuple(_class(first, last, share) for first, last in infos))
    for slide in (_priors, _settings, _instruments):
        now = slide(start, end, now, share)
    if start.show.stage == ("plane",) and end.show.stage[0] in get_args(SurfaceName):
        return options.show(now, tilt=share * end.show.tilt)
    if start.show.stage == end.show.stage:
        return options.show(now, orbit=motions.orbit_between(start.show.orbit, end.show.orbit, share))
    return now


def viewport_between(start: Viewport, end: Viewport, share: float) -> Viewport:
    """Pan evenly, and zoom by even factors."""
    width, height = (a * (b / a) ** share for a, b in ((start.width, end.width), (start.height, end.height)))
    return Viewport(_mix(start.x, end.x, share), _mix(start.y, end.y, share), width, height, end.equal)


def _mix(start: float, end: float, share: float) -> float:
    return start + share * (end - start)


def _class(start: ClassInfo, end: ClassInfo, share: float) -> ClassInfo:
    if not (start.truth and end.truth):
        return end
    a, b = start.truth.gaussian, end.truth.gaussian
    gaussian = Gaussian.of(
        a.mean + share * (b.mean - a.mean), dense(a.covariance + share * (b.covariance - a.covariance))
    )
    return replace(end, truth=Truth(gaussian, _mix(start.truth.prior, end.truth.prior, share)))


def _priors(start: Document, end: Document, now: Document, share: float) -> Document:
    if not (start.chosen_priors or end.chosen_priors):
        return now
    first, last = classes.priors(start), classes.priors(end)
    infos = (
        replace(info, prior=_mix(first.get(index, 0), last.get(index, 0), share))
        for index, info in enumerate(now.classes)
    )
    return replace(now, classes=tuple(infos), chosen_priors=True)


def _settings(start: Document, end: Document, now: Document, share: float) -> Document:
    a, b = start.settings, end.settings
    if a.reject_cost != b.reject_cost:
        start_cost, end_cost = (1.0 if each.reject_cost is None else each.reject_cost for each in (a, b))
        now = options.settings(now, reject_cost=_mix(start_cost, end_cost, share))
    if a.costs is None and b.costs is None:
        now = options.settings(
            now, threshold=math.exp(_mix(math.log(a.threshold), math.log(b.threshold), share))
        )
    if a.kind.blends and b.kind.blends and a.blend != b.blend and "auto" not in (a.shrinkage, b.shrinkage):
        shrinkage = _mix(float(a.shrinkage), float(b.shrinkage), share)
        pooling = _mix(a.pooled_share, b.pooled_share, share)
        now = options.blend(now, pooling, shrinkage, b.blend.towards or a.blend.towards)
    return now


def _instruments(start: Document, end: Document, now: Document, share: float) -> Document:
    a, b = start.instruments, end.instruments
    now = options.instruments(now, whitening=_mix(a.whitening, b.whitening, share))
    if a.axis and b.axis:
        now = options.turn_axis(now, motions.direction_between(np.array(a.axis), np.array(b.axis), share))
    if a.probes and len(a.probes) == len(b.probes):
        probes = np.array(a.probes) + share * np.subtract(b.probes, a.probes)
        now = options.instruments(now, probes=tuple(map(tuple, probes.tolist())))
    return now
