"""All that follows from a document, each part worked out when it is first asked for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gdaviz.model.classifier import Classifier
from gdaviz.model.continuity import Continuity, fit_inputs
from gdaviz.model.display import Bearing, Instruments
from gdaviz.model.document import Document
from gdaviz.model.estimation.fisher import Sides
from gdaviz.model.estimation.fitting import Fit, fit_points
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.instruments.histogram import Histogram
from gdaviz.model.instruments.score_axis import ScoreAxis
from gdaviz.model.instruments.threshold import Roc, log_ratio
from gdaviz.model.instruments.whitening import Whitening
from gdaviz.model.judging.tally import Tally
from gdaviz.model.judging.truth import bayes_classifier
from gdaviz.model.points import Points
from gdaviz.model.projection import (
    Projection,
    feature_projection,
    fisher_projection,
    principal_components,
    with_leftover_axis,
)
from gdaviz.model.settings import MODEL_TITLES
from gdaviz.model.viewport import Viewport

# What follows from the fit's inputs and the plane alone, and so outlasts an edit to anything else.
_FITTED = ("full_fit", "full_tally", "directions", "projection", "points", "fit", "other_plane")
_HELD = ("histogram", "whitening", "under_each_model")  # what a gesture keeps still


def fit_document(document: Document, points: Points, sides: Sides = ()) -> Fit | None:
    """The document's model on these points. A threshold or priors that cannot apply yet stand aside."""
    if not points.moments:
        return None
    priors = [document.classes[index].prior for index in points.moments]
    settings = document.settings if len(priors) == 2 else replace(document.settings, threshold=1.0)
    return fit_points(points, settings, priors if document.chosen_priors and any(priors) else None, sides)


class Analysis:
    """`full_…` is the model on all features, which is the one exported. The rest is fitted on the plane."""

    def __init__(self, document: Document, earlier: Continuity | None = None) -> None:
        self.document = document
        self._earlier = earlier or Continuity().facing(document.bearing)
        self._fitted_to = fit_inputs(document), document.plane
        if self._earlier.fitted_to == self._fitted_to:
            vars(self).update(self._earlier.fitted)
        self._earlier = replace(self._earlier, fitted_to=(), fitted={})

    def knows(self, name: str) -> bool:
        """Whether that part has been worked out already."""
        return name in vars(self)

    def continuity(self, in_gesture: bool) -> Continuity:
        """From what has been worked out so far: asking costs nothing, and cannot fail."""
        known, earlier = vars(self).get, self._earlier
        full_fit, fit, histogram = known("full_fit"), known("fit"), known("histogram")
        projection, points, whitening = known("projection"), known("points"), known("whitening")
        return Continuity(
            full_fit.fisher.axes if full_fit and full_fit.fisher else earlier.full_sides,
            fit.fisher.axes if fit and fit.fisher else earlier.plane_sides,
            whitening.angle if whitening else earlier.turn * bool(self.document.instruments.whitening),
            (histogram.bins if histogram else earlier.bins) if in_gesture else None,
            (whitening or earlier.whitening) if in_gesture else None,
            (self.document.points, projection, points) if projection and points else earlier.projected,
            self._fitted_to,
            {name: known(name) for name in _FITTED if self.knows(name)},
            earlier.recounters,
        )

    @property
    def bearing(self) -> Bearing | None:
        """What would bring this picture back the same way round. None until the fit is known."""
        if not self.knows("fit"):
            return None
        fits = self.full_fit if self.projection else None, self.fit
        full, plane = (fit.fisher.flips if fit and fit.fisher else () for fit in fits)
        return Bearing(full, plane, math.remainder(self.whitening.angle, math.tau) if self.whitening else 0.0)

    def released(self) -> Analysis:
        """Without what a gesture held still. The rest need not be worked out again."""
        earlier, histogram = self._earlier, vars(self).get("histogram")
        self._earlier = replace(earlier, bins=None, whitening=None)
        if not earlier.whitening and (histogram is None or histogram.bins == histogram.snug):
            return self
        settled = Analysis(self.document, self._earlier)
        vars(settled).update({name: part for name, part in vars(self).items() if name not in _HELD})
        return settled

    @cached_property
    def under_each_model(self) -> tuple[Analysis, ...]:
        """The same picture under plain QDA, LDA and Fisher."""
        own = self.document.settings
        held = replace(self.continuity(in_gesture=False), whitening=self.whitening)
        if self.fit and self.fit.fisher:
            held = replace(held, plane_sides=self.fit.fisher.axes)
        each = (replace(own, model=model, pooling=0.0, shrinkage=0.0) for model in MODEL_TITLES)
        return tuple(Analysis(replace(self.document, settings=settings), held) for settings in each)

    @cached_property
    def other_plane(self) -> Analysis:
        """Principal components beside Fisher's axes, and Fisher's axes beside any other plane."""
        plane = self.document.plane
        plane = replace(plane, kind="pca" if plane.kind == "fisher" else "fisher", axes=(0, 1))
        return Analysis(replace(self.document, plane=plane, instruments=Instruments(), bearing=Bearing()))

    @cached_property
    def full_fit(self) -> Fit | None:
        earlier = self._earlier.full_sides if self.document.dimension > 2 else self._earlier.plane_sides
        return fit_document(self.document, self.document.points, earlier)

    @cached_property
    def full_tally(self) -> Tally | None:
        if self.full_fit is None:
            return None
        if self.full_fit.classifier is self.classifier:
            return self.tally
        return Tally.of(self.document.points, self.full_fit.classifier, len(self.document.classes))

    @cached_property
    def directions(self) -> Projection:
        """All the axes of the chosen kind. Principal components stand in where Fisher has none."""
        document, fit = self.document, self.full_fit
        if document.plane.kind == "features":
            return feature_projection(document.features)
        fisher = fisher_projection(fit) if fit and document.plane.kind == "fisher" else None
        if fit and fisher:
            return fisher if len(fisher.names) > 1 else with_leftover_axis(fisher, fit)
        return principal_components(document.points, document.plane.standardise)

    @cached_property
    def projection(self) -> Projection | None:
        """None where the data are shown as they are."""
        if self.document.dimension <= 2:
            return None
        axes = self.document.plane.axes
        return self.directions.pick(axes if max(axes) < len(self.directions.names) else (0, 1))

    @cached_property
    def points(self) -> Points:
        source, projection = self.document.points, self.projection
        if projection is None:
            return source
        if self._earlier.projected:
            before, plane, projected = self._earlier.projected
            if before is source and np.array_equal(plane.axes, projection.axes):
                return projected
        return source.projected(projection.centre, projection.axes)

    @property
    def axis_titles(self) -> Sequence[str]:
        return self.projection.titles if self.projection else self.document.features

    @cached_property
    def fit(self) -> Fit | None:
        if self.projection is None:
            return self.full_fit
        return fit_document(self.document, self.points, self._earlier.plane_sides)

    @cached_property
    def axis(self) -> ScoreAxis | None:
        direction = self.document.instruments.axis if self.points.dimension == 2 else None
        return (
            ScoreAxis.of(self.fit, None if direction is None else np.array(direction)) if self.fit else None
        )

    @cached_property
    def bayes(self) -> Classifier | None:
        return bayes_classifier(self.document)

    @cached_property
    def classifier(self) -> Classifier | None:
        """The rule that is drawn: the fit's, on a turned axis if it is Fisher's; with no fit, the truth's."""
        if self.fit is None:
            return self.bayes
        return self.axis.classifier if self.is_turned and self.axis else self.fit.classifier

    @property
    def is_turned(self) -> bool:
        """Whether an axis that was turned by hand is classifying in place of Fisher's."""
        return self.document.settings.model == "fisher" and self.axis is not None and self.axis.by_hand

    @property
    def shrinkage(self) -> float:
        """γ of the model on all features, as a number."""
        chosen = self.document.settings.shrinkage
        return (self.full_fit.shrinkage if self.full_fit else 0.0) if chosen == "auto" else chosen

    @property
    def title(self) -> str:
        return "Turned axis" if self.is_turned else self.document.settings.title

    @cached_property
    def gaussians(self) -> dict[int, Gaussian]:
        """Of each class that `classifier` knows."""
        if self.classifier is None:
            return {}
        return dict(zip(self.classifier.classes, (self.fit or self.classifier).gaussians, strict=True))

    @cached_property
    def tally(self) -> Tally | None:
        if self.classifier is None:
            return None
        recounter = self._earlier.recounters[self.document.settings.model]
        gaussians = list(self.gaussians.values())
        return Tally.again(self.points, self.classifier, len(self.document.classes), gaussians, recounter)

    @cached_property
    def whitening(self) -> Whitening | None:
        """Onto the chosen class's covariance or the pooled one; None while the instrument is off."""
        instruments = self.document.instruments
        if not instruments.whitening or self.points.dimension != 2 or not self.gaussians:
            return None
        if self._earlier.whitening:
            return self._earlier.whitening
        shared = self.fit.pooled.gaussian if self.fit else next(iter(self.gaussians.values()))
        chosen = instruments.whitened_class
        own = [(each.mean, each.scatter / each.count) for each in self.points.moments.values()]
        true = [(each.mean, each.covariance) for each in self.gaussians.values()]
        gaussian = shared if chosen is None else self.gaussians.get(chosen, shared)
        return Whitening.of(gaussian, own or true, self._earlier.turn)

    @property
    def pair(self) -> tuple[int, int] | None:
        """The places, in the classifier, of the two classes whose boundary is written out."""
        classes = self.classifier.classes if self.classifier else ()
        if len(classes) <= 2:
            return (0, 1) if len(classes) == 2 else None
        first, second = self.document.instruments.pair
        first = first if first in classes else next(each for each in classes if each != second)
        second = (
            second
            if second in classes and second != first
            else next(each for each in classes if each != first)
        )
        return classes.index(first), classes.index(second)

    @property
    def has_threshold(self) -> bool:
        return bool(self.fit and len(self.fit.moments) == 2 and self.fit.classifier.priors.all())

    @property
    def shows_log_ratio(self) -> bool:
        return self.document.show.histogram_of == "log_ratio" and self.has_threshold

    @cached_property
    def histogram(self) -> Histogram | None:
        count, held, classifier = len(self.document.classes), self._earlier.bins, self.classifier
        if self.shows_log_ratio and classifier:
            # QDA's ratio runs into the thousands in the tails, which would leave one bin for the cut.
            first, second = log_ratio(classifier, np.array([each.mean for each in self.gaussians.values()]))
            ends = min(3 * second, -10), max(3 * first, 10)
            return Histogram.of(
                self.points, lambda values: log_ratio(classifier, values).clip(*ends), count, (-1, 1), held
            )
        if self.axis is None:
            return None
        return Histogram.on_axis(self.points, self.axis, count, held, self._earlier.recounters["histogram"])

    @cached_property
    def roc(self) -> Roc | None:
        return Roc.of(self.points, self.classifier) if self.classifier and self.has_threshold else None

    def framing(self, equal: bool | None = None) -> Viewport:
        """A viewport around the points and the true Gaussians."""
        corners = [self.points.bounds] if len(self.points) else []
        for each in self.bayes.gaussians if self.bayes else ():
            corners.append(each.mean + np.outer([-2.5, 2.5], np.sqrt(np.diag(each.covariance))))
        if not corners:
            return Viewport()
        bounds = np.array([np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)])
        if self.points.dimension == 1:
            return Viewport.around(np.hstack([bounds, [[0], [1]]]), equal=False)
        axes = self.projection or self.document.reduction
        same_units = axes is not None and axes.kind == "fisher"
        spans = bounds[1] - bounds[0]
        if equal is None and same_units and spans.max() < 8 * spans.min():
            equal = True
        return Viewport.around(bounds, equal)
