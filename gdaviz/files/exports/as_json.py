"""The parameter file: all that is known of the model, and all that it takes to predict with it."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from gdaviz.files.exports.summary import Summary
from gdaviz.files.formats import PARAMETERS
from gdaviz.files.json_files import readable_json
from gdaviz.files.records import ReductionRecord, TableRecord
from gdaviz.model.evaluation.statistics import Statistic
from gdaviz.model.scoring.predictions import Confusion


def render(summary: Summary) -> Iterator[bytes]:
    summary.check_size()
    document, estimate, evaluation = summary.document, summary.estimate, summary.evaluation
    verdicts = evaluation.leave_one_out, evaluation.wilks, evaluation.box_m
    return readable_json(
        {
            **PARAMETERS.heading,
            **summary.settings,
            "label": document.label,
            "features": document.features,
            "n": estimate.count,
            "classes": _classes(summary),
            "boundaries": [
                {"between": [a, b], **asdict(boundary)} for a, b, boundary in summary.boundaries()
            ],
            "fisher": _fisher(summary),
            "training": _errors(summary, summary.predictions.training),
            "leave_one_out": _errors(summary, evaluation.leave_one_out),
            "test": _errors(summary, summary.predictions.test),
            "wilks": _statistic("lambda", evaluation.wilks),
            "box_m": _statistic("m", evaluation.box_m),
            "notes": [*summary.notes, *(reason for reason in verdicts if isinstance(reason, str))],
            "table": TableRecord.of(document.schema),
            "reduction": ReductionRecord.of(document.reduction) if document.reduction else None,
        }
    )


def _classes(summary: Summary) -> list[dict[str, Any]]:
    estimate, rule = summary.estimate, summary.classifier
    return [
        {
            "name": name,
            "count": moments.count,
            "prior": prior,
            "mean": gaussian.mean,
            "covariance": gaussian.covariance,
            "regularised": regularised,
            "whitener": gaussian.whitener,
            "log_det": gaussian.log_det,
        }
        for name, moments, prior, gaussian, regularised in zip(
            summary.names, estimate.moments, rule.priors, rule.gaussians, estimate.regularised, strict=True
        )
    ]


def _fisher(summary: Summary) -> dict[str, Any] | None:
    fisher = summary.estimate.fisher
    if fisher is None:
        return None
    return {
        "axes": fisher.axes.T,
        "centre": fisher.centre,
        "eigenvalues": fisher.eigenvalues,
        "proportions": fisher.proportions,
        "phi": fisher.phi,
    }


def _errors(summary: Summary, confusion: Confusion | str | None) -> dict[str, Any] | None:
    if not isinstance(confusion, Confusion):
        return None
    names, counts = summary.occupied(confusion)
    return {"errors": confusion.errors, "n": confusion.total, "classes": names, "confusion": counts}


def _statistic(key: str, statistic: Statistic | str) -> dict[str, Any] | None:
    if isinstance(statistic, str):
        return None
    return {key: statistic.value, "chi2": statistic.chi2, "df": statistic.df, "p": statistic.p}
