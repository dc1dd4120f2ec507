"""A script that predicts as gdaviz does, and needs only numpy."""

from collections.abc import Generator, Iterator

import numpy as np

from gdaviz.files.exports.summary import Summary
from gdaviz.model.arrays import Floats
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.linear import LinearClassifier
from gdaviz.model.classifiers.neighbours import NearestNeighbours
from gdaviz.model.classifiers.protocol import is_linear
from gdaviz.model.low_rank import parts

_HEAD = '''\
"""A classifier fitted by gdaviz: {title}, on {count:,} rows.

Its functions take a row for each point, with the columns in FEATURES.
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

_SHARED_COVARIANCE = """

def _likelihoods(X):
    # The classes share a covariance, so the squares cancel. Leaving them out keeps far points exact.
    z, means = (_table(X) - MEANS[0]) @ WHITENER, (MEANS - MEANS[0]) @ WHITENER
    return z @ means.T - 0.5 * np.square(means).sum(axis=1)
"""

_OWN_COVARIANCES = """

def _likelihoods(X):
    X = _table(X)
    # The clipping keeps the square of any distance finite.
    z = (np.clip((X - mean) @ whitener, -1e140, 1e140) for mean, whitener in zip(MEANS, WHITENERS))
    return -0.5 * (np.column_stack([np.square(each).sum(axis=1) for each in z]) + LOG_DETS - LOG_DETS[0])
"""

_SHARED_SLOPES = """

def _likelihoods(X):
    return (_table(X) - MEANS[0]) @ SLOPES.T + OFFSETS
"""
_FACTORED_COVARIANCES = """

def _likelihoods(X):
    X, squares = _table(X), []
    for mean, precisions, weights in zip(MEANS, PRECISIONS, WEIGHTS):
        # Woodbury's identity, which inverts a matrix with a side for each row, not each feature.
        z, arms = (X - mean) * np.sqrt(precisions), FACTOR * np.sqrt(np.outer(weights, precisions))
        along = np.linalg.solve(np.linalg.cholesky(np.eye(len(arms)) + arms @ arms.T), arms @ z.T)
        squares.append(np.square(z).sum(axis=1) - np.square(along).sum(axis=0))
    return -0.5 * (np.column_stack(squares) + LOG_DETS - LOG_DETS[0])
"""
_LOGISTIC = """

def _likelihoods(X):
    return (_table(X) - MEAN) @ SLOPES.T + INTERCEPTS - np.log(SHARES)
"""

_NEIGHBOURS = """

def _likelihoods(X):
    votes = []
    for x in _table(X):
        distances = np.linalg.norm((ROWS - x) / SCALE, axis=1)
        last = np.partition(distances, K - 1)[K - 1]
        # Distances that differ by rounding alone are tied, and the earlier row wins.
        distances[np.abs(distances - last) <= 2e-15 * (np.abs(ROWS / SCALE).max() + last)] = last
        votes.append(np.bincount(PLACES[np.argsort(distances, kind="stable")[:K]], minlength=len(CLASSES)))
    return np.log(np.maximum(np.reshape(votes, (-1, len(CLASSES))), 1e-300) / SHARES)
"""

_LEAST_SQUARES = '''

def scores(X):
    """The fitted value of each class's 0/1 indicator. These are not posteriors."""
    return (_table(X) - MEAN) @ SLOPES.T + INTERCEPTS
'''

_POSTERIORS = '''

def scores(X):
    """The log posterior of each class, less a term that all classes share."""
    with np.errstate(divide="ignore"):
        return _likelihoods(X) + np.log(PRIORS)


def predict_proba(X):
    """The posteriors: a row for each point, and a column for each of CLASSES."""
    g = scores(X)
    shares = np.exp(g - g.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)
'''


def render(summary: Summary) -> Iterator[bytes]:
    return (piece.encode() for piece in _pieces(summary))


def _pieces(summary: Summary) -> Iterator[str]:
    """Yield the script piece by piece. A user's text goes only into string literals."""
    document, classifier, reduction = summary.document, summary.classifier, summary.document.reduction
    divisor = f", with the {document.settings.divisor} divisor" * bool(summary.gaussians)
    yield _HEAD.format(title=summary.fit.title + divisor, count=summary.estimate.count)
    yield f"FEATURES = {list(document.schema.features)!r}\n"
    yield f"CLASSES = {summary.names!r}\n"
    yield f"NOTES = {summary.notes!r}\n\n"
    if reduction:
        yield "# The model was fitted to the scores (x - CENTRE) @ AXES.\n"
        yield f"CENTRE = np.array({reduction.centre.tolist()})\nAXES = {_matrix(reduction.axes)}\n\n"
    if classifier.has_posteriors:
        yield f"PRIORS = np.array({classifier.priors.tolist()})\n"
    constants, deciding = _rule(summary.rule)
    yield from constants
    scoring = yield from _parameters(summary)
    yield _TABLE + ("    return (X - CENTRE) @ AXES\n" if reduction else "    return X\n")
    yield scoring + _POSTERIORS * classifier.has_posteriors
    yield from deciding


def _parameters(summary: Summary) -> Generator[str, None, str]:
    """Yield the model's numbers, and return the code that scores with them."""
    classifier, gaussians = summary.classifier, summary.gaussians
    if isinstance(classifier, LinearClassifier | NearestNeighbours) and classifier.has_posteriors:
        yield f"SHARES = np.array({classifier.shares.tolist()})  # of the training rows\n"
    if isinstance(classifier, LinearClassifier):
        yield f"MEAN = np.array({classifier.centre.tolist()})\n"
        yield f"INTERCEPTS = np.array({classifier.intercepts.tolist()})  # at MEAN\n"
        yield f"SLOPES = {_matrix(classifier.slopes.T)}\n"
        return _LOGISTIC if classifier.has_posteriors else _LEAST_SQUARES
    if isinstance(classifier, NearestNeighbours):
        voters = classifier.voters
        yield f"K = {voters.count}\nSCALE = np.array({voters.scale.tolist()})\n".replace("inf", "np.inf")
        yield "# The training rows, and each one's place in CLASSES.\n"
        yield f"ROWS = {_matrix(voters.values)}\nPLACES = np.array({voters.places.tolist()})\n"
        return _NEIGHBOURS
    yield f"REGULARISED = {list(summary.estimate.regularised)!r}\n"
    yield f"MEANS = {_matrix(np.array([each.mean for each in gaussians]))}\n\n"
    if summary.is_wide:
        return (yield from _wide_parameters(summary))
    yield "# The squared Mahalanobis distance d^2 is the squared length of (x - mean) @ whitener.\n"
    if is_linear(classifier):
        yield f"COVARIANCE = {_matrix(gaussians[0].covariance)}\n"
        yield f"WHITENER = {_matrix(gaussians[0].whitener)}\n"
        return _SHARED_COVARIANCE
    for name, field in (("COVARIANCES", "covariance"), ("WHITENERS", "whitener")):
        yield f"{name} = [\n"
        yield from (f"    {_matrix(getattr(each, field), '    ')},\n" for each in gaussians)
        yield "]\n"
    yield f"LOG_DETS = np.array({[float(each.log_det) for each in gaussians]})\n"
    return _OWN_COVARIANCES


def _wide_parameters(summary: Summary) -> Generator[str, None, str]:
    classifier, covariances = summary.classifier, summary.low_ranks
    if isinstance(classifier, GaussianClassifier) and classifier.is_linear:
        slopes, offsets = classifier.linear_terms
        yield f"SLOPES = {_matrix(slopes.T)}\nOFFSETS = np.array({offsets.tolist()})\n"
        return _SHARED_SLOPES
    yield "# A class's covariance is diag(1 / precisions) + FACTOR.T @ diag(weights) @ FACTOR.\n"
    yield "# A precision of 0 marks a column that is constant or repeats another.\n"
    inverses = [own.base for each in summary.gaussians if (own := parts(each.whitener))]
    yield f"PRECISIONS = {_matrix(np.square(inverses))}\n"
    yield f"WEIGHTS = {_matrix(np.array([each.weights for each in covariances]))}\n"
    yield f"FACTOR = {_matrix(covariances[0].left.T)}\n"
    yield f"LOG_DETS = np.array({[each.log_det for each in summary.gaussians]})\n"
    return _FACTORED_COVARIANCES


def _rule(rule: DecisionRule) -> tuple[list[str], list[str]]:
    """Write a rule's constants, and the function that decides with them."""
    rounding, constants = rule.classifier.rounding, []
    masked = ", masked where it is rejected" * bool(rule.reject)
    code = [
        "\n\ndef predict(X):\n",
        f'''    """The name of each point's class{masked}. A tie goes to the earlier class."""\n''',
    ]
    if rule.costs is not None and rule.threshold is None:
        constants.append(
            f"# Of saying the column's class when the row's is true.\nCOSTS = {_matrix(rule.costs)}\n"
        )
        code.append("    g = -predict_proba(X) @ (COSTS / (COSTS.max() or 1))\n")
    else:
        code.append("    g = scores(X)\n")
        if rule.classifier.has_posteriors:
            constants.append(
                f"THRESHOLD = {rule.threshold or 1.0!r}  # the odds that the first class needs\n"
            )
            code.append("    g[:, 0] -= np.log(THRESHOLD)\n")
    if rounding:
        code.append(f"    g -= {rounding!r} * np.arange(len(CLASSES))  # so that rounding breaks no tie\n")
    names = "np.array(CLASSES)[g.argmax(axis=1)]"
    if rule.reject:
        constants.append(f"REJECT = {float(rule.reject)!r}  # the largest posterior must reach this\n")
        level = f"REJECT - {rounding!r}" if rounding else "REJECT"
        names = f"np.ma.masked_array({names}, predict_proba(X).max(axis=1) < {level})"
    return constants, [*code, f"    return {names}\n"]


def _matrix(values: Floats, indent: str = "") -> str:
    return "np.array([\n" + "".join(f"{indent}    {row},\n" for row in values.tolist()) + indent + "])"
