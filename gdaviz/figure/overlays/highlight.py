"""Lighting up the thing that a term of a derivation stands for."""

from collections.abc import Iterator

import numpy as np

from gdaviz.figure.marks import Dots, Lines, Mark, Symbol
from gdaviz.figure.overlays.gaussians import mean_on_page
from gdaviz.figure.pane import Pane
from gdaviz.figure.shapes import ellipse, line_across
from gdaviz.figure.style import Colour, Style
from gdaviz.model.basics.gaussian import covariance_factor
from gdaviz.model.course.derivation import Thing
from gdaviz.model.document import Document


def colour_of(thing: Thing | None, document: Document, style: Style) -> Colour:
    if isinstance(thing, int):
        return style.text_colour(style.class_colour(thing, document.classes[thing]))
    return style.accent if thing in ("axis", "probe") else style.ink


def highlighted(pane: Pane, thing: Thing) -> Iterator[Mark]:
    fit, scale, transform = pane.fit, pane.style.scale, pane.transform
    glow, width = colour_of(thing, pane.document, pane.style).faded(0.35), 9 * scale
    halo = Symbol("circle", 30 * scale, glow, None)
    for index, gaussian in fit.gaussians.items():
        if thing == index:
            yield Dots(mean_on_page(pane, gaussian.mean)[None], halo)
        if thing in (index, "pooled") and pane.dimension == 2:
            arms = covariance_factor(gaussian.covariance) * max(pane.show.distances, default=1)
            yield Lines([ellipse(transform, gaussian.mean, arms)], glow, width)
    if thing == "boundary" and fit.rule and pane.show.tells_decisions:
        yield Lines(pane.boundaries(fit.rule), glow, width)
    if thing == "probe" and (probes := pane.document.instruments.probes):
        yield Dots(transform.to_page(np.array(probes[-1:])), halo)
    if thing == "axis" and fit.axis and pane.dimension == 2:
        growth = transform.inverse.T @ fit.axis.fisher.axes[:, 0]
        through = transform.to_page(fit.axis.fisher.centre)
        yield Lines([line_across(transform.rect, through, growth / np.linalg.norm(growth))], glow, width)
