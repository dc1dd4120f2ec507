"""The sections of the report, and those that describe the model in use."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gdaviz.files.exports.summary import Summary
from gdaviz.files.report import judging, paper
from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.matrices import dense
from gdaviz.model.basics.wording import as_class, listed, only_if, plural
from gdaviz.model.classifiers.decision import REJECTED_NAME
from gdaviz.model.classifiers.protocol import is_linear
from gdaviz.model.data.moments import own_deviations
from gdaviz.model.describing.blocks import Block, NumberTable, Title
from gdaviz.model.describing.provenance import preparation
from gdaviz.model.document import Document
from gdaviz.model.edits.classes import priors
from gdaviz.model.evaluation.evaluation import MEANINGS, TESTS, Assessment
from gdaviz.model.evaluation.uncertainty import baseline, kappa
from gdaviz.model.scoring.predictions import RATES, RATES_WITH_REJECTION
from gdaviz.model.settings import cutoff_of
from gdaviz.model.showing.display import PicturesOf, Show
from gdaviz.model.write_up import Part, ReportFigure, SectionName

_MOST_BOUNDARY_CLASSES = 4
_DIVISORS = {
    "unbiased": "Covariances are unbiased: they divide by n − 1, or by n − K when pooled, as in R's MASS.",
    "mle": "Covariances are maximum likelihood estimates: they divide by n, as in scikit-learn.",
}
_BY_FEATURE = ("means", "covariances", "functions", "axes", "features", "distances", "tests", "wrong")
_PICTURED: dict[PicturesOf, str] = {
    "overview": "The means, the axes and the weights, as pictures.",
    "wrong": "The pictures that are classified wrongly.",
}
_MOST_CONFUSED_CLASSES = 16
TITLES: dict[SectionName, str] = {
    "model": "The model",
    "figure": "The plot",
    "selection": "Selection of features",
    "errors": "Errors",
    "permutation": "Permutation test",
    "models": "Models compared",
    "case": "The new case",
    "means": "Means and standard deviations",
    "covariances": "Covariances and correlations",
    "functions": "Classification functions and boundaries",
    "axes": "Fisher's axes",
    "features": "Which features matter",
    "distances": "Distances between the means",
    "tests": "Tests and assumptions",
    "wrong": "Wrong and unlabelled rows",
    "notes": "Notes",
}


def parts_of(document: Document) -> tuple[Part, ...]:
    """Return the user's own parts, or else every section that the document gives a reason for."""
    if document.report.parts is not None:
        return document.report.parts
    is_wanted = {
        "selection": document.reducer is not None and document.reducer.kind == "stepwise",
        "permutation": document.folds.permutations > 0 or "permutation" in document.show.stage,
        "models": bool(document.kept) or document.show.compares_models or "table" in document.show.stage,
        "case": bool(document.case),
    }
    if document.schema.picture:  # a picture says what pages of a number for each pixel would not
        kept = [name for name in TITLES if is_wanted.get(name, name not in _BY_FEATURE)]
        figures = [
            ReportFigure(
                caption, replace(Show(), stage=("images",), pictures_of=what), settings=document.settings
            )
            for what, caption in _PICTURED.items()
        ]
        return (*kept[:2], *figures, *kept[2:])
    return tuple(name for name in TITLES if is_wanted.get(name, True))


def blocks_of(name: SectionName, summary: Summary, most: int) -> list[Block]:
    """Write a section. Matrices of more than `most` features, which would bury the rest, are left out."""
    writers: dict[SectionName, tuple[Callable[[Summary], Iterator[Block]], ...]] = {
        "model": (_heading, _classes, _decisions),
        "selection": (judging.selection,),
        "errors": (_errors,),
        "permutation": (judging.permutation,),
        "models": (judging.models,),
        "case": (judging.case,),
        "means": (_means,),
        "covariances": (partial(_covariances, most=most),),
        "functions": (_parameters, paper.functions, partial(_boundaries, most=most)),
        "axes": (_fisher, paper.axes),
        "features": (paper.features,),
        "distances": (paper.distances,),
        "tests": (_statistics, paper.normality),
        "wrong": (paper.wrong_rows, paper.unlabelled_rows),
        "notes": (_notes,),
    }
    return [block for write in writers.get(name, ()) for block in write(summary)]


def _notes(summary: Summary) -> Iterator[Block]:
    """Yield the notes without their advice on options, which is no concern of a reader's."""
    for note in summary.notes:
        sentences = [each for each in re.split(r"(?<=\.) (?=[A-Z])", note) if " --" not in each]
        if sentences and note != preparation(summary.document):
            yield " ".join(sentences)


def _heading(summary: Summary) -> Iterator[Block]:
    document, estimate, count = summary.document, summary.estimate, len(summary.names)
    title = summary.fit.title
    if summary.document.settings.kind.on_axes and estimate.fisher:
        available = len(estimate.fisher.eigenvalues)
        if available > 1:
            title += f" ({min(summary.document.settings.axes, available)} of {available} axes)"
    yield Title(
        f"{title} on {plural(estimate.count, 'row')}: {plural(document.dimension, 'feature')}, "
        f"{plural(count, 'class')} in “{document.label}”"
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
        name + only_if(flag and summary.fit.is_gaussian, " (regularised)")
        for name, flag in zip(summary.names, estimate.regularised, strict=True)
    ]
    counts = np.array([each.count for each in estimate.moments])
    yield NumberTable(names, ["rows", "prior"], [counts, summary.classifier.priors])


def _means(summary: Summary) -> Iterator[Block]:
    estimate = summary.estimate
    yield Title("Means")
    yield NumberTable(
        summary.document.features, summary.names, [each.mean for each in estimate.gaussians], least_digits=6
    )
    ddof = summary.fit.settings.ddof
    yield Title(f"Standard deviations (divisor {'n − 1' if ddof else 'n'})")
    deviations = [own_deviations(each, ddof) for each in estimate.moments]
    yield NumberTable(summary.document.features, summary.names, deviations)


def _covariances(summary: Summary, most: int) -> Iterator[Block]:
    features = summary.document.features
    if not summary.gaussians:
        return
    if len(features) > most or summary.is_wide:
        yield "The covariances are too large to show here."
        return
    matrices = [dense(each.covariance) for each in summary.estimate.gaussians]
    shared = len(matrices) > 1 and is_linear(summary.classifier)
    for name, matrix in zip(summary.names, matrices[:1] if shared else matrices, strict=False):
        title = "Pooled covariance" if shared else f"Covariance of {name}"
        is_stand_in = summary.estimate.regularised[summary.names.index(name)]
        yield Title(f"{title} (regularised)" if is_stand_in else title)
        yield NumberTable(features, features, list(matrix))
        if len(features) > 1:
            deviations = np.sqrt(np.where(matrix.diagonal() > 0, matrix.diagonal(), np.nan))
            yield NumberTable(
                features,
                features,
                list((matrix / deviations / deviations[:, None]).round(4)),
                "as correlations",
            )


def _parameters(summary: Summary) -> Iterator[Block]:
    for table in summary.parameters.tables:
        yield Title(table.title)
        yield NumberTable(table.rows, list(table.columns), list(table.columns.values()))
    for name, value in summary.parameters.numbers.items():
        yield f"{name[0].upper() + name[1:]}: {value:.7g}"


def _decisions(summary: Summary) -> Iterator[Block]:
    rule, names = summary.rule, summary.names
    if rule.costs is not None and summary.fit.settings.costs:
        yield Title("Costs")
        yield NumberTable(names, names, list(rule.costs.T), corner="true \\ predicted")
    if rule.costs is not None and rule.threshold:
        first, second = map(as_class, names)
        yield (
            f"  Cut-off: {second} is chosen where its posterior exceeds {cutoff_of(rule.threshold):g}. "
            f"Threshold: {first} needs odds of {rule.threshold:g}."
        )
    if rule.rejects:
        yield f"A row is rejected where {rule.rejection}. That is no error, but costs {rule.reject_cost:g}."


def _boundaries(summary: Summary, most: int) -> Iterator[Block]:
    features, linear = summary.document.features, is_linear(summary.classifier)
    if len(summary.names) < 2 or not summary.gaussians:
        return
    if len(summary.names) > _MOST_BOUNDARY_CLASSES or (len(features) > most and not linear):
        yield "The boundaries' equations are too large to show here."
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
        yield NumberTable(features, ["w", *heads], [boundary.w, *columns], least_digits=6)


def _fisher(summary: Summary) -> Iterator[Block]:
    if fisher := summary.estimate.fisher:
        yield Title(
            f"Fisher's axes, with unit variance within the classes. On the first, Φ = {fisher.phi:.6g}"
        )
        columns = np.vstack([fisher.axes, -fisher.centre @ fisher.axes]).T
        heads = [f"axis {place + 1}" for place in range(len(columns))]
        yield NumberTable([*summary.document.features, "(constant)"], heads, list(columns))
        yield NumberTable(heads, ["eigenvalue", "share"], [fisher.eigenvalues, fisher.proportions])
        yield f"  Eigenvalue: {MEANINGS['eigenvalues'][0].lower()}{MEANINGS['eigenvalues'][1:]}"


def _errors(summary: Summary) -> Iterator[Block]:
    analysis, training = summary.analysis, summary.predictions.training
    by_groups = f", by “{groups}”" if (groups := summary.document.recipe.groups) else ""
    titles = {
        "training": "Training error",
        "cross_validation": f"{summary.document.folds.count}-fold cross-validation error{by_groups}",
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
        yield f"  {_how_sure(assessment)}"
        yield from _assessment(summary, assessment)
        if key == "training" and analysis.projection and analysis.plane.predictions:
            yield (
                f"  On the plotted plane ({listed(analysis.projection.names)}): "
                f"{plural(analysis.plane.predictions.training.errors, 'error')}; "
                f"on all {summary.document.dimension:,} features: {training.errors:,}."
            )


def _how_sure(assessment: Assessment) -> str:
    confusion = assessment.confusion
    agreement = "" if (value := kappa(confusion)) is None else f" Cohen's κ = {value:.3f}."
    return (
        "95% interval "
        f"{assessment.written_interval}{only_if(assessment.group_interval, ', over the groups')}. "
        f"Always choosing the commonest class gets {baseline(confusion):.1%} wrong.{agreement}"
    )


def _assessment(summary: Summary, assessment: Assessment) -> Iterator[Block]:
    names, confusion = summary.occupied(assessment.confusion)
    rejects = bool(summary.rule.rejects)
    heads = [*names, *only_if(rejects, [REJECTED_NAME]), *RATES]
    columns = [*confusion.counts.T, *only_if(rejects, [confusion.rejections]), *confusion.rates.T.round(4)]
    if len(names) <= _MOST_CONFUSED_CLASSES:
        yield NumberTable(names, heads, columns, corner="true \\ predicted")
    else:
        yield from _errors_by_class(names, confusion.counts)
    if assessment.caution:
        yield f"  {assessment.caution}"
    if rejects:
        yield f"  {RATES_WITH_REJECTION}"
    if assessment.weighted_error is not None:
        chosen = [f"{prior:.3g}" for prior in priors(summary.document).values()]
        yield f"  Error weighted by the chosen priors ({listed(chosen)}): {assessment.weighted_error:.1%}"
    if assessment.auc is not None:
        ends = assessment.auc_interval
        within = f" (DeLong's 95% interval {ends[0]:.4f} to {ends[1]:.4f})" if ends else ""
        yield f"  Area under the ROC curve: {assessment.auc:.4f}{within}"
    if summary.fit.settings.costs:
        yield f"  Total cost: {assessment.cost.total:.6g}. Expected cost: {assessment.cost.expected:.6g}"


def _errors_by_class(names: Sequence[str], counts: Ints) -> Iterator[Block]:
    """List what a confusion matrix of dozens of classes would bury among its zeros."""
    wrong = counts - np.diag(counts.diagonal())
    if not (rows := np.flatnonzero(wrong.any(axis=1)).tolist()):
        return
    taken = [
        listed(
            [f"{names[j]} ({wrong[i, j]:,})" for j in np.argsort(-wrong[i], kind="stable") if wrong[i, j]], 4
        )
        for i in rows
    ]
    columns = [counts.sum(axis=1)[rows], wrong.sum(axis=1)[rows], taken]
    yield NumberTable(
        [names[i] for i in rows], ["rows", "wrong", "taken for"], columns, corner="class with errors"
    )


def _statistics(summary: Summary) -> Iterator[Block]:
    evaluation = summary.evaluation
    for key, title in TESTS.items():
        statistic = getattr(evaluation, key)
        if isinstance(statistic, str):
            yield statistic
            continue
        p = f"p = {statistic.p:.3g}" if statistic.p >= 0.001 else "p < 0.001"
        yield Title(
            f"{title} = {statistic.value:.6g} (χ² = {statistic.chi2:.6g}, df = {statistic.df:,}, {p})"
        )
        yield f"  {MEANINGS[key]}"
