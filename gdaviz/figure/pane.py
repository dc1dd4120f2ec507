"""One pane of the plot: all that an overlay or a tool needs to know of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from gdaviz.figure.cloud import in_lanes
from gdaviz.figure.marks import Rect
from gdaviz.figure.shapes import TOLERANCE, line_across
from gdaviz.figure.style import Colour, Style
from gdaviz.figure.transform import Transform
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import covariance_factor
from gdaviz.model.classifiers.decision import REJECTED, DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.data.points import Points
from gdaviz.model.document import Document
from gdaviz.model.fit import Fit
from gdaviz.model.geometry.field import ScoreField
from gdaviz.model.geometry.regions import Regions, trace
from gdaviz.model.geometry.sampled import (
    NO_LANDMARKS,
    STEP,
    Decide,
    Landmarks,
    SampledRegions,
    sample_line,
    sample_plane,
)
from gdaviz.model.showing.display import Show
from gdaviz.model.showing.viewport import Viewport

_DENSE = 3_000  # points
_NARROW = 330  # pixels
_BLEED = 3.3  # pixels traced beyond the frame, so that lines run right off it
# Ghosts and true boundaries stay the same from frame to frame.
_traced: WeakKeyDictionary[DecisionRule, tuple[object, Regions | SampledRegions]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Pane:
    """One framed picture of an analysis: what is shown, and how data map onto the page.

    Overlays draw into it, and tools measure in it. It is made anew for each frame, so what it has worked out,
    such as the traced regions, is shared by the overlays and never goes stale.
    """

    analysis: Analysis
    transform: Transform
    unwhitened: Transform
    style: Style
    is_own_plane: bool  # the document's, to which its instruments belong; not one shown beside it
    opens: bool = False  # it is a small picture of a plane, which a click puts on the stage

    @staticmethod
    def of(
        analysis: Analysis,
        viewport: Viewport,
        rect: Rect,
        style: Style,
        is_own_plane: bool = True,
        opens: bool = False,
    ) -> Pane:
        if analysis.document.dimension == 1:
            viewport = replace(viewport, y=0.5, height=1.0, equal=False)
        plain, whitening = Transform.of(viewport, rect), analysis.whitening
        transform = plain.whitened(whitening, analysis.document.instruments.whitening) if whitening else plain
        return Pane(analysis, transform, plain, style, is_own_plane, opens)

    @property
    def document(self) -> Document:
        return self.analysis.document

    @property
    def fit(self) -> Fit:
        """The model of the plane, which is the one drawn."""
        return self.analysis.plane

    @cached_property
    def show(self) -> Show:
        show = self.document.show
        return show if self.fit.is_gaussian else replace(show, contours=show.rival_contours)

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

    def contour_colour(self, index: int) -> Colour:
        """Return a class's colour for contours, which must stand out from its own points."""
        return self.colour(index).towards(self.style.ink, 0.65 if len(self.points) > _DENSE else 0.45)

    def field(self, rule: DecisionRule) -> ScoreField:
        """Write the rule's scores as quadratics in page pixels from the pane's centre."""
        return ScoreField.of(
            rule, self.transform.origin[: self.dimension], self.transform.inverse[: self.dimension]
        )

    def values_at(self, offsets: Floats) -> Floats:
        """Turn (n, 2) page pixels from the pane's centre into (n, D) values."""
        inverse, origin = self.transform.inverse[: self.dimension], self.transform.origin[: self.dimension]
        # Term by term, so that a pixel has the very same value whichever others come with it.
        return (inverse[:, :1] * offsets[:, 0] + inverse[:, 1:] * offsets[:, 1] + origin[:, None]).T

    def boundaries(self, rule: DecisionRule) -> list[Floats]:
        """Return the lines between the classes, whatever is rejected."""
        regions = self._regions(rule.without_rejection if rule.rejects else rule)
        return [path + self.transform.centre for path in regions.boundaries]

    def outlines(self, rule: DecisionRule) -> dict[int, list[Floats]]:
        """Return each class's region, whatever is rejected, as loops to be filled by the even-odd rule."""
        outlines = self._regions(rule.without_rejection if rule.rejects else rule).outlines
        return {index: [loop + self.transform.centre for loop in loops] for index, loops in outlines.items()}

    def reject_band(self, rule: DecisionRule) -> list[Floats]:
        loops = (
            self._regions(rule).outlines.get(REJECTED, []) if rule.rejects and len(rule.classes) > 1 else []
        )
        return [loop + self.transform.centre for loop in loops]

    def _regions(self, rule: DecisionRule) -> Regions | SampledRegions:
        """Trace a rule's classes, or if it rejects, its band."""
        known = _traced.get(rule)
        if known is None or known[0] != self.transform.key:
            known = _traced[rule] = self.transform.key, self._trace(rule)
        return known[1]

    def sample(self, decide: Decide, landmarks: Landmarks = NO_LANDMARKS) -> SampledRegions:
        """Find the regions of any decisions, which are made in page pixels from the pane's centre."""
        return (sample_plane if self.dimension == 2 else sample_line)(decide, *self._halves, landmarks)

    @property
    def _halves(self) -> tuple[float, float]:
        return self.transform.rect.width / 2 + _BLEED, self.transform.rect.height / 2 + _BLEED

    def _trace(self, rule: DecisionRule) -> Regions | SampledRegions:
        if not rule.rejects:
            if rule.is_conic:
                return trace(self.field(rule), *self._halves, TOLERANCE)
            return self.sample(lambda at: rule.predict(self.values_at(at)), self._landmarks(rule))
        likeliest = rule.without_rejection
        if likeliest.is_conic and rule.rejected_posteriors:
            plane = self.transform.origin[: self.dimension], self.transform.inverse[: self.dimension]
            return trace(ScoreField.of_two_with_rejection(rule, *plane), *self._halves, TOLERANCE)
        # However thin the band of smooth posteriors is, it runs along their boundaries.
        lines = self._regions(likeliest).boundaries if likeliest.is_conic else []
        along = np.concatenate([np.empty((0, 2)), *map(at_small_steps, lines)])
        return self.sample(
            lambda at: (rule.predict(self.values_at(at)) == REJECTED) * np.int8(REJECTED),
            Landmarks(along, np.full(len(along), REJECTED)),
        )

    def _landmarks(self, rule: DecisionRule) -> Landmarks:
        """Find where each class is likely to win: at its rows, or along its Gaussian's longest axis."""
        classifier, transform, classes = rule.classifier, self.transform, np.array(rule.classes)
        matrix, origin = transform.matrix[:, : self.dimension], transform.origin[: self.dimension]
        if own := classifier.landmarks():
            return Landmarks((own[0] - origin) @ matrix.T, classes.take(own[1]))
        spines = [np.empty((0, 2))]
        for gaussian in classifier.gaussians if isinstance(classifier, GaussianClassifier) else ():
            mean, arms = matrix @ (gaussian.mean - origin), matrix @ covariance_factor(gaussian.covariance)
            direction = np.linalg.svd(arms)[0][:, 0]
            ends = line_across(transform.rect, mean + transform.centre, direction) - transform.centre
            spines.append(np.vstack([mean, at_small_steps(ends)]))
        return Landmarks(
            np.concatenate(spines),
            np.repeat(classes[: len(spines) - 1], np.array([*map(len, spines[1:])], int)),
        )


def at_small_steps(path: Floats, step: float = STEP / 2) -> Floats:
    """Return points along a path on the page. By default, their nearest nodes of the sampling grid touch."""
    lengths = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
    steps = np.append(np.arange(0, min(lengths[-1], 1e5), step), lengths[-1])
    return np.column_stack([np.interp(steps, lengths, coordinates) for coordinates in path.T])
