"""Probes: the circle and the ellipse about each mean that pass through a point."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Dots, Lines, Mark, Rect, Symbol
from gdaviz.figure.numbers import number
from gdaviz.figure.overlays.means import mean_on_page
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.stage import Key, Stage
from gdaviz.figure.style import DOTTED
from gdaviz.figure.text import kept_inside, shortened, tag, tag_rect
from gdaviz.model.gaussian import root
from gdaviz.model.instruments.reading import Reading, read_probe

MOST_CLASSES = 4


def readings(stage: Stage, position: tuple[float, float]) -> list[Reading]:
    """Of the likeliest classes, in class order."""
    every = read_probe(stage.analysis, np.array(position[: stage.dimension]))
    likeliest = sorted(every, key=lambda each: -each.score)[:MOST_CLASSES]
    return sorted(likeliest, key=lambda each: each.index)


def draw(stage: Stage) -> Iterator[Mark | Key]:
    probes, style, scale = stage.document.instruments.probes, stage.style, stage.style.scale
    if probes:
        yield from _curves_through(stage, probes[-1])
    for place, position in enumerate(probes):
        at, in_hand = stage.frame.to_page(np.array(position)), place == len(probes) - 1
        if not stage.frame.rect.holds(*at):
            continue
        fill, edge = (style.accent, style.ground) if in_hand else (style.ground, style.accent)
        yield Dots(at[None], Symbol("diamond", 13 * scale, fill, edge, 1.8 * scale))
        if found := readings(stage, position):
            yield from _distances(stage, max(found, key=lambda each: each.score), *at)


def _curves_through(stage: Stage, position: tuple[float, float]) -> Iterator[Mark | Key]:
    style, frame, width = stage.style, stage.frame, 1.6 * stage.style.scale
    at = frame.to_page(np.array(position))
    for reading in readings(stage, position):
        gaussian, colour = stage.analysis.gaussians[reading.index], stage.line_colour(reading.index)
        yield Lines([np.array([mean_on_page(stage, gaussian.mean), at])], colour, style.scale)
        if stage.dimension == 2:
            yield Lines([ellipse(frame, gaussian.mean, np.eye(2) * reading.euclidean)], colour, width, DOTTED)
            arms = root(gaussian.covariance) * reading.mahalanobis
            yield Lines([ellipse(frame, gaussian.mean, arms)], colour, width)
            yield Key("as far as the probe, by Euclid", style.muted, width, DOTTED)
            yield Key("as far as the probe, by Mahalanobis", style.muted, width)


def _distances(stage: Stage, reading: Reading, x: float, y: float) -> list[Mark]:
    style = stage.style
    name = shortened(stage.document.classes[reading.index].name, 70 * style.scale, style, style.small_size)
    text = f"to {name}: Euclid {number(reading.euclidean)}, Mahalanobis {number(reading.mahalanobis)}"
    rect: Rect = tag_rect(text, x, y + 19 * style.scale, style, align=0.1)
    return tag(text, kept_inside(rect, stage.frame.rect), style.accent, style)
