"""Fresh numbers for an exercise. One scene and one deal's number always give the same ones."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.data.points import Points
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.edits.following import without_table

MOST_DEALS = 9_999
_TRIES = 20


def deal(document: Document, number: int, flaws: Callable[[Document], int] | None = None) -> Document:
    """Draw the points again, or without any, move the true means; and move the probes.

    Deal 1 changes nothing. Numbers keep the decimals that they had, so that they suit work by hand. `flaws`
    counts what makes a scene a poor exercise, and one with more than the document has is dealt again.
    """
    if number == 1 or not (gaussians := _sources(document)):
        return document
    rng = np.random.default_rng([document.seed, number])
    spreads = np.sqrt(np.mean([each.covariance.diagonal() for each in gaussians.values()], axis=0))
    allowed = flaws(document) if flaws else 0
    for _ in range(_TRIES):
        dealt = _dealt(document, rng, spreads)
        if flaws is None or flaws(dealt) <= allowed:
            break
    return dealt


def _dealt(document: Document, rng: np.random.Generator, spreads: Floats) -> Document:
    if document.points.moments:
        dealt = _with_new_points(document, rng)
    else:
        dealt = _with_new_means(document, rng, spreads)
    if document.dimension > 2 or not document.instruments.probes:
        return dealt
    probes, size = np.array(document.instruments.probes), document.dimension
    probes[:, :size] = _moved(probes[:, :size], spreads, rng)
    return options.instruments(dealt, probes=tuple(map(tuple, probes.tolist())))


def _sources(document: Document) -> dict[int, Gaussian]:
    """Return each class's true Gaussian, or else its fitted one."""
    true = {index: each.truth.gaussian for index, each in enumerate(document.classes) if each.truth}
    return replace(document.fit, settings=document.settings.as_model("qda")).gaussians | true


def _with_new_points(document: Document, rng: np.random.Generator) -> Document:
    """Draw until no class is flat, which rounding can make a few points."""
    old, sources = document.points, _sources(document)
    for _ in range(_TRIES):
        values = old.values
        for index, gaussian in sources.items():
            rows = old.labels == index
            values[rows] = gaussian.sample(int(rows.sum()), rng)
        points = Points.of(_rounded_like(values, old.values), old.labels, old.held_out, old.rows)
        dealt = without_table(document, points)
        if not (dealt.fit.estimate and any(dealt.fit.estimate.regularised)):
            break
    return dealt


def _with_new_means(document: Document, rng: np.random.Generator, spreads: Floats) -> Document:
    true = {index: each.truth for index, each in enumerate(document.classes) if each.truth}
    means = _moved(np.array([each.gaussian.mean for each in true.values()]), spreads / 2, rng)
    classes = list(document.classes)
    for (index, truth), mean in zip(true.items(), means, strict=True):
        classes[index] = replace(
            classes[index], truth=replace(truth, gaussian=replace(truth.gaussian, mean=mean))
        )
    return replace(document, classes=tuple(classes))


def _moved(values: Floats, spreads: Floats, rng: np.random.Generator) -> Floats:
    """Move by up to a spread, in steps of about a tenth of it, or in the values' own if those are finer."""
    moved = values + rng.uniform(-1, 1, values.shape) * spreads
    return _rounded_like(moved, values, least=int(np.ceil(0.5 - np.log10(spreads.min() or 1))))


def _rounded_like(values: Floats, old: Floats, least: int = 0) -> Floats:
    decimals = next((each for each in range(least, least + 5) if np.array_equal(old.round(each), old)), None)
    return values if decimals is None else values.round(decimals) + 0.0
