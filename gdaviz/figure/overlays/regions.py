"""Decision regions: flat tints, or tints that fade where the posterior is unsure."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Area, Boxes, Mark, Raster, Rect
from gdaviz.figure.pane import Pane
from gdaviz.model.classifiers.decision import DecisionRule

_CELL = 6  # pixels between samples of the posterior
_SURE = 2.2  # how much stronger than a flat tint a certain one is


def draw(pane: Pane) -> Iterator[Mark]:
    rule, shading = pane.fit.rule, pane.show.shading
    if rule is None or len(rule.classes) < 2 or shading not in ("regions", "posterior"):
        return
    shaded = shading == "posterior"
    if shaded and rule.threshold != 1:
        rule = DecisionRule(rule.classifier)
    # Opaque regions lie on top of one that fills the frame, which leaves no seams.
    by_corners = sorted(pane.outlines(rule).items(), key=lambda region: -sum(map(len, region[1])))
    for place, (index, loops) in enumerate(by_corners):
        tint = pane.style.tint(index, pane.document.classes[index], _SURE if shaded else 1)
        is_base = place == 0 and not pane.style.transparent
        yield (
            Boxes([pane.transform.rect], tint)
            if is_base
            else Area(loops, tint, smooth=not pane.show.boundaries)
        )
    if shaded:
        yield _veil(pane, rule)


def _veil(pane: Pane, rule: DecisionRule) -> Raster:
    """Return the background's colour, opaque where the best posterior is a half. The regions show through."""
    rect = pane.transform.rect
    columns, rows = (int(length // _CELL) + 3 for length in (rect.width, rect.height))
    x, y = ((np.arange(count) - (count - 1) / 2) * _CELL for count in (columns, rows))
    xx, xy, yy, along_x, along_y, constant = pane.field(rule).coefficients.T[:, :, None, None]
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
    pixels = (alpha[:, :, None] * np.array(pane.style.background, dtype=float)).astype(np.uint8)
    left, top = rect.centre - np.array([columns, rows]) * _CELL / 2
    return Raster(pixels, Rect(left, top, columns * _CELL, rows * _CELL), smooth=True)
