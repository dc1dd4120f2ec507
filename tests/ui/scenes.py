"""Documents that the window's tests start from."""

import numpy as np

from gdaviz.model.data.points import Points
from gdaviz.model.document import Document, named_classes, plain_schema
from gdaviz.model.samples.generators import CASES


def case(name, size=60):
    return CASES[name].generate(size)


def of_points(values, labels, names="AB"):
    values = np.asarray(values, float)
    features = [f"f{n}" for n in range(1, values.shape[1] + 1)]
    return Document(
        Points.of(values, labels), named_classes(names), plain_schema(features, "kind"), home=None
    )


def with_moments(mean, covariance, count=40):
    """Points whose sample mean and covariance are exactly these."""
    z = np.random.default_rng(0).standard_normal((count, 2))
    z -= z.mean(axis=0)
    z = z @ np.linalg.inv(np.linalg.cholesky(np.cov(z.T))).T
    return mean + z @ np.linalg.cholesky(covariance).T
