"""Leave-one-out, Wilks' Λ, Box's M, and the error against a known truth."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import chi2, norm
from sklearn.metrics import confusion_matrix

from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.edits import classes, data
from gdaviz.model.evaluation.leave_one_out import MOST_REFITS
from gdaviz.model.evaluation.simulation import Simulation
from gdaviz.model.evaluation.truth import bayes_error, true_outcome
from gdaviz.model.samples.generators import CASES
from gdaviz.model.settings import Settings
from tests.model.samples import BLENDS, IRIS, MODELS, clicks, clouds, document_of, fitted, textbook


def judged(document):
    return Analysis(document).evaluation.run()


def refitted(X, y, weights, **settings):
    """Each row's class from a fit without it, and whether that was more than a tie."""
    decided, clear = [], []
    for row in range(len(X)):
        rest = np.delete(y, row)
        priors = [weights[k] for k in np.unique(rest)]
        rule = fitted(np.delete(X, row, axis=0), rest, priors, **settings).rule
        scores = np.sort(rule.classifier.scores(X[[row]])[:, 0] - rule.decision_offsets)
        decided.append(rule.predict(X[[row]])[0])
        clear.append(len(scores) == 1 or scores[-1] - scores[-2] > 1e-6)
    return np.array(decided), np.array(clear)


@pytest.mark.parametrize(
    "settings",
    [
        *({"model": model, "divisor": divisor} for model in MODELS for divisor in ("unbiased", "mle")),
        {"model": "fisher", "axes": 2},
        {"model": "fisher", "axes": 2, "within": "equal"},
        *BLENDS,
    ],
)
def test_leave_one_out_equals_refitting(settings):
    X, y = clouds(0, (16, 10, 6), dimension=3, gap=0.5)
    document = classes.choose_priors(document_of(X, y, **settings), [1, 2, 3])
    assert_array_equal(judged(document).leave_one_out.decisions, refitted(X, y, [1, 2, 3], **settings)[0])


def check_left_out_clicks(seed):
    rng = np.random.default_rng(seed)
    X, y = clicks(rng, rng.integers(3, 14), rng.integers(2, 4), rng.integers(1, 4))
    settings = {"model": MODELS[seed % 3], "divisor": rng.choice(["unbiased", "mle"])}
    if len(set(y)) > 1:
        settings["threshold"] = 3.0 if len(set(y)) == 2 else 1.0
        expected, clear = refitted(X, y, np.bincount(y), **settings)
        found, whole = (
            judged(document_of(X, y, **settings)),
            fitted(X, y, **settings).estimate.rests_on_stand_in,
        )
        folds = (fitted(np.delete(X, row, axis=0), np.delete(y, row), **settings) for row in range(len(X)))
        if isinstance(found.leave_one_out, str):
            assert not whole and any(fold.estimate.rests_on_stand_in for fold in folds)
            assert "another kind of model" in found.leave_one_out
        else:
            assert_array_equal(found.leave_one_out.decisions[clear], expected[clear])


def test_leave_one_out_equals_refitting_with_few_points():
    for seed in range(120):
        check_left_out_clicks(seed)


@pytest.mark.parametrize(("model", "errors"), [("lda", 3), ("qda", 4)])
def test_leave_one_out_on_iris(model, errors):
    assert judged(document_of(*IRIS, model=model)).leave_one_out.confusion.errors == errors


@pytest.mark.parametrize("model", MODELS)
def test_a_class_s_only_row_is_an_error(model):
    X, y = clouds(1, (20, 1), gap=50)
    assert judged(document_of(X, y, model=model)).leave_one_out.confusion.counts.tolist() == [[20, 0], [1, 0]]


def test_past_the_limit_only_the_closed_form_gives_a_figure():
    X, y = clouds(2, (MOST_REFITS, 20))
    assert judged(document_of(X, y)).leave_one_out.confusion.total == len(X)
    assert f"{MOST_REFITS:,} rows" in judged(document_of(X, y, pooling=0.5)).leave_one_out
    assert "500 rows" in judged(document_of(*clouds(2, (60,) * 20, 50), pooling=0.5)).leave_one_out
    assert "100 features" in judged(document_of(*clouds(2, (5, 5), 101))).leave_one_out


def test_test_rows_are_tallied_apart_and_true_classes_are_rows():
    X, y = clouds(3, (40, 30, 20))
    document = data.split(document_of(X, y), 0.3, seed=1)
    test, predictions = document.points.held_out, Analysis(document).plane.predictions
    decided = fitted(X[~test], y[~test]).rule.predict(X)
    assert_array_equal(predictions.training.counts, confusion_matrix(y[~test], decided[~test]))
    assert_array_equal(predictions.test.counts, confusion_matrix(y[test], decided[test]))
    assert_array_equal(
        judged(document).leave_one_out.decisions[~test],
        judged(document_of(X[~test], y[~test])).leave_one_out.decisions,
    )


def test_iris_has_its_published_statistics():
    found = judged(document_of(*IRIS))
    assert found.wilks.value == pytest.approx(0.023439, abs=1e-6)
    assert (found.wilks.chi2, found.wilks.df) == (pytest.approx(546.115, abs=1e-3), 8)
    assert found.box_m.value == pytest.approx(146.663, abs=1e-3)
    assert (found.box_m.chi2, found.box_m.df) == (pytest.approx(140.943, abs=1e-3), 20)
    assert found.box_m.p == pytest.approx(chi2.sf(found.box_m.chi2, 20), rel=1e-9, abs=0)


@pytest.mark.parametrize("settings", [{}, {"divisor": "mle", "within": "equal"}, {"shrinkage": 0.5}])
def test_statistics_are_determinants_whatever_the_settings(settings):
    X, y = clouds(4, dimension=3)
    _, own, pooled, counts = textbook(X, y)
    found, det = judged(document_of(X, y, **settings)), np.linalg.det
    assert found.wilks.value == pytest.approx(det((len(X) - 3) * pooled) / det((len(X) - 1) * np.cov(X.T)))
    assert found.box_m.value == pytest.approx((counts - 1) @ np.log(det(pooled) / det(own)))


def test_a_figure_that_cannot_be_had_says_why():
    assert "every class" in judged(document_of(*clouds(5, (20, 2)))).box_m
    assert "spread" in judged(document_of(*clouds(5, (2, 1)))).wilks
    alone = judged(document_of(*clouds(5, (20,))))
    assert all("two classes" in reason for reason in (alone.leave_one_out, alone.wilks, alone.box_m))


@pytest.mark.parametrize("prior", [0.5, 0.9])
@pytest.mark.parametrize("gap", [0.001, 0.02, 0.3, 2, 7])
def test_bayes_error_matches_the_closed_form(gap, prior):
    covariance, step = np.array([[2, 1.7], [1.7, 2]]), gap * np.array([1, 0.3])
    gaussians = Gaussian.of([5, 5], covariance), Gaussian.of(5 + step, covariance)
    truth = GaussianClassifier((0, 1), gaussians, np.array([prior, 1 - prior]))
    delta, odds = np.sqrt(step @ np.linalg.solve(covariance, step)), np.log(prior / (1 - prior))
    expected = prior * norm.cdf(-delta / 2 - odds / delta) + (1 - prior) * norm.cdf(odds / delta - delta / 2)
    assert bayes_error(truth) == pytest.approx(expected, abs=3e-5)


@pytest.mark.parametrize("case", ["different", "concentric", "three", "unequal"])
def test_true_errors_match_simulation(case):
    document, rng = CASES[case].generate(size=20), np.random.default_rng(0)
    truth, X, y = Analysis(document).truth, document.points.values, document.points.labels
    fresh = [rng.multivariate_normal(each.mean, each.covariance, 60_000) for each in truth.gaussians]
    for rule in (DecisionRule(truth), *(fitted(X, y, model=model).rule for model in MODELS)):
        simulated = truth.priors @ [np.mean(rule.predict(sample) != k) for k, sample in enumerate(fresh)]
        assert true_outcome(rule, truth).error == pytest.approx(simulated, abs=4e-3)


def test_the_learning_curve_shows_lda_s_bias_and_qda_s_variance():
    shares = []
    models = Settings("lda"), Settings("qda")
    tilted, rings = (
        Simulation.by_size(Analysis(CASES[case].generate()).truth, models, 1, 6).run(shares.append)
        for case in ("tilted", "concentric")
    )
    (lda, qda), (ring_lda, ring_qda) = tilted.errors.mean(axis=2), rings.errors.mean(axis=2)
    assert qda[0] > lda[0]
    assert ring_lda[-1] > ring_qda[-1] + 0.2
    assert ring_qda[-1] == pytest.approx(rings.bayes_error, abs=0.005)
    assert 0 == min(shares) < max(shares) < 1


@pytest.mark.parametrize(("model", "counts"), [("qda", (9, 9, 9)), ("qda", (9, 40)), ("lda", (5, 5))])
def test_leave_one_out_is_withheld_where_a_fold_would_be_regularised_and_the_fit_is_not(model, counts):
    X, y = clouds(6, counts, dimension=8)
    assert fitted(X, y, model=model).estimate.is_well_posed
    assert "another kind of model" in judged(document_of(X, y, model=model)).leave_one_out


def test_the_true_error_holds_where_the_boundary_runs_through_the_means():
    rng = np.random.default_rng(0)
    for gap, angle in zip(10 ** rng.uniform(-5, -1, 60), rng.uniform(0, 7, 60), strict=True):
        apart = gap * np.array([np.cos(angle), np.sin(angle)])
        truth = GaussianClassifier(
            (0, 1), (Gaussian.of([0, 0], np.eye(2)), Gaussian.of(apart, np.eye(2))), np.full(2, 0.5)
        )
        assert bayes_error(truth) == pytest.approx(norm.cdf(-gap / 2), abs=3e-5)
