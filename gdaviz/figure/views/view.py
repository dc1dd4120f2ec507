"""What a view is. The screen and every export draw the same views."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from gdaviz.figure.axes import LEFT_MARGIN, RIGHT_MARGIN
from gdaviz.figure.legend import LegendEntry
from gdaviz.figure.marks import Mark, Rect
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import Style
from gdaviz.figure.transform import Transform
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import Job, Known
from gdaviz.model.document import Edit
from gdaviz.model.showing.display import ViewName
from gdaviz.model.showing.viewport import Viewport


@dataclass(frozen=True)
class ViewContext:
    """All that a view is drawn from."""

    analysis: Analysis
    style: Style
    viewport: Viewport
    result: Callable[[Job[Any]], Known[Any]] = Known.now  # of slow work, for which the screen does not wait
    ratio: float = 1.0  # pixels of the screen or the image to a page pixel
    # How many rows each view's legend took in the last frame. While `holds_still`, it gets no more or fewer.
    legend_rows: Mapping[ViewName, int] = field(default_factory=dict)
    holds_still: bool = False


class Slide(NamedTuple):
    """What dragging across a view does."""

    title: str
    edit_at: Callable[[Floats], Edit]  # takes the pointer's page position
    kind: Literal["across", "choice", "free"] = "across"  # a choice is among steps or rows


@dataclass(frozen=True, eq=False)
class Drawing:
    marks: list[Mark]
    panes: Sequence[Pane] = ()  # in which the tools work
    transform: Transform | None = None  # of a chart
    # A string says why a drag does nothing just now. A function takes the press's page position.
    slide: Slide | str | Callable[[Floats], Slide] | None = None
    text: str = ""  # what it shows, for a screen reader
    legend: Sequence[LegendEntry] = ()  # which the layout sets outside the picture
    spare: Rect | None = None  # room among the marks, in which a short legend can stand
    legend_rows: int = 0  # that were taken from under it
    is_provisional: bool = False  # the legend would have another number of rows, if the picture could move


Option = Literal[
    "rows",
    "compare",
    "models",
    "folds",
    "repeats",
    "weighted",
    "posterior_of",
    "depth",
    "fisher_view",
    "permutations",
    "correlations",
    "pictures_of",
    "draw_again",
]


# The headings of the chooser.
DECIDES, LOOKS, HOW_GOOD, SETTING = QUESTIONS = (
    "What does the model decide?",
    "How do the classes lie?",
    "How good is it?",
    "Which setting is best?",
)


class View(Protocol):
    title: str  # in the chooser
    help: str
    question: str  # that it answers
    aspect: float | None = None  # its own width over its height; None takes whatever room there is
    options: tuple[Option, ...] = ()  # the settings that stand beside it on the stage
    follows_viewport: bool = False
    legend_rows: int = 0  # that it keeps for its legend in any case

    def why_not(self, analysis: Analysis) -> str | None:
        """Say why there is nothing to draw, if so."""
        return None

    def in_band(self, analysis: Analysis) -> bool:
        """Say whether the document asks for it in the band under the main view."""
        return False

    @abstractmethod
    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        """Draw it, titles and ticks included, inside the rectangle."""


def chart_margins(style: Style) -> tuple[float, float, float, float]:
    """Return the room for a chart's titles and ticks: left, top, right and bottom."""
    return LEFT_MARGIN * style.scale, 22 * style.scale, RIGHT_MARGIN * style.scale, 22 * style.scale


def is_roomy(rect: Rect, style: Style) -> bool:
    """Say whether a view has the room for axis titles and a legend, which it lacks in the band."""
    return rect.height > 240 * style.scale
