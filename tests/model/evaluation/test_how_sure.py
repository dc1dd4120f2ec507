"""Intervals, groups, permutations and selection, against scipy, scikit-learn and direct sums."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.stats
from scipy import stats
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from gdaviz.model import fit
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.edits import data, keeping, options, points, preparing
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.model.evaluation import permutation
from gdaviz.model.evaluation.learning import learning_job
from gdaviz.model.evaluation.uncertainty import group_interval, mcnemar
from tests.files.documents import document_from_text, written_up

IRIS, SPECIES = load_iris(return_X_y=True)
TUMOURS, DIAGNOSES = load_breast_cancer(return_X_y=True)


def test_an_error_rate_has_its_interval_baseline_and_kappa():
    found = fit(TUMOURS[:, :2], DIAGNOSES, "lda").cross_validate()
    assert found.interval == pytest.approx(tuple(stats.binomtest(found.errors, 569).proportion_ci()))
    assert found.baseline == pytest.approx(212 / 569)
    assert found.kappa == pytest.approx(cohen_kappa_score(DIAGNOSES, found.predicted))


def test_the_interval_of_the_area_is_delong_s():
    from gdaviz.model.evaluation.uncertainty import area_interval

    model = fit(TUMOURS[:, 1:2].round(), DIAGNOSES, "lda")
    score = model.predict_proba(TUMOURS[:, 1:2].round())[:, 1].round(9)
    wins = np.sign(score[DIAGNOSES == 1][:, None] - score[DIAGNOSES == 0]) / 2 + 0.5
    error = np.sqrt(sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1)))
    assert area_interval(model._fit.roc()) == pytest.approx(stats.norm.interval(0.95, wins.mean(), error))


def test_mcnemar_s_test_is_exact():
    first, second = np.repeat([[1, 0, 1, 0], [0, 1, 1, 0]], [9, 3, 5, 40], axis=1).astype(bool)
    assert mcnemar(first, second) == pytest.approx(stats.binomtest(3, 12).pvalue)
    assert mcnemar(first, first) == 1


def wilks(values, labels):
    within = sum(
        np.atleast_2d(np.cov(values[labels == k].T, ddof=0)) * (labels == k).sum() for k in set(labels)
    )
    return np.linalg.det(within) / np.linalg.det(np.atleast_2d(np.cov(values.T, ddof=0)) * len(values))


def test_each_step_has_the_lambda_and_the_f_of_its_determinants():
    steps, chosen, before = fit(TUMOURS, DIAGNOSES, "lda", select="stepwise").selection, set(), 1.0
    for step in steps:
        others = len(chosen - {step.feature})
        chosen ^= {step.feature}
        now = wilks(TUMOURS[:, sorted(chosen)], DIAGNOSES)
        ratio = before / now if step.action == "entered" else now / before
        assert (step.wilks, step.f) == pytest.approx((now, (ratio - 1) * (569 - 2 - others)), rel=1e-6)
        before = now
    assert "removed" in {step.action for step in steps}


def test_selection_on_noise_reports_chance():
    rng, labels = np.random.default_rng(0), np.arange(80) % 2
    tables = [rng.normal(size=(80, 150)) for _ in range(6)]
    models = [fit(table, labels, "lda", select="stepwise") for table in tables]
    assert (
        np.mean(
            [np.mean(model.predict(table) != labels) for model, table in zip(models, tables, strict=True)]
        )
        < 0.33
    )
    assert 0.43 < np.mean([model.cross_validate().error_rate for model in models]) < 0.58


def test_groups_and_components_are_those_of_a_pipeline():
    groups = np.arange(569) // 72
    own = fit(TUMOURS, DIAGNOSES, "knn", reduce="pca:3", standardise=False).cross_validate(8, groups=groups)
    pipeline = make_pipeline(PCA(3), KNeighborsClassifier())
    assert np.array_equal(
        own.predicted, cross_val_predict(pipeline, TUMOURS, DIAGNOSES, groups=groups, cv=LeaveOneGroupOut())
    )


@pytest.mark.parametrize(
    ("groups", "words"),
    [
        (np.arange(150) % 3, "there are 3"),
        (SPECIES * 20 + (SPECIES > 0) * np.arange(150) % 10, "one group only"),
    ],
)
def test_groups_that_cannot_be_folded_are_refused(groups, words):
    with pytest.raises(InputError, match=words):
        fit(IRIS, SPECIES).cross_validate(5, groups=groups)


@pytest.mark.parametrize("model", ["lda", "qda"])
def test_the_quick_permutations_are_those_of_refitting(monkeypatch, model):
    quick = fit(IRIS, SPECIES, model, priors=[1, 2, 1]).permutation_test(29, 5)
    monkeypatch.setattr(permutation, "_MOST_PRODUCTS", 0)
    slow = fit(IRIS, SPECIES, model, priors=[1, 2, 1]).permutation_test(29, 5)
    assert np.array_equal(quick.shuffled, slow.shuffled) and quick.p == 1 / 30


def test_whole_groups_are_shuffled_where_each_has_one_label():
    groups = np.arange(60) // 5
    new = permutation._shuffled(groups % 2, groups, np.random.default_rng(0)).reshape(12, 5)
    assert (new == new[:, :1]).all() and new.sum() == 30


def test_logistic_regression_in_a_chosen_order():
    model = fit(TUMOURS[:, :1], DIAGNOSES, "logistic", classes=[1, 0])
    found = model.logistic
    assert model.classes.tolist() == [1, 0] and found.coefficients[0, 1] > 0
    assert found.null_deviance == pytest.approx(
        -2 * stats.bernoulli.logpmf(DIAGNOSES, DIAGNOSES.mean()).sum()
    )
    assert found.aic == pytest.approx(found.deviance + 4)
    ends = stats.norm.interval(0.95, found.coefficients[0, 1], found.standard_errors[0, 1])
    assert found.odds_ratios[1:, 0, 1] == pytest.approx(np.exp(ends))


def test_a_reducer_follows_the_training_rows_and_never_sees_a_test_row():
    start = data.set_reducer(written_up(), Reducer("pca", 1, False))
    document = points.remove(data.split(start, 0.3, 1), np.array([0]))
    raw, held_out = document.validation.unreduced.values, document.points.held_out
    assert np.abs(document.points.values) == pytest.approx(np.abs(PCA(1).fit(raw[~held_out]).transform(raw)))
    groups = document.validation.groups
    assert held_out.any() and not set(groups[held_out]) & set(groups[~held_out])


def test_a_kept_result_is_judged_on_the_present_rows_and_comes_back():
    start = options.choose_model(data.set_reducer(replace(written_up(), kept=()), None), "lda")
    later = data.split(preparing.rename(preparing.tick(keeping.keep(start), "a", False), "a", "z"), 0.3, 1)
    analysis = Analysis(later)
    own, kept = analysis.comparison(analysis.comparison_job.run()).rows
    back = keeping.bring_back(later, later.kept[0])
    values, labels, test = back.points.values, back.points.labels, back.points.held_out
    wrong = (
        LinearDiscriminantAnalysis().fit(values[~test], labels[~test]).predict(values[test]) != labels[test]
    )
    assert (own.title, kept.title, kept.test.confusion.errors) == ("LDA", "LDA on z, b and c", wrong.sum())


def test_the_learning_curve_of_real_rows_falls():
    lines = [
        ",".join(map(str, [*row, "mb"[label]])) for row, label in zip(TUMOURS[:, :10], DIAGNOSES, strict=True)
    ]
    document = document_from_text("\n".join(lines))
    curve = learning_job(document.fit, [document.settings.as_model("lda")], document.validation).run()
    means = curve.errors[0].mean(axis=1)
    assert means[0] > 0.1 > means[-1] > 0.04 and sum(curve.sizes[-1]) in range(450, 456)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x % 2", [1, 0, 1.5]), ("row()", [1, 2, 3]), ("x in (1, 4)", [1, 1, 0]),
        ('k not in ("a")', [0, 1, 0]),
        ("floor(x) + round(x)", [2, 8, -1]),
        ("sd(x)", [np.std([1, 4, -0.5], ddof=1)] * 3), ("in + 1", [8, 9, 6]),
    ],
)  # fmt: skip
def test_further_expressions(text, values):
    document = document_from_text("x,in,k\n1,7,a\n4,8,b\n-0.5,5,a", "k", ["x"])
    assert preparing.derive(document, "new", text).cells()["new"].numbers == pytest.approx(values)


def test_the_interval_over_groups_is_as_wide_as_the_groups_differ():
    rates = np.array([26, 58, 30, 45, 50, 28, 44, 42]) / 66
    wrong = np.concatenate([np.arange(66) < round(66 * rate) for rate in rates])
    peer = scipy.stats.ttest_1samp(rates, 0).confidence_interval()
    assert group_interval(wrong, np.arange(528) // 66) == pytest.approx(peer, abs=0.025)


def test_kept_results_come_back_with_their_label():
    start = data.set_reducer(written_up(), None)
    other = preparing.set_label(preparing.derive(start, "high", "c > 0"), "high")
    assert not other.kept and preparing.set_label(other, "kind").kept == start.kept


def test_with_groups_mcnemar_s_test_flips_whole_groups():
    rng = np.random.default_rng(3)
    groups, first, second = np.repeat(np.arange(9), 12), rng.random(108) < 0.4, rng.random(108) < 0.2
    differences = np.bincount(groups, first * 1 - second)
    flipped = stats.permutation_test((differences,), np.sum, permutation_type="samples", vectorized=False)
    assert mcnemar(first, second, groups) == pytest.approx(flipped.pvalue)
    assert mcnemar(first, second, np.arange(108)) == pytest.approx(mcnemar(first, second))
    assert mcnemar(groups == 0, groups < 0, groups) == pytest.approx(1)  # twelve rows, but one speaker
