"""The table of a scene's numbers that a lesson can name: “errors”, “posterior of B under LDA”."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Job, Known
from gdaviz.model.basics.gaussian import largest_first
from gdaviz.model.basics.matrices import dense
from gdaviz.model.classifiers.protocol import QuadraticClassifier
from gdaviz.model.evaluation.evaluation import Assessment
from gdaviz.model.evaluation.truth import TrueOutcome, bayes_error, bayes_risk, true_outcome_job
from gdaviz.model.fit import Fit
from gdaviz.model.geometry.field import boundary_name
from gdaviz.model.instruments.probe import ProbeReading, read_probe
from gdaviz.model.scoring.predictions import Confusion
from gdaviz.model.settings import cutoff_of

Kind = Literal["count", "share", "probability", "number", "word"]
Value = float | str | None  # None where the scene has no such thing


class Waiting(Exception):
    """The number is still being worked out in the background."""


@dataclass(frozen=True)
class Asked:
    """A scene, and the class that is asked about."""

    analysis: Analysis
    index: int | None
    result: Callable[[Job[Any]], Known[Any]]

    @property
    def fit(self) -> Fit:
        """The model that is drawn."""
        return self.analysis.plane

    def slow(self, job: Job[Any]) -> Any:
        if (value := self.result(job).value) is None:
            raise Waiting
        return value

    def confusion(self, fit: Fit, of_test: bool = False) -> Confusion | None:
        predictions = fit.predictions if fit.points.moments else None
        return (predictions.test if of_test else predictions.training) if predictions else None

    @property
    def outcome(self) -> TrueOutcome | None:
        job = true_outcome_job(self.fit)
        return self.slow(job) if job else None

    @property
    def readings(self) -> list[ProbeReading]:
        probes = self.analysis.document.instruments.probes
        return read_probe(self.fit, np.array(probes[-1][: self.fit.points.dimension])) if probes else []


class Quantity(NamedTuple):
    help: str
    kind: Kind
    read: Callable[[Asked], Value]
    of_class: Literal["never", "maybe", "always"] = "never"


def _points(asked: Asked) -> Value:
    moments = asked.fit.points.moments
    return sum(each.count for index, each in moments.items() if asked.index in (None, index))


def _errors(asked: Asked, full: bool = False, of_test: bool = False, share: bool = False) -> Value:
    confusion = asked.confusion(asked.analysis.full if full else asked.fit, of_test)
    if confusion is None:
        return None
    if asked.index is None:
        return confusion.error_rate if share else confusion.errors
    row = confusion.counts[asked.index]
    wrong, rows = int(row.sum() - row[asked.index]), int(row.sum() + confusion.rejections[asked.index])
    return (wrong / rows if rows else None) if share else wrong


def _assessed(read: Callable[[Assessment], Value], of_test: bool = False) -> Callable[[Asked], Value]:
    return lambda asked: read(own) if (own := Assessment.of(asked.analysis.full, of_test)) else None


def _unseen(asked: Asked, left_out: bool) -> Value:
    analysis = asked.analysis
    if analysis.full.estimate is None:
        return None
    if left_out:
        found = asked.slow(analysis.evaluation).leave_one_out
    else:
        found = asked.slow(analysis.document.validation.job(analysis.full))
    return found.confusion.error_rate if isinstance(found, Assessment) else None


def _total_cost(asked: Asked) -> Value:
    fit = asked.analysis.full
    if (confusion := asked.confusion(fit)) is None:
        return None
    return fit.cost_of(confusion).total


def _plain_cost(asked: Asked) -> Value:
    fit = asked.analysis.full
    confusion = asked.confusion(replace(fit, settings=replace(fit.settings, threshold=1.0, costs=None)))
    return fit.cost_of(confusion).total if confusion and fit.costs is not None else None


def _true_error(asked: Asked) -> Value:
    outcome, truth = asked.outcome, asked.analysis.truth
    if outcome is None or truth is None or asked.index is None:
        return outcome and outcome.error
    return dict(zip(truth.classes, outcome.missed, strict=True)).get(asked.index)


def _bayes(asked: Asked, risk: bool) -> Value:
    truth, costs = asked.analysis.truth, asked.fit.costs
    if truth is None:
        return None
    return (
        bayes_risk(truth, costs, asked.fit.settings.reject_cost)
        if risk and costs is not None
        else bayes_error(truth)
    )


def _prior(asked: Asked) -> Value:
    classifier = asked.fit.classifier
    priors = zip(classifier.classes, classifier.priors.tolist(), strict=True) if classifier else ()
    return next((prior for index, prior in priors if index == asked.index), None)


def _of_gaussian(read: Callable[[Any, Any], float], least: int = 1) -> Callable[[Asked], Value]:
    def of(asked: Asked) -> Value:
        own = asked.fit.gaussians.get(asked.index or 0)
        return float(read(own.mean, own.covariance)) if own and len(own.mean) >= least else None

    return of


def _at_probe(field: str) -> Callable[[Asked], Value]:
    return lambda asked: next((getattr(at, field) for at in asked.readings if at.index == asked.index), None)


def _probe(asked: Asked, axis: int) -> Value:
    probes = asked.analysis.document.instruments.probes
    return probes[-1][axis] if probes else None


def _log_odds(asked: Asked) -> Value:
    readings = asked.readings
    return readings[0].score - readings[1].score if len(readings) > 1 else None


def _winner(asked: Asked) -> Value:
    names, readings = asked.analysis.document.class_names, asked.readings
    return next((names[at.index] for at in readings if at.wins), "none") if readings else None


def _case(asked: Asked) -> Value:
    analysis = asked.analysis
    readings = [] if analysis.case is None else read_probe(analysis.full, analysis.case)
    return next((analysis.document.class_names[at.index] for at in readings if at.wins), None)


def _boundary(asked: Asked) -> Value:
    fit, pair = asked.fit, asked.analysis.pair
    return boundary_name(fit.rule, *pair, list(fit.gaussians.values())) if fit.rule and pair else None


def _cut(asked: Asked, place: int) -> Value:
    """Return the lower or the upper place on a line at which the pair's scores tie."""
    rule, pair = asked.fit.rule, asked.analysis.pair
    if not (rule and pair and isinstance(rule.classifier, QuadraticClassifier)):
        return None
    f = rule.classifier.boundary(*pair)
    if rule.decision_offsets is None or len(f.w) > 1 or not math.isfinite(f.w0):
        return None
    roots = np.roots([dense(f.W)[0, 0], f.w[0], f.w0 - np.subtract(*rule.decision_offsets[list(pair)])])
    if _boundary(asked) == "one cut point":  # but for rounding, which puts another far away
        roots = roots[np.argsort(np.abs(roots))[:1]]
    cuts = sorted(roots[np.isreal(roots)].real.tolist())
    return cuts[place] if cuts else None


def _constant(asked: Asked) -> Value:
    classifier, pair = asked.fit.classifier, asked.analysis.pair
    return classifier.boundary(*pair).w0 if pair and isinstance(classifier, QuadraticClassifier) else None


def _threshold(asked: Asked) -> float | None:
    return asked.fit.rule.threshold if asked.fit.rule else None


QUANTITIES = {
    "points": Quantity("The number of training rows", "count", _points, "maybe"),
    "features": Quantity("Their number", "count", lambda a: a.analysis.document.dimension),
    "errors": Quantity("Training rows that are wrong, in the plane on show", "count", _errors, "maybe"),
    "error": Quantity("The same, as a share", "share", lambda a: _errors(a, share=True), "maybe"),
    "full errors": Quantity(
        "Training rows that are wrong, on all the features", "count", lambda a: _errors(a, True), "maybe"
    ),
    "full error": Quantity("The same, as a share", "share", lambda a: _errors(a, True, share=True), "maybe"),
    "test error": Quantity(
        "The share of the test rows that is wrong", "share", lambda a: _errors(a, True, True, True), "maybe"
    ),
    "cross-validated error": Quantity("Over the scene's folds", "share", lambda a: _unseen(a, False)),
    "leave-one-out error": Quantity("Each row left out in turn", "share", lambda a: _unseen(a, True)),
    "true error": Quantity("On fresh points from the true Gaussians", "share", _true_error, "maybe"),
    "bayes error": Quantity("The least possible true error", "share", lambda a: _bayes(a, False)),
    "rejected": Quantity(
        "The share of the training rows that gets no class",
        "share",
        _assessed(lambda own: own.confusion.rejected / own.confusion.total),
    ),
    "cost": Quantity("The total cost of the training rows", "number", _total_cost),
    "plain cost": Quantity("The same costs' total, if the largest posterior won", "number", _plain_cost),
    "true risk": Quantity(
        "A fresh point's expected cost", "number", lambda a: (own := a.outcome) and own.risk
    ),
    "bayes risk": Quantity("The least possible true risk", "number", lambda a: _bayes(a, True)),
    "auc": Quantity("The area under the training rows' ROC curve", "probability", _assessed(lambda o: o.auc)),
    "test auc": Quantity("The same for the test rows", "probability", _assessed(lambda own: own.auc, True)),
    "prior": Quantity("A class's prior", "probability", _prior, "always"),
    "cut-off": Quantity(
        "On the second class's posterior",
        "probability",
        lambda a: (odds := _threshold(a)) and cutoff_of(odds),
    ),
    "threshold": Quantity("The odds T that the first class needs", "number", _threshold),
    "pooling": Quantity("From QDA at 0 to LDA at 1", "probability", lambda a: a.fit.settings.pooled_share),
    "shrinkage": Quantity("γ", "probability", lambda a: a.analysis.shrinkage),
    "phi": Quantity(
        "Fisher's criterion, along the axis on show",
        "number",
        lambda a: a.fit.axis.phi if a.fit.axis else None,
    ),
    "mean": Quantity("A class's mean, across", "number", _of_gaussian(lambda m, _: m[0]), "always"),
    "mean y": Quantity("A class's mean, up", "number", _of_gaussian(lambda m, _: m[1], 2), "always"),
    "variance": Quantity(
        "A class's variance, across", "number", _of_gaussian(lambda _, s: s[0, 0]), "always"
    ),
    "deviation": Quantity("Its square root", "number", _of_gaussian(lambda _, s: s[0, 0] ** 0.5), "always"),
    "correlation": Quantity(
        "Between a class's two coordinates",
        "probability",
        _of_gaussian(lambda _, s: s[0, 1] / (math.sqrt(s[0, 0]) * math.sqrt(s[1, 1]) or math.nan), 2),
        "always",
    ),
    "larger eigenvalue": Quantity(
        "Of a class's covariance", "number", _of_gaussian(lambda _, s: largest_first(s)[0][0], 2), "always"
    ),
    "smaller eigenvalue": Quantity(
        "Of a class's covariance", "number", _of_gaussian(lambda _, s: largest_first(s)[0][1], 2), "always"
    ),
    "log-likelihood": Quantity(
        "Under the Gaussian that is placed by hand",
        "number",
        lambda a: (own := a.analysis.likelihood) and own.total,
    ),
    "likelihood gap": Quantity(
        "How far that is below its peak", "number", lambda a: (own := a.analysis.likelihood) and own.gap
    ),
    "log odds": Quantity("Of the first class against the second, at the probe", "number", _log_odds),
    "plane": Quantity(
        "Its kind: “features”, “fisher” or “pca”", "word", lambda a: a.analysis.document.plane.kind
    ),
    "boundary": Quantity("Its name, such as “line” or “ellipse”", "word", _boundary),
    "constant": Quantity("w₀ in the boundary's equation", "number", _constant),
    "cut": Quantity("With one feature, where the classes part", "number", lambda a: _cut(a, 0)),
    "upper cut": Quantity("The second such place", "number", lambda a: _cut(a, -1)),
    "probe": Quantity("The probe's position, across", "number", lambda a: _probe(a, 0)),
    "probe y": Quantity("The probe's position, up", "number", lambda a: _probe(a, 1)),
    "euclid": Quantity("From the probe to a class's mean", "number", _at_probe("euclidean"), "always"),
    "mahalanobis": Quantity("From the probe to a class's mean", "number", _at_probe("mahalanobis"), "always"),
    "density": Quantity("A class's density at the probe", "number", _at_probe("density"), "always"),
    "score": Quantity("A class's score at the probe", "number", _at_probe("score"), "always"),
    "posterior": Quantity(
        "A class's posterior at the probe", "probability", _at_probe("posterior"), "always"
    ),
    "case": Quantity("The class that the new case is given", "word", _case),
    "winner": Quantity("The class that the probe is given", "word", _winner),
}
