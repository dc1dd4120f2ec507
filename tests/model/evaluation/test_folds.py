"""Cross-validation, the rates, and the curves and table that rest on them."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gdaviz.model.analysis import Analysis
from gdaviz.model.edits import classes, data, options
from gdaviz.model.evaluation.evaluation import Assessment
from gdaviz.model.evaluation.folds import Folds
from gdaviz.model.evaluation.tuning import TUNABLES, ValidationCurve
from gdaviz.model.samples.generators import CASES
from tests.model.samples import clicks, clouds, document_of, fitted


def folded(document, count=5, shuffle=False):
    document = options.folds(document, count=count, shuffle=shuffle)
    return document.validation.job(document.fit).run()


@pytest.mark.parametrize(
    ("settings", "oracle"),
    [
        (
            {"model": "lda", "divisor": "mle"},
            lambda: LinearDiscriminantAnalysis(priors=[42 / 65, 23 / 65], solver="svd"),
        ),
        ({"model": "logistic"}, lambda: LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-10)),
        (
            {"model": "knn", "standardise": True},
            lambda: make_pipeline(StandardScaler(), KNeighborsClassifier()),
        ),
    ],
)
def test_each_fold_is_judged_by_a_fit_to_the_others(settings, oracle):
    X, y = clouds(0, (42, 23), dimension=3, gap=0.4)
    X *= [1, 30, 0.1]
    numbers = np.concatenate([np.arange(42), np.arange(23)]) % 5
    shares = cross_val_predict(oracle(), X, y, cv=PredefinedSplit(numbers), method="predict_proba")[:, 1]
    found = folded(document_of(X, y, **settings))
    assert_array_equal(found.decisions, shares > 0.5)
    assert found.auc == pytest.approx(roc_auc_score(y, shares))


def test_shuffled_folds_are_stratified_even_and_seeded():
    labels = np.repeat([0, 1, -1, 2], [23, 14, 5, 8])
    first, again, other = (Folds(6).numbers(labels, seed) for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()
    assert set(first[labels < 0]) == {-1} and np.ptp(np.bincount(first[labels >= 0])) == 1
    assert all(np.ptp(np.bincount(first[labels == index], minlength=6)) <= 1 for index in range(3))


def test_what_is_chosen_from_the_data_is_chosen_again_in_each_fold():
    rng = np.random.default_rng(0)
    noise = document_of(rng.normal(size=(60, 40)), np.arange(60) % 2, model="fisher")
    assert noise.fit.predictions.training.error_rate < 0.15 < 0.35 < folded(noise).confusion.error_rate
    assert "Fisher scores" in folded(data.reduce(noise, data.first_axes(noise, "fisher", 1, True)))


def test_folds_of_another_kind_of_model_are_withheld():
    assert "another kind of model" in folded(document_of(*clouds(1, (9, 9), dimension=8)))


def test_a_threshold_that_is_set_aside_stays_so_in_a_fold_that_loses_a_class():
    X, y = clouds(2, (30, 30, 1), gap=0.5)
    plain, tilted = (folded(document_of(X, y, model="lda", threshold=each)) for each in (1, 50))
    assert_array_equal(plain.decisions, tilted.decisions)


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "logistic"},
        {"model": "least-squares"},
        {"model": "knn", "neighbours": 2},
        {"model": "knn", "standardise": True},
    ],
)
def test_leave_one_out_of_a_rival_equals_refitting(settings):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        X, y = clicks(rng, rng.integers(4, 14), 3) if seed else clouds(0, gap=0.6)
        found = Analysis(document_of(X, y, **settings)).evaluation.run().leave_one_out
        for row in range(len(y) * (len(set(y)) > 1)):
            rule = fitted(np.delete(X, row, axis=0), np.delete(y, row), **settings).rule
            scores = np.sort(rule.classifier.scores(X[[row]])[:, 0])
            is_clear = settings["model"] == "knn" or len(scores) == 1 or scores[-1] - scores[-2] > 1e-6
            assert not is_clear or found.decisions[row] == rule.predict(X[[row]])[0]


def test_rates_and_areas_are_scikit_learn_s():
    document = data.split(document_of(*clouds(3, (70, 50), gap=0.4), model="knn"), 0.4, seed=1)
    points, fit = document.points, document.fit
    for of_test in (False, True):
        rows, found = points.held_out == of_test, Assessment.of(fit, of_test)
        precision, recall, *_ = precision_recall_fscore_support(
            points.labels[rows], fit.predictions.predicted[rows]
        )
        assert_allclose(found.confusion.rates, np.column_stack([recall, recall[::-1], precision]))
        shares = fit.classifier.posteriors(points.values[rows])[:, 1]
        assert found.auc == pytest.approx(roc_auc_score(points.labels[rows], shares))


@pytest.mark.parametrize("name", TUNABLES)
def test_each_point_of_a_curve_is_what_choosing_it_gives(name):
    document = options.folds(CASES["low-rank"].generate(size=120), count=3)
    job = ValidationCurve.job(name, document.fit, document.validation)
    curve = job.run()
    for place in (0, 2, -1):
        chosen = replace(document, settings=TUNABLES[name].applied(document.settings, curve.values[place]))
        assert TUNABLES[name].present(chosen.fit) == curve.values[place]
        assert ValidationCurve.job(name, chosen.fit, chosen.validation) == job  # so a click starts no work
        assert curve.test[place].errors == chosen.fit.predictions.test.errors
        folds = folded(chosen, 3, shuffle=True)
        assert (
            curve.cross_validated[place] is None
            if isinstance(folds, str)
            else curve.cross_validated[place].errors == folds.confusion.errors
        )


def test_the_examples_show_what_they_say():
    def errors(case, model):
        found = options.choose_model(CASES[case].generate(), model).fit.predictions
        return found.test or found.training

    low = CASES["low-rank"].generate()
    by_rank = [each.errors for each in ValidationCurve.job("rank", low.fit, low.validation).run().test]
    assert np.argmin(by_rank) == 1
    assert errors("masking", "least-squares").counts[1, 1] < 10 < 55 < errors("masking", "lda").counts[1, 1]
    assert errors("far-cluster", "least-squares").errors > 2 * errors("far-cluster", "logistic").errors > 0
    assert errors("skewed", "lda").errors > 1.5 * errors("skewed", "logistic").errors


def test_the_table_has_the_columns_that_apply_and_the_model_in_use():
    document = classes.equal_priors(data.split(CASES["different"].generate(), 0.3, 1))
    analysis = Analysis(options.show(options.blend(document, 0.5, 0), compared=("knn", "lda")))
    table = analysis.comparison(analysis.comparison_job.run())
    assert table.models == ("LDA", "5 nearest neighbours", "QDA, pooling 0.5")
    columns = {each.title: each.values for each in table.columns}
    assert list(columns) == [
        "training error",
        "10-fold error",
        "10-fold weighted",
        "test error",
        "test weighted",
        "true error",
        "test AUC",
    ]
    lda = options.choose_model(document, "lda")
    assert columns["10-fold error"][0] == folded(lda, 10, shuffle=True).confusion.error_rate
    assert columns["test error"][0] == lda.fit.predictions.test.error_rate
