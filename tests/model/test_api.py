import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn.datasets import load_digits, load_iris
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from gdaviz.model import InputError, fit
from tests.model.samples import IRIS, clouds

X, Y = clouds(0)


def test_the_manual_s_example_prints_what_it_says_and_loads_no_qt():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    code, printed = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    code += "import sys; assert 'PySide6' not in sys.modules"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == printed


def test_labels_come_back_as_they_were_given_in_sorted_order():
    model = fit([[0], [1], [10], [11]], [10, 10, 9, 9], priors=[3, 1])
    assert model.classes.tolist() == [9, 10]
    assert_allclose(model.means, [[10.5], [0.5]])
    assert_allclose(model.priors, [0.75, 0.25])
    assert model.predict([[0]]).tolist() == [10]
    assert model.predict_proba(np.empty((0, 1))).shape == (0, 2)


def test_scikit_learn_s_line_is_the_same_with_the_other_sign():
    values, labels = clouds(1, (30, 12))
    line = fit(values, labels, "lda", divisor="mle").boundary(0, 1)
    peer = LinearDiscriminantAnalysis().fit(values, labels)
    assert_allclose([*line.w, line.w0], -np.append(peer.coef_, peer.intercept_))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: fit(X[:, 0], Y), "table"),
        (lambda: fit([[1, "two"]], [0]), "only numbers"),
        (lambda: fit([[1, 2], [3]], [0, 1]), "every row"),
        (lambda: fit([[1, np.nan]], [0]), "no gaps"),
        (lambda: fit(X, Y[1:]), "one label for each"),
        (lambda: fit([[1], [2]], [0, np.nan]), "missing"),
        (lambda: fit([[1], [2]], ["a", None]), "missing"),
        (lambda: fit(np.zeros((65, 1)), range(65)), "at most 64"),
        (lambda: fit(np.zeros((2, 1001)), [0, 1]), "principal components"),
        (lambda: fit(X, Y, "svm"), "one of qda"),
        (lambda: fit(X, Y, priors=[1, 1]), "3 priors"),
        (lambda: fit(X, Y, priors=[1, 1, -1]), "negative"),
        (lambda: fit(X, Y, priors=[0, 0, 0]), "above 0"),
        (lambda: fit(X, Y, threshold=2), "two classes"),
        (lambda: fit(X, Y, threshold=0), "above 0"),
        (lambda: fit(X, Y, pooling=1.5), "between 0 and 1"),
        (lambda: fit(X, Y, "fisher", axes=1.5), "whole number"),
        (lambda: fit(X, Y, "fisher", shrinkage=0.5), "do not apply"),
        (lambda: fit(X, Y).predict([[1, 2, 3]]), "2 columns"),
        (lambda: fit(X, Y).boundary(0, 7), "The classes are"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, words):
    with pytest.raises(InputError, match=words):
        call()


@pytest.mark.parametrize("kind", [pd.DataFrame, dict])
def test_columns_are_matched_by_name(kind):
    X, y = IRIS
    columns = dict(zip("abcd", X.T, strict=True))
    model, expected = fit(kind(columns), y), fit(X, y).predict_proba(X)
    assert model.features == tuple("abcd")
    shuffled = {"id": np.arange(150), **dict(reversed(columns.items()))}
    for table in (kind(shuffled), X, pd.DataFrame(X)):
        np.testing.assert_allclose(model.predict_proba(table), expected, atol=1e-12)
    with pytest.raises(InputError, match="lacks the columns \\['d'\\]"):
        model.predict(kind({name: columns[name] for name in "abc"} | {"e": X[:, 3]}))


@pytest.mark.parametrize("kind", [pd.Series, dict])
def test_priors_are_matched_by_name(kind):
    X, y = IRIS[0], np.array(["b", "c", "a"])[IRIS[1]]
    assert fit(X, y, priors=kind({"c": 5, "a": 2, "b": 3})).priors.tolist() == pytest.approx([0.2, 0.3, 0.5])
    with pytest.raises(InputError, match="classes are"):
        fit(X, y, priors=kind({"c": 5, "a": 2, "z": 3}))


def test_a_series_of_priors_with_no_names_is_in_class_order():
    assert fit(IRIS[0], IRIS[1] + 1, priors=pd.Series([2, 3, 5])).priors.tolist() == pytest.approx(
        [0.2, 0.3, 0.5]
    )


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        (["a", "b", np.nan], "missing"),
        (["a", "b", ""], "missing"),
        (pd.array(["a", "b", None], "string"), "missing"),
        (pd.Series([1, 2, None], dtype="Int64"), "missing"),
        (pd.Categorical(["a", "b", None]), "missing"),
        (np.ma.array([1, 2, 2], mask=[0, 0, 1]), "missing"),
        (["a", "b", 1], "mix"),
        (pd.Series([1, "1", 2]), "mix"),
    ],
)
def test_missing_or_mixed_labels_are_refused(labels, words):
    with pytest.raises(InputError, match=words):
        fit([[0], [1], [2]], labels)


def test_pictures_are_normalised_and_reduced_as_in_scikit_learn():
    digits = load_digits()
    pictures, y = digits.images[:600], digits.target[:600]
    model = fit(pictures[:400], y[:400], "lda", normalise=True, reduce="pca:15", divisor="mle")
    peer = make_pipeline(Normalizer(), PCA(15, svd_solver="full"), LinearDiscriminantAnalysis(solver="lsqr"))
    peer.fit(digits.data[:400], y[:400])
    assert np.allclose(model.predict_proba(pictures[400:]), peer.predict_proba(digits.data[400:600]))


def test_the_scatters_and_a_mixture_s_components():
    X, y = load_iris(return_X_y=True)
    within, between = fit(X, y).scatter
    assert np.allclose(within, sum(49 * np.cov(X[y == k].T) for k in range(3)))
    assert np.allclose(between, 100 * np.cov([X[y == k].mean(axis=0) for k in range(3)], rowvar=False))
    assert fit(X, y).mixtures is None
    for k, own in enumerate(fit(X, y, "mixture").mixtures):
        assert np.allclose(own.weights @ own.means, X[y == k].mean(axis=0))
        assert own.covariances.shape == (2, 4, 4)


def test_two_models_are_compared_on_the_same_folds():
    X, y = load_iris(return_X_y=True)
    lda, nearest = fit(X, y, "lda"), fit(X, y, "nearest-mean")
    first, second = (each.cross_validate().predicted != y for each in (lda, nearest))
    expected = binomtest(int((first & ~second).sum()), int((first != second).sum())).pvalue
    assert lda.compare(nearest) == pytest.approx(expected)
    with pytest.raises(InputError, match="same rows"):
        lda.compare(fit(X[1:], y[1:]))


def test_pictures_on_their_side_are_refused_and_the_report_says_that_rows_are_normalised():
    stack, labels = np.random.default_rng(0).random((40, 2, 3)), np.arange(40) % 2
    model = fit(stack, labels, "lda", normalise=True)
    assert "divided by its length" in model.report()
    with pytest.raises(InputError, match=r"shape \(2, 3\), not \(3, 2\)"):
        model.predict(stack.transpose(0, 2, 1))
