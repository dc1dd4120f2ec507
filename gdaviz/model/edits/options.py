"""The model's settings, what is shown, and the instruments."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import rotation
from gdaviz.model.basics.limits import MAX_MAGNITUDE
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.document import Document
from gdaviz.model.estimation.covariances import Shrinkage, Towards
from gdaviz.model.settings import Settings
from gdaviz.model.showing.display import Ghost, Pair, ViewName

MOST_PINNED = 6
MOST_FADING = 20
MOST_GHOST_ROWS = 20_000
CURVED_GHOST = (
    "A boundary on derived features cannot be kept in the plane of their columns. Choose another plane."
)


def settings(document: Document, **fields: Any) -> Document:
    return replace(document, settings=replace(document.settings, **fields))


def show(document: Document, **fields: Any) -> Document:
    return replace(document, show=replace(document.show, **fields))


def stage(document: Document, name: ViewName) -> Document:
    """Make a view the main one, and keep any beside it. The slice comes and goes with the plane."""
    beside = (other for other in document.show.stage[1:] if other not in (name, "slice"))
    return show(document, stage=("plane", name) if name == "slice" else (name, *beside), tilt=1.0)


def stage_beside(document: Document, name: ViewName | None) -> Document:
    first = document.show.stage[0]
    return show(document, stage=(first,) if name in (None, first) else (first, name))


def compare_with(document: Document, ticked: bool, model: str) -> Document:
    """Tick a model or untick it. Where a tick would show nothing, it also starts the comparison."""
    now = document.show
    compared = tuple(each for each in MODELS if (ticked if each == model else each in now.compared))
    starts = ticked and now.compare == "off" and bool({"plane", "roc"} & set(now.stage))
    return show(document, compared=compared, compare="overlay" if starts else now.compare)


def instruments(document: Document, **fields: Any) -> Document:
    return replace(document, instruments=replace(document.instruments, **fields))


def choose_model(document: Document, model: str) -> Document:
    return replace(document, settings=_unshrunk(document).as_model(model))


def blend(
    document: Document, pooling: float, shrinkage: Shrinkage, towards: Towards | None = None
) -> Document:
    """Set the pooling and the shrinkage, and with `towards`, its target."""
    now = document.settings
    return replace(document, settings=now.blended(pooling, shrinkage, towards or now.blend.towards))


def shrink_automatically(document: Document) -> Document:
    return blend(document, document.settings.pooled_share, "auto", "diagonal")


def _unshrunk(document: Document) -> Settings:
    """Forget the target too, or a visit to the nearest mean would leave measured data with a sphere."""
    now = document.settings
    return replace(now, shrinkage=0.0, towards=document.usual_target) if now.shrinkage else now


def turn_axis(document: Document, direction: Floats) -> Document:
    """Point the axis in a direction. One of no length leaves it as it is."""
    length = math.hypot(*direction)
    return instruments(document, axis=tuple((direction / length).tolist())) if length else document


def turn_to(document: Document, degrees: float) -> Document:
    return turn_axis(document, rotation(math.radians(degrees))[:, 0])


def place_probe(document: Document, position: Pair, pin_last: bool = False) -> Document:
    """Move the probe in hand, or pin it and take a new one."""
    if not all(abs(coordinate) <= MAX_MAGNITUDE for coordinate in position):
        raise InputError("That is too far away to measure.")
    probes = document.instruments.probes
    return instruments(document, probes=(*(probes[-MOST_PINNED:] if pin_last else probes[:-1]), position))


def take_probe(document: Document, position: Pair) -> Document:
    """Make the probe at that position the one in hand, if there still is one."""
    probes = sorted(document.instruments.probes, key=lambda each: each == position)
    return instruments(document, probes=tuple(probes))


def place_slice(document: Document, ends: Floats) -> Document:
    if not np.all(np.abs(ends) <= MAX_MAGNITUDE):
        raise InputError("That is too far away to measure.")
    return instruments(document, slice=tuple(map(tuple, ends.tolist())))


def add_ghost(document: Document, rule: DecisionRule, pinned: bool, name: str = "") -> Document:
    if document.in_columns:
        raise InputError(CURVED_GHOST)
    if rule.classifier.held_rows > MOST_GHOST_ROWS:
        raise InputError(
            f"This boundary keeps its training rows, so it is kept for up to {MOST_GHOST_ROWS:,}."
        )
    ghosts = (*document.instruments.ghosts, Ghost(rule, pinned, name))
    kept = [ghost for ghost in ghosts if ghost.pinned][-MOST_PINNED:]
    return instruments(
        document, ghosts=(*kept, *[ghost for ghost in ghosts if not ghost.pinned][-MOST_FADING:])
    )


def folds(document: Document, **fields: Any) -> Document:
    return replace(document, folds=replace(document.folds, **fields))
