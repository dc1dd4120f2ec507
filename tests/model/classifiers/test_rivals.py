"""The rival classifiers, against scikit-learn, linear programs and brute force."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from scipy.stats import norm
from sklearn.linear_model import LinearRegression
from sklearn.linear_model import LogisticRegression as Oracle
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.preprocessing import StandardScaler

from gdaviz.model import InputError, fit
from gdaviz.model.classifiers.logistic import RIDGE, logistic_regression
from gdaviz.model.classifiers.neighbours import nearest_neighbours
from gdaviz.model.classifiers.parts import Naming
from gdaviz.model.data.points import Points
from gdaviz.model.estimation import newton as likelihood
from tests.model.samples import IRIS, clicks, clouds, fitted

RIVALS = ("logistic", "least-squares", "knn")


@pytest.mark.parametrize("counts", [(60, 35), (50, 40, 30, 20)])
def test_logistic_regression_is_the_maximum_likelihood_fit(counts):
    X, y = clouds(0, counts, dimension=3, gap=0.5)
    model, oracle = fit(X, y, "logistic"), Oracle(C=np.inf, solver="newton-cg", tol=1e-12).fit(X, y)
    table = np.column_stack([oracle.intercept_, oracle.coef_])
    assert not model.logistic.separated
    assert_allclose(
        model.logistic.coefficients, table if len(counts) == 2 else (table - table[0])[1:], atol=1e-7
    )
    assert_allclose(model.predict_proba(X), oracle.predict_proba(X), atol=1e-8)
    assert model.logistic.deviance == pytest.approx(
        -2 * oracle.predict_log_proba(X)[np.arange(len(y)), y].sum()
    )


def test_a_two_by_two_table_has_its_textbook_coefficients_and_errors():
    a, b, c, d = 30, 10, 12, 28
    X, y = np.repeat([[0.0], [0], [1], [1]], (a, b, c, d), axis=0), np.repeat([0, 1, 0, 1], (a, b, c, d))
    table, _ = fitted(X, y, model="logistic").classifier.parameters(Naming("AB", "x")).tables
    values, errors, _, p = table.columns.values()
    assert_allclose(values, np.log([b / a, a * d / (b * c)]))
    assert_allclose(errors, np.sqrt([1 / a + 1 / b, 1 / a + 1 / b + 1 / c + 1 / d]))
    assert p[1] == pytest.approx(2 * norm.sf(values[1] / errors[1]))


def test_multinomial_errors_are_those_of_the_inverse_information():
    X, y = clouds(1, (40, 30, 30), gap=0.5)
    model, design = fit(X, y, "logistic"), np.column_stack([np.ones(len(X)), X])
    information = sum(
        np.kron(np.diag(p) - np.outer(p, p), np.outer(x, x))
        for p, x in zip(model.predict_proba(X)[:, 1:], design, strict=True)
    )
    assert_allclose(model.logistic.standard_errors.ravel(), np.sqrt(np.linalg.inv(information).diagonal()))


def is_separable(X, y):
    """Whether some coefficients put no row behind any other class, and some row ahead."""
    design, corners = np.column_stack([np.ones(len(X)), X]), np.eye(y.max() + 1)
    margins = np.array(
        [np.kron(corners[k] - other, x) for x, k in zip(design, y, strict=True) for other in corners]
    )
    return -linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1)).fun > 1e-6


def test_separation_is_found_exactly_where_a_linear_program_finds_it():
    rng, found = np.random.default_rng(0), []
    for trial in range(150):
        classes, dimension = rng.integers(2, 5), rng.integers(1, 4)
        y = np.arange(rng.integers(classes, 40)) % classes
        X = rng.normal(size=(len(y), dimension)) + rng.normal(size=(classes, dimension))[y] * rng.choice(
            [0, 1, 3]
        )
        X = X.round() if trial % 3 == 0 else X
        found.append(fit(X, y, "logistic").logistic.separated)
        assert found[-1] == is_separable(X, y)
    assert 30 < sum(found) < 120


@pytest.mark.parametrize("rows", [slice(100), slice(150)])
def test_separated_classes_get_the_stated_ridge_and_no_errors(rows):
    X, y = (each[rows] for each in IRIS)
    model, Z = fit(X, y, "logistic"), StandardScaler().fit_transform(X)
    assert model.logistic.separated and model.logistic.standard_errors is None
    oracle = Oracle(C=1 / RIDGE, solver="newton-cg", tol=1e-12).fit(Z, y)
    assert_allclose(model.predict_proba(X), oracle.predict_proba(Z), atol=1e-7)


@pytest.mark.parametrize("gap", [0.4, 3])
def test_conjugate_gradients_find_the_same_fit(monkeypatch, gap):
    X, y = clouds(2, (80, 70, 60), dimension=5, gap=gap)
    direct = fit(X, y, "logistic")
    monkeypatch.setattr(likelihood, "_MOST_DIRECT_WORK", 0)
    iterated = fit(X, y, "logistic")
    assert iterated.logistic.separated == direct.logistic.separated == (gap > 1)
    assert_allclose(iterated.predict_proba(X), direct.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize(
    "build", [logistic_regression, lambda p, earlier=None: nearest_neighbours(p, 3, False, earlier)]
)
def test_starting_from_the_last_fit_changes_nothing(build):
    rng = np.random.default_rng(3)
    points, places = Points.of(*clouds(3, (9, 8, 7), gap=2)), rng.integers(-8, 9, (400, 2)) / 2
    last = build(points)
    for _ in range(80):
        row, place, label = rng.integers(len(points), size=1), rng.integers(-8, 9, 2) / 2, rng.integers(3)
        edited = points.with_values(row, place), points.appended(place, label), points.without(row)
        points = (*edited, points.with_labels(row, label))[rng.integers(4)]
        last = build(points, last)
        assert_allclose(last.posteriors(places), build(points).posteriors(places), atol=1e-7)


@pytest.mark.parametrize("model", ["logistic", "least-squares"])
def test_units_offsets_and_idle_columns_change_no_score(model):
    X, y = clouds(4, dimension=3, gap=0.6)
    awkward = np.column_stack([X * [1e-6, 1, 1e7] + [0, 1e6, 0], np.full(len(X), 3.0), X[:, 0]])
    plain, other = fit(X, y, model), fit(awkward, y, model)
    assert_allclose(other.scores(awkward), plain.scores(X), atol=1e-6)
    if model == "logistic":
        assert np.isnan(other.logistic.standard_errors[0]).tolist() == [False, True, False, False, True, True]


def test_least_squares_regresses_the_indicators_and_masks_the_middle_class():
    X, y = IRIS
    model = fit(X, y, "least-squares")
    assert_allclose(model.scores(X), LinearRegression().fit(X, np.eye(3)[y]).predict(X), atol=1e-12)
    assert np.bincount(model.predict(X)[y == 1]).tolist() == [0, 34, 16]
    with pytest.raises(InputError, match="no posteriors"):
        model.predict_proba(X)


@pytest.mark.parametrize(
    "options", [{"priors": "equal"}, {"cutoff": 0.2}, {"reject": 0.8}, {"costs": [[0, 1], [2, 0]]}]
)
def test_least_squares_refuses_what_needs_posteriors(options):
    with pytest.raises(InputError, match="Least squares"):
        fit(*clouds(0, (9, 9)), "least-squares", **options)


@pytest.mark.parametrize(
    ("dimension", "standardise"), [(1, False), (2, False), (5, True), (30, False), (30, True)]
)
def test_neighbours_vote_as_scikit_learn_s_do(dimension, standardise):
    (X, y), (new, _) = clouds(5, dimension=dimension), clouds(6, dimension=dimension)
    X, new = (each * np.geomspace(1, 50, dimension) + 1e4 for each in (X, new))
    scale = X.std(axis=0) if standardise else 1
    expected = KNeighborsClassifier(7, algorithm="kd_tree").fit(X / scale, y).predict_proba(new / scale)
    assert_allclose(
        fit(X, y, "knn", neighbours=7, standardise=standardise).predict_proba(new), expected, atol=1e-14
    )


@pytest.mark.parametrize("dimension", [1, 2, 15])
@pytest.mark.parametrize("count", [1, 4, 30])
def test_every_row_that_ties_votes_and_the_earlier_class_wins_a_tie_of_votes(dimension, count):
    rng = np.random.default_rng(count)
    whole, y = rng.integers(0, 3, (300, dimension)), rng.integers(3, size=300)
    squares = np.square(whole[:60, None] - whole).sum(axis=2)
    votes = np.array([np.bincount(y[row <= np.sort(row)[count - 1]], minlength=3) for row in squares])
    X = 5.1 + whole / 10  # in tenths, equal distances differ by rounding
    model = fit(X, y, "knn", neighbours=count)
    assert_allclose(model.predict_proba(X[:60]), votes / votes.sum(axis=1, keepdims=True), atol=1e-14)
    assert_array_equal(model.predict(X[:60]), votes.argmax(axis=1))


def test_votes_that_just_reach_a_level_are_not_lost_to_rounding():
    X, y = np.arange(10.0)[:, None], [0] * 7 + [1] * 3
    assert fit(X, y, "knn", neighbours=10, cutoff=0.3).predict([[0]]).tolist() == [0]
    assert fit(X, y, "knn", neighbours=10, cutoff=0.29).predict([[0]]).tolist() == [1]
    assert fit(X, y, "knn", neighbours=99, reject=0.7).predict([[0]]).tolist() == [0]
    assert fit(X, y, "knn", neighbours=99, reject=0.71).predict([[0]]).tolist() == [None]


@pytest.mark.parametrize("model", ["logistic", "knn"])
@pytest.mark.parametrize("priors", [(0.1, 0.2, 0.7), (0, 0.5, 0.5)])
def test_chosen_priors_reweight_the_posteriors(model, priors):
    X, y = clouds(7, gap=0.3)
    weighed = fit(X, y, model).predict_proba(X) * priors / np.bincount(y)
    found, some = fit(X, y, model, priors=priors).predict_proba(X), weighed.sum(axis=1) > 0
    assert_allclose(found[some], weighed[some] / weighed[some].sum(axis=1, keepdims=True), atol=1e-12)
    assert_allclose(found.sum(axis=1), 1)


def test_naive_bayes_and_the_nearest_mean_are_models_too():
    X, y = clouds(8, dimension=3)
    assert_allclose(
        fit(X, y, "naive-bayes", divisor="mle").predict_proba(X),
        GaussianNB(var_smoothing=0).fit(X, y).predict_proba(X),
        atol=1e-10,
    )
    assert_array_equal(fit(X, y, "nearest-mean").predict(X), NearestCentroid().fit(X, y).predict(X))


@pytest.mark.parametrize("model", RIVALS)
def test_every_state_of_clicking_has_an_answer(model):
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X, y = clicks(rng, rng.integers(1, 9), rng.integers(1, 4), rng.integers(1, 4))
        found = fit(X, y, model, standardise=bool(seed % 2))
        assert np.isfinite(found.scores(X + 1)).all() and set(found.predict(X)) <= set(y)


@pytest.mark.parametrize("model", ["logistic", "least-squares"])
def test_symmetric_clicks_draw_no_boundary_out_of_rounding(model):
    X = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]]) * 0.3 + [0.1, 0.7]
    line = fit(X, [0, 0, 1, 1], model).boundary(0, 1)
    assert (line.w.tolist(), line.w0) == ([0, 0], 0)
