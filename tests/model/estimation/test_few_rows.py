"""Too few rows for many features: a stand-in must also predict well."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.datasets import load_breast_cancer, load_digits, load_wine

from gdaviz.model import fit
from tests.model.estimation.test_few_points import said
from tests.model.samples import IRIS, MODELS, clouds, fitted, textbook


def peer_shrinkage(X, y):
    residuals = X - textbook(X, y)[0][y]
    return ledoit_wolf_shrinkage(residuals / residuals.std(axis=0), assume_centered=True)


def stand_in(X, y):
    pooled, amount = textbook(X, y)[2], peer_shrinkage(X, y)
    return (1 - amount) * pooled + amount * np.diag(np.diag(pooled))


@pytest.mark.parametrize("data", [IRIS, clouds(0, (5, 6), 25), clouds(1, (200, 90), 7)])
def test_automatic_shrinkage_is_ledoit_and_wolfs(data):
    amount = fitted(*data, shrinkage="auto").estimate.shrinkage
    assert amount == pytest.approx(peer_shrinkage(*data))
    assert_allclose(fit(*data, shrinkage="auto").covariances, fit(*data, shrinkage=amount).covariances)


def test_a_short_table_gets_the_shrunk_pooled_covariance():
    X, y = clouds(0, (5, 6, 4), 25)
    assert_allclose(fit(X, y, "lda").covariances[0], stand_in(X, y), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("counts", [(5, 6), (5, 60)])
def test_beside_a_singular_class_every_class_borrows_as_many_rows_as_features_less_one(counts):
    X, y = clouds(1, counts, 12)
    own, found = textbook(X, y)[1], fit(X, y)
    assert_allclose(found.covariances[0], (4 * own[0] + 11 * stand_in(X, y)) / 15, rtol=1e-9, atol=1e-12)
    assert found.regularised == (True, True)
    rows = counts[1]
    assert_allclose(
        found.covariances[1], ((rows - 1) * own[1] + 11 * stand_in(X, y)) / (rows + 10), atol=1e-12
    )


@pytest.mark.parametrize(
    ("load", "each", "model", "most"),
    [
        (load_wine, 5, "qda", 0.1),
        (load_wine, 5, "lda", 0.1),
        (load_breast_cancer, 16, "qda", 0.1),
        (load_digits, 5, "qda", 0.21),
        (load_digits, 5, "lda", 0.21),
    ],
)
def test_few_real_rows_predict_well(load, each, model, most):
    (X, y), rng, errors = load(return_X_y=True), np.random.default_rng(0), []
    for _ in range(8):
        rows = np.concatenate([rng.permutation(np.flatnonzero(y == k))[:each] for k in np.unique(y)])
        errors.append(np.delete(fit(X[rows], y[rows], model).predict(X) != y, rows).mean())
    assert np.mean(errors) < most


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("counts", [(4, 5), (4, 40)])
def test_units_and_constant_or_repeated_columns_change_no_posterior(model, counts):
    X, y = clouds(2, counts, 10, gap=0.2)
    around = np.random.default_rng(0).normal(size=(20, 10))

    def widened(values):
        repeats = [3 - 2 * values[:, 1]] if sum(counts) > 12 else []  # in a short table, every column counts
        return np.column_stack([values * np.logspace(-4, 5, 10), np.full(len(values), 7), *repeats])

    expected = fit(X, y, model).predict_proba(around)
    assert_allclose(fit(widened(X), y, model).predict_proba(widened(around)), expected, atol=1e-7)


@pytest.mark.parametrize("flags", [False, True])
def test_fishers_axes_do_not_depend_on_the_order_of_the_rows(flags):
    X, y = clouds(3, (5, 5, 5, 5), 40)
    X = np.column_stack([X, np.eye(4)[y, :3]]) if flags else X
    order = np.random.default_rng(0).permutation(len(y))
    assert_allclose(fit(X[order], y[order]).fisher.axes, fit(X, y).fisher.axes, atol=1e-6)


def test_the_default_target_is_blind_to_units():
    X, y = load_wine(return_X_y=True)
    assert (fit(X, y, shrinkage=0.1).predict(X) != y).sum() <= 1


def test_notes_name_the_real_cause():
    assert "200 features needs 201 rows" in said(*clouds(4, (30, 33), 200))
    X, y = clouds(4, (600, 600), 20)
    X[y == 0, 3] = 0
    assert "In class C0, f3 never varies" in said(X, y) and "needs" not in said(X, y)
    X[y == 0, 3] = X[y == 0, 4] + X[y == 0, 5]
    assert "In class C0, some features determine one another" in said(X, y)


def test_a_well_posed_fit_on_few_rows_stays_exact_and_says_so():
    X, y = clouds(5, (9, 40), 8)
    assert_allclose(fit(X, y).covariances, textbook(X, y)[1])
    assert "C0, the covariance has under 16 rows for 8 features" in said(
        X, y
    ) and "automatic shrinkage" in said(X, y)
    assert not said(X, y, model="lda") and not said(*clouds(5, (3, 3)))
