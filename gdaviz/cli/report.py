"""A fit, for reading in a terminal."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gdaviz.cli.output import printable
from gdaviz.files.exports.summary import Summary
from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.evaluation.evaluation import MEANINGS, TESTS
from gdaviz.model.remarks import listed, plural
from gdaviz.model.scoring.predictions import Confusion

# Matrices and boundaries past these sizes would bury the rest.
_MOST_MATRIX_FEATURES, _MOST_BOUNDARY_CLASSES = 6, 4

_DIVISORS = {
    "unbiased": "Covariances divide by n − 1, or n − K when pooled, as R's MASS does. "
    "For scikit-learn's numbers, add --divisor mle.",
    "mle": "Covariances divide by n, as scikit-learn does. For R's numbers, use --divisor unbiased.",
}


def report(summary: Summary) -> str:
    parts = (_heading, _classes, _covariances, _boundaries, _fisher, _errors, _statistics)
    return "\n\n".join(filter(None, ("\n".join(map(printable, part(summary))) for part in parts)))


def _heading(summary: Summary) -> Iterator[str]:
    document, estimate, count = summary.document, summary.estimate, len(summary.names)
    title = summary.document.settings.title
    if summary.document.settings.kind.on_axes and estimate.fisher:
        available = len(estimate.fisher.eigenvalues)
        title += f" ({min(summary.document.settings.axes, available)} of {available} axes)" * (available > 1)
    yield (
        f"{title} on {plural(estimate.count, 'row')}: {plural(document.dimension, 'feature')}, "
        f"{count} class{'es' * (count > 1)} in “{document.label}”"
    )
    yield _DIVISORS[summary.document.settings.divisor]
    if summary.rule.threshold != 1:
        yield f"Threshold: {summary.names[0]} needs odds of {summary.document.settings.threshold:g}."


def _classes(summary: Summary) -> Iterator[str]:
    estimate = summary.estimate
    yield "Classes"
    names = [
        name + " (regularised)" * flag for name, flag in zip(summary.names, estimate.regularised, strict=True)
    ]
    counts = np.array([each.count for each in estimate.moments])
    yield from _table(names, ["rows", "prior"], [counts, summary.classifier.priors])
    yield ""
    yield "Means"
    yield from _table(summary.document.features, summary.names, [each.mean for each in estimate.gaussians])


def _covariances(summary: Summary) -> Iterator[str]:
    features, matrices = summary.document.features, [each.covariance for each in summary.estimate.gaussians]
    if len(features) > _MOST_MATRIX_FEATURES:
        yield "The covariances are too large to show here: --json has them."
        return
    shared = len(matrices) > 1 and summary.classifier.is_linear
    for place, (name, matrix) in enumerate(
        zip(summary.names, matrices[:1] if shared else matrices, strict=False)
    ):
        yield from [""] * bool(place)
        yield "Covariance of every class" if shared else f"Covariance of {name}"
        yield from _table(features, features, list(matrix))


def _boundaries(summary: Summary) -> Iterator[str]:
    features, linear = summary.document.features, summary.classifier.is_linear
    if len(summary.names) < 2:
        return
    if len(summary.names) > _MOST_BOUNDARY_CLASSES or (len(features) > _MOST_MATRIX_FEATURES and not linear):
        yield "The boundaries are too large to show here: --json has them."
        return
    yield f"Boundaries: f(x) = {'' if linear else 'xᵀWx + '}wᵀx + w0 is the log odds of the first class"
    for a, b, boundary in summary.boundaries():
        constant = f"w0 = {boundary.w0:z.6g}" if math.isfinite(boundary.w0) else "none, as a prior is 0"
        yield f"  {a} against {b}: {constant}"
        heads, columns = ([], []) if linear else ([f"W: {name}" for name in features], list(boundary.W))
        yield from ("  " + line for line in _table(features, ["w", *heads], [boundary.w, *columns]))


def _fisher(summary: Summary) -> Iterator[str]:
    if fisher := summary.estimate.fisher:
        yield f"Fisher's axes, with unit variance within the classes. On the first, Φ = {fisher.phi:.6g}"
        columns = np.vstack([fisher.axes, fisher.eigenvalues, fisher.proportions]).T
        heads = [f"axis {place + 1}" for place in range(len(columns))]
        yield from _table([*summary.document.features, "(eigenvalue)", "(share)"], heads, list(columns))
        yield f"  Eigenvalue: {MEANINGS['eigenvalues'][0].lower()}{MEANINGS['eigenvalues'][1:]}"


def _errors(summary: Summary) -> Iterator[str]:
    analysis, training = summary.analysis, summary.predictions.training
    yield from _confusion(summary, "Training error", "training", training)
    if analysis.projection and analysis.plane.predictions:
        yield (
            f"  On the plotted plane ({listed(analysis.projection.names)}): "
            f"{plural(analysis.plane.predictions.training.errors, 'error')}; "
            f"on all {summary.document.dimension:,} features: {training.errors:,}."
        )
    yield ""
    yield from _confusion(summary, "Leave-one-out error", "leave_one_out", summary.evaluation.leave_one_out)
    if summary.predictions.test:
        yield ""
        yield from _confusion(summary, "Test error", "test", summary.predictions.test)


def _confusion(summary: Summary, title: str, key: str, confusion: Confusion | str) -> Iterator[str]:
    if isinstance(confusion, str):
        yield f"{title}: not given. {confusion}"
        return
    yield f"{title}: {confusion}"
    yield f"  {MEANINGS[key]}"
    names, counts = summary.occupied(confusion)
    yield from _table(names, names, list(counts.T), corner="true \\ predicted")


def _statistics(summary: Summary) -> Iterator[str]:
    evaluation = summary.evaluation
    for key, title in TESTS.items():
        statistic = getattr(evaluation, key)
        if isinstance(statistic, str):
            yield statistic
            continue
        p = f"p = {statistic.p:.3g}" if statistic.p >= 1e-300 else "p < 1e-300"
        yield f"{title} = {statistic.value:.6g} (χ² = {statistic.chi2:.6g}, df = {statistic.df:,}, {p})"
        yield f"  {MEANINGS[key]}"


def _table(
    names: Sequence[str], heads: Sequence[str], columns: Sequence[Floats | Ints], corner: str = ""
) -> Iterator[str]:
    cells = [[corner, *names]]
    for head, column in zip(heads, columns, strict=True):
        cells.append(
            [head, *(format(value, "z.6g" if column.dtype.kind == "f" else ",") for value in column.tolist())]
        )
    widths = [max(map(len, column)) for column in cells]
    for name, *rest in zip(*cells, strict=True):
        yield "  " + "  ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
