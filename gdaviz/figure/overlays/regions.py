"""Decision regions: flat tints, or tints that fade where the posterior is unsure."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Area, Boxes, Lines, Mark, Raster, Rect
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import BAND_OPACITY
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.classifiers.decision import REJECTED, DecisionRule

_CELL = 6  # pixels between samples of the posterior
_STEPS = 10  # of doubt, where the posterior is not smooth
_SURE = 2.2  # how much stronger than a flat tint a certain one is


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    rule, shading = pane.fit.rule, pane.show.shading
    if rule is None or len(rule.classes) < 2 or shading not in ("regions", "posterior"):
        return
    shaded = shading == "posterior" and rule.classifier.has_posteriors
    if shading == "posterior" and not shaded:
        yield LegendEntry(f"{pane.fit.title} gives no posteriors to shade by")
    if shaded and rule.costs is not None:
        rule = DecisionRule(rule.classifier)
    # Opaque regions lie on top of one that fills the frame, which leaves no seams.
    by_corners = sorted(pane.outlines(rule).items(), key=lambda region: -sum(map(len, region[1])))
    for place, (index, loops) in enumerate(by_corners):
        if index == REJECTED:  # where a derived feature has no value
            tint = pane.style.background
        else:
            tint = pane.style.tint(index, pane.document.classes[index], _SURE if shaded else 1)
        is_base = place == 0 and not pane.style.transparent
        yield (
            Boxes([pane.transform.rect], tint)
            if is_base
            else Area(loops, tint, smooth=not pane.show.boundaries)
        )
    if shaded:
        yield from [_veil(pane, rule)] if rule.is_conic else _stepped_veil(pane, rule)


def draw_reject_band(pane: Pane) -> Iterator[Mark | LegendEntry]:
    rule, style = pane.fit.rule, pane.style
    if rule is None or not rule.rejects or len(rule.classes) < 2 or not pane.show.tells_decisions:
        return
    if loops := pane.reject_band(rule):
        yield Area(loops, style.ink.towards(style.background, 1 - BAND_OPACITY).faded(0.85), smooth=False)
        yield Lines([np.vstack([loop, loop[:1]]) for loop in loops], style.muted, 0.9 * style.scale)
    yield LegendEntry(
        f"rejected: {rule.rejection}",
        style.ink.towards(style.background, 1 - BAND_OPACITY),
        9 * style.scale,
    )


def _stepped_veil(pane: Pane, rule: DecisionRule) -> Iterator[Mark]:
    """Veil posteriors that go in steps, as shares of votes do, with an area for each step."""

    def doubts(offsets: Floats) -> Ints:
        best = rule.classifier.posteriors(pane.values_at(offsets)).max(axis=1)
        steps: Ints = np.rint(_STEPS * np.minimum(2 * (1 - best), 1)).astype(np.int8)
        return steps

    for step, loops in pane.sample(doubts).outlines.items():
        if step:
            yield Area(
                [loop + pane.transform.centre for loop in loops],
                pane.style.background.faded(step / _STEPS),
                smooth=False,
            )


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
