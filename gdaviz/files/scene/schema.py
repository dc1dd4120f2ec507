"""A scene as it is stored, which docs/file-formats.md describes.

These records stand apart from the classes in memory, so that those can change and old files still open.
Once a version is released, any change needs a new one, with a migration in formats.py.
"""

from typing import Annotated, Literal

from msgspec import Meta, field

from gdaviz.files.records import (
    ClassIndex,
    Coordinate,
    Factor,
    Index,
    Record,
    ReductionRecord,
    Share,
    TableRecord,
    Threshold,
    Variance,
)
from gdaviz.files.rules import CostValue, RuleRecord
from gdaviz.files.scene.annotations import AnnotationsRecord
from gdaviz.files.scene.table import DataRecord, RecipeRecord
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.showing.annotations import LONGEST_TEXT, FloatingName
from gdaviz.model.showing.display import (
    LEAST_BAND,
    MAX_REPEATS,
    MIN_REPEATS,
    MOST_BAND,
    PicturesOf,
    ProbeShows,
    Scatter,
    ViewName,
)
from gdaviz.model.write_up import LONGEST_PARAGRAPH, MOST_KEPT, MOST_PARTS, SectionName

Weight = Annotated[float, Meta(ge=0, le=1e300)]
Length = Annotated[float, Meta(gt=0, le=1e102)]
Count = Annotated[int, Meta(ge=0, le=2**62)]


class ListedPoints(Record, frozen=True, tag_field="encoding", tag="lists", omit_defaults=True):
    values: list[list[float]] = field(default_factory=list)
    labels: list[Annotated[int, Meta(ge=-1, lt=MAX_CLASSES)]] = field(default_factory=list)
    held_out: list[bool] | None = None  # None: no row is
    rows: list[Index] | None = None  # None: 1, 2, 3, …


class PackedPoints(Record, frozen=True, tag_field="encoding", tag="base64", omit_defaults=True):
    """The same arrays as bytes, of the types in PACKED."""

    values: bytes
    labels: bytes
    held_out: bytes | None = None
    rows: bytes | None = None


PACKED = {"values": "<f8", "labels": "i1", "held_out": "u1", "rows": "<i4"}


class TruthRecord(Record, frozen=True):
    mean: list[Coordinate]
    covariance: list[list[Variance]]
    prior: Weight = 1.0


class ClassRecord(Record, frozen=True):
    name: str
    colour: Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$", max_length=7)]
    marker: str
    prior: Weight = 1.0
    truth: TruthRecord | None = None
    level: str = ""  # if it is not the name


Classes = Annotated[list[ClassRecord], Meta(min_length=1, max_length=MAX_CLASSES)]


class TitlesRecord(Record, frozen=True, omit_defaults=True):
    figure: str = ""
    axes: tuple[tuple[str, str], ...] = ()


class SettingsRecord(Record, frozen=True):
    model: str = "qda"  # a key of MODELS
    divisor: Literal["unbiased", "mle"] = "unbiased"
    within: Literal["pooled", "equal"] = "pooled"
    axes: Index = 1
    threshold: Threshold = 1.0
    pooling: Share = 0.0
    shrinkage: Share | Literal["auto"] = 0.0
    towards: Literal["sphere", "diagonal"] = "diagonal"
    neighbours: Index = 5
    components: Index = 2
    em_steps: Index | None = None
    standardise: bool = False
    costs: tuple[tuple[CostValue, ...], ...] | None = None
    reject_cost: CostValue | None = None


class FoldsRecord(Record, frozen=True):
    count: Index = 10
    shuffle: bool = True
    permutations: Index = 0


class ReducerRecord(Record, frozen=True):
    kind: Literal["pca", "stepwise"]
    count: Index = 0
    standardise: bool = True


class KeptRecord(Record, frozen=True):
    settings: SettingsRecord
    features: Annotated[tuple[str, ...], Meta(min_length=1)]
    reducer: ReducerRecord | None = None
    normalised: bool = False


class TurnedRecord(Record, frozen=True):
    centre: tuple[Factor, ...]
    axes: tuple[tuple[Factor, Factor], ...]
    reach: Annotated[float, Meta(ge=0, le=1e150)] = 0.0


class PlaneRecord(Record, frozen=True):
    kind: Literal["features", "fisher", "pca"] = "fisher"
    axes: tuple[Index, Index] = (0, 1)
    standardise: bool = True
    depth: Index = 2
    in_columns: bool = False
    turned: TurnedRecord | None = None


class ShowRecord(Record, frozen=True):
    shading: Literal["regions", "posterior", "density", "none"] = field(default="regions", name="ground")
    boundaries: bool = True
    means: bool = True
    contours: bool = True
    rival_contours: bool = False
    distances: Annotated[tuple[Annotated[float, Meta(gt=0, le=1e6)], ...], Meta(max_length=100)] = (1.0, 2.0)
    errors: bool = True
    fisher_axis: bool = True
    histogram: bool = True
    histogram_elsewhere: bool = False
    eigenvectors: bool = False
    truth: bool = True
    histogram_of: Literal["axis", "log_ratio"] = "axis"
    coverage: bool = False
    equation: bool = False
    compare: Literal["off", "overlay", "models", "planes"] = "off"
    compared: tuple[str, ...] = ("qda", "lda", "logistic")  # keys of MODELS
    table: bool = True
    stage: Annotated[tuple[ViewName, ...], Meta(min_length=1, max_length=2)] = ("plane",)
    of_test: bool = True
    repeats: Annotated[int, Meta(ge=MIN_REPEATS, le=MAX_REPEATS)] = 100
    band: Annotated[float, Meta(ge=LEAST_BAND, le=MOST_BAND)] | None = None
    weighted: bool = True
    posterior_curves: bool = False
    posterior_of: ClassIndex | None = 1
    orbit: tuple[Annotated[float, Meta(ge=-360, le=360)], Annotated[float, Meta(ge=-90, le=90)]] = (
        25.0,
        24.0,
    )
    tilt: Share = 1.0
    histogram_on_axis: bool = False
    decomposition: bool = False
    biplot: bool = False
    probe_shows: ProbeShows = "scores"
    floating: tuple[FloatingName, ...] = ()
    correlations: bool = True
    thumbnails: bool = True
    scatter: Scatter = "none"
    marks_best: bool = True
    pictures_of: PicturesOf = "overview"


Kept = Annotated[tuple[KeptRecord, ...], Meta(max_length=MOST_KEPT)]


class ShelvedRecord(Record, frozen=True):
    label: str
    classes: Classes
    kept: Kept = ()


Words = Annotated[str, Meta(max_length=LONGEST_PARAGRAPH)]


class ParagraphRecord(Record, frozen=True, tag_field="kind", tag="paragraph"):
    text: Words


class FigureRecord(Record, frozen=True, tag_field="kind", tag="figure"):
    caption: Words = ""
    show: ShowRecord = ShowRecord()
    plane: PlaneRecord = PlaneRecord()
    settings: SettingsRecord = SettingsRecord()


class ReportRecord(Record, frozen=True, omit_defaults=True):
    title: Words = ""
    author: Words = ""
    parts: (
        Annotated[tuple[SectionName | ParagraphRecord | FigureRecord, ...], Meta(max_length=MOST_PARTS)]
        | None
    ) = None


class GhostRecord(Record, frozen=True):
    rule: RuleRecord
    pinned: bool = False
    name: Annotated[str, Meta(max_length=LONGEST_TEXT)] = ""


class CandidateRecord(Record, frozen=True):
    mean: tuple[Coordinate, Coordinate]
    deviations: tuple[
        Annotated[float, Meta(ge=1e-102, le=1e102)], Annotated[float, Meta(ge=1e-102, le=1e102)]
    ]
    angle: Annotated[float, Meta(ge=-10, le=10)] = 0.0


class InstrumentsRecord(Record, frozen=True):
    probes: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Meta(max_length=100)] = ()
    whitening: Annotated[float, Meta(ge=0, le=2)] = 0.0
    whitened_class: ClassIndex | None = None
    axis: tuple[Factor, Factor] | None = None
    ghosts: Annotated[tuple[GhostRecord, ...], Meta(max_length=100)] = ()
    pair: tuple[ClassIndex, ClassIndex] = (0, 1)
    slice: tuple[tuple[Coordinate, Coordinate], tuple[Coordinate, Coordinate]] | None = None
    annotations: AnnotationsRecord = AnnotationsRecord()
    candidate: CandidateRecord | None = None


class OrientationRecord(Record, frozen=True):
    full_flips: tuple[ClassIndex, ...] = ()
    plane_flips: tuple[ClassIndex, ...] = ()
    turn: Annotated[float, Meta(ge=-1e6, le=1e6)] = 0.0


class HomeRecord(Record, frozen=True):
    x: Coordinate = 0.0
    y: Coordinate = 0.0
    width: Length = 12.0
    height: Length = 9.0
    equal: bool = True


class Scene(Record, frozen=True, kw_only=True):
    format: Literal["gdaviz-scene"]
    version: Literal[3]
    classes: Classes
    table: TableRecord  # the columns that the data came from, for matching other tables
    reduction: ReductionRecord | None = None  # from those features to the points' columns
    reducer: ReducerRecord | None = None  # fits that map anew to the training rows
    kept: Kept = ()  # results, for the table of models
    report: ReportRecord = ReportRecord()
    drawn: bool = False  # and not measured; it sets the opening tool and the target of shrinkage
    last_row: Index = 0  # the highest number that a row has had
    chosen_priors: bool = False  # whether the classes' weights count, and not their sizes
    settings: SettingsRecord = SettingsRecord()
    folds: FoldsRecord = FoldsRecord()
    plane: PlaneRecord = PlaneRecord()  # what is plotted of wider data
    show: ShowRecord = ShowRecord()  # the layers, the views and the cards
    instruments: InstrumentsRecord = InstrumentsRecord()
    home: HomeRecord | None = None  # the opening view; null frames the points
    # Which way round edits left the picture.
    orientation: OrientationRecord = field(default=OrientationRecord(), name="bearing")
    seed: Count = 1
    draws: Count = 0  # of random numbers so far
    notes: tuple[str, ...] = ()  # about points that have no table
    titles: TitlesRecord = TitlesRecord()
    shelved_classes: tuple[ShelvedRecord, ...] = ()  # of the columns that were the label before
    saves_whole_table: bool | None = None  # null asks
    case: tuple[tuple[str, Coordinate | str], ...] = ()  # the new case, as pairs of a column and a value
    recipe: RecipeRecord = RecipeRecord()  # what was done to `data`
    # It has one or the other: the points of a table follow from it.
    data: DataRecord | None = None
    points: ListedPoints | PackedPoints | None = None
