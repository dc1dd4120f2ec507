"""Planes and reductions of many features, and that no held-out row shapes them."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA

from gdaviz.model import InputError
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.limits import MAX_FIT_FEATURES
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import Plane, principal_components
from gdaviz.model.document import plain_schema
from gdaviz.model.edits import data, points
from gdaviz.model.edits.following import with_table
from tests.model.samples import IRIS, clouds, document_of, textbook


def noise(seed, rows=40):
    return np.random.default_rng(seed).normal(size=(rows, 30)), np.arange(rows) % 2


def reduced(document, kind, count):
    return data.reduce(document, data.first_axes(document, kind, count, standardise=True))


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("labelled", [False, True])
def test_principal_components_match_scikit_learn(standardise, labelled):
    X, y = load_wine(return_X_y=True)
    peer = PCA(svd_solver="full")
    scores = peer.fit_transform(X / X.std(axis=0, ddof=1) if standardise else X)
    found = principal_components(Points.of(X, y if labelled else -1), standardise)
    assert_allclose(found.apply(X), scores, atol=1e-7)
    assert_allclose(found.axes.T * found.scale, peer.components_, atol=1e-7)
    assert_allclose(found.shares, peer.explained_variance_ratio_)


def test_data_too_wide_to_fit_can_be_reduced():
    X = np.random.default_rng(0).normal(size=(MAX_FIT_FEATURES + 2, MAX_FIT_FEATURES + 1))
    document = document_of(X, np.arange(len(X)) % 2)
    with pytest.raises(InputError, match="principal components"):
        data.first_axes(document, "fisher", 1, True)
    expected = PCA(3, svd_solver="full").fit_transform(X / X.std(axis=0, ddof=1))
    assert_allclose(reduced(document, "pca", 3).points.values, expected, atol=1e-9)


def test_the_plane_has_its_own_model_beside_the_full_one():
    sepals = Analysis(data.choose_plane(document_of(*IRIS), Plane("features")))
    assert (sepals.plane.predictions.training.errors, sepals.full.predictions.training.errors) == (30, 3)


def test_ldas_decisions_survive_on_the_fisher_plane():
    analysis = Analysis(document_of(*IRIS, model="lda"))
    assert_array_equal(analysis.plane.predictions.predicted, analysis.full.predictions.predicted)
    assert analysis.axis_titles[0] == "Fisher axis 1 (99.1% of the separation)"


@pytest.mark.parametrize("units", [1, (1e-9, 1, 1e9, 5)])
def test_with_one_fisher_axis_the_second_is_what_is_left(units):
    X, y = clouds(0, (30, 20), dimension=4)
    plane = Analysis(document_of(X * units, y)).plane.points.values
    assert_allclose(textbook(plane, y)[2], np.eye(2), atol=1e-9)
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    left = standard - plane[:, :1] @ np.linalg.lstsq(plane[:, :1], standard)[0]
    assert abs(np.corrcoef(PCA(1).fit_transform(left)[:, 0], plane[:, 1])[0, 1]) == pytest.approx(1)


@pytest.mark.parametrize("kind", ["fisher", "pca"])
def test_test_rows_shape_no_plane(kind):
    document = data.choose_plane(data.split(document_of(*IRIS), 0.3, 1), Plane(kind))
    moved = points.shift(document, np.flatnonzero(document.points.held_out), np.array([5, 0, -9, 2]))
    assert_array_equal(Analysis(moved).projection.axes, Analysis(document).projection.axes)


def test_leave_one_out_refits_fishers_axis_and_finds_nothing_in_noise():
    errors = []
    for seed in range(4):
        document = document_of(*noise(seed), model="fisher")
        errors.append(Analysis(document).evaluation.run().leave_one_out.confusion.errors / 40)
    assert np.mean(errors) > 0.35


def test_a_reduction_of_noise_flatters_no_held_out_figure():
    document = reduced(document_of(*noise(0), model="lda"), "fisher", 1)
    assert Analysis(document).plane.predictions.training.errors <= 4
    exported = replace(document, reduction=None, schema=plain_schema(document.features, "class"))
    for seen in (document, exported):
        found = Analysis(seen).evaluation.run()
        assert all("Fisher scores" in reason for reason in (found.leave_one_out, found.wilks, found.box_m))
    with pytest.raises(InputError, match="reduce afterwards"):
        data.split(document, 0.3, 1)
    tested = data.add_test_rows(document, with_table(document_of(*noise(1, 400))).table)
    assert Analysis(tested).plane.predictions.test.errors / 400 == pytest.approx(0.5, abs=0.08)


def test_later_rows_pass_through_every_earlier_reduction():
    X, y = load_wine(return_X_y=True)
    document = reduced(reduced(document_of(X, y), "pca", 6), "fisher", 2)
    tested = data.add_test_rows(document, with_table(document_of(X, y)).table)
    assert_allclose(tested.points.values[len(X) :], document.points.values, atol=1e-9)


@pytest.mark.parametrize("names", [["Fisher.axis.1"], ["fisher_axis_1"], ["LD1"]])
def test_fisher_scores_are_known_by_other_spellings_and_after_a_further_reduction(names):
    document = replace(document_of(*clouds(0, (9, 9), 1)), schema=plain_schema(names, "class"))
    assert document.why_seen and reduced(document, "pca", 1).why_seen
    assert not replace(document, schema=plain_schema(["LD50"], "class")).why_seen


def test_principal_components_are_judged_alike_in_a_scene_and_as_exported_scores():
    document = reduced(document_of(*noise(0), model="lda"), "pca", 3)
    exported = replace(document, reduction=None, schema=plain_schema(document.features, "class"))
    kept, read = (Analysis(each).evaluation.run() for each in (document, exported))
    assert kept.leave_one_out.confusion.errors == read.leave_one_out.confusion.errors >= 12
    assert kept.wilks == read.wilks


def test_the_fisher_plane_of_two_rows_takes_units_of_any_size():
    values = np.array([[0, 1, 0], [2, 0, 2]]) * [1e85, 1e85, 1e-90]
    document = replace(document_of(values, [0, 1]), plane=Plane("fisher"))
    assert np.isfinite(Analysis(document).plane.points.values).all()
