"""Edits that can be stopped part of the way, for animations. `share` runs from 0 to 1."""

import math

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.settings import BLEND_STOPS
from gdaviz.model.showing.display import Pair, ViewName


def whiten(document: Document, share: float, target: float) -> Document:
    """Whiten part of the way to the target. Each of the two stages starts and stops gently."""
    start = document.instruments.whitening
    whole, part = divmod(start + (target - start) * share, 1)
    progress = whole + eased(part) if start == round(start) else whole + part
    return options.instruments(document, whitening=target if share == 1 else progress)


def swing(document: Document, share: float, start: Floats, end: Floats) -> Document:
    now = direction_between(start, end, eased(share))
    return options.turn_axis(document, end * math.copysign(1, now @ end) if share == 1 else now)


def direction_between(start: Floats, end: Floats, share: float) -> Floats:
    """Turn from start to end the short way round: an axis and its opposite are one line."""
    first = math.atan2(start[1], start[0])
    turn = (math.atan2(end[1], end[0]) - first + math.pi / 2) % math.pi - math.pi / 2
    return np.array([math.cos(first + turn * share), math.sin(first + turn * share)])


def glide(document: Document, share: float, stop: str, shrinkage_now: float = 0.0) -> Document:
    """Slide the pooling and the shrinkage to one of BLEND_STOPS."""
    pooling, shrinkage, towards = BLEND_STOPS[stop]
    if share == 1:
        return options.blend(options.choose_model(document, "qda"), pooling, shrinkage, towards)
    pooling_now, gone = document.settings.pooled_share, eased(share)
    return options.blend(
        document,
        pooling_now + (pooling - pooling_now) * gone,
        shrinkage_now + (float(shrinkage) - shrinkage_now) * gone,
        towards,
    )


def eased(share: float) -> float:
    return share * share * (3 - 2 * share)


def tilt(document: Document, share: float, name: ViewName) -> Document:
    """Tilt the flat plot up into the surface of that name, or a surface down into the plane."""
    if name == "plane" and share < 1:
        return options.show(document, tilt=document.show.tilt * (1 - eased(share)))
    return options.show(options.stage(document, name), tilt=1.0 if name == "plane" else eased(share))


def turn_view(document: Document, share: float, orbit: Pair) -> Document:
    return options.show(
        document, orbit=orbit if share == 1 else orbit_between(document.show.orbit, orbit, eased(share))
    )


def orbit_between(start: Pair, end: Pair, share: float) -> Pair:
    """Move the eye from one azimuth and elevation to another, the short way round."""
    azimuth = math.remainder(start[0] + share * math.remainder(end[0] - start[0], 360), 360)
    return azimuth, start[1] + share * (end[1] - start[1])
