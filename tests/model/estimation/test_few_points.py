"""The states that every class passes through as it is clicked in, and awkward columns."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import pairwise_distances_argmin

from gdaviz.model import fit
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.describing.remarks import remarks
from tests.model.samples import BLENDS, MODELS, clicks, clouds, document_of, fitted, textbook

VARIANTS = (*({"model": model} for model in MODELS), {"model": "fisher", "within": "equal"}, *BLENDS)


def said(X, y, **settings):
    document = document_of(X, y, **settings)
    return " ".join(remarks(document, fitted(X, y, **settings)))


def check_clicks(seed):
    rng = np.random.default_rng(seed)
    dimension = rng.choice([1, 2, 2, 2, 4])
    values, labels = clicks(rng, 10, rng.integers(1, 5), dimension)
    scale = 10.0 ** rng.integers(-9, 10, rng.choice([1, dimension]))
    offset = rng.choice([0, 0, 1e4, 1e9], dimension)
    values, around = (values + offset) * scale, (rng.normal(0, 5, (20, dimension)) + offset) * scale
    settings = {"divisor": rng.choice(["unbiased", "mle"]), **VARIANTS[seed % len(VARIANTS)]}
    for count in range(1, len(values) + 1):
        found = fitted(values[:count], labels[:count], **settings)
        assert_allclose(found.classifier.posteriors(np.vstack([values, around])).sum(axis=1), 1)
        for each in (*found.gaussians.values(), found.estimate.pooled.gaussian):
            Gaussian.of(each.mean, each.covariance)  # refuses what is not positive definite
        boundary = found.classifier.boundary(0, -1)
        assert np.isfinite([*boundary.W.flat, *boundary.w, boundary.w0]).all()
        assert found.axis is None or 0 < found.axis.phi < np.inf


def test_any_run_of_clicks_at_any_scale_gives_a_usable_fit():
    for seed in range(180):
        check_clicks(seed)


def check_rank(seed):
    rng = np.random.default_rng(seed)
    values, labels = clicks(rng, rng.integers(2, 12), rng.integers(2, 4))
    moved = (values + rng.choice([0, 1e3, 1e6], 2)) * 10.0 ** rng.integers(-9, 10, 2)
    before, after = fitted(values, labels), fitted(moved, labels)
    assert before.estimate.regularised == after.estimate.regularised
    assert (before.axis is None) == (after.axis is None)
    if not before.estimate.pooled.sphere:
        assert_allclose(after.classifier.posteriors(moved), before.classifier.posteriors(values), atol=1e-4)


def test_what_is_regularised_does_not_depend_on_the_units():
    for seed in range(300):
        check_rank(seed)


@pytest.mark.parametrize("settings", [{"model": "qda"}, {"model": "lda"}, {"model": "fisher", "axes": 2}])
@pytest.mark.parametrize("repeats", [1, 3])
def test_one_spot_for_each_class_gives_perpendicular_bisectors(settings, repeats):
    rng = np.random.default_rng(0)
    spots, around = rng.normal(size=(4, 2)) * [1, 5], rng.normal(0, 4, (300, 2))
    found = fit(np.tile(spots, (repeats, 1)), np.tile(np.arange(4), repeats), **settings)
    assert all(found.regularised)
    assert_array_equal(found.predict(around), pairwise_distances_argmin(around, spots))
    assert_allclose(found.covariances, [found.covariances[0, 0, 0] * np.eye(2)] * 4)


@pytest.mark.parametrize("settings", VARIANTS[:5])
@pytest.mark.parametrize("slope", [0, 1, 0.3])
def test_a_gap_with_no_spread_across_it_is_the_best_direction(settings, slope):
    along, y = np.tile(np.arange(8.0), 2), np.repeat([0, 1], 8)
    X = np.column_stack([along, slope * along + 0.5 * y])
    found = fit(X, y, **settings)
    assert_array_equal(found.predict(X), y)
    assert all(found.regularised)
    assert "regularised" in said(X, y, **settings)


@pytest.mark.parametrize("few", [[[4, 1]], [[4, 1], [5, 3]], [[4, 1], [5, 3], [6, 5]], [[4, 1]] * 5])
def test_only_the_singular_class_borrows(few):
    many, _ = clouds(0, (30,))
    X, y = np.vstack([many, few]), np.repeat([0, 1], [30, len(few)])
    scatter = len(few) * np.cov(np.transpose(few), ddof=0)
    pooled = (29 * np.cov(many.T) + scatter) / (len(X) - 2)
    found = fit(X, y)
    assert found.regularised == (False, True)
    assert_allclose(found.covariances, [np.cov(many.T), (scatter + pooled) / len(few)])
    assert "C1 needs 3 points, not on one line, for its own covariance" in said(X, y)
    assert fit(X, y, "lda").regularised == (False, False)


def test_a_needle_is_well_posed_and_gets_no_ridge():
    X = np.vstack([clouds(0, (30,))[0], [[0, 0], [1, 1], [2, 2.0001]]])
    y = np.repeat([0, 1], [30, 3])
    found = fit(X, y)
    assert found.regularised == (False, False)
    assert_allclose(found.covariances, textbook(X, y)[1], rtol=1e-13)


@pytest.mark.parametrize("settings", VARIANTS)
@pytest.mark.parametrize("value", [0, 0.1, 1e12 / 3])
def test_a_constant_column_changes_no_posterior(settings, value):
    X, y = clouds(1)
    wider = np.insert(X, 1, value, axis=1)
    expected = fit(X, y, **settings).predict_proba(X)
    assert_allclose(fit(wider, y, **settings).predict_proba(wider), expected, atol=1e-10)
    assert "f1 is constant" in said(wider, y, **settings)


@pytest.mark.parametrize("settings", VARIANTS[:5])
@pytest.mark.parametrize("weights", [(1, 0), (0.3, -7)])
def test_a_duplicated_column_changes_no_posterior(settings, weights):
    X, y = clouds(1)
    wider = np.column_stack([X, X @ weights + 100])
    found = fit(wider, y, **settings)
    assert_allclose(found.predict_proba(wider), fit(X, y, **settings).predict_proba(X), atol=1e-9)
    assert not any(found.regularised)
    assert "f2 duplicate" in said(wider, y, **settings)


@pytest.mark.parametrize("model", MODELS)
def test_more_features_than_rows(model):
    X, y = clouds(2, (5, 6), dimension=25)
    found = fit(X, y, model)
    assert_array_equal(found.predict(X), y)
    assert all(found.regularised)
    assert np.linalg.eigvalsh(found.covariances).min() > 0


@pytest.mark.parametrize("model", MODELS)
def test_one_class_is_its_gaussian(model):
    X, y = clouds(3, (20,))
    found = fit(X, y, model)
    assert found.fisher is None
    assert_allclose(found.covariances[0], np.cov(X.T))
    assert "no boundary" in said(X, y, model=model)


@pytest.mark.parametrize("model", ["lda", "fisher"])
@pytest.mark.parametrize("offset", [0, 0.1, 1e7 / 3])
def test_with_equal_means_the_priors_decide(model, offset):
    cross = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    X, y = np.vstack([0.3 * cross, 0.7 * cross]) + offset, np.repeat([0, 1], 4)
    found = fit(X, y, model, priors=[1, 3])
    assert found.fisher is None
    assert_allclose(found.predict_proba(X * 50), [[0.25, 0.75]] * 8)
    assert "the priors decide" in said(X, y, model=model)
    assert_array_equal(fit(X, y).predict(X), y)


@pytest.mark.parametrize("model", MODELS)
def test_the_same_points_in_another_order_tie_everywhere(model):
    X, y = clouds(4, (20, 20))
    X, y = np.vstack([X, X[:20][::-1]]), np.append(y, [2] * 20)
    assert set(fit(X, y, model).predict(np.random.default_rng(0).normal(0, 5, (500, 2)))) == {0, 1}


@pytest.mark.parametrize("far", [1e7, 1e9])
def test_a_far_outlier_in_one_class_leaves_the_other_its_own_covariance(far):
    values = np.random.default_rng(0).standard_normal((80, 2))
    values[0, 0] = far
    model = fit(values, np.repeat([0, 1], 40))
    assert model.regularised == (False, False)
    assert model.covariances[1] == pytest.approx(np.cov(values[40:].T))


def test_shrinking_to_a_sphere_copes_with_columns_in_wildly_different_units():
    values, labels = clouds(1)
    model = fit(values * [1e-90, 1e85], labels, "lda", shrinkage=0.5, towards="sphere")
    assert np.isfinite(model.predict_proba(values * [1e-90, 1e85])).all()
