"""The parts of the report that choose and judge: the selection, chance, other models, and a new case."""

from collections.abc import Iterator

import numpy as np

from gdaviz.files.exports.summary import Summary
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.wording import listed
from gdaviz.model.describing.blocks import Block, NumberTable, Title
from gdaviz.model.edits.keeping import title_of
from gdaviz.model.estimation.stepwise import F_TO_ENTER, F_TO_REMOVE
from gdaviz.model.evaluation.uncertainty import LEVEL
from gdaviz.model.instruments.case import far_from_all
from gdaviz.model.instruments.probe import read_probe

_MOST_INPUTS = 40


def selection(summary: Summary) -> Iterator[Block]:
    if not (steps := summary.selection):
        yield "No features were selected: the model has all that were chosen for it."
        return
    names = summary.document.schema.features
    yield Title("Stepwise selection by Wilks' Λ")
    yield (
        f"  A feature enters at an F of {F_TO_ENTER} and leaves below {F_TO_REMOVE}. Each F is the best of "
        "several, so it is no test. The cross-validated error repeats the selection in every fold."
    )
    yield NumberTable(
        [str(number) for number in range(1, len(steps) + 1)],
        ["feature", "action", "Wilks' Λ", "F"],
        [
            [names[each.feature] for each in steps],
            [each.action for each in steps],
            np.array([each.wilks for each in steps]),
            np.array([each.f for each in steps]),
        ],
        "step",
    )


def permutation(summary: Summary) -> Iterator[Block]:
    test = summary.permutation
    if isinstance(test, str):
        yield f"The permutation test is not given. {test}"
        return
    as_good, rates = int((test.shuffled <= test.errors).sum()), test.shuffled / test.total
    yield Title(f"Permutation test: p = {test.p:.3g}")
    yield (
        f"  The labels were shuffled {len(rates):,} times, and the {summary.document.folds.count}-fold "
        f"cross-validation was repeated. The shuffled errors ran from {rates.min():.1%} to "
        f"{rates.max():.1%}; "
        f"{as_good:,} of them were as low as the real {test.errors / test.total:.1%}."
    )


def models(summary: Summary) -> Iterator[Block]:
    if len(summary.names) < 2:
        return
    table = summary.analysis.comparison(summary.analysis.comparison_job.run())
    places = range(len(table.rows))
    heads = [column.title for column in table.columns]
    columns: list[list[str]] = [[column.marked(place) for place in places] for column in table.columns]
    names = [each.title + (" (regularised)" if each.is_regularised else "") for each in table.rows]
    yield Title("The models' errors")
    yield NumberTable(names, heads, columns)
    for result in () if summary.document.schema.picture else summary.document.kept:
        if (features := listed(result.features, _MOST_INPUTS)) not in (title := title_of(result)):
            yield f"  “{title}” starts from {features}."
    if any(each.folded for each in table.rows):
        yield Title("How sure the cross-validated errors are")
        intervals = [each.folded.written_interval if each.folded else "–" for each in table.rows]
        yield NumberTable(names, ["95% interval", "p"], [intervals, np.array(table.p_values, float)])
        yield "  Each p is McNemar's exact test against the model with the fewest errors, on the same rows."
        if summary.document.recipe.groups:
            yield "  Its units are whole groups, whose rows are not independent."
    if tied := [table.models[place] for place in places if table.is_tied(place)]:
        yield f"  At the {LEVEL:.0%} level, that model cannot be told apart from: {'; '.join(tied)}."


def case(summary: Summary) -> Iterator[Block]:
    document, values = summary.document, summary.analysis.case
    if values is None:
        if document.case:
            yield "The new case lacks a value, so it is not classified."
        return
    readings = read_probe(summary.fit, values)
    winners = [document.classes[each.index].name for each in readings if each.wins]
    yield Title(f"The new case is classified as {winners[0]}" if winners else "The new case is rejected")
    given = [(each.name, dict(document.case)[each.name]) for each in document.schema.inputs]
    if len(given) <= _MOST_INPUTS:
        written = [
            f"{name} = {value if isinstance(value, str) else format(value, '.12g')}" for name, value in given
        ]
        yield f"  It has {listed(written, _MOST_INPUTS)}."
    if not document.schema.picture and (warning := far_from_all(summary.fit, readings)):
        yield f"  {warning}"
    columns: dict[str, Floats] = {}
    if summary.classifier.has_posteriors:
        columns["prior"] = summary.classifier.priors
        columns["posterior"] = np.array([each.posterior for each in readings])
    else:
        columns["fitted value"] = np.array([each.score for each in readings])
    if summary.gaussians:
        columns["Mahalanobis distance"] = np.array([each.mahalanobis for each in readings])
    if functions := summary.discriminants.functions:
        columns["classification function"] = functions[0] @ values + functions[1]
    yield NumberTable(
        summary.names, list(columns), list(columns.values()), least_digits=7 if functions else 5
    )
