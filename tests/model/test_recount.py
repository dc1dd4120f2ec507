"""Counts that are carried from frame to frame equal fresh ones."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import confusion_matrix

from gdaviz.model.analysis import Analysis
from gdaviz.model.edits import classes, data, options, points
from tests.model.samples import MODELS, clouds, document_of


def nudged(rng, document):
    """Mostly changes small enough for the last frame's counts to be reused."""
    one = rng.integers(len(document.points), size=1)
    match rng.integers(14):
        case 0:
            return points.add(document, rng.normal(0, 4, document.dimension), 1)
        case 1:
            return points.remove(document, one)
        case 2:
            return points.relabel(document, one, rng.integers(-1, 3))
        case 3:
            return classes.set_prior(document, 0, rng.choice([0, 0.3, 0.33, 0.36]))
        case 4:
            return options.choose_model(document, rng.choice(MODELS))
        case 5:
            return classes.add(document)
    return points.shift(document, one, rng.normal(0, 10 ** rng.uniform(-2, 0.5), document.dimension))


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_tally_and_histogram_after_a_run_of_edits(dimension, monkeypatch):
    monkeypatch.setattr("gdaviz.model.points.BLOCK_ROWS", 512)
    monkeypatch.setattr("gdaviz.model.histogram._MANY_ROWS", 1000)
    rng, earlier = np.random.default_rng(dimension), None
    document = data.split(document_of(*clouds(0, (2000, 1500, 1500), dimension)), 0.2, seed=1)
    for _ in range(80):
        analysis = Analysis(document := nudged(rng, document), earlier)
        values, labels, count = analysis.points.values, analysis.points.fitted_labels, len(document.classes)
        decided, fitted = analysis.classifier.decide(values), labels >= 0
        assert_array_equal(analysis.tally.predicted, decided)
        expected = confusion_matrix(labels[fitted], decided[fitted], labels=range(count))
        assert_array_equal(analysis.tally.training.counts, expected)
        bins = analysis.histogram.bins
        scores = analysis.axis.scores(values).clip(bins.low, bins.high)
        for index, counts in enumerate(analysis.histogram.counts):
            assert_array_equal(
                counts, np.histogram(scores[labels == index], bins.count, (bins.low, bins.high))[0]
            )
        earlier = analysis.continuity(in_gesture=rng.random() < 0.8)
