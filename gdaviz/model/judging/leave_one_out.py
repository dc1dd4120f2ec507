"""Each training row, classified by the model that is fitted without it. The priors stay fixed."""

from __future__ import annotations

import numpy as np

from gdaviz.model.arrays import Bools, Ints
from gdaviz.model.classifier import leaders
from gdaviz.model.dataset import UNLABELLED
from gdaviz.model.document import Document
from gdaviz.model.errors import InputError
from gdaviz.model.estimation.fitting import Fit, fit_points
from gdaviz.model.points import Block

MOST_REFITS = 2_000
MOST_REFITTED_FEATURES = 100
MOST_REFIT_WORK = 500_000  # refits × classes × features, which keeps the wait to seconds
# A fold that keeps less than this share of the variance in some direction is refitted, not updated.
_NEARLY_SINGULAR = 1e-6


def leave_one_out(document: Document, fit: Fit) -> Ints:
    """Each row's class, UNLABELLED for rows outside the fit. Raises InputError with the reason for none."""
    if reason := document.why_seen:
        raise InputError(f"{reason} Leave-one-out would flatter the model.")
    if len(fit.moments) < 2:
        raise InputError("Leave-one-out needs two classes.")
    points = document.points
    fitted = points.fitted_labels >= 0
    if _has_closed_form(fit):
        updated = [_updated(fit, block) for block in points.blocks]
        decisions, unsure = (np.concatenate(parts) for parts in zip(*updated, strict=True))
    else:
        decisions, unsure = np.zeros(len(points), np.int8), fitted
    _refit(document, fit, np.flatnonzero(unsure), decisions)
    return np.where(fitted, decisions, np.int8(UNLABELLED))


def _has_closed_form(fit: Fit) -> bool:
    settings = fit.settings
    if not fit.is_well_posed or settings.shrinkage or settings.pooled_share not in (0, 1):
        return False
    every_axis = settings.axes >= min(len(fit.moments) - 1, fit.span.rank)
    return settings.model != "fisher" or (every_axis and settings.within == "pooled")


def _updated(fit: Fit, block: Block) -> tuple[Ints, Bools]:
    """Leaving a row out changes a scatter matrix by rank one, which the Sherman–Morrison formula undoes."""
    classifier, ddof, pooled = fit.classifier, fit.settings.ddof, fit.settings.pooled_share == 1
    decisions, unsure = np.zeros(len(block.rows), np.int8), np.zeros(len(block.rows), bool)
    log_dets = np.array([each.log_det for each in fit.gaussians])[:, None]
    for own, (index, moments) in enumerate(zip(classifier.classes, fit.moments, strict=True)):
        rows = np.flatnonzero(block.fitted_labels == index)
        divisor = fit.count - ddof * len(fit.moments) if pooled else moments.count - ddof
        if moments.count == 1 or divisor <= 1:
            unsure[rows] = True
            continue
        values, growth = block.values[rows], moments.count / (moments.count - 1)
        residual = fit.gaussians[own].whiten(values)
        kept = 1 - growth * np.square(residual).sum(axis=0) / divisor
        unsure[rows] = kept < _NEARLY_SINGULAR
        kept = kept.clip(_NEARLY_SINGULAR)
        costs = np.empty((len(fit.gaussians), len(rows)))
        for other, gaussian in enumerate(fit.gaussians):
            z = growth * residual if other == own else gaussian.whiten(values)
            costs[other] = np.square(z).sum(axis=0)
            if pooled or other == own:
                costs[other] += growth * np.square((z * residual).sum(axis=0)) / divisor / kept
                costs[other] *= (divisor - 1) / divisor
        if not pooled:
            costs[own] += np.log(kept) + fit.span.rank * np.log(divisor / (divisor - 1))
        scores = (classifier.log_priors - classifier.handicaps)[:, None] - (costs + log_dets) / 2
        decisions[rows] = np.array(classifier.classes)[leaders(scores)]
    return decisions, unsure


def _refit(document: Document, fit: Fit, rows: Ints, decisions: Ints) -> None:
    if not len(rows):
        return
    points = document.points
    most = min(MOST_REFITS, MOST_REFIT_WORK // (len(fit.moments) * points.dimension))
    if len(rows) > most or points.dimension > MOST_REFITTED_FEATURES:
        limit = f"{most:,} rows" if len(rows) > most else f"{MOST_REFITTED_FEATURES} features"
        raise InputError(
            "Leave-one-out has to refit this model for each row, which for data like these gdaviz does "
            f"up to {limit}. Hold out test rows instead."
        )
    priors = dict(zip(fit.classifier.classes, fit.classifier.priors.tolist(), strict=True))
    for row in rows[:, None]:
        fold = points.with_held_out(row, True)
        weights = [priors[index] for index in fold.moments]
        refitted = fit_points(fold, fit.settings, weights if any(weights) else None)
        # A class's only row is an error whatever the fold is like.
        if len(weights) == len(priors) and refitted.stand_ins != fit.stand_ins:
            left_out = points.take(row)
            raise InputError(
                f"Leave-one-out is withheld: without row {left_out.rows[0]:,}, of "
                f"{document.classes[left_out.labels[0]].name}, a covariance has too little spread and is "
                "regularised, so it would judge another kind of model. Hold out test rows instead."
            )
        decisions[row] = refitted.classifier.decide(points.take(row).values)
