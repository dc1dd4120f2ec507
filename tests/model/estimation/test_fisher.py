from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import eigh

from gdaviz.model import fit
from gdaviz.model.scoring.score_axis import first_component, mean_difference
from gdaviz.model.scoring.threshold import log_ratio
from tests.model.samples import IRIS, at_scores, clicks, clouds, fitted, scipy_posteriors, textbook

ANGLES = np.linspace(0, np.pi, 721)
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def assert_parallel(first, second):
    assert abs(first @ second) == pytest.approx(np.linalg.norm(first) * np.linalg.norm(second), rel=1e-12)


def test_iris_has_its_published_axes():
    fisher = fit(*IRIS).fisher
    assert_allclose(fisher.eigenvalues, [32.1919, 0.2854], atol=5e-5)
    assert_allclose(fisher.proportions, [0.9912, 0.0088], atol=5e-5)
    assert_allclose(fisher.axes[:, 0], [-0.8293776, -1.5344731, 2.2012117, 2.8104603], atol=1e-7)


@pytest.mark.parametrize("divisor", ["unbiased", "mle"])
@pytest.mark.parametrize("within", ["pooled", "equal"])
def test_two_classes_follow_the_closed_form(within, divisor):
    X, y = clouds(0, (40, 9), dimension=3)
    means, own, pooled, _ = textbook(X, y, divisor)
    spread = 2 * pooled if within == "pooled" else own.sum(axis=0)
    best = np.linalg.solve(spread, means[0] - means[1])
    fisher = fit(X, y, within=within, divisor=divisor).fisher
    assert_parallel(fisher.axes[:, 0], best)
    assert fisher.phi == pytest.approx(best @ (means[0] - means[1]))


@pytest.mark.parametrize("within", ["pooled", "equal"])
@pytest.mark.parametrize("dimension", [2, 5])
def test_axes_solve_the_generalised_eigenproblem(within, dimension):
    X, y = clouds(1, (30, 12, 20, 9), dimension)
    means, own, pooled, counts = textbook(X, y)
    if within == "pooled":
        between, spread = len(X) * np.cov(means.T, fweights=counts, ddof=0), (len(X) - 4) * pooled
    else:
        between, spread = np.cov(means.T), (pooled := own.mean(axis=0))
    values, vectors = eigh(between, spread)
    kept = min(3, dimension)
    fisher = fit(X, y, within=within, priors=[9, 1, 1, 1]).fisher
    assert_allclose(fisher.eigenvalues, values[::-1][:kept])
    assert fisher.phi == pytest.approx(values[-1])
    for axis, vector in zip(fisher.axes.T, vectors.T[::-1], strict=False):
        assert_parallel(axis, vector)
    assert_allclose(fisher.axes.T @ pooled @ fisher.axes, np.eye(kept), atol=1e-12)
    assert (means[0] @ fisher.axes < means[-1] @ fisher.axes).all()


def check_no_better_angle(seed):
    rng = np.random.default_rng(seed)
    X, y = clicks(rng, rng.integers(2, 20), rng.integers(2, 5))
    for within in ("pooled", "equal"):
        if fisher := fitted(X, y, within=within).estimate.fisher:
            assert np.divide(*fisher.phi_terms(DIRECTIONS)).max() <= fisher.phi * (1 + 1e-6)


def test_no_angle_beats_fishers_even_with_few_points():
    for seed in range(300):
        check_no_better_angle(seed)


@pytest.mark.parametrize("within", ["pooled", "equal"])
@pytest.mark.parametrize("axes", [1, 2])
def test_the_fisher_model_is_lda_on_the_scores(within, axes):
    X, y = clouds(2, (30, 12, 20, 9), dimension=4)
    found = fit(X, y, "fisher", axes=axes, within=within)
    scores = X @ found.fisher.axes[:, :axes]
    means, own, pooled, counts = textbook(scores, y)
    shared = pooled if within == "pooled" else own.mean(axis=0)
    assert_allclose(found.predict_proba(X), scipy_posteriors(scores, means, [shared] * 4, counts), atol=1e-11)


@pytest.mark.parametrize("counts", [(30, 10), (30, 12, 20)])
def test_with_all_its_axes_it_is_lda(counts):
    X, y = clouds(3, counts, dimension=4)
    fisher, lda = fit(X, y, "fisher", axes=len(counts) - 1), fit(X, y, "lda")
    assert_allclose(fisher.predict_proba(X), lda.predict_proba(X), atol=1e-12)
    assert_allclose(fisher.boundary(0, 1).w, lda.boundary(0, 1).w)


@pytest.mark.parametrize("model", ["qda", "lda"])
def test_the_other_models_ignore_the_within_setting(model):
    X, y = clouds(4)
    assert_array_equal(fit(X, y, model, within="equal").predict_proba(X), fit(X, y, model).predict_proba(X))


def test_means_on_a_line_have_one_axis():
    cloud = clouds(5, (10,))[0]
    X = np.vstack([cloud + step * np.array([0.1, 0.7]) for step in range(3)])
    assert fit(X, np.repeat([0, 1, 2], 10)).fisher.axes.shape == (2, 1)


@pytest.mark.parametrize("model", ["qda", "fisher"])
def test_an_axis_turned_by_hand_is_lda_along_it(model):
    X, y = clouds(6, (30, 14))
    axis = replace(fitted(X, y, model=model, threshold=2), direction=(0.6, 0.8)).axis
    along = X @ [[0.6], [0.8]]
    means, _, pooled, counts = textbook(along, y)
    assert_allclose(axis.phi_terms, [np.ptp(means) ** 2, 2 * pooled.item()])
    assert_allclose(axis.rule.classifier.posteriors(X), scipy_posteriors(along, means, [pooled] * 2, counts))
    assert_allclose([axis.log_ratio(score) for score in axis.scores(X)], log_ratio(axis.rule.classifier, X))


def test_the_directions_to_snap_to():
    X, y = clouds(7, (30, 14))
    assert_parallel(mean_difference(fitted(X, y).estimate), X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0))
    assert_parallel(first_component(fitted(X, y).estimate), np.linalg.svd(X - X.mean(axis=0))[2][0])


def test_the_cuts_are_where_the_decision_changes():
    scores = np.linspace(-40, 40, 8001)[:, None] + 1e-3
    for seed in range(40):
        X, y = clouds(seed, (9, 12, 5, 20), gap=2)
        axis = fitted(X, y, [seed % 2, 1, 0.1, 3], model="fisher").axis
        changes = scores[1:][np.diff(axis.rule.predict(at_scores(axis, scores))) != 0, 0]
        assert_allclose([cut for cut in axis.cuts if abs(cut) < 40], changes, atol=0.01)


def test_no_cut_parts_a_class_from_its_own_points_in_another_order():
    for seed in range(10):
        X, y = clouds(seed, (20, 20))
        assert len(fitted(np.vstack([X, X[:20][::-1]]), np.append(y, [2] * 20)).axis.cuts) == 1
