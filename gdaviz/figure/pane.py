"""One pane of the plot: all that an overlay or a tool needs to know of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

from gdaviz.figure.cloud import in_lanes
from gdaviz.figure.marks import Rect
from gdaviz.figure.shapes import TOLERANCE
from gdaviz.figure.style import Colour, Dashes, Style
from gdaviz.figure.transform import Transform
from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Floats
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.data.points import Points
from gdaviz.model.display import Show
from gdaviz.model.document import Document
from gdaviz.model.fit import Fit
from gdaviz.model.geometry.field import ScoreField
from gdaviz.model.geometry.regions import Regions, trace
from gdaviz.model.viewport import Viewport

_DENSE = 3_000  # points
_NARROW = 330  # pixels
_BLEED = 3.3  # pixels traced beyond the frame, so that lines run right off it
# Ghosts and true boundaries stay the same from frame to frame.
_traced: WeakKeyDictionary[DecisionRule, tuple[object, Regions]] = WeakKeyDictionary()


@dataclass(frozen=True)
class LegendEntry:
    """What a kind of line means. An overlay yields it among its marks."""

    text: str
    colour: Colour | None = None  # None is a remark with no line
    width: float = 1.0
    dashes: Dashes = ()


@dataclass(frozen=True, eq=False)
class Pane:
    analysis: Analysis
    transform: Transform
    unwhitened: Transform
    style: Style
    is_own_plane: bool  # the document's, to which its instruments belong; not one shown beside it

    @staticmethod
    def of(
        analysis: Analysis, viewport: Viewport, rect: Rect, style: Style, is_own_plane: bool = True
    ) -> Pane:
        if analysis.document.dimension == 1:
            viewport = replace(viewport, y=0.5, height=1.0, equal=False)
        plain, whitening = Transform.of(viewport, rect), analysis.whitening
        transform = plain.whitened(whitening, analysis.document.instruments.whitening) if whitening else plain
        return Pane(analysis, transform, plain, style, is_own_plane)

    @property
    def document(self) -> Document:
        return self.analysis.document

    @property
    def fit(self) -> Fit:
        """The model of the plane, which is the one drawn."""
        return self.analysis.plane

    @property
    def show(self) -> Show:
        return self.document.show

    @property
    def dimension(self) -> int:
        """Of what is drawn: 1 or 2."""
        return min(self.document.dimension, 2)

    @property
    def is_narrow(self) -> bool:
        """Too narrow for labels, as when models stand side by side."""
        return self.transform.rect.width < _NARROW * self.style.scale

    @cached_property
    def points(self) -> Points:
        """With two coordinates each."""
        shown = self.fit.points
        return shown if self.dimension == 2 else in_lanes(shown, len(self.document.classes))

    def colour(self, index: int) -> Colour:
        return self.style.class_colour(index, self.document.classes[index])

    def line_colour(self, index: int) -> Colour:
        """Return a class's colour for lines, nearer to the ink over a dense cloud of that colour."""
        colour = self.style.text_colour(self.colour(index))
        return colour.towards(self.style.ink, 0.5) if len(self.points) > _DENSE else colour

    def field(self, rule: DecisionRule) -> ScoreField:
        """Write the rule's scores as quadratics in page pixels from the pane's centre."""
        return ScoreField.of(
            rule, self.transform.origin[: self.dimension], self.transform.inverse[: self.dimension]
        )

    def boundaries(self, rule: DecisionRule) -> list[Floats]:
        return [path + self.transform.centre for path in self._regions(rule).boundaries]

    def outlines(self, rule: DecisionRule) -> dict[int, list[Floats]]:
        centre = self.transform.centre
        outlines = self._regions(rule).outlines
        return {index: [loop + centre for loop in loops] for index, loops in outlines.items()}

    def _regions(self, rule: DecisionRule) -> Regions:
        known = _traced.get(rule)
        if known is None or known[0] != self.transform.key:
            rect = self.transform.rect.grown(_BLEED)
            regions = trace(self.field(rule), rect.width / 2, rect.height / 2, TOLERANCE)
            known = _traced[rule] = self.transform.key, regions
        return known[1]
