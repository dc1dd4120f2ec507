"""Checks the priors, costs and rejection that a script or a command asks for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdaviz.model.basics.errors import InputError
from gdaviz.model.settings import Settings, reject_cost_of, threshold_of


def prior_weights(priors: Sequence[float] | str | None, class_count: int) -> Sequence[float] | None:
    if priors is None:
        return None
    weights = [1.0] * class_count if isinstance(priors, str) and priors == "equal" else priors
    if isinstance(weights, str) or len(weights) != class_count:
        raise InputError(f"There are {class_count} classes, so give {class_count} priors, or “equal”.")
    return weights


def decision_settings(
    class_count: int, threshold: float | None, cutoff: float | None, costs: ArrayLike | None
) -> dict[str, Any]:
    """Check whichever one of the three is given, and return the fields of Settings that it stands for."""
    threshold = None if threshold == 1 and (cutoff is not None or costs is not None) else threshold
    if sum(each is not None for each in (threshold, cutoff, costs)) > 1:
        raise InputError("The cut-off, the threshold and the costs are one setting. Give only one of them.")
    if costs is not None:
        size = f"There are {class_count} classes, so the costs must be {class_count} rows of {class_count}."
        try:
            matrix = np.asarray(costs, dtype=float)
        except (TypeError, ValueError):
            raise InputError(size, "Change --costs.") from None
        if matrix.shape != (class_count, class_count):
            raise InputError(size, "Change --costs.")
        return {"threshold": 1.0, "costs": Settings(costs=tuple(map(tuple, matrix.tolist()))).costs}
    threshold = threshold if cutoff is None else threshold_of(cutoff)
    Settings(threshold=1.0 if threshold is None else threshold)  # refuses one that is no odds
    if threshold not in (None, 1) and class_count != 2:
        raise InputError(
            f"A {'threshold' if cutoff is None else 'cut-off'} needs exactly two classes, not {class_count}. "
            "With more, costs do its job.",
            "Use --costs.",
        )
    return {} if threshold is None else {"threshold": threshold, "costs": None}


def reject_settings(level: float | None, cost: float | None) -> dict[str, Any]:
    """Check whichever of the two is given, and return the field of Settings that it stands for."""
    if level is not None and cost is not None:
        raise InputError("The reject level and the cost of rejecting are one setting. Give only one of them.")
    if level is not None:
        return {"reject_cost": reject_cost_of(level)}
    return {} if cost is None else {"reject_cost": Settings(reject_cost=cost).reject_cost}


def check_applies(settings: Settings, priors: bool, decisions: bool) -> None:
    """Refuse priors, or costs and rejection, that were asked for under a model which cannot use them."""
    if priors and not settings.kind.takes_priors:
        raise InputError(f"{settings.title} takes no priors.", "Leave out --priors.")
    if decisions and not settings.kind.has_posteriors:
        raise InputError(
            f"{settings.title} gives no posteriors, so a cut-off, costs and rejection do not apply.",
            "Leave them out, or use --model logistic.",
        )
