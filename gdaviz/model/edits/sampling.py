"""Seeded randomness: spraying, and drawing the sample again."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.data.points import Points
from gdaviz.model.document import Document
from gdaviz.model.edits import options, points
from gdaviz.model.edits.options import CURVED_GHOST


def spray(document: Document, centres: Floats, spread: Floats, label: int) -> Document:
    """Add a point near each centre. `spread` is (D, 2), and takes the unit disc to the spray's reach."""
    document, rng = document.draw_random()
    # A Gaussian cut off at the reach, so that the ring under the cursor tells the truth.
    radii = np.sqrt(-2 * np.log1p(-rng.random(len(centres)) * (1 - np.exp(-2)))) / 2
    angles = rng.random(len(centres)) * 2 * np.pi
    offsets = spread @ (radii * np.array([np.cos(angles), np.sin(angles)]))
    return points.add(document, centres + offsets.T, label)


def has_full_truth(document: Document) -> bool:
    """Say whether every class with training points has a true Gaussian."""
    return bool(document.points.moments) and all(
        document.classes[index].truth for index in document.points.moments
    )


def resample(document: Document, shown: Points) -> Document:
    """Draw new points from the truth and keep the old boundary as a ghost, or else add a bootstrap one.

    `shown` are the document's points in the plane on show. The bootstrap draws within each class.
    """
    if document.in_columns:
        raise InputError(CURVED_GHOST)
    rule = document.fit.in_plane(shown).rule
    if rule is None or len(rule.classes) < 2:
        raise InputError("Resampling needs points of two classes.")
    document, rng = document.draw_random()
    values, labels = shown.values, shown.fitted_labels
    from_truth = has_full_truth(document)
    for index in rule.classes:
        rows, truth = np.flatnonzero(labels == index), document.classes[index].truth
        values[rows] = (
            truth.gaussian.sample(len(rows), rng)
            if from_truth and truth
            else values[rng.choice(rows, len(rows))]
        )
    drawn = Points.of(values, shown.labels, shown.held_out, shown.rows)
    if from_truth:
        training = np.flatnonzero(labels >= 0)
        return options.add_ghost(points.move(document, training, values[training]), rule, pinned=False)
    return options.add_ghost(
        document, replace(document.fit.in_plane(shown), points=drawn).rule or rule, pinned=False
    )
