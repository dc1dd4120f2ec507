"""What becomes of a logistic fit whose likelihood has no maximum.

Either some classes are parted from each other altogether, and nothing of the fit is left in the limit. Or
only some rows are predicted perfectly (quasi-separation), and the other rows still settle some coefficients.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats
from gdaviz.model.estimation.newton import LogisticLikelihood

_HELPED = 1e-6  # of the most that a direction helps any row
_NO_CURVATURE = 1e-10  # of the largest
_CERTAIN = 40.0  # log odds that are 1 to the last digit
_MOST_ROUNDS = 20


class Limit(NamedTuple):
    """The fit as the coefficients that part some rows go to infinity. Arrays are as in `Likelihood`."""

    likelihood: LogisticLikelihood  # with its `ruled_out` and `flat`
    finite: Floats  # its maximum
    runaway: Floats  # added to that, it makes every class that is ruled out impossible to the last digit


def parts_classes(likelihood: LogisticLikelihood, direction: Floats) -> bool:
    """Say whether moving that way harms no row, and rules some class out for all the rows of another."""
    return likelihood.is_parted_by(direction) and _is_whole(
        likelihood, _helped(likelihood.margins(direction))
    )


def limit_of(likelihood: LogisticLikelihood, start: Floats, parting: Floats | None) -> Limit | Floats | None:
    """Follow a direction that parts some rows to the limit, and then any other that is left.

    Return that limit; or if there is none worth having, any direction that parts whole classes.
    """
    limited, ruled_out = likelihood, np.zeros((likelihood.class_count, len(likelihood.places)), bool)
    runaway = np.zeros_like(start)
    for _ in range(_MOST_ROUNDS):
        if parting is None:
            return None
        margins = likelihood.margins(parting)
        if ruled_out.any():  # those that are out already must stay so
            runaway = runaway * max(
                2 * (-margins / likelihood.margins(runaway).clip(1e-300))[ruled_out].max(), 1
            )
        runaway = runaway + parting
        ruled_out = ruled_out | _helped(np.where(ruled_out, 0, margins))
        if _is_whole(likelihood, ruled_out):
            return runaway
        if not likelihood.is_direct or _undecided_rows(ruled_out) <= len(likelihood.design):
            return None  # so few rows lie on a boundary by chance, and say nothing of its slope
        limited = _without(likelihood, ruled_out)
        finite, parting = limited.maximise(start)
        if finite is not None:
            return _limit(limited, finite, runaway)
    return None


def _helped(margins: Floats) -> Bools:
    return np.asarray(margins > _HELPED * margins.max())


def _is_whole(likelihood: LogisticLikelihood, ruled_out: Bools) -> bool:
    return any(ruled_out[:, likelihood.places == place].all(axis=1).any() for place in range(len(ruled_out)))


def _undecided_rows(ruled_out: Bools) -> int:
    return int(np.count_nonzero((~ruled_out).sum(axis=0) > 1))


def _without(likelihood: LogisticLikelihood, ruled_out: Bools) -> LogisticLikelihood:
    limited = replace(likelihood, ruled_out=ruled_out)
    even = limited.at(np.zeros((likelihood.class_count - 1, len(likelihood.design))))
    curvatures, directions = np.linalg.eigh(limited.information(even))
    return replace(limited, flat=directions[:, curvatures < _NO_CURVATURE * curvatures[-1]].T)


def _limit(limited: LogisticLikelihood, finite: Floats, runaway: Floats) -> Limit | None:
    assert limited.flat is not None and limited.ruled_out is not None
    runaway = (limited.flat.T @ (limited.flat @ runaway.ravel())).reshape(finite.shape)
    gains, leads = (limited.margins(each)[limited.ruled_out] for each in (runaway, finite))
    if gains.min() <= 0:
        return None
    return Limit(limited, finite, runaway * max(((_CERTAIN - leads) / gains).max(), 1 / gains.min()))
