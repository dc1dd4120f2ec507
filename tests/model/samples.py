"""Seeded data, and the textbook formulas that the model is held against."""

import numpy as np
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris

from gdaviz.model.data.points import Points
from gdaviz.model.document import Document, named_classes, plain_schema
from gdaviz.model.fit import Fit
from gdaviz.model.settings import Settings

IRIS = load_iris(return_X_y=True)
MODELS = ("qda", "lda", "fisher")
BLENDS = (
    {"pooling": 0.4},
    {"shrinkage": 0.3, "towards": "sphere"},
    {"shrinkage": "auto"},
    {"shrinkage": 1.0, "towards": "diagonal"},
    {"pooling": 0.5, "shrinkage": 0.5, "towards": "diagonal"},
    {"model": "lda", "shrinkage": 1.0, "towards": "sphere"},
)


def clouds(seed, counts=(30, 18, 11), dimension=2, gap=1.0):
    """Overlapping classes of unequal size and shape."""
    rng = np.random.default_rng(seed)
    parts = [
        rng.normal(size=(count, dimension)) @ (np.eye(dimension) + 0.4 * rng.normal(size=(dimension,) * 2))
        + gap * rng.normal(size=dimension)
        for count in counts
    ]
    return np.vstack(parts), np.repeat(np.arange(len(counts)), counts)


def clicks(rng, count, classes, dimension=2):
    """What a hand might click: free, on a coarse grid, on one line, or on the same spot again."""
    style = rng.integers(5)
    values = rng.uniform(-3, 3, (count, dimension))
    if style == 1:
        values = rng.integers(-1, 2, (count, dimension)).astype(float)
    elif style == 2:
        values = np.outer(rng.integers(-9, 10, count), rng.integers(-3, 4, dimension)) / 10 + values[0]
    elif style == 3:
        values = values[rng.integers(min(count, 4), size=count)]
    labels = rng.integers(classes, size=count)
    if style == 4:
        values = np.outer(values[:, 0], rng.normal(size=dimension)) + rng.normal(size=(64, dimension))[labels]
    return values, labels


def fitted(values, labels, priors=None, **settings):
    weights = None if priors is None else tuple(zip(np.unique(labels).tolist(), priors, strict=True))
    return Fit(Points.of(values, labels), Settings(**settings), weights)


def document_of(values, labels, **settings):
    points = Points.of(values, labels)
    return Document(
        points=points,
        classes=named_classes([f"C{k}" for k in range(max(np.max(labels) + 1, 2))]),
        schema=plain_schema([f"f{i}" for i in range(points.dimension)], "class"),
        settings=Settings(**settings),
    )


def textbook(values, labels, divisor="unbiased"):
    """Means, own covariances, the pooled covariance and counts."""
    groups, ddof = [values[labels == k] for k in np.unique(labels)], int(divisor == "unbiased")
    counts = np.array([len(group) for group in groups])
    own = np.array([np.atleast_2d(np.cov(group.T, ddof=ddof)) for group in groups])
    pooled = np.average(own, axis=0, weights=counts - ddof)
    return np.array([group.mean(axis=0) for group in groups]), own, pooled, counts


def scipy_scores(values, means, covariances, weights):
    densities = [multivariate_normal(m, c).logpdf(values) for m, c in zip(means, covariances, strict=True)]
    return np.column_stack(densities) + np.log(np.divide(weights, np.sum(weights)))


def scipy_posteriors(values, means, covariances, weights):
    return softmax(scipy_scores(values, means, covariances, weights), axis=1)


def at_scores(axis, scores):
    """Points that have these (n, 1) scores on the axis."""
    return axis.fisher.centre + scores * axis.weights / (axis.weights @ axis.weights)
