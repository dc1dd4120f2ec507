"""Choosing other columns of a table keeps what was done to its rows and classes."""

from dataclasses import replace

import numpy as np
from numpy.testing import assert_array_equal

from gdaviz.model.data.dataset import Dataset, Schema, SourceColumn
from gdaviz.model.edits import classes, columns, data, points

TABLE = np.random.default_rng(0).normal(size=(12, 3))
TABLE[4, 2] = np.nan


def read(*positions, label="class"):
    schema = Schema(tuple(SourceColumn("abc"[at], at) for at in positions), SourceColumn(label, 3), 5)
    usable = np.flatnonzero(~np.isnan(TABLE[:, positions]).any(axis=1))
    labels = usable % 2 if label == "class" else usable // 6
    return data.document_from(
        Dataset(schema, TABLE[np.ix_(usable, positions)], labels, ("u", "v"), usable + 1, 12)
    )


def edited():
    document = classes.set_prior(classes.rename(data.split(read(0, 1), 0.3, 1), 0, "v2"), 0, 0.9)
    document = points.move(points.relabel(document, np.array([0]), 1), np.array([2]), [7, 8])
    return points.add(points.remove(document, np.array([11])), [1, 2], -1)


def test_the_split_the_names_the_priors_and_each_edit_survive_a_new_feature():
    before = edited()
    after = columns.choose(before, read(0, 1), read(0, 1, 2))
    assert after.points.rows.tolist() == [1, 2, 3, 4, 6, 7, 8, 9, 10, 11]
    kept = before.points.take(after.points.rows - 1)
    assert_array_equal(after.points.values, np.column_stack([kept.values, TABLE[kept.rows - 1, 2]]))
    assert_array_equal(after.points.labels, kept.labels)
    assert_array_equal(after.points.held_out, kept.held_out)
    assert (after.classes, after.chosen_priors) == (before.classes, True)
    assert "Left out 1 added row" in after.notes[0]


def test_a_typed_row_survives_fewer_features():
    after = columns.choose(edited(), read(0, 1), read(1))
    assert (after.points.rows[-1], after.points.values[-1].tolist(), after.points.labels[-1]) == (13, [2], -1)


def test_a_row_that_becomes_usable_joins_its_renamed_class():
    swapped = classes.rename(classes.rename(read(0, 2), 1, "w"), 0, "v")
    after = columns.choose(swapped, read(0, 2), read(0))
    assert [after.classes[label].name for label in after.points.labels] == ["v", "w"] * 6


def test_another_label_brings_its_own_classes_and_keeps_the_split():
    before = replace(edited(), notes=())
    after = columns.choose(before, read(0, 1), read(0, 1, label="site"))
    assert [each.name for each in after.classes] == ["u", "v"]
    assert after.points.labels.tolist() == [0] * 6 + [1] * 5 + [-1]
    assert_array_equal(after.points.held_out, before.points.held_out)
