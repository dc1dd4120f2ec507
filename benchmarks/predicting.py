"""The Python API's `predict`, beside scikit-learn's for the same model."""

from __future__ import annotations

from functools import partial
from timeit import timeit

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from benchmarks.data import measurements
from gdaviz.model import fit
from gdaviz.model.basics.arrays import Floats, Ints

_SECONDS = 1  # for which the two take turns


class _Mixtures:
    """Two Gaussians for each class, or one with too few rows, as in gdaviz.

    How well they are fitted does not change the time.
    """

    def fit(self, values: Floats, labels: Ints) -> _Mixtures:
        count = 2 if np.bincount(labels).min() > 2 * values.shape[1] else 1
        own = partial(GaussianMixture, count, tol=1e9, random_state=0)
        self.mixtures = [own().fit(values[labels == label]) for label in np.unique(labels)]
        return self

    def predict(self, values: Floats) -> Ints:
        best: Ints = np.argmax([each.score_samples(values) for each in self.mixtures], axis=0)
        return best


_PEERS = {
    "qda": QuadraticDiscriminantAnalysis,
    "lda": LinearDiscriminantAnalysis,
    "fisher": LinearDiscriminantAnalysis,
    "naive-bayes": GaussianNB,
    "nearest-mean": NearestCentroid,
    "logistic": partial(LogisticRegression, tol=1e9),  # how well it is fitted does not change the time
    "least-squares": RidgeClassifier,
    "mixture": _Mixtures,
    "knn": KNeighborsClassifier,
}


def predict_seconds(count: int, dimension: int) -> dict[str, list[float]]:
    """Of each model and its peer, which are fitted to 5,000 other rows of five classes."""
    values, labels = measurements(count + 5_000, dimension, 5)
    training, new = (values[count:], labels[count:]), values[:count]
    found = {}
    for name, peer in _PEERS.items():
        calls = [partial(model.predict, new) for model in (fit(*training, name), peer().fit(*training))]
        rounds: list[list[float]] = []
        while len(rounds) < 5 or np.sum(rounds) < _SECONDS:
            rounds.append([timeit(call, number=1) for call in calls])
        found[name] = np.median(rounds, axis=0).tolist()
    return found
