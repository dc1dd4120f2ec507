"""The probe: the curves through it, and its distances."""

import re
from collections.abc import Iterator

import numpy as np

from gdaviz.figure.labels import Tag
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Dots, Lines, Mark, Segments, Symbol
from gdaviz.figure.numbers import number, to_resolution
from gdaviz.figure.overlays.gaussians import mean_on_page
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.style import DOTTED
from gdaviz.figure.text import one_line
from gdaviz.model.basics.gaussian import covariance_factor
from gdaviz.model.classifiers.parts import Witnesses
from gdaviz.model.fit import Fit
from gdaviz.model.instruments.probe import ProbeReading, read_probe

MOST_CLASSES = 4
_MOST_VOTERS = 500  # that get a line


def readings(fit: Fit, position: tuple[float, float]) -> list[ProbeReading]:
    """Read the probe for the likeliest classes, in class order."""
    every = read_probe(fit, np.array(position[: min(fit.points.dimension, 2)]))
    likeliest = sorted(every, key=lambda each: (not each.wins, -each.score))[:MOST_CLASSES]
    return sorted(likeliest, key=lambda each: each.index)


def draw(pane: Pane) -> Iterator[Mark | Tag | LegendEntry]:
    probes, style, scale = pane.document.instruments.probes, pane.style, pane.style.scale
    measures = bool(probes) and pane.show.probe_shows in ("distances", "scores")
    if measures:
        classifier = pane.fit.classifier
        witnesses = classifier.witnesses(np.array(probes[-1][: pane.dimension])) if classifier else None
        yield from _lines_to(pane, witnesses, probes[-1]) if witnesses else _curves_through(pane, probes[-1])
    for place, position in enumerate(probes):
        at, in_hand = pane.transform.to_page(np.array(position)), place == len(probes) - 1
        if not pane.transform.rect.holds(*at):
            continue
        fill, edge = (style.accent, style.background) if in_hand else (style.background, style.accent)
        if pane.dimension == 1:
            foot = np.array([at[0], pane.transform.rect.bottom])
            yield Lines([np.array([at, foot])], style.accent, scale, DOTTED)
        yield Dots(at[None], Symbol("diamond", 13 * scale, fill, edge, 1.8 * scale))
        if not measures:
            yield Tag.around(_coordinates(pane, position), style.accent, at, (0.7, 0.7), is_needed=in_hand)
        elif (found := readings(pane.fit, position)) and pane.fit.is_gaussian and not pane.is_narrow:
            text = _distances(pane, max(found, key=lambda each: each.score))
            yield Tag.around(text, style.accent, at, (0.7, 0.7))


def _curves_through(pane: Pane, position: tuple[float, float]) -> Iterator[Mark | LegendEntry]:
    style, transform, width = pane.style, pane.transform, 1.6 * pane.style.scale
    at = transform.to_page(np.array(position))
    for reading in readings(pane.fit, position):
        gaussian, colour = pane.fit.gaussians[reading.index], pane.line_colour(reading.index)
        yield Lines([np.array([mean_on_page(pane, gaussian.mean), at])], colour, style.scale)
        if pane.dimension == 2:
            yield Lines(
                [ellipse(transform, gaussian.mean, np.eye(2) * reading.euclidean)], colour, width, DOTTED
            )
            arms = covariance_factor(gaussian.covariance) * reading.mahalanobis
            yield Lines([ellipse(transform, gaussian.mean, arms)], colour, width)
            yield LegendEntry("as far as the probe, by Euclid", style.muted, width, DOTTED)
            yield LegendEntry("as far as the probe, by Mahalanobis", style.muted, width)


def _lines_to(
    pane: Pane, witnesses: Witnesses, position: tuple[float, float]
) -> Iterator[Mark | LegendEntry]:
    """Join the probe to the rows that decide there, inside the circle that just holds them."""
    style, transform, width = pane.style, pane.transform, 1.4 * pane.style.scale
    centre, at = np.array(position[: pane.dimension]), transform.to_page(np.array(position))
    shown = pane.points.take(np.flatnonzero(pane.points.fitted_labels >= 0)[witnesses.indices[:_MOST_VOTERS]])
    for index in np.unique(shown.labels).tolist():
        ends = transform.to_page(shown.values[shown.labels == index])
        yield Segments(np.broadcast_to(at, ends.shape), ends, pane.line_colour(index), width)
    if pane.dimension == 2 and np.isfinite(witnesses.reach).all():
        yield Lines([ellipse(transform, centre, np.diag(witnesses.reach))], style.accent, width, DOTTED)
        yield LegendEntry("as far as the last neighbour", style.accent, width, DOTTED)


def _distances(pane: Pane, reading: ProbeReading) -> str:
    name = one_line(pane.document.classes[reading.index].name)
    return f"to {name}: Euclid {number(reading.euclidean)}, Mahalanobis {number(reading.mahalanobis)}"


def _coordinates(pane: Pane, position: tuple[float, float]) -> str:
    resolutions = np.abs(pane.transform.inverse).max(axis=1).tolist()
    x, y = (
        re.sub(r"\.0*$|(\.\d*?[1-9])0+$", r"\1", to_resolution(*each))
        for each in zip(position, resolutions, strict=True)
    )
    return f"({x}, {y})" if pane.dimension == 2 else x
