"""Everything that a user has made: one frozen value, replaced whole by each edit."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.data.cells import Cells, Ids
from gdaviz.model.data.points import Points
from gdaviz.model.data.preparation import Omissions
from gdaviz.model.data.projection import Plane, Projection
from gdaviz.model.data.recipe import Recipe
from gdaviz.model.data.schema import Schema, SourceColumn
from gdaviz.model.data.table import DataTable
from gdaviz.model.estimation.covariances import Towards
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.model.evaluation.evaluation import CrossValidation
from gdaviz.model.evaluation.folds import Folds
from gdaviz.model.evaluation.rows import TableRows
from gdaviz.model.fit import Fit
from gdaviz.model.settings import Settings
from gdaviz.model.showing.display import Instruments, Orientation, Show
from gdaviz.model.showing.viewport import Viewport
from gdaviz.model.write_up import KeptResult, Report

# Okabe and Ito's colours, ordered for contrast, then Paul Tol's muted ones.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#882255", "#999933", "#6a51c4", "#8c510a", "#777777"),
)
MARKERS = ("circle", "triangle", "square", "diamond", "wedge", "star", "hexagon")
_FISHER_SCORE = re.compile(r"fisher[ ._]?axis[ ._]?\d", re.IGNORECASE)


@dataclass(frozen=True)
class Truth:
    """The Gaussian that a class is really drawn from."""

    gaussian: Gaussian
    prior: float = 1.0  # a weight


@dataclass(frozen=True)
class ClassInfo:
    """A class is known by its `level`, which is its word in the label's column and never changes.

    Its `name` is only what people see. Its index in the document is only its place in their order.
    """

    name: str
    colour: str
    marker: str
    prior: float = 1.0  # a weight, which counts where the document has chosen priors
    truth: Truth | None = None
    level: str = ""  # by default, the name that it is made with

    def __post_init__(self) -> None:
        object.__setattr__(self, "level", self.level or self.name)


class ShelvedClasses(NamedTuple):
    """The classes and the kept results of a column that was the label, for when it is the label again."""

    label: str
    classes: tuple[ClassInfo, ...]
    kept: tuple[KeptResult, ...] = ()


@dataclass(frozen=True)
class Titles:
    """A user's own titles for the exported figure."""

    figure: str = ""
    # Each axis's own name with its title, so that no title ever stands on another axis.
    axes: tuple[tuple[str, str], ...] = ()


def unused_name(name: str, taken: Container[str]) -> str:
    """Return the name, or if it is taken, "name (2)" or the like."""
    return next(each for each in chain([name], (f"{name} ({n})" for n in count(2))) if each not in taken)


def new_class(others: Sequence[ClassInfo], level: str | None = None, words: Iterable[str] = ()) -> ClassInfo:
    """Make a class with the colour and the marker that are least in use.

    Without a level it takes the first letter that is no other class's, and is not among the `words`.
    """
    names = {other.name for other in others}
    if level is None:
        taken = {*names, *(other.level for other in others), *words}
        letters = (letter + (str(n) if n > 1 else "") for n in count(1) for letter in string.ascii_uppercase)
        level = next(letter for letter in letters if letter not in taken)
    colours, markers = [other.colour for other in others], [other.marker for other in others]
    return ClassInfo(
        unused_name(level, names),
        min(PALETTE, key=colours.count),
        min(MARKERS, key=markers.count),
        sum(other.prior for other in others) / len(others) if others else 1.0,
        level=level,
    )


def named_classes(levels: Sequence[str], existing: Sequence[ClassInfo] = ()) -> tuple[ClassInfo, ...]:
    """Return the existing classes, then a new one for each level that is not among them."""
    classes = list(existing)
    for level in levels:
        if all(level != each.level for each in classes):
            classes.append(new_class(classes, level))
    return tuple(classes)


def plain_schema(features: Sequence[str], label: str) -> Schema:
    columns = tuple(SourceColumn(name, position) for position, name in enumerate(features))
    return Schema(columns, SourceColumn(label, len(columns)), len(columns) + 1)


@dataclass(frozen=True)
class Document:
    """All of one piece of work.

    Drawn points have no `table`, and are themselves the data. Otherwise the data are the table and the
    `recipe`, and the `points` and `omissions` only follow from them: `edits/following.py` makes both, and no
    file holds them. So an edit never changes the points of a table, but the recipe.
    """

    points: Points = field(default_factory=lambda: Points(2))
    classes: tuple[ClassInfo, ...] = named_classes("AB")
    schema: Schema = field(default_factory=lambda: plain_schema(("x₁", "x₂"), "class"))
    table: DataTable | None = None  # None where the points are all that there is
    recipe: Recipe = field(default_factory=Recipe)
    omissions: Omissions = field(default_factory=Omissions)
    shelved_classes: tuple[ShelvedClasses, ...] = ()
    saves_whole_table: bool | None = None  # or only what is in use; None until the user has said
    titles: Titles = Titles()
    case: tuple[tuple[str, float | str], ...] = ()  # a new case's inputs, by name; it is never fitted
    reduction: Projection | None = None  # from the schema's features to the points' columns
    reducer: Reducer | None = None  # that fits the reduction anew to the training rows; without, it is fixed
    kept: tuple[KeptResult, ...] = ()
    report: Report = field(default_factory=Report)
    drawn: bool = True  # by hand or by a generator, and so in equal units; else measured
    last_row: int = 0  # the highest number that a row of the table has had; none is used twice
    chosen_priors: bool = False
    settings: Settings = field(default_factory=lambda: Settings(towards="sphere"))
    folds: Folds = field(default_factory=Folds)
    plane: Plane = field(default_factory=Plane)
    show: Show = field(default_factory=Show)
    instruments: Instruments = field(default_factory=Instruments)
    # The window jumps here whenever this is replaced, and at no other time. None frames the points.
    home: Viewport | None = field(default_factory=Viewport)
    orientation: Orientation = field(default_factory=Orientation)  # as it opens; then it follows the edits
    seed: int = 1
    draws: int = 0  # of random numbers so far, so that each gesture gets fresh ones
    notes: tuple[str, ...] = ()  # about how the data were read and prepared

    @property
    def features(self) -> tuple[str, ...]:
        return self.reduction.names if self.reduction else self.schema.features

    @property
    def label(self) -> str:
        return self.schema.label.name if self.schema.label else "class"

    @property
    def shown_classes(self) -> tuple[int, ...]:
        """The classes that a figure or an export names. A table's class without points stays unnamed."""
        if self.table is None:
            return tuple(range(len(self.classes)))
        with_points = {
            *self.points.moments,
            *(own for block in self.points.blocks for own in block.test_classes),
        }
        return tuple(index for index, each in enumerate(self.classes) if index in with_points or each.truth)

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.classes)

    @property
    def levels(self) -> tuple[str, ...]:
        return tuple(each.level for each in self.classes)

    def cells(self, rows: Ints | None = None) -> Cells:
        """Return the table's cells as they stand, in those rows or in all. There must be a table."""
        assert self.table
        return Cells(self.table, self.recipe, rows)

    @property
    def ids(self) -> Ids | None:
        return Ids(self.table.id_name, self.table, self.recipe) if self.table and self.table.id_name else None

    @property
    def fit(self) -> Fit:
        """The model on all the features, fitted afresh. An Analysis reuses earlier work."""
        priors = tuple(enumerate(each.prior for each in self.classes)) if self.chosen_priors else None
        categories = () if self.reduction else self.schema.categories
        return Fit(self.points, self.settings, priors, class_count=len(self.classes), categories=categories)

    @property
    def validation(self) -> CrossValidation:
        rows = None
        if self.table and (self.reducer or self.recipe.groups):
            rows = TableRows(self.points, self.table, self.recipe, self.schema, self.reducer is not None)
        return CrossValidation(
            self.points, self.folds, self.seed, self.class_names, self.why_seen, rows, self.reducer
        )

    @property
    def every_kept(self) -> list[KeptResult]:
        """The kept results of this label, and of those before it."""
        return [*self.kept, *(result for each in self.shelved_classes for result in each.kept)]

    @property
    def has_fixed_reduction(self) -> bool:
        """Whether scores have taken the columns' place for good, so that those cannot be worked on."""
        return self.reduction is not None and self.reducer is None

    @property
    def dimension(self) -> int:
        return self.points.dimension

    @property
    def in_columns(self) -> bool:
        """Whether the plot shows the two columns that the features derive from."""
        return self.plane.in_columns and self.schema.has_two_inputs and not self.reduction

    @property
    def next_row(self) -> int:
        return max(self.points.last_row, self.last_row) + 1

    @property
    def centre(self) -> Floats | None:
        """The (D,) mean of the schema's features, before any reduction."""
        if self.reduction:
            return self.reduction.centre
        means = [each.mean for each in self.points.moments.values()]
        return np.mean(means, axis=0) if means else None

    @property
    def why_seen(self) -> str | None:
        """Why no training row can count as unseen, if the features were chosen with the rows' labels."""
        names = self.schema.features
        from_r = len(names) < len(self.classes) and names == tuple(f"LD{i + 1}" for i in range(len(names)))
        if (
            from_r
            or (self.reduction and self.reduction.kind == "fisher")
            or any(map(_FISHER_SCORE.match, names))
        ):
            return "These features are Fisher scores, chosen with the labels of these very rows."
        return None

    @property
    def usual_target(self) -> Towards:
        """The target of shrinkage that suits the data: a sphere makes sense only in equal units."""
        return "sphere" if self.drawn else "diagonal"

    def draw_random(self) -> tuple[Document, np.random.Generator]:
        """Return the next random numbers, and the document that has used them."""
        return replace(self, draws=(self.draws + 1) % 2**62), np.random.default_rng([self.seed, self.draws])


Edit = Callable[[Document], Document]
