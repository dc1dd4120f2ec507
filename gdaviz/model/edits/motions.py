"""Edits that can be stopped part of the way, for animations. `share` runs from 0 to 1."""

import math

import numpy as np

from gdaviz.model.arrays import Floats
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.settings import Towards


def whiten(document: Document, share: float, target: float) -> Document:
    """Each of the two stages starts and stops gently."""
    start = document.instruments.whitening
    whole, part = divmod(start + (target - start) * share, 1)
    progress = whole + _eased(part) if start == round(start) else whole + part
    return options.instruments(document, whitening=target if share == 1 else progress)


def swing(document: Document, share: float, start: Floats, end: Floats) -> Document:
    """The short way round: an axis and its opposite are one line."""
    first = math.atan2(start[1], start[0])
    turn = (math.atan2(end[1], end[0]) - first + math.pi / 2) % math.pi - math.pi / 2
    now = np.array([math.cos(first + turn * _eased(share)), math.sin(first + turn * _eased(share))])
    return options.turn_axis(document, end * math.copysign(1, now @ end) if share == 1 else now)


def blend(document: Document, share: float, pooling: float, shrinkage: float, towards: Towards) -> Document:
    if share == 1:
        return options.blend(document, pooling, shrinkage, towards)
    now, eased = document.settings, _eased(share)
    return options.blend(
        document,
        now.pooled_share + (pooling - now.pooled_share) * eased,
        now.shrinkage + (shrinkage - now.shrinkage) * eased,
        towards if shrinkage else now.towards,
    )


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)
