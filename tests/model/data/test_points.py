"""Rows in blocks, against plain arrays."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

from gdaviz.model import InputError
from gdaviz.model.data.points import BLOCK_ROWS, Points
from gdaviz.model.document import Document
from gdaviz.model.edits.snapshot import Snapshot


def edited(rng, points, values, labels, held):
    """One random edit, made both ways."""
    chosen = np.flatnonzero(rng.random(len(values)) < rng.choice([0, 0.05, 0.4, 1], p=[0.1, 0.5, 0.35, 0.05]))
    values, labels, held, label = values.copy(), labels.copy(), held.copy(), rng.integers(-1, 3)
    match rng.integers(7):
        case 0:
            values[chosen] = rng.normal(size=(len(chosen), 2))
            points = points.with_values(chosen, values[chosen])
        case 1:
            labels[chosen], points = label, points.with_labels(chosen, label)
        case 2:
            held[chosen], points = label > 1, points.with_held_out(chosen, label > 1)
        case 3:
            points = points.without(chosen)
            values, labels, held = (np.delete(array, chosen, axis=0) for array in (values, labels, held))
        case 4:
            values[labels == label] = (values[labels == label] - 1) * [2, -0.5] + 3
            points = points.with_class_mapped(label, np.ones(2), np.full(2, 3), np.diag([2, -0.5]))
        case _:
            new = rng.normal(size=(rng.integers(20), 2))
            points, values = points.appended(new, label), np.vstack([values, new])
            labels, held = (
                np.append(labels, np.full(len(new), label)),
                np.append(held, np.zeros(len(new), bool)),
            )
    assert_array_equal(points.take(chosen[chosen < len(values)]).values, values[chosen[chosen < len(values)]])
    return points, values, labels, held


@pytest.mark.parametrize("seed", range(4))
def test_after_any_run_of_edits_the_moments_are_those_of_a_fresh_start(seed, monkeypatch):
    monkeypatch.setattr("gdaviz.model.data.points.BLOCK_ROWS", 8)
    rng, history = np.random.default_rng(seed), []
    state = Points(2), np.empty((0, 2)), np.empty(0, int), np.empty(0, bool)
    for _ in range(120):
        history.append(state := edited(rng, *state))
        points, values, labels, held = state
        assert len(points) == len(values)
        assert (np.diff(points.rows) > 0).all()
        fresh = Points.of(values, labels, held).moments
        assert list(points.moments) == sorted(set(labels[~held]) - {-1})
        for index, moments in points.moments.items():
            assert_array_equal(moments.mean, fresh[index].mean)
            assert_array_equal(moments.scatter, fresh[index].scatter)
            rows = values[(labels == index) & ~held]
            assert_allclose(moments.scatter, len(rows) * np.cov(rows.T, ddof=0), atol=1e-9)
    for points, values, labels, held in history:
        assert_array_equal(points.values, values)
        assert_array_equal(points.labels, labels)
        assert_array_equal(points.held_out, held)


def test_an_edit_shares_the_blocks_that_it_does_not_touch():
    values = np.random.default_rng(0).normal(size=(3 * BLOCK_ROWS, 2)) + 1e9
    before = Points.of(values, 0)
    after = before.with_values(np.array([BLOCK_ROWS - 1, BLOCK_ROWS]), [1e9, 1e9])
    assert [a is b for a, b in zip(before.blocks, after.blocks, strict=True)] == [False, False, True]
    assert before.appended([0, 0], 1).blocks[:3] == before.blocks
    assert_allclose(before.moments[0].scatter / (len(values) - 1), np.cov(values.T - 1e9), atol=1e-8)
    assert_array_equal(before.bounds, [values.min(axis=0), values.max(axis=0)])


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e101])
def test_coordinates_that_are_not_ordinary_numbers_are_refused(value):
    with pytest.raises(InputError, match="Coordinates"):
        Points(2).appended([0, value], 0)


@pytest.mark.parametrize("seed", range(4))
def test_snapshots_bring_back_every_earlier_version_to_the_last_bit(seed, monkeypatch):
    for module in ("data.points", "edits.snapshot"):
        monkeypatch.setattr(f"gdaviz.model.{module}.BLOCK_ROWS", 8)
    rng, history = np.random.default_rng(seed), []
    state = Points(2), np.empty((0, 2)), np.empty(0, int), np.empty(0, bool)
    for _ in range(150):
        before, state = state[0], edited(rng, *state)
        snapshot = Snapshot(Document(before), Document(state[0]))
        history.append((snapshot, [[array.copy() for array in block.arrays] for block in before.blocks]))
    document = Document(state[0])
    for snapshot, blocks in reversed(history):
        document = snapshot.restore(document)
        assert_equal([list(block.arrays) for block in document.points.blocks], blocks)
