"""Well-posed QDA, LDA and blends, against scipy and scikit-learn."""

from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import pairwise_distances_argmin, roc_auc_score
from sklearn.naive_bayes import GaussianNB

from gdaviz.model import fit
from gdaviz.model.data.points import Points
from gdaviz.model.scoring.threshold import Roc, log_ratio, threshold_at
from gdaviz.model.settings import Settings
from tests.model.samples import IRIS, MODELS, clouds, fitted, scipy_posteriors, scipy_scores, textbook


@pytest.mark.parametrize("dimension", [1, 2, 5])
@pytest.mark.parametrize("divisor", ["unbiased", "mle"])
@pytest.mark.parametrize("model", ["qda", "lda"])
def test_parameters_posteriors_and_boundaries_match_scipy(model, divisor, dimension):
    X, y = clouds(dimension, dimension=dimension)
    means, own, pooled, counts = textbook(X, y, divisor)
    covariances = own if model == "qda" else [pooled] * 3
    for priors in (None, [5, 1, 2]):
        found, weights = fit(X, y, model, priors=priors, divisor=divisor), priors or counts
        assert not any(found.regularised)
        assert_allclose(found.means, means, rtol=1e-12)
        assert_allclose(found.covariances, covariances, rtol=1e-12)
        assert_allclose(found.predict_proba(X), scipy_posteriors(X, means, covariances, weights), atol=1e-11)
        scores = scipy_scores(X, means, covariances, weights)
        for a, b in permutations(range(3), 2):
            f = found.boundary(a, b)
            assert f.W.any() == (model == "qda")
            assert_allclose(((X @ f.W) * X).sum(1) + X @ f.w + f.w0, scores[:, a] - scores[:, b], atol=1e-8)


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        ({"model": "qda"}, QuadraticDiscriminantAnalysis()),
        ({"model": "lda"}, LinearDiscriminantAnalysis()),
        (
            {"model": "lda", "shrinkage": 0.3, "towards": "sphere"},
            LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3),
        ),
        (
            {"shrinkage": 0.3, "towards": "sphere"},
            QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.3),
        ),
        ({"shrinkage": 1, "towards": "diagonal"}, GaussianNB(var_smoothing=0)),
    ],
)
def test_mle_matches_scikit_learn(options, peer):
    for X, y in (IRIS, clouds(1, dimension=3)):
        found = fit(X, y, divisor="mle", **options)
        assert_allclose(found.predict_proba(X), peer.fit(X, y).predict_proba(X), atol=1e-10)


@pytest.mark.parametrize("model", ["qda", "lda"])
def test_iris_has_its_three_well_known_errors(model):
    X, y = IRIS
    assert (np.flatnonzero(fit(X, y, model).predict(X) != y) + 1).tolist() == [71, 84, 134]


@pytest.mark.parametrize("towards", ["sphere", "diagonal"])
@pytest.mark.parametrize(("pooling", "shrinkage"), [(0.3, 0), (0, 0.6), (0.3, 0.4), (1, 0.5), (1, 0), (1, 1)])
def test_blends_pool_and_then_shrink(pooling, shrinkage, towards):
    X, y = clouds(2, dimension=3)
    means, own, pooled, counts = textbook(X, y)
    expected = []
    for mixed in (1 - pooling) * own + pooling * pooled:
        target = np.trace(mixed) / 3 * np.eye(3) if towards == "sphere" else np.diag(np.diag(mixed))
        expected.append((1 - shrinkage) * mixed + shrinkage * target)
    found = fit(X, y, pooling=pooling, shrinkage=shrinkage, towards=towards)
    assert_allclose(found.covariances, expected, atol=1e-12)
    assert_allclose(found.predict_proba(X), scipy_posteriors(X, means, expected, counts), atol=1e-11)


def test_the_far_corner_of_the_blends_is_nearest_mean():
    X, y = clouds(3)
    found = fit(X, y, priors="equal", pooling=1, shrinkage=1, towards="sphere")
    assert_array_equal(found.predict(X), pairwise_distances_argmin(X, textbook(X, y)[0]))
    assert Settings(pooling=1, shrinkage=1, towards="sphere").title == "Nearest mean"
    assert Settings(pooling=1, towards="diagonal").title == "LDA"


@pytest.mark.parametrize("model", MODELS)
def test_rescaling_and_shifting_columns_changes_no_posterior(model):
    rng = np.random.default_rng(0)
    for seed in range(15):
        X, y = clouds(seed, dimension=3)
        moved = (X + rng.choice([0, 1e3, 1e8], 3)) * 10.0 ** rng.integers(-60, 61, 3) * rng.choice([-1, 1], 3)
        found = fit(moved, y, model)
        assert not any(found.regularised)
        assert_allclose(found.predict_proba(moved), fit(X, y, model).predict_proba(X), atol=1e-5)


def test_a_prior_shifts_the_lda_boundary_without_turning_it():
    X, y = clouds(4, (30, 12))
    even, skewed = (fit(X, y, "lda", priors=priors).boundary(0, 1) for priors in ([1, 1], [9, 1]))
    assert_array_equal(even.w, skewed.w)
    assert skewed.w0 - even.w0 == pytest.approx(np.log(9))


@pytest.mark.parametrize("model", MODELS)
def test_a_threshold_moves_decisions_and_nothing_else(model):
    X, y = clouds(5, (60, 50))
    plain, wary = fit(X, y, model), fit(X, y, model, threshold=4)
    assert_array_equal(wary.predict_proba(X), plain.predict_proba(X))
    assert wary.boundary(0, 1).w0 == plain.boundary(0, 1).w0
    assert_array_equal(wary.predict(X), plain.predict_proba(X)[:, 1] > 0.2)
    assert (wary.predict(X) != plain.predict(X)).any()


def test_each_point_of_the_roc_curve_is_what_its_threshold_does():
    X, y = clouds(5, (25, 20))
    X[-1] = X[0]  # a tie between the classes
    classifier = fitted(X, y).classifier
    roc = Roc.of(Points.of(X, y), classifier)
    assert roc.area == pytest.approx(roc_auc_score(y, -log_ratio(classifier, X)))
    rates = roc.rates(roc.cuts())
    assert rates[[0, -1]].tolist() == [[0, 0], [1, 1]]
    for cut, pair in zip(roc.cuts(), rates, strict=True):
        second = fit(X, y, threshold=threshold_at(cut)).predict(X)
        assert_allclose(pair, [second[y == 0].mean(), second[y == 1].mean()])


@pytest.mark.parametrize("model", MODELS)
def test_a_tie_goes_to_the_earlier_class(model):
    assert fit([[-3], [-1], [1], [3]], list("bbaa"), model).predict([[0]]).tolist() == ["a"]


@pytest.mark.parametrize("model", MODELS)
def test_a_class_with_a_prior_of_zero_never_wins(model):
    X, y = clouds(6)
    found = fit(X, y, model, priors=[0, 1, 0])
    assert_array_equal(found.predict_proba(X), np.tile([0, 1, 0], (len(X), 1)))
    assert set(found.predict(X)) == {1}
    assert found.boundary(1, 0).w0 == np.inf


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("scale", [1e-90, 1, 1e90])
def test_far_points_get_finite_posteriors(model, scale):
    X, y = clouds(7)
    posteriors = fit(X * scale, y, model).predict_proba([[1e100, -1e100], [0, 1e99], [1e-100, 0]])
    assert_allclose(posteriors.sum(axis=1), 1)
