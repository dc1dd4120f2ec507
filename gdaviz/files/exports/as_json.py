"""The parameter file: all that is known of the model, and all that it takes to predict with it."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from gdaviz.files.exports.summary import Summary
from gdaviz.files.formats import PARAMETERS
from gdaviz.files.json_files import readable_json
from gdaviz.files.records import ReductionRecord, TableRecord
from gdaviz.files.rules import rival_record
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.matrices import LowRank
from gdaviz.model.estimation.stepwise import StepwiseMove
from gdaviz.model.evaluation.evaluation import Assessment
from gdaviz.model.evaluation.statistics import Statistic
from gdaviz.model.evaluation.uncertainty import baseline, kappa
from gdaviz.model.scoring.predictions import RATES


def render(summary: Summary) -> Iterator[bytes]:
    summary.check_size()
    document, estimate, evaluation = summary.document, summary.estimate, summary.evaluation
    chance = summary.permutation if document.folds.permutations else None
    verdicts = *summary.assessments.values(), evaluation.wilks, evaluation.box_m, chance
    cautions = [each.caution for each in verdicts if isinstance(each, Assessment) and each.caution]
    return readable_json(
        {
            **PARAMETERS.heading,
            **summary.settings,
            "label": document.label,
            "features": document.features,
            "n": estimate.count,
            "classes": _classes(summary),
            **({"factor": summary.low_ranks[0].left.T} if summary.low_ranks else {}),
            "boundaries": [
                {"between": [a, b], "W": None if summary.is_wide else each.W, "w": each.w, "w0": each.w0}
                for a, b, each in summary.boundaries()
            ],
            "fisher": _fisher(summary),
            **_discriminants(summary),
            **summary.classifier.exported(),
            **{key: _errors(summary, each) for key, each in summary.assessments.items()},
            "folds": {"count": document.folds.count, "shuffle": document.folds.shuffle, "seed": document.seed}
            if summary.assessments["cross_validation"]
            else None,
            "image": (picture := document.schema.picture) and [picture.height, picture.width],
            "groups": document.recipe.groups,
            "selection": [_step(summary, each) for each in summary.selection] or None,
            "permutation": None
            if isinstance(chance, str | None)
            else {"count": len(chance.shuffled), "p": chance.p},
            "wilks": _statistic("lambda", evaluation.wilks),
            "box_m": _statistic("m", evaluation.box_m),
            "notes": [*summary.notes, *(reason for reason in verdicts if isinstance(reason, str)), *cautions],
            "table": TableRecord.of(document.schema),
            "reduction": ReductionRecord.of(document.reduction) if document.reduction else None,
            "rival": None
            if summary.gaussians
            else rival_record(summary.classifier, range(len(summary.names))),
        }
    )


def _classes(summary: Summary) -> list[dict[str, Any]]:
    estimate, classes = summary.estimate, []
    for place, (name, moments) in enumerate(zip(summary.names, estimate.moments, strict=True)):
        fields = {"name": name, "count": moments.count, "prior": summary.classifier.priors[place]}
        fields |= {"mean": moments.mean, "covariance": None, "regularised": False}
        if summary.gaussians:
            fields |= _gaussian(summary.gaussians[place]) | {"regularised": estimate.regularised[place]}
        mardia = summary.discriminants.mardia[place]
        classes.append(fields | {"mardia": None if isinstance(mardia, str) else mardia._asdict()})
    return classes


def _gaussian(gaussian: Gaussian) -> dict[str, Any]:
    covariance, whitener = gaussian.covariance, gaussian.whitener
    if not isinstance(covariance, LowRank):
        return asdict(gaussian)
    fields: dict[str, Any] = {
        "mean": gaussian.mean,
        "diagonal": covariance.base,
        "weights": covariance.weights,
    }
    if isinstance(whitener, LowRank):
        return fields | {"ignored": np.flatnonzero(whitener.base == 0).tolist()}
    return fields | {"whitener": gaussian.whitener, "log_det": gaussian.log_det}


def _fisher(summary: Summary) -> dict[str, Any] | None:
    fisher, found = summary.estimate.fisher, summary.discriminants
    if fisher is None or found.canonical is None:
        return None
    return {
        "axes": fisher.axes.T,
        "centre": fisher.centre,
        "eigenvalues": fisher.eigenvalues,
        "proportions": fisher.proportions,
        "phi": fisher.phi,
        "correlations": found.correlations,
        **{name: table.T for name, table in found.canonical._asdict().items()},
        "tests": None
        if isinstance(found.tests, str)
        else [_statistic("lambda", each) for each in found.tests],
    }


def _discriminants(summary: Summary) -> dict[str, Any]:
    found, keys = summary.discriminants, ("lambda", "f", "p", "f_to_remove")
    tests = None if isinstance(found.features, str) else np.column_stack(found.features).tolist()
    return {
        "classification_functions": found.functions
        and [{"w": w, "w0": w0} for w, w0 in zip(*found.functions, strict=True)],
        "mean_distances": None if isinstance(found.distances, str) else found.distances,
        "feature_tests": tests and [dict(zip(keys, each, strict=True)) for each in tests],
    }


def _errors(summary: Summary, assessment: Assessment | str | None) -> dict[str, Any] | None:
    if not isinstance(assessment, Assessment):
        return None
    names, confusion = summary.occupied(assessment.confusion)
    cost = assessment.cost if summary.fit.costs is not None or summary.rule.rejects else None
    return {
        "errors": confusion.errors,
        "rejected": confusion.rejected,
        "n": confusion.total,
        "classes": names,
        "confusion": confusion.counts,
        **dict(zip(RATES, confusion.rates.T, strict=True)),
        "interval": assessment.interval,
        "group_interval": assessment.group_interval,
        "baseline": baseline(confusion),
        "kappa": kappa(confusion),
        "auc": assessment.auc,
        "auc_interval": assessment.auc_interval,
        "weighted_error": assessment.weighted_error,
        "cost": cost.total if cost else None,
        "expected_cost": cost.expected if cost else None,
    }


def _step(summary: Summary, step: StepwiseMove) -> dict[str, Any]:
    name = summary.document.schema.features[step.feature]
    return {"feature": name, "action": step.action, "lambda": step.wilks, "f": step.f}


def _statistic(key: str, statistic: Statistic | str) -> dict[str, Any] | None:
    if isinstance(statistic, str):
        return None
    return {key: statistic.value, "chi2": statistic.chi2, "df": statistic.df, "p": statistic.p}
