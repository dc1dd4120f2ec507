"""Decision regions: flat tints, or tints that fade where the posterior is unsure."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdaviz.figure.marks import Area, Boxes, Mark, Raster, Rect
from gdaviz.figure.stage import Stage
from gdaviz.model.classifier import Classifier

_CELL = 6  # pixels between samples of the posterior
_SURE = 2.2  # how much stronger than a flat tint a certain one is


def draw(stage: Stage) -> Iterator[Mark]:
    classifier, ground = stage.analysis.classifier, stage.show.ground
    if classifier is None or len(classifier.classes) < 2 or ground not in ("regions", "posterior"):
        return
    shaded = ground == "posterior"
    if shaded and classifier.threshold != 1:
        classifier = replace(classifier, threshold=1.0)
    # Opaque regions lie on top of one that fills the frame, which leaves no seams.
    by_corners = sorted(stage.outlines(classifier).items(), key=lambda region: -sum(map(len, region[1])))
    for place, (index, loops) in enumerate(by_corners):
        tint = stage.style.tint(index, stage.document.classes[index], _SURE if shaded else 1)
        is_base = place == 0 and not stage.style.transparent
        yield (
            Boxes([stage.frame.rect], tint)
            if is_base
            else Area(loops, tint, smooth=not stage.show.boundaries)
        )
    if shaded:
        yield _veil(stage, classifier)


def _veil(stage: Stage, classifier: Classifier) -> Raster:
    """The ground's colour, opaque where the best posterior is a half. The exact regions show through it."""
    rect = stage.frame.rect
    columns, rows = (int(length // _CELL) + 3 for length in (rect.width, rect.height))
    x, y = ((np.arange(count) - (count - 1) / 2) * _CELL for count in (columns, rows))
    xx, xy, yy, along_x, along_y, constant = stage.field(classifier).coefficients.T[:, :, None, None]
    y = y[:, None]
    scores = (xy * y + along_x) * x + (xx * x * x) + ((yy * y + along_y) * y + constant)
    scores -= scores.max(axis=0)
    odds = np.exp(scores.clip(-40).astype(np.float32)).sum(axis=0, dtype=float) - 1
    doubt = np.minimum(2 * odds / (1 + odds), 1)
    # Doubt that is narrower than a cell would be drawn as a row of blots, and the line hides it anyway.
    margin = np.log(odds + 1e-7)
    steepness = np.maximum(*np.abs(np.gradient(margin)))
    widest = np.pad(steepness, 1, mode="edge")
    steepness = np.maximum.reduce([widest[:-2, 1:-1], widest[2:, 1:-1], widest[1:-1, :-2], widest[1:-1, 2:]])
    alpha = doubt / (1 + (steepness / 2) ** 4)
    pixels = (alpha[:, :, None] * np.array(stage.style.ground, dtype=float)).astype(np.uint8)
    left, top = rect.centre - np.array([columns, rows]) * _CELL / 2
    return Raster(pixels, Rect(left, top, columns * _CELL, rows * _CELL), smooth=True)
