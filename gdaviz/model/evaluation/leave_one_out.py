"""Each training row, classified by the model that is fitted without it. The priors stay fixed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gdaviz.model.basics.arrays import Floats, projected
from gdaviz.model.basics.cache import Progress, checkpoint
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.parallel import each_of
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.data.points import BLOCK_ROWS, Block
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.evaluation.folds import Reducing, Unseen
from gdaviz.model.fit import Fit
from gdaviz.model.settings import Settings

MOST_REFITS = 2_000
MOST_REFITTED_FEATURES = 100
MOST_REFIT_WORK = 500_000  # refits × classes × features, which keeps the wait to seconds
MOST_OWN_WORK = 10**10  # refits × a model's own `refit_work`, likewise
_MOST_REDUCING = 1e9
# A fold that keeps less than this share of the variance in some direction is refitted, not updated.
_NEARLY_SINGULAR = 1e-6


def leave_one_out(fit: Fit, names: Sequence[str], progress: Progress) -> Unseen:
    """Update the model where a formula allows, or else refit it. An InputError says why not."""
    unseen, points, rule = Unseen(fit, "Leave-one-out"), fit.points, fit.rule
    assert rule
    updated = fit.estimate if fit.is_gaussian else None
    unsure, earlier = [], 0
    for number, block in enumerate(points.blocks):
        rows = number * BLOCK_ROWS + np.flatnonzero(block.fitted_labels >= 0)
        scores = rule.classifier.left_out_scores(block, earlier)
        if updated and _has_closed_form(fit.settings, updated):
            scores = _updated(updated, rule, fit.settings, block)[:, block.fitted_labels >= 0]
        sure = np.zeros(len(rows), bool) if scores is None else ~np.isnan(scores).any(axis=0)
        if scores is not None:
            unseen.record(rows[sure], scores.compress(sure, axis=1), rule)
        unsure.append(rows[~sure])
        earlier += len(rows)
        progress(0)
    rows = np.concatenate(unsure)
    _check_work(len(rows), fit)
    for done, _ in enumerate(unseen.refit(rows[:, None], names), 1):
        progress(done / len(rows))
    unseen.withhold_biased_curve()
    return unseen


def refit_each_row(
    fit: Fit, names: Sequence[str], progress: Progress, reducing: Reducing, work: float
) -> Unseen:
    """Reduce and fit again without each row. `work` counts the multiplications of one reduction."""
    unseen, rows = Unseen(fit, "Leave-one-out", reducing), np.flatnonzero(fit.points.fitted_labels >= 0)
    if len(rows) * work > _MOST_REDUCING:
        raise InputError(
            "Leave-one-out would reduce these features again for each row, which takes too long. Use folds "
            "or test rows instead."
        )
    _check_work(len(rows), fit)
    for done, _ in enumerate(unseen.refit(rows[:, None], names), 1):
        progress(done / len(rows))
    unseen.withhold_biased_curve()
    return unseen


def _has_closed_form(settings: Settings, estimate: Estimate) -> bool:
    every_axis = settings.axes >= min(len(estimate.classes) - 1, estimate.span.rank)
    is_lda = settings.kind.on_axes and every_axis and settings.within == "pooled"
    return estimate.is_well_posed and (is_lda or settings.stop in ("qda", "lda"))


def _updated(estimate: Estimate, rule: DecisionRule, settings: Settings, block: Block) -> Floats:
    """Score each row without it, by the Sherman–Morrison formula, or with NaN where that is unsafe."""
    ddof, pooled = settings.ddof, settings.pooled_share == 1
    scores = np.full((len(rule.classes), len(block.rows)), np.nan)
    log_dets = np.array([each.log_det for each in estimate.gaussians])[:, None]
    distances = None if pooled else _squared_distances(estimate, rule, block)

    def score_class(own: int) -> None:
        index, moments = rule.classes[own], estimate.moments[own]
        checkpoint()
        rows = np.flatnonzero(block.fitted_labels == index)
        divisor = estimate.count - ddof * len(estimate.moments) if pooled else moments.count - ddof
        if moments.count == 1 or divisor <= 1:
            return
        gaussian, growth = estimate.gaussians[own], moments.count / (moments.count - 1)
        if distances is None:
            # Whitened alike, a row's offset from another mean is its residual plus the gap between the means.
            values = block.values[rows]
            gaps = -gaussian.whiten(np.array([each.mean for each in estimate.gaussians]))
            squares = gaussian.squared_distances(values)
            along = projected(values, gaussian.mean, gaussian.whitener @ gaps)
            costs, products = squares + 2 * along + np.square(gaps).sum(axis=0)[:, None], squares + along
        else:
            costs = distances[:, rows]
            squares, products = costs[own].copy(), np.zeros_like(costs)
        kept = 1 - growth * squares / divisor
        kept[kept < _NEARLY_SINGULAR] = np.nan
        costs[own], products[own] = growth**2 * squares, growth * squares
        changed = slice(None) if pooled else slice(own, own + 1)
        costs[changed] += growth * np.square(products[changed]) / divisor / kept
        costs[changed] *= (divisor - 1) / divisor
        if not pooled:
            costs[own] += np.log(kept) + estimate.span.rank * np.log(divisor / (divisor - 1))
        scores[:, rows] = rule.classifier.log_priors[:, None] - (costs + log_dets) / 2

    each_of(score_class, range(len(scores)), block.values.size * block.values.shape[1] / len(scores))
    return scores


def _squared_distances(estimate: Estimate, rule: DecisionRule, block: Block) -> Floats:
    """Return each row's (K, m) squared distances. QDA has them already, from counting its errors."""
    if isinstance(classifier := rule.classifier, GaussianClassifier) and not classifier.is_linear:
        return -2 * classifier.block_evidence(block)
    return np.array([each.squared_distances(block.values) for each in estimate.gaussians])


def _check_work(refits: int, fit: Fit) -> None:
    dimension = fit.points.dimension
    size = len(fit.classes) * dimension
    most = min(MOST_REFITS, MOST_REFIT_WORK // size)
    if fit.classifier and (work := fit.classifier.refit_work(refits)):
        most = min(most, int(MOST_OWN_WORK // work))
    if refits > most or (refits and dimension > MOST_REFITTED_FEATURES):
        limit = f"{most:,} rows" if refits > most else f"{MOST_REFITTED_FEATURES} features"
        raise InputError(
            "Leave-one-out has to refit this model for each row, which for data like these gdaviz does "
            f"up to {limit}. Use folds or test rows instead."
        )
