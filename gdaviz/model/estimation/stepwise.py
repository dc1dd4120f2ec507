"""Stepwise selection of features by Wilks' Λ, as SPSS does it. It needs only the classes' moments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import checkpoint
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.matrices import dense
from gdaviz.model.data.moments import Moments, merge, within_scatter

F_TO_ENTER, F_TO_REMOVE, LEAST_TOLERANCE = 3.84, 2.71, 0.001
MOST_CANDIDATES = 2_500


class StepwiseMove(NamedTuple):
    feature: int
    has_entered: bool  # or else it was removed
    wilks: float  # after the step
    f: float
    features: tuple[int, ...]  # that are in after it, ascending

    @property
    def action(self) -> str:
        return "entered" if self.has_entered else "removed"


def stepwise(classes: Sequence[Moments]) -> list[StepwiseMove]:
    """Enter and remove features until none qualifies. The list is empty if none ever does."""
    if len(classes) < 2:
        return []
    width, freedom = len(classes[0].mean), sum(each.count - 1 for each in classes)
    if width > MOST_CANDIDATES:
        raise InputError(f"Stepwise selection takes at most {MOST_CANDIDATES:,} features.", "Use --reduce.")
    within, total = dense(within_scatter(classes)), dense(merge(classes).scatter)
    varies = within.diagonal() > 1e-12 * total.diagonal()
    units = np.sqrt(np.where(varies, within.diagonal(), 1))
    # Swept, the diagonal holds what is left of a feature that is out, and −1 over that for one that is in.
    swept = np.array([within, total]) / units / units[:, None]
    is_in, wilks, steps = np.zeros(width, bool), 1.0, list[StepwiseMove]()
    while len(steps) < 4 * width:
        checkpoint()
        own, whole = np.abs(swept.diagonal(axis1=1, axis2=2))
        with np.errstate(all="ignore"):
            ratios = np.where(is_in, own / whole, whole / own)  # Λ without it over Λ with it
            f = (ratios - 1) * (freedom - is_in.sum() + is_in) / (len(classes) - 1)
        to_remove = np.where(is_in, f, np.inf)
        to_enter = np.where(~is_in & varies & (own >= LEAST_TOLERANCE), f, -np.inf)
        if to_remove.min() < F_TO_REMOVE:
            feature = int(to_remove.argmin())
        elif to_enter.max() >= F_TO_ENTER:
            feature = int(to_enter.argmax())
        else:
            break
        _sweep(swept, feature)
        is_in[feature] = enters = not is_in[feature]
        wilks *= float(ratios[feature]) ** (-1 if enters else 1)
        steps.append(
            StepwiseMove(feature, enters, wilks, float(f[feature]), tuple(np.flatnonzero(is_in).tolist()))
        )
    return steps


def _sweep(matrices: Floats, place: int) -> None:
    """Sweep each (D, D) matrix on a feature, in place. Doing it again takes the feature back out."""
    for matrix in matrices:
        pivot, column = matrix[place, place], matrix[:, place].copy()
        matrix -= np.outer(column, column / pivot)
        matrix[place] = matrix[:, place] = column / abs(pivot)
        matrix[place, place] = -1 / pivot
