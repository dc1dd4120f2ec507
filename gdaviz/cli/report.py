"""A fit, for reading in a terminal."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gdaviz.cli.output import printable
from gdaviz.files.exports.summary import Summary
from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.classifiers.decision import REJECTED_NAME
from gdaviz.model.classifiers.logistic import LogisticRegression
from gdaviz.model.classifiers.neighbours import NearestNeighbours
from gdaviz.model.classifiers.protocol import is_linear
from gdaviz.model.evaluation.evaluation import MEANINGS, TESTS, Assessment
from gdaviz.model.remarks import listed, plural
from gdaviz.model.scoring.predictions import RATES
from gdaviz.model.settings import cutoff_of

# Matrices and boundaries past these sizes would bury the rest.
_MOST_MATRIX_FEATURES, _MOST_BOUNDARY_CLASSES = 6, 4

_DIVISORS = {
    "unbiased": "Covariances divide by n − 1, or n − K when pooled, as R's MASS does. "
    "For scikit-learn's numbers, add --divisor mle.",
    "mle": "Covariances divide by n, as scikit-learn does. For R's numbers, use --divisor unbiased.",
}


def report(summary: Summary) -> str:
    parts = (
        _heading,
        _classes,
        _covariances,
        _coefficients,
        _boundaries,
        _fisher,
        _decisions,
        _errors,
        _statistics,
    )
    return "\n\n".join(filter(None, ("\n".join(map(printable, part(summary))) for part in parts)))


def _heading(summary: Summary) -> Iterator[str]:
    document, estimate, count = summary.document, summary.estimate, len(summary.names)
    title = summary.fit.title
    if summary.document.settings.kind.on_axes and estimate.fisher:
        available = len(estimate.fisher.eigenvalues)
        title += f" ({min(summary.document.settings.axes, available)} of {available} axes)" * (available > 1)
    yield (
        f"{title} on {plural(estimate.count, 'row')}: {plural(document.dimension, 'feature')}, "
        f"{count} class{'es' * (count > 1)} in “{document.label}”"
    )
    if summary.gaussians:
        yield _DIVISORS[summary.document.settings.divisor]
    elif isinstance(summary.classifier, NearestNeighbours):
        units = "standard deviations" if summary.classifier.voters.standardise else "own units"
        yield f"Distances are Euclidean, in the features' {units}."


def _classes(summary: Summary) -> Iterator[str]:
    estimate = summary.estimate
    yield "Classes"
    names = [
        name + " (regularised)" * (flag and summary.fit.is_gaussian)
        for name, flag in zip(summary.names, estimate.regularised, strict=True)
    ]
    counts = np.array([each.count for each in estimate.moments])
    yield from _table(names, ["rows", "prior"], [counts, summary.classifier.priors])
    yield ""
    yield "Means"
    yield from _table(summary.document.features, summary.names, [each.mean for each in estimate.gaussians])


def _covariances(summary: Summary) -> Iterator[str]:
    features, matrices = summary.document.features, [each.covariance for each in summary.estimate.gaussians]
    if not summary.gaussians:
        return
    if len(features) > _MOST_MATRIX_FEATURES:
        yield "The covariances are too large to show here: --json has them."
        return
    shared = len(matrices) > 1 and is_linear(summary.classifier)
    for place, (name, matrix) in enumerate(
        zip(summary.names, matrices[:1] if shared else matrices, strict=False)
    ):
        yield from [""] * bool(place)
        yield "Covariance of every class" if shared else f"Covariance of {name}"
        yield from _table(features, features, list(matrix))


def _coefficients(summary: Summary) -> Iterator[str]:
    terms = ["(intercept)", *summary.document.features]
    for number, (name, versus, table) in enumerate(summary.coefficient_tables()):
        columns = [each for each in table if each is not None]
        yield from [""] * bool(number)
        yield f"Log odds of {name} against {versus}" if versus else f"Fitted 0/1 indicator of {name}"
        yield from _table(terms, ["coefficient", "std. error", "z", "p"][: len(columns)], columns)
    if isinstance(summary.classifier, LogisticRegression) and len(summary.names) > 1:
        yield f"Deviance: {summary.classifier.deviance:.7g}"


def _decisions(summary: Summary) -> Iterator[str]:
    rule, names = summary.rule, summary.names
    if rule.costs is not None:
        yield "Costs"
        yield from _table(names, names, list(rule.costs.T), corner="true \\ predicted")
    if rule.costs is not None and rule.threshold:
        yield (
            f"  {names[1]} is chosen where its posterior exceeds {cutoff_of(rule.threshold):g}. "
            f"Threshold: {names[0]} needs odds of {rule.threshold:g}."
        )
    if rule.reject:
        yield f"A row is rejected where its largest posterior is below {rule.reject:g}."


def _boundaries(summary: Summary) -> Iterator[str]:
    features, linear = summary.document.features, is_linear(summary.classifier)
    if len(summary.names) < 2 or not summary.gaussians:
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
    titles = {
        "training": "Training error",
        "cross_validation": f"{summary.document.folds.count}-fold cross-validation error",
        "leave_one_out": "Leave-one-out error",
        "test": "Test error",
    }
    for key, assessment in summary.assessments.items():
        if assessment is None:
            continue
        yield from [""] * (key != "training")
        if isinstance(assessment, str):
            yield f"{titles[key]}: not given. {assessment}"
            continue
        yield f"{titles[key]}: {assessment.confusion}"
        yield f"  {MEANINGS[key]}"
        yield from _assessment(summary, assessment)
        if key == "training" and analysis.projection and analysis.plane.predictions:
            yield (
                f"  On the plotted plane ({listed(analysis.projection.names)}): "
                f"{plural(analysis.plane.predictions.training.errors, 'error')}; "
                f"on all {summary.document.dimension:,} features: {training.errors:,}."
            )


def _assessment(summary: Summary, assessment: Assessment) -> Iterator[str]:
    names, confusion = summary.occupied(assessment.confusion)
    rejects = bool(summary.rule.reject)
    heads = [*names, *[REJECTED_NAME] * rejects, *RATES]
    columns = [*confusion.counts.T, *[confusion.rejections] * rejects, *confusion.rates.T.round(4)]
    yield from _table(names, heads, columns, corner="true \\ predicted")
    if assessment.auc is not None:
        yield f"  Area under the ROC curve: {assessment.auc:.4f}"
    if assessment.cost:
        yield f"  Total cost: {assessment.cost.total:.6g}. Expected cost: {assessment.cost.expected:.6g}"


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
            [
                head,
                *(
                    "-" if math.isnan(value) else format(value, "z.6g" if column.dtype.kind == "f" else ",")
                    for value in column.tolist()
                ),
            ]
        )
    widths = [max(map(len, column)) for column in cells]
    for name, *rest in zip(*cells, strict=True):
        yield "  " + "  ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
