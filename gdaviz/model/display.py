"""What the plot shows, and the instruments that are switched on."""

from dataclasses import dataclass
from typing import Literal

from gdaviz.model.classifiers.decision import DecisionRule

Shading = Literal["regions", "posterior", "density", "none"]
Compare = Literal["off", "overlay", "models", "planes"]
HistogramOf = Literal["axis", "log_ratio"]
ViewName = Literal[
    "plane", "histogram", "phi", "roc", "cutoff", "table",
    "rank", "pooling", "shrinkage", "neighbours", "samples", "learning"
]  # fmt: skip
Pair = tuple[float, float]

TURNED, WHITENED = 1.0, 2.0
MIN_REPEATS, MAX_REPEATS = 10, 5_000
SHADING_TITLES: dict[Shading, str] = {
    "regions": "Decision regions",
    "posterior": "Shaded by posterior",
    "density": "Class densities",
    "none": "No shading",
}


@dataclass(frozen=True)
class Show:
    shading: Shading = "regions"
    boundaries: bool = True
    means: bool = True
    contours: bool = True
    rival_contours: bool = False  # the same switch under a model that uses no Gaussians
    distances: tuple[float, ...] = (1.0, 2.0)
    errors: bool = True
    fisher_axis: bool = True
    histogram: bool = True
    eigenvectors: bool = False
    truth: bool = True
    histogram_of: HistogramOf = "axis"
    roc: bool = False
    equation: bool = False
    compare: Compare = "off"
    compared: tuple[str, ...] = ("qda", "lda", "logistic")  # keys of MODELS; the model in use joins them
    table: bool = True  # of their errors, in the histogram's place while they are compared
    stage: tuple[ViewName, ...] = ("plane",)  # one main view, or two side by side
    of_test: bool = True  # whether curves are the test rows', where there are any
    repeats: int = 100  # samples from the true Gaussians

    @property
    def layout(self) -> tuple[object, ...]:
        """The choices that change the size of the plane's panes."""
        return self.compare, self.compared, self.table, self.stage

    @property
    def compares_models(self) -> bool:
        return self.compare in ("overlay", "models")

    @property
    def tells_decisions(self) -> bool:
        """While nothing drawn gives the boundary away, no count of errors may either."""
        return self.boundaries or self.errors or self.shading in ("regions", "posterior")


@dataclass(frozen=True, eq=False)
class Ghost:
    """An earlier boundary. A pinned one stays; a resampled one fades as more follow."""

    rule: DecisionRule
    pinned: bool


@dataclass(frozen=True)
class Instruments:
    """All in the coordinates of the plane on show, so choosing another plane puts them away."""

    probes: tuple[Pair, ...] = ()  # the last is in hand; the others are pinned
    whitening: float = 0.0  # through TURNED to WHITENED
    whitened_class: int | None = None  # None is the pooled covariance
    axis: Pair | None = None  # a direction chosen by hand
    ghosts: tuple[Ghost, ...] = ()
    pair: tuple[int, int] = (0, 1)  # the classes whose boundary is written out


@dataclass(frozen=True)
class Orientation:
    """Which way round edits have left the picture. The instruments and the view are only right with it."""

    full_flips: tuple[int, ...] = ()  # of Fisher's axes, on all the features and on the plane
    plane_flips: tuple[int, ...] = ()
    turn: float = 0.0  # of the whitening
