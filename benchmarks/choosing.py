"""Stepwise selection and the permutation test, beside scikit-learn's."""

from timeit import timeit

from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import permutation_test_score

from gdaviz.model import fit


def selection_seconds() -> list[float]:
    """Of gdaviz with ten folds, each of which selects again, and of the peer's one selection by ten folds."""
    values, labels = load_breast_cancer(return_X_y=True)
    count = fit(values, labels, "lda", select="stepwise").means.shape[1]
    peer = SequentialFeatureSelector(LinearDiscriminantAnalysis(), n_features_to_select=count, cv=10)
    return [
        timeit(lambda: fit(values, labels, "lda", select="stepwise").cross_validate(10), number=1),
        timeit(lambda: peer.fit(values, labels), number=1),
    ]


def permutation_seconds() -> list[float]:
    values, labels = load_iris(return_X_y=True)
    model = LinearDiscriminantAnalysis()
    return [
        timeit(lambda: fit(values, labels, "lda").permutation_test(999, 5), number=1),
        timeit(lambda: permutation_test_score(model, values, labels, cv=5, n_permutations=999), number=1),
    ]
