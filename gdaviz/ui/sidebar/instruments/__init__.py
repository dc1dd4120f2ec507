"""The instruments' controls, folded until they are wanted. Lessons name them by these keys."""

from collections.abc import Callable

from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.controls.form import Form
from gdaviz.ui.sidebar.instruments import axis, blend, compare, conventions, priors, probe, truth, whitening
from gdaviz.ui.store import Store

INSTRUMENTS: dict[str, tuple[str, Callable[[Store, Actions], Form]]] = {
    "probe": ("Probe", probe.form),
    "whitening": ("Whitening", whitening.form),
    "blend": ("From QDA to nearest mean", blend.form),
    "priors": ("Priors and threshold", priors.form),
    "axis": ("Turn the axis", axis.form),
    "compare": ("Compare", compare.form),
    "truth": ("Truth and samples", truth.form),
    "conventions": ("Conventions", conventions.form),
}
