"""What one analysis hands to the next, so that nothing mirrors, slides away, or is worked out twice."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from gdaviz.model.display import Bearing
from gdaviz.model.document import Document
from gdaviz.model.estimation.fisher import Sides
from gdaviz.model.instruments.histogram import Bins
from gdaviz.model.instruments.whitening import Whitening
from gdaviz.model.judging.recount import Recounter
from gdaviz.model.points import Points
from gdaviz.model.projection import Projection


def fit_inputs(document: Document) -> tuple[object, ...]:
    """Equal for two documents whose models are the same."""
    priors = tuple(each.prior for each in document.classes)
    return document.points, document.settings, document.chosen_priors, priors, document.features


@dataclass(frozen=True, eq=False)
class Continuity:
    full_sides: Sides = ()  # of Fisher's axes, on all the features and on the plane
    plane_sides: Sides = ()
    turn: float = 0.0  # of the whitening, for as long as that is on
    bins: Bins | None = None  # these two only during a gesture
    whitening: Whitening | None = None
    projected: tuple[Points, Projection, Points] | None = None  # all features, the plane, the result
    fitted_to: tuple[object, ...] = ()  # the fit's inputs and the plane, and what followed from them alone
    fitted: dict[str, Any] = field(default_factory=dict)
    recounters: dict[str, Recounter] = field(default_factory=lambda: defaultdict(Recounter))

    def facing(self, bearing: Bearing) -> Continuity:
        return replace(
            self, full_sides=bearing.full_flips, plane_sides=bearing.plane_flips, turn=bearing.turn
        )
