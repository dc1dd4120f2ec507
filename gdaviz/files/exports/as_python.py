"""A script that predicts as gdaviz does, and needs only numpy."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from gdaviz.files.exports import python_recipe
from gdaviz.files.exports.summary import Summary
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.classifiers.decision import DecisionRule

_HEAD = '''\
"""A classifier fitted by gdaviz: {title}, on {count:,} rows.

Its functions take a data frame or a dict that has the COLUMNS, and derive any other columns themselves.
Or they take an array with a row for each point, and the FEATURES as its columns.
"""

import operator
import re
import unicodedata

import numpy as np

'''

_SCORES = '''

def scores(X):
    """The score of each class. These are not posteriors."""
    return _evidence(_table(X))
'''

_POSTERIORS = '''

def scores(X):
    """The log posterior of each class, less a term that all classes share."""
    with np.errstate(divide="ignore"):
        return _evidence(_table(X)) + np.log(PRIORS)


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
    script, title = classifier.python(), summary.fit.title
    if summary.gaussians:
        title += f", with the {document.settings.divisor} divisor"
    yield _HEAD.format(title=title, count=summary.estimate.count)
    yield from python_recipe.constants(document.schema)
    yield f"CLASSES = {summary.names!r}\n"
    yield f"NOTES = {summary.notes!r}\n\n"
    if reduction:
        yield "# The model was fitted to the scores (x - CENTRE) @ AXES.\n"
        yield from _assignments({"CENTRE": reduction.centre, "AXES": reduction.axes})
    if classifier.has_posteriors:
        yield from _assignments({"PRIORS": classifier.priors})
        yield from _rule_constants(summary.rule)
    if summary.gaussians:
        yield f"REGULARISED = {list(summary.estimate.regularised)!r}\n"
    yield from _assignments(script.constants)
    yield python_recipe.functions(document)
    if document.schema.picture and document.schema.picture.normalised:
        yield "    X = X / np.linalg.norm(X, axis=1, keepdims=True).clip(1e-300)\n"
    yield "    return (X - CENTRE) @ AXES\n" if reduction else "    return X\n"
    yield "\n" + script.code + (_POSTERIORS if classifier.has_posteriors else _SCORES)
    yield from _predict(summary.rule)


def _rule_constants(rule: DecisionRule) -> Iterator[str]:
    if not _decides_by_risk(rule):
        yield f"THRESHOLD = {rule.threshold or 1.0!r}  # the odds that the first class needs\n"
    if _decides_by_risk(rule) or rule.rejects:
        yield "# Of saying the column's class when the row's is true.\n"
        yield from _assignments(
            {"COSTS": 1 - np.eye(len(rule.classes)) if rule.costs is None else rule.costs}
        )
    if rule.reject_cost is not None:
        yield f"REJECT_COST = {float(rule.reject_cost)!r}  # of giving a point no class\n"


def _decides_by_risk(rule: DecisionRule) -> bool:
    return rule.costs is not None and rule.threshold is None


def _predict(rule: DecisionRule) -> Iterator[str]:
    rounding, masked = rule.classifier.rounding, ", masked where it is rejected" if rule.rejects else ""
    yield "\n\ndef predict(X):\n"
    yield f'    """The name of each point\'s class{masked}. A tie goes to the earlier class."""\n'
    if _decides_by_risk(rule):
        yield "    g = -predict_proba(X) @ (COSTS / (COSTS.max() or 1))\n"
    else:
        yield "    g = scores(X)\n"
        if rule.classifier.has_posteriors:
            yield "    g[:, 0] -= np.log(THRESHOLD)\n"
    if rounding:
        yield f"    g -= {rounding!r} * np.arange(len(CLASSES))  # so that rounding breaks no tie\n"
    names = "np.array(CLASSES)[g.argmax(axis=1)]"
    if rule.rejects:
        most = f"REJECT_COST * (1 + {rounding!r})" if rounding else "REJECT_COST"
        names = f"np.ma.masked_array({names}, (predict_proba(X) @ COSTS).min(axis=1) > {most})"
    yield f"    return {names}\n"


def _assignments(constants: Mapping[str, Any]) -> Iterator[str]:
    for name, value in constants.items():
        if isinstance(value, list):
            yield f"{name} = [\n"
            yield from (f"    {_array(each, '    ')},\n" for each in value)
            yield "]\n"
        elif np.ndim(value):
            yield f"{name} = {_array(value)}\n"
        else:
            yield f"{name} = {np.asarray(value).item()!r}\n"


def _array(values: Floats, indent: str = "") -> str:
    if values.ndim == 1:
        written = str(values.tolist())
    else:
        written = "[\n" + "".join(f"{indent}    {row},\n" for row in values.tolist()) + indent + "]"
    return f"np.array({written.replace('inf', 'np.inf')})"
