"""A script that predicts as gdaviz does, and needs only numpy."""

from collections.abc import Iterator

import numpy as np

from gdaviz.files.exports.summary import Summary
from gdaviz.model.arrays import Floats

_HEAD = '''\
"""A classifier fitted by gdaviz: {title}, with the {divisor} divisor, on {count:,} rows.

predict_proba(X) and predict(X) take a row for each point, with the columns in FEATURES.
"""

import numpy as np

'''

_TABLE = """

def _table(X):
    if set(FEATURES) <= set(getattr(X, "columns", ())):
        X = X[FEATURES]  # a data frame's columns may come in any order
    X = np.asarray(X, dtype=float)
    if X.ndim < 2:
        X = X.reshape((-1, 1) if len(FEATURES) == 1 else (1, -1))
    if X.ndim != 2 or X.shape[1] != len(FEATURES):
        raise ValueError(f"X must have {len(FEATURES)} columns: {FEATURES}")
    if not np.isfinite(X).all():
        raise ValueError("X must hold finite numbers, with no gaps")
"""

_LINEAR = """

def _likelihoods(X):
    # The classes share a covariance, so the squares cancel. Leaving them out keeps far points exact.
    z, means = (_table(X) - MEANS[0]) @ WHITENER, (MEANS - MEANS[0]) @ WHITENER
    return z @ means.T - 0.5 * np.square(means).sum(axis=1)
"""

_QUADRATIC = """

def _likelihoods(X):
    X = _table(X)
    # The clipping keeps the square of any distance finite.
    z = (np.clip((X - mean) @ whitener, -1e140, 1e140) for mean, whitener in zip(MEANS, WHITENERS))
    return -0.5 * (np.column_stack([np.square(each).sum(axis=1) for each in z]) + LOG_DETS - LOG_DETS[0])
"""

_PREDICTING = '''

def scores(X):
    """-d^2/2 - ln|Sigma|/2 + ln(prior) for each class, less a term that all classes share."""
    with np.errstate(divide="ignore"):
        return _likelihoods(X) + np.log(PRIORS)


def predict_proba(X):
    """The posteriors: a row for each point, and a column for each of CLASSES."""
    g = scores(X)
    shares = np.exp(g - g.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


def predict(X):
    """The name of each point's class. A tie goes to the earlier class."""
    g = scores(X)
    g[:, 0] -= np.log(THRESHOLD)
    return np.array(CLASSES)[g.argmax(axis=1)]
'''


def render(summary: Summary) -> Iterator[bytes]:
    return (piece.encode() for piece in _pieces(summary))


def _pieces(summary: Summary) -> Iterator[str]:
    """Yield the script piece by piece. A user's text goes only into string literals."""
    estimate, rule, reduction = summary.estimate, summary.classifier, summary.document.reduction
    yield _HEAD.format(
        title=summary.document.settings.title, divisor=summary.document.settings.divisor, count=estimate.count
    )
    yield f"FEATURES = {list(summary.document.schema.features)!r}\n"
    yield f"CLASSES = {summary.names!r}\n"
    yield f"REGULARISED = {list(estimate.regularised)!r}\n"
    yield f"NOTES = {summary.notes!r}\n\n"
    if reduction:
        yield "# The model was fitted to the scores (x - CENTRE) @ AXES.\n"
        yield f"CENTRE = np.array({reduction.centre.tolist()})\nAXES = {_matrix(reduction.axes)}\n\n"
    yield f"PRIORS = np.array({rule.priors.tolist()})\n"
    yield f"THRESHOLD = {float(summary.rule.threshold)!r}  # the odds that the first class needs\n"
    yield f"MEANS = {_matrix(np.array([each.mean for each in rule.gaussians]))}\n\n"
    yield "# The squared Mahalanobis distance d^2 is the squared length of (x - mean) @ whitener.\n"
    if rule.is_linear:
        yield f"COVARIANCE = {_matrix(rule.gaussians[0].covariance)}\n"
        yield f"WHITENER = {_matrix(rule.gaussians[0].whitener)}\n"
    else:
        for name, field in (("COVARIANCES", "covariance"), ("WHITENERS", "whitener")):
            yield f"{name} = [\n"
            yield from (f"    {_matrix(getattr(each, field), '    ')},\n" for each in rule.gaussians)
            yield "]\n"
        yield f"LOG_DETS = np.array({[float(each.log_det) for each in rule.gaussians]})\n"
    yield _TABLE + ("    return (X - CENTRE) @ AXES\n" if reduction else "    return X\n")
    yield _LINEAR if rule.is_linear else _QUADRATIC
    yield _PREDICTING


def _matrix(values: Floats, indent: str = "") -> str:
    return "np.array([\n" + "".join(f"{indent}    {row},\n" for row in values.tolist()) + indent + "])"
