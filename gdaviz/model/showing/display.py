"""What the plot shows, and the instruments that are switched on."""

from dataclasses import dataclass
from typing import Literal

from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.showing.annotations import NO_ANNOTATIONS, Annotations, FloatingName

Shading = Literal["regions", "posterior", "density", "none"]
Compare = Literal["off", "overlay", "models", "planes"]
HistogramOf = Literal["axis", "log_ratio"]
SurfaceName = Literal["densities", "scores", "posteriors"]
ViewName = Literal[
    "plane", SurfaceName, "slice", "space", "pairs", "qq", "table", "histogram", "phi", "roc", "cutoff",
    "rank", "pooling", "shrinkage", "neighbours", "samples", "learning",
    "permutation", "stepwise", "components", "covariance", "images",
]  # fmt: skip
PicturesOf = Literal["overview", "means", "components", "axes", "weights", "covariances", "drawn", "wrong"]
Scatter = Literal["none", "within", "between", "both"]
ProbeShows = Literal["place", "distances", "posteriors", "scores"]
Pair = tuple[float, float]

TURNED, WHITENED = 1.0, 2.0
NAME_JOINT = " · "
LOWEST_ELEVATION = 8.0  # degrees, from which a surface's floor can still be seen
LEAST_BAND, MOST_BAND = 0.12, 0.7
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
    histogram_elsewhere: bool = False  # the same switch while the plane does not have the stage to itself
    eigenvectors: bool = False
    truth: bool = True
    histogram_of: HistogramOf = "axis"
    coverage: bool = False  # whether a contour's label gives the share of a Gaussian inside it
    equation: bool = False
    compare: Compare = "off"
    compared: tuple[str, ...] = ("qda", "lda", "logistic")  # keys of MODELS; the model in use joins them
    table: bool = True  # of their errors, in the histogram's place while they are compared
    stage: tuple[ViewName, ...] = ("plane",)  # one main view, or two side by side
    of_test: bool = True  # whether curves are the test rows', where there are any
    repeats: int = 100  # samples from the true Gaussians
    band: float | None = None  # its share of the height; None is just what its views need
    weighted: bool = True  # whether densities are multiplied by the priors
    posterior_curves: bool = False  # with one feature
    posterior_of: int | None = 1  # the class whose posterior is the surface; None is the largest
    orbit: Pair = (25.0, 24.0)  # the azimuth and the elevation of a view in three dimensions, in degrees
    tilt: float = 1.0  # from the flat plot to the surface
    histogram_on_axis: bool = False
    decomposition: bool = False  # Σ = QΛQᵀ, written on the plot
    biplot: bool = False  # the features' arrows, on Fisher's plane or PCA's
    probe_shows: ProbeShows = "scores"
    floating: tuple[FloatingName, ...] = ()  # the controls and numbers that stand beside the picture
    correlations: bool = True  # in the view of covariances, in their place
    thumbnails: bool = True  # of rows that are pictures, where there is room
    pictures_of: PicturesOf = "overview"
    scatter: Scatter = "none"
    marks_best: bool = True  # whether a curve of errors says where it is least

    @property
    def layout(self) -> tuple[object, ...]:
        """The choices that change the size of the plane's panes."""
        return self.compare, self.compared, self.table, self.stage, self.band

    @property
    def histogram_switch(self) -> Literal["histogram", "histogram_elsewhere"]:
        return "histogram" if self.stage == ("plane",) else "histogram_elsewhere"

    @property
    def has_histogram(self) -> bool:
        return bool(getattr(self, self.histogram_switch))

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
    name: str = ""  # of a pinned one: what it was, in parts that NAME_JOINT joins


@dataclass(frozen=True)
class Candidate:
    """A Gaussian that is placed by hand over the first class's points, to see how likely it makes them."""

    mean: Pair
    deviations: Pair  # along its own two axes; with one feature, only the first counts
    angle: float = 0.0  # of the first, in radians


@dataclass(frozen=True)
class Instruments:
    """All in the coordinates of the plane on show, so choosing another plane puts them away."""

    probes: tuple[Pair, ...] = ()  # the last is in hand; the others are pinned
    whitening: float = 0.0  # through TURNED to WHITENED
    whitened_class: int | None = None  # None is the pooled covariance
    axis: Pair | None = None  # a direction chosen by hand
    ghosts: tuple[Ghost, ...] = ()
    pair: tuple[int, int] = (0, 1)  # the classes whose boundary is written out
    slice: tuple[Pair, Pair] | None = None  # its ends; None runs through that pair's means
    annotations: Annotations = NO_ANNOTATIONS
    candidate: Candidate | None = None


@dataclass(frozen=True)
class Orientation:
    """Which way round edits have left the picture. The instruments and the view are only right with it."""

    full_flips: tuple[int, ...] = ()  # of Fisher's axes, on all the features and on the plane
    plane_flips: tuple[int, ...] = ()
    turn: float = 0.0  # of the whitening
