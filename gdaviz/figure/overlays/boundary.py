"""Boundaries: the model's, its equation, the other models', and earlier ones."""

import math
from collections.abc import Iterator
from itertools import cycle

from gdaviz.figure.marks import Lines, Mark
from gdaviz.figure.numbers import number, to_resolution
from gdaviz.figure.pane import LegendEntry, Pane
from gdaviz.figure.style import DASH_DOTTED, DASHED, DOTTED, LONG_DASHED
from gdaviz.figure.text import tag, tag_rect
from gdaviz.model.classifiers.protocol import QuadraticClassifier, is_linear
from gdaviz.model.geometry.field import boundary_name
from gdaviz.model.remarks import plural

WIDTH = 2.0
_DIGITS = 4
_DASHES = LONG_DASHED, DASHED, DOTTED, DASH_DOTTED


def draw(pane: Pane) -> Iterator[Mark | LegendEntry]:
    rule, style = pane.fit.rule, pane.style
    if rule is None or len(rule.classes) < 2 or not pane.show.boundaries:
        return
    paths = pane.boundaries(rule)
    yield Lines(paths, style.ink, WIDTH * style.scale)
    if pane.show.compare == "overlay" and pane.fit.estimate:
        yield LegendEntry(pane.fit.title, style.ink, WIDTH * style.scale)
        yield from _other_models(pane)
    if pane.dimension == 1:
        for place, path in enumerate(sorted(paths, key=lambda path: path[0, 0])):
            text = to_resolution(pane.transform.to_data(path[0])[0], pane.transform.inverse[0, 0])
            y = pane.transform.rect.top + (14 + 18 * (place % 2)) * style.scale
            yield from tag(
                f"cut at {text}", tag_rect(f"cut at {text}", path[0, 0], y, style), style.ink, style
            )


def _other_models(pane: Pane) -> Iterator[Mark | LegendEntry]:
    style = pane.style
    for dashes, other in zip(cycle(_DASHES), (each.plane for each in pane.analysis.under_each_model)):
        if other.settings != pane.document.settings and other.rule and other.predictions:
            look = style.accent if other.settings.kind.on_axes else style.muted, 1.8 * style.scale, dashes
            yield Lines(pane.boundaries(other.rule), *look)
            yield LegendEntry(f"{other.title}: {plural(other.predictions.training.errors, 'error')}", *look)


def draw_equation(pane: Pane) -> Iterator[LegendEntry]:
    analysis, rule, classifier = pane.analysis, pane.fit.rule, pane.fit.classifier
    if not (pane.show.equation and pane.show.boundaries and rule and analysis.pair):
        return
    if not isinstance(classifier, QuadraticClassifier):
        yield LegendEntry("This model's boundary has no equation")
        return
    first, second = (pane.document.classes[classifier.classes[place]].name for place in analysis.pair)
    shape = boundary_name(rule, *analysis.pair, list(pane.fit.gaussians.values()))
    yield LegendEntry(f"{first} against {second}: {shape}", pane.style.ink, WIDTH * pane.style.scale)
    f = classifier.boundary(*analysis.pair)
    if not math.isfinite(f.w0):
        return
    if pane.dimension == 1:
        terms = [(f.W[0, 0], " x²"), (f.w[0], " x")]
    else:
        terms = [
            (f.W[0, 0], " x₁²"),
            (2 * f.W[0, 1], " x₁x₂"),
            (f.W[1, 1], " x₂²"),
            (f.w[0], " x₁"),
            (f.w[1], " x₂"),
        ]
    written = [number(value, _DIGITS) + name for value, name in terms if value] + [number(f.w0, _DIGITS)]
    level = math.log(rule.threshold)
    yield LegendEntry(f"{' + '.join(written).replace('+ −', '− ')} = {number(level, _DIGITS)}")


_MOST_PAIRS = 1_000  # of classes, over all the fading ghosts; tracing takes time for each
_FADE = 0.92  # of its opacity that a ghost keeps at each resampling


def draw_ghosts(pane: Pane) -> Iterator[Mark | LegendEntry]:
    """Draw pinned boundaries, and those of other samples, which fade with age."""
    ghosts, style = pane.document.instruments.ghosts, pane.style
    if not pane.show.boundaries:
        return
    # QDA's curves would make LDA's lines seem to scatter too, so each model shows its own kind.
    straight = is_linear(pane.fit.classifier)
    fading = [ghost for ghost in ghosts if not ghost.pinned and is_linear(ghost.rule.classifier) == straight]
    fading = fading[-max(_MOST_PAIRS // len(pane.document.classes) ** 2, 1) :]
    for age, ghost in enumerate(reversed(fading)):
        yield Lines(pane.boundaries(ghost.rule), style.ink.faded(0.6 * _FADE**age), style.scale)
    if fading:
        yield LegendEntry("boundaries of other samples", style.ink.faded(0.6), style.scale)
    look = style.ink.towards(style.background, 0.5), 2 * style.scale, DASHED
    for ghost in ghosts:
        if ghost.pinned:
            yield Lines(pane.boundaries(ghost.rule), *look)
            yield LegendEntry("pinned boundary", *look)
