"""The parameter file: all that is known of the model, and all that it takes to predict with it."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from gdaviz.files.exports.summary import Summary
from gdaviz.files.formats import PARAMETERS
from gdaviz.files.json_files import readable_json
from gdaviz.files.records import ReductionRecord, TableRecord
from gdaviz.model.judging.statistics import Statistic
from gdaviz.model.judging.tally import Confusion


def render(summary: Summary) -> Iterator[bytes]:
    summary.check_size()
    document, fit, judgement = summary.document, summary.fit, summary.judgement
    verdicts = judgement.leave_one_out, judgement.wilks, judgement.box_m
    return readable_json(
        {
            **PARAMETERS.heading,
            **summary.settings,
            "label": document.label,
            "features": document.features,
            "n": fit.count,
            "classes": _classes(summary),
            "boundaries": [
                {"between": [a, b], **asdict(boundary)} for a, b, boundary in summary.boundaries()
            ],
            "fisher": _fisher(summary),
            "training": _errors(summary, summary.tally.training),
            "leave_one_out": _errors(summary, judgement.leave_one_out),
            "test": _errors(summary, summary.tally.test),
            "wilks": _statistic("lambda", judgement.wilks),
            "box_m": _statistic("m", judgement.box_m),
            "notes": [*summary.notes, *(reason for reason in verdicts if isinstance(reason, str))],
            "table": TableRecord.of(document.schema),
            "reduction": ReductionRecord.of(document.reduction) if document.reduction else None,
        }
    )


def _classes(summary: Summary) -> list[dict[str, Any]]:
    fit, rule = summary.fit, summary.classifier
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
            summary.names, fit.moments, rule.priors, rule.gaussians, fit.regularised, strict=True
        )
    ]


def _fisher(summary: Summary) -> dict[str, Any] | None:
    fisher = summary.fit.fisher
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
