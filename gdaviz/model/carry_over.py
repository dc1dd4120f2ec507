"""What one analysis hands to the next."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace

from gdaviz.model.basics.cache import Cache
from gdaviz.model.classifiers.protocol import Classifier
from gdaviz.model.data.points import Points
from gdaviz.model.estimation.fisher import Sides
from gdaviz.model.instruments.histogram import Bins
from gdaviz.model.instruments.whitening import Whitening
from gdaviz.model.scoring.incremental import IncrementalCounter
from gdaviz.model.showing.display import Orientation


@dataclass(frozen=True, eq=False)
class CarryOver:
    """What one analysis hands to the next, so that nothing mirrors, slides away, or is worked out twice.

    The GUI thread makes it, and any thread may then use it. Its cache, counters and latest fits are filled as
    results come, by whichever thread works them out. They only save time, and never change a result.
    """

    full_sides: Sides = ()  # of Fisher's axes, on all the features and on the plane
    plane_sides: Sides = ()
    turn: float = 0.0  # of the whitening, for as long as that is on
    bins: Bins | None = None  # these three only during a gesture
    density_top: float | None = None
    whitening: Whitening | None = None
    points: Points | None = None  # the cache is kept for as long as they stay
    cache: Cache = field(default_factory=Cache)
    counters: dict[str, IncrementalCounter] = field(default_factory=lambda: defaultdict(IncrementalCounter))
    latest_full: dict[str, Classifier] = field(default_factory=dict)  # each model's last fit, to start from
    latest_plane: dict[str, Classifier] = field(default_factory=dict)

    def facing(self, orientation: Orientation) -> CarryOver:
        return replace(
            self,
            full_sides=orientation.full_flips,
            plane_sides=orientation.plane_flips,
            turn=orientation.turn,
        )
