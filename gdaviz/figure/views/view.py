"""What a view is. The screen and every export draw the same views."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from gdaviz.figure.axes import LEFT_MARGIN, RIGHT_MARGIN
from gdaviz.figure.marks import Mark, Rect
from gdaviz.figure.pane import Pane
from gdaviz.figure.style import Style
from gdaviz.figure.transform import Transform
from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Floats
from gdaviz.model.cache import Job
from gdaviz.model.document import Edit
from gdaviz.model.viewport import Viewport


@dataclass(frozen=True)
class ViewContext:
    """All that a view is drawn from."""

    analysis: Analysis
    style: Style
    viewport: Viewport
    result: Callable[[Job[Any]], Any] = Job.run  # of slow work; on screen, None until it has ended


class Slide(NamedTuple):
    """What dragging across a view does."""

    title: str
    edit_at: Callable[[Floats], Edit]  # takes the pointer's page position


@dataclass(frozen=True, eq=False)
class Drawing:
    marks: list[Mark]
    panes: Sequence[Pane] = ()  # in which the tools work
    transform: Transform | None = None  # of a chart
    slide: Slide | str | None = None  # a string says why a drag does nothing just now


class View(Protocol):
    @property
    def aspect(self) -> float | None:
        """Its width over its height in a row of views; None takes the room that is left."""

    def in_band(self, analysis: Analysis) -> bool:
        """Say whether the document asks for it in the band under the main view."""

    def draw(self, context: ViewContext, rect: Rect) -> Drawing:
        """Draw it, titles and ticks included, inside the rectangle."""


def chart_margins(style: Style) -> tuple[float, float, float, float]:
    """Return the room for a chart's titles and ticks: left, top, right and bottom."""
    return LEFT_MARGIN * style.scale, 22 * style.scale, RIGHT_MARGIN * style.scale, 22 * style.scale
