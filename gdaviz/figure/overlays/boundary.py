"""Boundaries: the model's, its equation, the other models', and earlier ones."""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from gdaviz.figure.labels import Tag
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Lines, Mark
from gdaviz.figure.numbers import number, to_resolution
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import DASHED, DOTTED, LONG_DASHED, Dashes
from gdaviz.model.basics.matrices import dense
from gdaviz.model.basics.wording import plural
from gdaviz.model.classifiers.protocol import Classifier, QuadraticClassifier, is_linear
from gdaviz.model.fit import Fit
from gdaviz.model.geometry.field import boundary_name
from gdaviz.model.settings import cutoff_of
from gdaviz.model.showing.annotations import LONGEST_TEXT
from gdaviz.model.showing.display import NAME_JOINT

WIDTH = 2.0
_WINDING_WIDTH = 1.6  # of a boundary that is no conic, and may have islands
_DIGITS = 4
_MOST_CUTS = 6  # that are labelled


def draw(pane: Pane) -> Iterator[Mark | Tag | LegendEntry]:
    rule, style = pane.fit.rule, pane.style
    if rule is None or len(rule.classes) < 2 or not pane.show.boundaries:
        return
    paths = pane.boundaries(rule)
    caveat = rule.classifier.caveat
    colour = (
        style.model_colour(pane.fit.settings)
        if pane.show.compares_models and pane.fit.estimate
        else style.ink
    )
    look = colour, (WIDTH if rule.is_conic else _WINDING_WIDTH) * style.scale, DASHED if caveat else ()
    yield Lines(paths, *look)
    if pane.show.compare == "overlay" and pane.fit.estimate:
        yield LegendEntry(f"{pane.fit.title}, {caveat}" if caveat else pane.fit.title, *look)
        yield from _other_models(pane)
    elif caveat:
        yield LegendEntry(caveat, *look)
    if pane.dimension == 1 and len(paths) <= _MOST_CUTS:
        heights = pane.transform.rect.top + np.arange(12, 200, 8).repeat(2) * style.scale
        for path in sorted(paths, key=lambda path: path[0, 0]):
            text = to_resolution(pane.transform.to_data(path[0])[0], pane.transform.inverse[0, 0])
            anchors = np.column_stack([np.full(len(heights), path[0, 0]), heights])
            sides = np.resize([[1.0, 0], [-1, 0]], anchors.shape)
            yield Tag(f"cut at {text}", style.ink, anchors, sides, np.full(len(heights), 9.0))


def _other_models(pane: Pane) -> Iterator[Mark | LegendEntry]:
    style = pane.style
    for other in (each.plane for each in pane.analysis.compared):
        if other.settings != pane.document.settings and other.rule and other.predictions:
            colour, dashes = style.model_look(other.settings, is_in_use=False)
            look = colour, 1.8 * style.scale, dashes
            yield Lines(pane.boundaries(other.rule), *look)
            where = " in this plane" if pane.analysis.projection else ""
            errors = plural(other.predictions.training.errors, "error")
            yield LegendEntry(f"{other.title}: {errors}{where}", *look)


def draw_equation(pane: Pane) -> Iterator[LegendEntry]:
    analysis, rule, classifier = pane.analysis, pane.fit.rule, pane.fit.classifier
    if not (pane.show.equation and pane.show.boundaries and rule and analysis.pair):
        return
    if not (isinstance(classifier, QuadraticClassifier) and rule.decision_offsets is not None):
        whose = "With these costs the" if isinstance(classifier, QuadraticClassifier) else "This model's"
        yield LegendEntry(f"{whose} boundary has no equation")
        return
    first, second = (pane.document.classes[classifier.classes[place]].name for place in analysis.pair)
    shape = boundary_name(rule, *analysis.pair, list(pane.fit.gaussians.values()))
    yield LegendEntry(f"{first} against {second}: {shape}", pane.style.ink, WIDTH * pane.style.scale)
    f = classifier.boundary(*analysis.pair)
    if not math.isfinite(f.w0):
        return
    W = dense(f.W)
    if pane.dimension == 1:
        terms = [(W[0, 0], " x²"), (f.w[0], " x")]
    else:
        terms = [
            (W[0, 0], " x₁²"),
            (2 * W[0, 1], " x₁x₂"),
            (W[1, 1], " x₂²"),
            (f.w[0], " x₁"),
            (f.w[1], " x₂"),
        ]
    written = [number(value, _DIGITS) + name for value, name in terms if value] + [number(f.w0, _DIGITS)]
    level = float(np.subtract(*rule.decision_offsets[list(analysis.pair)]))
    yield LegendEntry(f"{' + '.join(written).replace('+ −', '− ')} = {number(level, _DIGITS)}")


_MOST_PAIRS = 1_000  # of classes, over all the fading ghosts; tracing takes time for each
_MOST_SAMPLED = 4  # fading ghosts that are no conics, which are slower still
_PINNED_DASHES: tuple[Dashes, ...] = (DASHED, DOTTED, LONG_DASHED, (2, 2), (6, 2, 1, 2, 1, 2), (2, 5))
_FADE = 0.92  # of its opacity that a ghost keeps at each resampling


def draw_ghosts(pane: Pane) -> Iterator[Mark | LegendEntry]:
    """Draw pinned boundaries, and those of other samples, which fade with age."""
    ghosts, style = pane.document.instruments.ghosts, pane.style
    if not pane.show.boundaries:
        return
    # QDA's curves would make LDA's lines seem to scatter too, so each model shows its own kind.
    kind = _kind(pane.fit.classifier)
    fading = [ghost for ghost in ghosts if not ghost.pinned and _kind(ghost.rule.classifier) == kind]
    most = (
        _MOST_PAIRS // len(pane.document.classes) ** 2
        if all(each.rule.is_conic for each in fading)
        else _MOST_SAMPLED
    )
    fading = fading[-max(most, 1) :]
    for age, ghost in enumerate(reversed(fading)):
        yield Lines(pane.boundaries(ghost.rule), style.ink.faded(0.6 * _FADE**age), style.scale)
    if fading:
        yield LegendEntry("boundaries of other samples", style.ink.faded(0.6), style.scale)
    pinned = [ghost for ghost in ghosts if ghost.pinned]
    now = pinned_name(pane.fit).split(NAME_JOINT) if pinned and pane.fit.rule else []
    for ghost, dashes in zip(pinned, cycle(_PINNED_DASHES)):
        look = style.ink.towards(style.background, 0.45), 2 * style.scale, dashes
        parts = ghost.name.split(NAME_JOINT)
        name = ", ".join(part for part in parts if part not in now) or f"{parts[0]}, as pinned"
        yield Lines(pane.boundaries(ghost.rule), *look)
        yield LegendEntry(name if ghost.name else "pinned boundary", *look)


def pinned_name(fit: Fit) -> str:
    """Say all that a boundary is. The legend gives only the parts that have changed since."""
    assert fit.rule
    priors, odds = fit.rule.classifier.priors, fit.rule.threshold
    parts = [fit.title]
    if fit.settings.kind.takes_priors:
        listed = " : ".join(f"{prior:.2g}" for prior in priors) if len(priors) <= 3 else "as chosen"
        chosen = "equal priors" if np.ptp(priors) < 1e-12 else f"priors {listed}"
        parts.append(chosen if fit.priors or not fit.points.moments else "priors from the counts")
    if fit.settings.kind.has_posteriors:
        costs = "other costs" if odds is None else f"cut-off {cutoff_of(odds):.3g}"
        parts.append("equal costs" if fit.rule.costs is None else costs)
    parts.append(plural(sum(each.count for each in fit.points.moments.values()), "point"))
    return NAME_JOINT.join(parts)[:LONGEST_TEXT]


def _kind(classifier: Classifier | None) -> tuple[type, bool]:
    return type(classifier), is_linear(classifier)
