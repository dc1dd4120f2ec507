"""Each training row, classified by the model that is fitted without it. The priors stay fixed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gdaviz.model.arrays import Bools, Ints
from gdaviz.model.cache import Progress
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.data.dataset import UNLABELLED
from gdaviz.model.data.points import Block
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.fit import Fit
from gdaviz.model.settings import Settings

MOST_REFITS = 2_000
MOST_REFITTED_FEATURES = 100
MOST_REFIT_WORK = 500_000  # refits × classes × features, which keeps the wait to seconds
# A fold that keeps less than this share of the variance in some direction is refitted, not updated.
_NEARLY_SINGULAR = 1e-6


def leave_one_out(fit: Fit, names: Sequence[str], progress: Progress) -> Ints:
    """Return each row's class, or UNLABELLED outside the fit. Raises InputError with the reason for none."""
    points, estimate, rule = fit.points, fit.estimate, fit.rule
    if estimate is None or rule is None or len(rule.classes) < 2:
        raise InputError("Leave-one-out needs two classes.")
    if fit.is_turned:
        raise InputError("You turned this axis with every row in view, so no row can be left out of it.")
    fitted = points.fitted_labels >= 0
    if _has_closed_form(fit.settings, estimate):
        updated = [_updated(estimate, rule, fit.settings, block) for block in points.blocks]
        decisions, unsure = (np.concatenate(parts) for parts in zip(*updated, strict=True))
    else:
        decisions, unsure = np.zeros(len(points), np.int8), fitted
    rows = np.flatnonzero(unsure)
    _check_work(len(rows), len(rule.classes), points.dimension)
    for done, row in enumerate(rows[:, None]):
        progress(done / len(rows))
        fold, left_out = fit.refitted(points.with_held_out(row, True)), points.take(row)
        assert fold.estimate and fold.rule
        # A class's only row is an error whatever the fold is like.
        if fold.rule.classes == rule.classes and fold.estimate.stand_ins != estimate.stand_ins:
            raise InputError(
                f"Leave-one-out is withheld: without row {left_out.rows[0]:,}, of class "
                f"{names[left_out.labels[0]]}, a covariance has too little spread and is regularised, so "
                "it would judge another kind of model. Hold out test rows instead."
            )
        decisions[row] = fold.rule.predict(left_out.values)
    return np.where(fitted, decisions, np.int8(UNLABELLED))


def _has_closed_form(settings: Settings, estimate: Estimate) -> bool:
    every_axis = settings.axes >= min(len(estimate.classes) - 1, estimate.span.rank)
    is_lda = settings.kind.on_axes and every_axis and settings.within == "pooled"
    return estimate.is_well_posed and (is_lda or settings.stop in ("QDA", "LDA"))


def _updated(estimate: Estimate, rule: DecisionRule, settings: Settings, block: Block) -> tuple[Ints, Bools]:
    """Leave each row out by the Sherman–Morrison formula. Also return the rows for which that is unsafe."""
    ddof, pooled = settings.ddof, settings.pooled_share == 1
    decisions, unsure = np.zeros(len(block.rows), np.int8), np.zeros(len(block.rows), bool)
    log_dets = np.array([each.log_det for each in estimate.gaussians])[:, None]
    for own, (index, moments) in enumerate(zip(rule.classes, estimate.moments, strict=True)):
        rows = np.flatnonzero(block.fitted_labels == index)
        divisor = estimate.count - ddof * len(estimate.moments) if pooled else moments.count - ddof
        if moments.count == 1 or divisor <= 1:
            unsure[rows] = True
            continue
        values, growth = block.values[rows], moments.count / (moments.count - 1)
        residual = estimate.gaussians[own].whiten(values)
        kept = 1 - growth * np.square(residual).sum(axis=0) / divisor
        unsure[rows] = kept < _NEARLY_SINGULAR
        kept = kept.clip(_NEARLY_SINGULAR)
        costs = np.empty((len(estimate.gaussians), len(rows)))
        for other, gaussian in enumerate(estimate.gaussians):
            z = growth * residual if other == own else gaussian.whiten(values)
            costs[other] = np.square(z).sum(axis=0)
            if pooled or other == own:
                costs[other] += growth * np.square((z * residual).sum(axis=0)) / divisor / kept
                costs[other] *= (divisor - 1) / divisor
        if not pooled:
            costs[own] += np.log(kept) + estimate.span.rank * np.log(divisor / (divisor - 1))
        decisions[rows] = rule.choose(rule.classifier.log_priors[:, None] - (costs + log_dets) / 2)
    return decisions, unsure


def _check_work(refits: int, classes: int, dimension: int) -> None:
    most = min(MOST_REFITS, MOST_REFIT_WORK // (classes * dimension))
    if refits > most or (refits and dimension > MOST_REFITTED_FEATURES):
        limit = f"{most:,} rows" if refits > most else f"{MOST_REFITTED_FEATURES} features"
        raise InputError(
            "Leave-one-out has to refit this model for each row, which for data like these gdaviz does "
            f"up to {limit}. Hold out test rows instead."
        )
