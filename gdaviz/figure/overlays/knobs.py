"""Where the plot's knobs are, so that no label or card is put over one."""

import numpy as np

from gdaviz.figure.overlays.fisher_axis import drawn_axis
from gdaviz.figure.overlays.slice import drawn_ends
from gdaviz.figure.pane import Pane
from gdaviz.model.arrays import Floats

_AROUND = 12 * np.array([[0, 0], [-1, -1], [-1, 1], [1, -1], [1, 1]])  # pixels


def knobs(pane: Pane) -> Floats:
    """Return (n, 2) page positions at and around each knob."""
    axis, ends = drawn_axis(pane), drawn_ends(pane)
    places = [*([axis.knob] if axis else ()), *(() if ends is None else (*ends, ends.mean(axis=0)))]
    around: Floats = np.reshape(places, (-1, 1, 2)) + _AROUND * pane.style.scale
    return around.reshape(-1, 2)
