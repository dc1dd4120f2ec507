"""The parts of the report that a paper's discriminant analysis has, beyond the model and its errors."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdaviz.files.exports.summary import Summary
from gdaviz.model.basics.wording import only_if, plural
from gdaviz.model.classifiers.decision import REJECTED
from gdaviz.model.data.points import UNLABELLED
from gdaviz.model.describing.blocks import Block, NumberTable, Title
from gdaviz.model.evaluation.discriminants import Mardia

_MOST_ROWS = 40


def functions(summary: Summary) -> Iterator[Block]:
    if found := summary.discriminants.functions:
        yield Title("Classification functions")
        if summary.rule.is_plain:
            meaning = "A row goes to the class with the highest sum."
        else:
            meaning = (
                "The class with the highest sum is the likeliest, but the cut-off, costs or rejection decide."
            )
        yield f"  {meaning} The constant includes the log of the prior."
        yield NumberTable(
            [*summary.document.features, "(constant)"],
            summary.names,
            list(np.column_stack(found)),
            least_digits=8,
        )


def axes(summary: Summary) -> Iterator[Block]:
    found, features = summary.discriminants, summary.document.features
    if found.canonical is None:
        return
    heads = [f"axis {place + 1}" for place in range(found.canonical.centroids.shape[1])]
    for title, meaning, names, table in (
        (
            "Standardised coefficients",
            "Each feature's weight, per standard deviation within the classes.",
            features,
            found.canonical.standardised,
        ),
        (
            "Structure coefficients",
            "Each feature's correlation with the score, within the classes. Papers call them loadings.",
            features,
            found.canonical.structure,
        ),
        ("Centroids", "Each class's mean score.", summary.names, found.canonical.centroids),
    ):
        yield from (Title(title), f"  {meaning}", NumberTable(names, heads, list(table.T)))
    yield Title("Canonical correlations, and tests of the axes")
    if isinstance(found.tests, str) or found.correlations is None:
        yield f"  {found.tests}" if isinstance(found.tests, str) else "  The means are equal."
        if found.correlations is not None:
            yield NumberTable(
                heads[: len(found.correlations)], ["correlation"], [found.correlations[: len(heads)]]
            )
        return
    yield "  Each test asks whether that axis and the later ones part the classes at all."
    columns = (
        np.array([getattr(each, name) for each in found.tests]) for name in ("value", "chi2", "df", "p")
    )
    names = [f"axis {place + 1}" for place in range(len(found.tests))]
    yield NumberTable(names, ["correlation", "Wilks' Λ", "χ²", "df", "p"], [found.correlations, *columns])


def features(summary: Summary) -> Iterator[Block]:
    tests = summary.discriminants.features
    yield Title("Each feature's test")
    if isinstance(tests, str):
        yield f"  {tests}"
        return
    yield "  F is how well a feature parts the classes alone, and F to remove what it adds to the others."
    between, within = len(summary.names) - 1, summary.estimate.count - len(summary.names)
    given_others = within - summary.document.dimension + 1
    to_remove = f", and F to remove on {between} and {given_others:,}" if given_others > 0 else ""
    yield f"  F is on {between} and {within:,} degrees of freedom{to_remove}."
    yield NumberTable(summary.document.features, ["Wilks' Λ", "F", "p", "F to remove"], list(tests))


def distances(summary: Summary) -> Iterator[Block]:
    found = summary.discriminants.distances
    yield Title("Squared Mahalanobis distances between the means, by the pooled covariance")
    yield f"  {found}" if isinstance(found, str) else NumberTable(summary.names, summary.names, list(found))


def normality(summary: Summary) -> Iterator[Block]:
    every = dict(zip(summary.names, summary.discriminants.mardia, strict=True))
    yield Title("Mardia's test of normality")
    yield from (
        f"  {reason}" for reason in dict.fromkeys(each for each in every.values() if isinstance(each, str))
    )
    if tested := {name: each for name, each in every.items() if isinstance(each, Mardia)}:
        yield "  A small p says that the class is not Gaussian. With many rows, a harmless departure will do."
        yield "  Each p is corrected for the size of the sample, so it differs from a table's for χ² or z."
        yield NumberTable(
            list(tested), ["skewness χ²", "p", "kurtosis z", "p"], list(np.array(list(tested.values())).T)
        )


def wrong_rows(summary: Summary) -> Iterator[Block]:
    document, fit, predicted = summary.document, summary.fit, summary.predictions.predicted
    labels, names = document.points.labels, document.class_names
    wrong = np.flatnonzero((labels != predicted) & (labels >= 0) & (predicted != REJECTED))
    yield Title(
        f"Wrongly classified: {plural(len(wrong), 'row')}"
        + only_if(len(wrong) > _MOST_ROWS, f", of which the first {_MOST_ROWS}")
    )
    if not len(wrong):
        return
    rows, said = document.points.take(wrong[:_MOST_ROWS]), predicted[wrong[:_MOST_ROWS]].tolist()
    columns: dict[str, NDArray[Any] | list[str]] = {}
    if summary.shows_ids and (ids := document.ids):
        columns[f"{ids.name} "] = ids.of_rows(rows.rows)
    if document.points.has_test:
        columns["set"] = ["test" if each else "training" for each in rows.held_out.tolist()]
    columns |= {
        "true": [names[each] for each in rows.labels.tolist()],
        "predicted": [names[each] for each in said],
    }
    if fit.settings.kind.has_posteriors:
        columns["its posterior"] = summary.classifier.posteriors(rows.values)[
            range(len(said)), np.searchsorted(fit.classes, said)
        ]
    if summary.gaussians:
        yield "  d is the Mahalanobis distance from a class's mean."
        each_class = {
            index: np.sqrt(own.squared_distances(rows.values)) for index, own in fit.gaussians.items()
        }
        for head, classes in (("d to true", rows.labels.tolist()), ("d to predicted", said)):
            columns[head] = np.array(
                [each_class[k][at] if k in each_class else np.nan for at, k in enumerate(classes)]
            )
    yield NumberTable(list(map(str, rows.rows.tolist())), list(columns), list(columns.values()), "row")


def unlabelled_rows(summary: Summary) -> Iterator[Block]:
    points, names = summary.document.points, summary.document.class_names
    found = np.flatnonzero(points.labels == UNLABELLED)
    if not len(found):
        return
    yield Title(
        f"Classified without a label: {plural(len(found), 'row')}"
        + only_if(len(found) > _MOST_ROWS, f", of which the first {_MOST_ROWS}")
    )
    rows, said = points.take(found[:_MOST_ROWS]), summary.predictions.predicted[found[:_MOST_ROWS]].tolist()
    columns: dict[str, NDArray[Any] | list[str]] = {
        "predicted": ["rejected" if each == REJECTED else names[each] for each in said]
    }
    if summary.classifier.has_posteriors:
        posteriors = summary.classifier.posteriors(rows.values)
        columns["largest posterior"] = posteriors.max(axis=1)
    yield NumberTable(list(map(str, rows.rows.tolist())), list(columns), list(columns.values()), "row")
