"""Counts that reuse the last frame's must be those of a fresh start."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gdaviz.model.analysis import Analysis
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.data.points import Points
from gdaviz.model.document import Document, named_classes
from gdaviz.model.edits import classes, options, points
from tests.model.samples import at_scores

ROWS = 90_000


def large(dimension, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.integers(-1, 3, ROWS)
    values = rng.standard_normal((ROWS, dimension)) * (1 + labels[:, None] / 4) + 1e6 + 1.5 * labels[:, None]
    return Document(Points.of(values, labels, rng.random(ROWS) < 0.1), named_classes("ABC"))


def random_edit(document, rng):
    row, where = rng.integers(len(document.points), size=1), 1e6 + 3 * rng.standard_normal(document.dimension)
    return rng.choice(
        [
            lambda: points.move(document, row, where),
            lambda: points.add(document, where, rng.integers(3)),
            lambda: points.relabel(document, row, rng.integers(3)),
            lambda: points.remove(document, row),
            lambda: classes.set_prior(document, 0, rng.uniform(0.3, 0.36)),
            lambda: options.choose_model(document, rng.choice(["qda", "lda", "fisher"])),
        ],
        p=[0.4, 0.2, 0.1, 0.1, 0.1, 0.1],
    )()


@pytest.mark.parametrize("dimension", [1, 2])
def test_any_run_of_edits_counts_as_a_fresh_start_does(dimension):
    rng, analysis = np.random.default_rng(1), Analysis(large(dimension))
    for _ in range(40):
        document = random_edit(analysis.document, rng)
        analysis = Analysis(document, analysis.carry_over(in_gesture=False))
        values, labels = document.points.values, document.points.fitted_labels
        decided = analysis.plane.rule.predict(values)
        assert_array_equal(analysis.plane.predictions.predicted, decided)
        assert analysis.plane.predictions.training.errors == np.sum((labels >= 0) & (labels != decided))
        assert analysis.plane.predictions.test.total == np.sum(
            document.points.held_out & (document.points.labels >= 0)
        )
        bins = analysis.histogram.bins
        scores = analysis.plane.axis.scores(values).clip(bins.low, bins.high)
        expected = [np.histogram(scores[labels == k], bins.count, (bins.low, bins.high))[0] for k in range(3)]
        assert_array_equal(analysis.histogram.counts, expected)


def test_moving_one_point_classifies_only_a_small_share_again(monkeypatch):
    first = Analysis(large(2))
    assert first.plane.predictions
    read, predict = [], DecisionRule.predict
    monkeypatch.setattr(
        DecisionRule, "predict", lambda self, rows: read.append(len(rows)) or predict(self, rows)
    )
    moved = points.shift(first.document, np.array([5]), np.array([0.2, 0.1]))
    assert Analysis(moved, first.carry_over(in_gesture=True)).plane.predictions
    assert 0 < sum(read) < ROWS / 2


def test_thinning_keeps_every_class_where_they_take_turns():
    every = Points.of(np.zeros((ROWS, 2)), np.arange(ROWS) % 4)
    assert np.bincount(every.thinned(ROWS // 4).labels) == pytest.approx([ROWS / 20] * 4, rel=0.05)


@pytest.mark.parametrize("seed", range(20))
def test_the_cuts_on_the_axis_are_where_its_rule_changes_its_mind(seed):
    rng = np.random.default_rng(seed)
    labels = np.arange(60) % 5
    drawn = Points.of(rng.standard_normal((60, 2)) + rng.normal(0, 1.5, (5, 2))[labels], labels)
    document = replace(Document(), points=drawn, classes=named_classes("ABCDE"))
    axis = Analysis(classes.choose_priors(document, rng.random(5) ** 4 * (np.arange(5) != seed))).plane.axis
    scores = np.linspace(-20, 20, 40_001)
    changes = scores[1:][np.diff(axis.rule.predict(at_scores(axis, scores[:, None]))) != 0]
    assert [cut for cut in axis.cuts if abs(cut) < 20] == pytest.approx(changes, abs=2e-3)
