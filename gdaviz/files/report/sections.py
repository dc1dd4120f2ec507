"""The sections of the report, and those that describe the model in use."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from gdaviz.files.exports.summary import Summary
from gdaviz.files.report import paper
from gdaviz.model.blocks import Block, Grid, Section, Title
from gdaviz.model.classifiers.decision import REJECTED_NAME
from gdaviz.model.classifiers.protocol import is_linear
from gdaviz.model.data.moments import own_deviations
from gdaviz.model.edits.classes import priors
from gdaviz.model.evaluation.evaluation import MEANINGS, TESTS, Assessment
from gdaviz.model.matrices import dense
from gdaviz.model.provenance import preparation
from gdaviz.model.scoring.predictions import RATES, RATES_WITH_REJECTION
from gdaviz.model.settings import cutoff_of
from gdaviz.model.wording import listed, plural

_MOST_BOUNDARY_CLASSES = 4
_DIVISORS = {
    "unbiased": "Covariances divide by n − 1, or n − K when pooled, as R's MASS does. "
    "For scikit-learn's numbers, choose the other divisor (--divisor mle).",
    "mle": "Covariances divide by n, as scikit-learn does. For R's numbers, choose --divisor unbiased.",
}


def sections(summary: Summary, most: int) -> list[Section]:
    """List the sections. Matrices of more than `most` features, which would bury the rest, are left out."""

    def of(title: str, *parts: Callable[[Summary], Iterator[Block]], leads: bool = False) -> Section:
        return Section(title, lambda: [block for part in parts for block in part(summary)], leads)

    return [
        of("The model", _heading, _classes, _decisions, leads=True),
        of("Errors", _errors, leads=True),
        of("Means and standard deviations", _means),
        of("Covariances and correlations", partial(_covariances, most=most)),
        of(
            "Classification functions and boundaries",
            _parameters,
            paper.functions,
            partial(_boundaries, most=most),
        ),
        of("Fisher's axes", _fisher, paper.axes),
        of("Which features matter", paper.features),
        of("Distances between the means", paper.distances),
        of("Tests and assumptions", _statistics, paper.normality),
        of("Rows that are classified wrongly", paper.wrong_rows),
    ]


def _heading(summary: Summary) -> Iterator[Block]:
    document, estimate, count = summary.document, summary.estimate, len(summary.names)
    title = summary.fit.title
    if summary.document.settings.kind.on_axes and estimate.fisher:
        available = len(estimate.fisher.eigenvalues)
        title += f" ({min(summary.document.settings.axes, available)} of {available} axes)" * (available > 1)
    yield Title(
        f"{title} on {plural(estimate.count, 'row')}: {plural(document.dimension, 'feature')}, "
        f"{count} class{'es' * (count > 1)} in “{document.label}”"
    )
    yield preparation(document)
    if summary.gaussians:
        yield _DIVISORS[summary.document.settings.divisor]
    elif summary.parameters.description:
        yield summary.parameters.description


def _classes(summary: Summary) -> Iterator[Block]:
    estimate = summary.estimate
    yield Title("Classes")
    names = [
        name + " (regularised)" * (flag and summary.fit.is_gaussian)
        for name, flag in zip(summary.names, estimate.regularised, strict=True)
    ]
    counts = np.array([each.count for each in estimate.moments])
    yield Grid(names, ["rows", "prior"], [counts, summary.classifier.priors])


def _means(summary: Summary) -> Iterator[Block]:
    estimate = summary.estimate
    yield Title("Means")
    yield Grid(
        summary.document.features, summary.names, [each.mean for each in estimate.gaussians], least_digits=6
    )
    ddof = summary.fit.settings.ddof
    yield Title(f"Standard deviations (divisor {'n − 1' if ddof else 'n'})")
    deviations = [own_deviations(each, ddof) for each in estimate.moments]
    yield Grid(summary.document.features, summary.names, deviations)


def _covariances(summary: Summary, most: int) -> Iterator[Block]:
    features = summary.document.features
    if not summary.gaussians:
        return
    if len(features) > most or summary.is_wide:
        yield "The covariances are too large to show here: the JSON parameters have them."
        return
    matrices = [dense(each.covariance) for each in summary.estimate.gaussians]
    shared = len(matrices) > 1 and is_linear(summary.classifier)
    for name, matrix in zip(summary.names, matrices[:1] if shared else matrices, strict=False):
        title = "Pooled covariance" if shared else f"Covariance of {name}"
        is_stand_in = summary.estimate.regularised[summary.names.index(name)]
        yield Title(f"{title} (regularised)" if is_stand_in else title)
        yield Grid(features, features, list(matrix))
        if len(features) > 1:
            deviations = np.sqrt(np.where(matrix.diagonal() > 0, matrix.diagonal(), np.nan))
            yield Grid(
                features,
                features,
                list((matrix / deviations / deviations[:, None]).round(4)),
                "as correlations",
            )


def _parameters(summary: Summary) -> Iterator[Block]:
    for table in summary.parameters.tables:
        yield Title(table.title)
        yield Grid(table.rows, list(table.columns), list(table.columns.values()))
    for name, value in summary.parameters.numbers.items():
        yield f"{name.capitalize()}: {value:.7g}"


def _decisions(summary: Summary) -> Iterator[Block]:
    rule, names = summary.rule, summary.names
    if rule.costs is not None and summary.fit.settings.costs:
        yield Title("Costs")
        yield Grid(names, names, list(rule.costs.T), corner="true \\ predicted")
    if rule.costs is not None and rule.threshold:
        yield (
            f"  {names[1]} is chosen where its posterior exceeds {cutoff_of(rule.threshold):g}. "
            f"Threshold: {names[0]} needs odds of {rule.threshold:g}."
        )
    if rule.rejects:
        yield f"A row is rejected where {rule.rejection}. That is no error, but costs {rule.reject_cost:g}."


def _boundaries(summary: Summary, most: int) -> Iterator[Block]:
    features, linear = summary.document.features, is_linear(summary.classifier)
    if len(summary.names) < 2 or not summary.gaussians:
        return
    if len(summary.names) > _MOST_BOUNDARY_CLASSES or (len(features) > most and not linear):
        held = "all but W" if summary.is_wide and not linear else "them"
        yield f"The boundaries are too large to show here: the JSON parameters have {held}."
        return
    yield Title(
        f"Boundaries: f(x) = {'' if linear else 'xᵀWx + '}wᵀx + w0 is the log odds of the first class"
    )
    for a, b, boundary in summary.boundaries():
        constant = f"w0 = {boundary.w0:z.6g}" if math.isfinite(boundary.w0) else "none, as a prior is 0"
        yield f"  {a} against {b}: {constant}"
        heads, columns = (
            ([], []) if linear else ([f"W: {name}" for name in features], list(dense(boundary.W)))
        )
        yield Grid(features, ["w", *heads], [boundary.w, *columns], least_digits=6)


def _fisher(summary: Summary) -> Iterator[Block]:
    if fisher := summary.estimate.fisher:
        yield Title(
            f"Fisher's axes, with unit variance within the classes. On the first, Φ = {fisher.phi:.6g}"
        )
        columns = np.vstack([fisher.axes, fisher.eigenvalues, fisher.proportions]).T
        heads = [f"axis {place + 1}" for place in range(len(columns))]
        yield Grid([*summary.document.features, "(eigenvalue)", "(share)"], heads, list(columns))
        yield f"  Eigenvalue: {MEANINGS['eigenvalues'][0].lower()}{MEANINGS['eigenvalues'][1:]}"


def _errors(summary: Summary) -> Iterator[Block]:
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
        if isinstance(assessment, str):
            yield Title(f"{titles[key]}: not given.")
            yield f"  {assessment}"
            continue
        yield Title(f"{titles[key]}: {assessment.confusion}")
        yield f"  {MEANINGS[key]}"
        yield from _assessment(summary, assessment)
        if key == "training" and analysis.projection and analysis.plane.predictions:
            yield (
                f"  On the plotted plane ({listed(analysis.projection.names)}): "
                f"{plural(analysis.plane.predictions.training.errors, 'error')}; "
                f"on all {summary.document.dimension:,} features: {training.errors:,}."
            )


def _assessment(summary: Summary, assessment: Assessment) -> Iterator[Block]:
    names, confusion = summary.occupied(assessment.confusion)
    rejects = bool(summary.rule.rejects)
    heads = [*names, *[REJECTED_NAME] * rejects, *RATES]
    columns = [*confusion.counts.T, *[confusion.rejections] * rejects, *confusion.rates.T.round(4)]
    yield Grid(names, heads, columns, corner="true \\ predicted")
    if assessment.caution:
        yield f"  {assessment.caution}"
    if rejects:
        yield f"  {RATES_WITH_REJECTION}"
    if assessment.weighted_error is not None:
        chosen = [f"{prior:.3g}" for prior in priors(summary.document).values()]
        yield f"  Error weighted by the chosen priors ({listed(chosen)}): {assessment.weighted_error:.1%}"
    if assessment.auc is not None:
        yield f"  Area under the ROC curve: {assessment.auc:.4f}"
    if summary.fit.settings.costs:
        yield f"  Total cost: {assessment.cost.total:.6g}. Expected cost: {assessment.cost.expected:.6g}"


def _statistics(summary: Summary) -> Iterator[Block]:
    evaluation = summary.evaluation
    for key, title in TESTS.items():
        statistic = getattr(evaluation, key)
        if isinstance(statistic, str):
            yield statistic
            continue
        p = f"p = {statistic.p:.3g}" if statistic.p >= 1e-300 else "p < 1e-300"
        yield Title(
            f"{title} = {statistic.value:.6g} (χ² = {statistic.chi2:.6g}, df = {statistic.df:,}, {p})"
        )
        yield f"  {MEANINGS[key]}"
