"""What a user has put aside for handing in: kept results, and the parts of the report."""

from dataclasses import dataclass, field
from typing import Literal

from gdaviz.model.data.projection import Plane
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.model.settings import Settings
from gdaviz.model.showing.display import Show

MOST_KEPT, MOST_PARTS = 12, 100
LONGEST_PARAGRAPH = 20_000

SectionName = Literal[
    "model", "figure", "selection", "errors", "permutation", "models", "case", "means", "covariances",
    "functions", "axes", "features", "distances", "tests", "wrong", "notes",
]  # fmt: skip


@dataclass(frozen=True)
class KeptResult:
    """A model with its features.

    Its errors are worked out on the present rows, so that all are comparable.
    """

    settings: Settings
    features: tuple[str, ...]  # columns
    reducer: Reducer | None = None
    normalised: bool = False  # of pictures


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class ReportFigure:
    """A view under some model. It is drawn from the data as they are when the report is made."""

    caption: str = ""
    show: Show = field(default_factory=Show)
    plane: Plane = field(default_factory=Plane)
    settings: Settings = field(default_factory=Settings)


Part = SectionName | Paragraph | ReportFigure


@dataclass(frozen=True)
class Report:
    title: str = ""
    author: str = ""
    parts: tuple[Part, ...] | None = None  # None is every section that has something to say
