"""One pane of the plot: all that an overlay or a tool needs to know of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

from gdaviz.figure.frame import Frame
from gdaviz.figure.marks import Rect
from gdaviz.figure.shapes import TOLERANCE
from gdaviz.figure.strip import in_lanes
from gdaviz.figure.style import Colour, Dashes, Style
from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Floats
from gdaviz.model.classifier import Classifier
from gdaviz.model.display import Show
from gdaviz.model.document import Document
from gdaviz.model.geometry.field import ScoreField
from gdaviz.model.geometry.regions import Regions, trace
from gdaviz.model.points import Points
from gdaviz.model.viewport import Viewport

_DENSE = 3_000  # points
_NARROW = 330  # pixels
_BLEED = 3.3  # pixels traced beyond the frame, so that lines run right off it
# Ghosts and true boundaries stay the same from frame to frame.
_traced: WeakKeyDictionary[Classifier, tuple[object, Regions]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Key:
    """What a kind of line means. An overlay yields it among its marks."""

    text: str
    colour: Colour | None = None  # None is a remark with no line
    width: float = 1.0
    dashes: Dashes = ()


@dataclass(frozen=True, eq=False)
class Stage:
    analysis: Analysis
    frame: Frame
    unwhitened: Frame
    style: Style
    is_own_plane: bool  # the document's, to which its instruments belong; not one shown beside it

    @staticmethod
    def of(
        analysis: Analysis, viewport: Viewport, rect: Rect, style: Style, is_own_plane: bool = True
    ) -> Stage:
        if analysis.document.dimension == 1:
            viewport = replace(viewport, y=0.5, height=1.0, equal=False)
        plain, whitening = Frame.of(viewport, rect), analysis.whitening
        frame = plain.whitened(whitening, analysis.document.instruments.whitening) if whitening else plain
        return Stage(analysis, frame, plain, style, is_own_plane)

    @property
    def document(self) -> Document:
        return self.analysis.document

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
        return self.frame.rect.width < _NARROW * self.style.scale

    @cached_property
    def points(self) -> Points:
        """With two coordinates each."""
        shown = self.analysis.points
        return shown if self.dimension == 2 else in_lanes(shown, len(self.document.classes))

    def colour(self, index: int) -> Colour:
        return self.style.class_colour(index, self.document.classes[index])

    def line_colour(self, index: int) -> Colour:
        """Nearer to the ink over a dense cloud, which has the class's own colour."""
        colour = self.style.text_colour(self.colour(index))
        return colour.towards(self.style.ink, 0.5) if len(self.points) > _DENSE else colour

    def field(self, classifier: Classifier) -> ScoreField:
        """The scores, over page pixels from the frame's centre."""
        return ScoreField.of(
            classifier, self.frame.origin[: self.dimension], self.frame.inverse[: self.dimension]
        )

    def boundaries(self, classifier: Classifier) -> list[Floats]:
        return [path + self.frame.centre for path in self._regions(classifier).boundaries]

    def outlines(self, classifier: Classifier) -> dict[int, list[Floats]]:
        centre = self.frame.centre
        outlines = self._regions(classifier).outlines
        return {index: [loop + centre for loop in loops] for index, loops in outlines.items()}

    def _regions(self, classifier: Classifier) -> Regions:
        known = _traced.get(classifier)
        if known is None or known[0] != self.frame.key:
            rect = self.frame.rect.grown(_BLEED)
            regions = trace(self.field(classifier), rect.width / 2, rect.height / 2, TOLERANCE)
            known = _traced[classifier] = self.frame.key, regions
        return known[1]
