"""Fitting a mixture of Gaussians to one class's whitened rows."""

from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import checkpoint

FLOOR = 1e-3  # added to each component's variances, as a share of the class's own
_STARTS, _TRIAL_STEPS, MOST_STEPS = 8, 8, 200
_SETTLED = 1e-4  # gain in the log-likelihood of a row
_MOST_TRIED = 2_000  # rows


class Components(NamedTuple):
    """Each array may have a first axis more, for several starts at once."""

    weights: Floats  # (M,)
    means: Floats  # (M, r)
    covariances: Floats  # (M, r, r)


def fit_components(rows: Floats, count: int, steps: int | None = None) -> Components:
    """Fit so many components to (n, r) rows whose covariance is the identity.

    Each of several seeded starts takes a few steps, and the likeliest goes on until it settles.
    With `steps`, that start is taken just so far. Neither the rows' order nor a rotation changes the result.
    """
    ordered = rows[np.argsort(np.square(rows).sum(axis=1).round(9), kind="stable")]
    tried = ordered[:: -(-len(rows) // _MOST_TRIED)]
    starts = _starts(tried, count)
    trials, likelihoods = _run(tried, starts, _TRIAL_STEPS)
    best = int(likelihoods.round(9).argmax())
    if steps is not None:
        return _run(tried, Components(*(each[best] for each in starts)), steps)[0]
    settled = _run(tried, Components(*(each[best] for each in trials)), MOST_STEPS)[0]
    return settled if len(tried) == len(rows) else _run(rows, settled, MOST_STEPS)[0]


def _starts(rows: Floats, count: int) -> Components:
    """Put the means on rows that lie apart, as k-means++ does, each with a share of the class's spread."""
    draws = np.random.default_rng(0).random((count, _STARTS, 1))
    chances, means = np.ones((_STARTS, len(rows))), []
    for place, draw in enumerate(draws):
        totals = chances.cumsum(axis=1)
        means.append(rows[(totals < draw * totals[:, -1:]).sum(axis=1)])
        squares = np.square(rows - means[-1][:, None]).sum(axis=2)
        chances = np.minimum(chances, squares) if place else squares
    shape = np.broadcast_to(np.eye(rows.shape[1]) / count, (_STARTS, count, rows.shape[1], rows.shape[1]))
    return Components(np.full((_STARTS, count), 1 / count), np.stack(means, axis=1), shape)


def _run(rows: Floats, now: Components, steps: int) -> tuple[Components, Floats]:
    """Take steps until all settle. Return the components, and their mean log-likelihood up to a constant."""
    columns, floor, before = np.ascontiguousarray(rows.T), FLOOR * np.eye(rows.shape[1]), -np.inf
    for step in range(steps + 1):
        checkpoint()
        offsets = columns - now.means[..., None]
        squares = (offsets * (np.linalg.inv(now.covariances) @ offsets)).sum(axis=-2)
        scores = (np.log(now.weights) - np.linalg.slogdet(now.covariances)[1] / 2)[..., None] - squares / 2
        top = scores.max(axis=-2, keepdims=True)
        shares = np.exp(scores - top)
        totals = shares.sum(axis=-2, keepdims=True)
        likelihood = (np.log(totals) + top).mean(axis=(-2, -1))
        if step == steps or np.all(np.abs(likelihood - before) < _SETTLED):
            break
        responsibilities, before = shares / totals + 1e-12, likelihood
        sizes = responsibilities.sum(axis=-1)
        means = responsibilities @ rows / sizes[..., None]
        offsets = columns - means[..., None]
        scatters = (offsets * responsibilities[..., None, :]) @ offsets.swapaxes(-1, -2)
        now = Components(sizes / len(rows), means, scatters / sizes[..., None, None] + floor)
    return now, likelihood
