"""All that follows from a document, each part worked out when it is first asked for."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import Cache, Job, Progress, if_worked_out, lazy
from gdaviz.model.basics.gaussian import covariance_factor
from gdaviz.model.basics.matrices import dense
from gdaviz.model.carry_over import CarryOver
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.classifiers.parts import Naming
from gdaviz.model.classifiers.protocol import QuadraticClassifier, normalised_priors
from gdaviz.model.curved import CurvedFit, input_points
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import (
    Kind,
    Plane,
    Projection,
    correlations,
    feature_projection,
    principal_components,
)
from gdaviz.model.document import Document, Truth, plain_schema
from gdaviz.model.edits import keeping
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.estimation.fisher import FisherAxes
from gdaviz.model.estimation.fisher_plane import fisher_plane
from gdaviz.model.evaluation.comparison import Comparison, Figures
from gdaviz.model.evaluation.evaluation import Evaluation
from gdaviz.model.fit import Fit
from gdaviz.model.instruments.biplot import turned_projection
from gdaviz.model.instruments.case import case_features
from gdaviz.model.instruments.histogram import Histogram
from gdaviz.model.instruments.likelihood import Likelihood
from gdaviz.model.instruments.pictures import Pictures
from gdaviz.model.instruments.whitening import Whitening
from gdaviz.model.settings import Settings
from gdaviz.model.showing.display import Instruments, Orientation, Show
from gdaviz.model.showing.viewport import Viewport
from gdaviz.model.table_of_models import figures_of_models
from gdaviz.model.write_up import Report


class Analysis:
    """Joins a document to its results. `full` is the model on all the features, and `plane` the one drawn.

    They are one object unless there are more than two features. Every number off the plot is `full`'s.

    Each result is worked out once, when it is first asked for. A large document's analysis is filled by a
    worker before the GUI thread ever reads it.
    """

    def __init__(
        self, document: Document, earlier: CarryOver | None = None, cache: Cache | None = None
    ) -> None:
        self.document, earlier = document, earlier or CarryOver().facing(document.orientation)
        self._cache = cache or Cache(earlier.cache if earlier.points is document.points else None)
        self._earlier = replace(earlier, points=None, cache=self._cache)

    def carry_over(self, in_gesture: bool) -> CarryOver:
        """Gather what has been worked out so far. It works out nothing more, and so cannot fail."""
        earlier, whitening, histogram = (
            self._earlier,
            if_worked_out(self, "whitening"),
            if_worked_out(self, "histogram"),
        )
        full, plane = self._known_fisher("full"), self._known_fisher("plane")
        if self.document.dimension <= 2 and not self.document.in_columns:
            plane = full
        return replace(
            earlier,
            full_sides=full.axes if full else earlier.full_sides,
            plane_sides=plane.axes if plane else earlier.plane_sides,
            turn=whitening.angle if whitening else earlier.turn * bool(self.document.instruments.whitening),
            bins=(histogram.bins if histogram else earlier.bins) if in_gesture else None,
            density_top=(if_worked_out(self, "density_top") or earlier.density_top) if in_gesture else None,
            whitening=(whitening or earlier.whitening) if in_gesture else None,
            points=self.document.points,
        )

    def _known_fisher(self, name: str) -> FisherAxes | None:
        estimate: Estimate | None = if_worked_out(if_worked_out(self, name), "estimate")
        return estimate.fisher if estimate else None

    @property
    def orientation(self) -> Orientation | None:
        """What would bring this picture back the same way round. None until it has been fitted."""
        if not if_worked_out(if_worked_out(self, "plane"), "estimate") and self.document.points.moments:
            return None
        full, plane = (
            self._known_fisher("full") if self.plane is not self.full else None,
            self._known_fisher("plane"),
        )
        turn = math.remainder(self.whitening.angle, math.tau) if self.whitening else 0.0
        return Orientation(full.flips if full else (), plane.flips if plane else (), turn)

    def restated(self, **fields: Any) -> Analysis:
        """Copy this analysis for a document that differs only in fields such as its opening view."""
        return Analysis(replace(self.document, **fields), self._earlier, self._cache)

    def released(self) -> Analysis:
        """Return the analysis without the scales and the whitening that a gesture held still."""
        held, histogram = (
            self._earlier.whitening or self._earlier.density_top,
            if_worked_out(self, "histogram"),
        )
        self._earlier = replace(self._earlier, bins=None, density_top=None, whitening=None)
        if not held and (histogram is None or histogram.bins == histogram.snug):
            return self
        return Analysis(self.document, self.carry_over(in_gesture=False), self._cache)

    @property
    def compared_settings(self) -> list[Settings]:
        """Those of the ticked models, and of the one in use, in the order of the table of models."""
        own, ticked = self.document.settings, self.document.show.compared
        same = next((model for model in MODELS if own.is_plain(model)), None)
        each = [own if model == same else own.as_model(model) for model in MODELS if model in (*ticked, same)]
        return each if same else [*each, own]

    @lazy
    def compared(self) -> tuple[Analysis, ...]:
        """The same picture under each of `compared_settings`."""
        return tuple(self._with(each) for each in self.compared_settings)

    def under(self, model: str) -> Analysis:
        """Return the same picture under a plain model of the table."""
        return self._with(self.document.settings.as_model(model))

    def _with(self, settings: Settings) -> Analysis:
        held = replace(self.carry_over(in_gesture=False), whitening=self.whitening)
        if self.plane.axis:
            held = replace(held, plane_sides=self.plane.axis.fisher.axes)
        return Analysis(replace(self.document, settings=settings), held, self._cache)

    @property
    def tabled(self) -> tuple[Analysis, ...]:
        """The models in the table, above the kept results.

        Beside those, the ticked ones wait to be compared.
        """
        document = self.document
        if not document.kept:
            return self.compared
        offered = self.compared if document.show.compares_models else (self,)
        return tuple(each for each in offered if keeping.present_result(each.document) not in document.kept)

    @property
    def comparison_job(self) -> Job[tuple[Figures, ...]]:
        document = self.document
        # Without what only the picture needs, so that the work is not done again for that.
        bare = replace(
            document, show=Show(), instruments=Instruments(), plane=Plane(), home=None, report=Report()
        )
        fits = tuple(each.full for each in self.tabled)
        return Job(figures_of_models, (fits, document.validation, bare if document.kept else None))

    def comparison(self, slow: tuple[Figures, ...] | None) -> Comparison:
        """Build the table of models, with the result of `comparison_job` if that is known."""
        document = self.document
        rows = slow or (
            *(Figures.at_once(each.full) for each in self.tabled),
            *(Figures(keeping.title_of(each)) for each in document.kept),
        )
        return Comparison.of(rows, self.full, document.folds.count, document.show.of_test, slow is not None)

    @lazy
    def other_plane(self) -> Analysis:
        """Principal components beside Fisher's axes, and Fisher's axes beside any other plane.

        Beside a curved boundary it is QDA on the two columns alone.
        """
        document = self.document
        if document.in_columns:
            schema, settings = (
                plain_schema(self.axis_titles, document.label),
                document.settings.as_model("qda"),
            )
            return self._without_instruments(
                replace(document, points=self.plane.points, schema=schema, settings=settings)
            )
        kind: Kind = "pca" if document.plane.kind == "fisher" else "fisher"
        return self._without_instruments(
            replace(document, plane=Plane(kind, standardise=document.plane.standardise))
        )

    def on_features(self, across: int, up: int) -> Analysis:
        """Return the plane of two features, for a picture too small for rings round its errors."""
        show = replace(self.document.show, errors=False)
        return self._without_instruments(
            replace(self.document, plane=Plane("features", (across, up)), show=show)
        )

    def aside(self, document: Document) -> Analysis:
        """Analyse another document with the same points, sharing what is worked out and changing no state."""
        return Analysis(document, CarryOver().facing(self.orientation or document.orientation), self._cache)

    def _without_instruments(self, document: Document) -> Analysis:
        return Analysis(replace(document, instruments=Instruments()), CarryOver(), self._cache)

    @lazy
    def case(self) -> Floats | None:
        """The (D,) features of the new case; None until it has them all."""
        values, reduction = case_features(self.document.schema, self.document.case), self.document.reduction
        if values is None or np.isnan(values).any():
            return None
        return reduction.apply(values) if reduction else values

    @lazy
    def likelihood(self) -> Likelihood | None:
        candidate = self.document.instruments.candidate
        return Likelihood.of(candidate, self.plane.points) if candidate else None

    @lazy
    def pictures(self) -> Pictures | None:
        own = self.document
        if not (own.schema.picture and own.table and len(own.points)):
            return None
        return self._cache(Pictures.of, own.points, own.table, own.recipe, own.schema, bool(own.reduction))

    def picture_at(self, position: Floats) -> Floats:
        """Return the greys of the picture that a place in the plane stands for."""
        assert self.pictures
        pixels_at = self._cache(Pictures.behind, self.pictures, self.plane.points)
        return self.pictures.greys(pixels_at(position[: self.plane.points.dimension]))

    @lazy
    def truth(self) -> GaussianClassifier | None:
        """Bayes' rule for the true Gaussians, where there are any."""
        return _bayes_classifier(*(each.truth for each in self.document.classes))

    @lazy
    def full(self) -> Fit:
        if self.document.dimension <= 2 and not self.document.in_columns:
            return self._in_plane(self.document.points)
        earlier = self._earlier
        return replace(
            self.document.fit, sides=earlier.full_sides, cache=self._cache, latest=earlier.latest_full
        )

    @lazy
    def plane(self) -> Fit:
        if self.document.in_columns:
            document = self.document
            return CurvedFit(
                self._cache(input_points, document.points, document.table, document.recipe, document.schema),
                self.full.settings,
                self.full.priors,
                class_count=self.full.class_count,
                cache=self._cache,
                full=self.full,
                schema=self.document.schema,
            )
        if self.projection is None:
            return self.full
        return self._in_plane(self._cache(Projection.of_points, self.projection, self.document.points))

    def _in_plane(self, points: Points) -> Fit:
        document = self.document
        return replace(
            document.fit.in_plane(points),
            truth=self.truth,
            direction=document.instruments.axis if points.dimension == 2 else None,
            sides=self._earlier.plane_sides,
            cache=self._cache,
            counter=self._earlier.counters[document.settings.model],
            latest=self._earlier.latest_plane,
        )

    def direction_names(self, least: int = 2) -> tuple[str, ...]:
        """Name all the axes of the chosen kind, of which there are `least` if the data allow."""
        is_features = self.document.plane.kind == "features"
        return self.document.features if is_features else self._directions(least).names

    def _directions(self, least: int) -> Projection:
        """Return Fisher's axes or principal components. Those stand in where Fisher has none."""
        document = self.document
        estimate = self.full.estimate if document.plane.kind == "fisher" else None
        if estimate and estimate.fisher:
            return self._cache(fisher_plane, estimate, least)
        return self._cache(principal_components, document.points, document.plane.standardise)

    def _picked(self, axes: tuple[int, ...]) -> Projection:
        if self.document.plane.kind == "features":
            return self._cache(feature_projection, self.document.features, axes)
        return self._cache(Projection.pick, self._directions(len(axes)), axes)

    @property
    def _axes(self) -> tuple[int, int]:
        axes = self.document.plane.axes
        return axes if max(axes) < len(self.direction_names()) else (0, 1)

    @lazy
    def projection(self) -> Projection | None:
        """The two directions on show; None where the data are shown as they are."""
        if self.document.dimension <= 2 or self.document.in_columns:
            return None
        turned = self.document.plane.turned
        if turned and len(turned.centre) == self.document.dimension:
            return self._cache(turned_projection, turned, self.document.plane, self.full.estimate)
        return self._picked(self._axes)

    @property
    def plane_loadings(self) -> Floats | None:
        """The (D, 2) correlations of the features with the two components on show, if that is the plane."""
        points, projection = self.document.points, self.projection
        is_pca = projection and projection.kind == "pca" and points.moments
        return self._cache(_loadings, projection, points) if is_pca else None

    def work_out(self, progress: Progress) -> None:
        """Work out now the slow parts of what the numbers beside the plot rest on."""
        full = self.full
        steps: tuple[Callable[[], object], ...] = (
            lambda: full.points.moments,
            lambda: full.estimate and full.estimate.gaussians,
            lambda: full.rule,
            lambda: full.predictions,
            lambda: (full.roc(), full.roc(of_test=True), self.plane.predictions, self.histogram),
            self._work_out_coefficients,
        )
        for done, step in enumerate(steps, 1):
            step()
            progress(done / len(steps))

    def _work_out_coefficients(self) -> None:
        full, estimate = self.full, self.full.estimate
        if estimate and estimate.fisher:
            _ = estimate.loadings, estimate.fisher.phi, self.plane_loadings
        if self.pair and isinstance(full.classifier, QuadraticClassifier):
            full.boundary(*self.pair)
        if full.classifier:
            full.classifier.parameters(Naming([str(each) for each in full.classes], self.document.features))

    @property
    def axis_names(self) -> tuple[str, ...]:
        """What the two axes are, whatever share of the data they now hold. One feature has its density."""
        if self.projection:
            return self.projection.names
        return (*self.axis_titles, "density")[:2]

    @property
    def axis_titles(self) -> Sequence[str]:
        if self.document.in_columns:
            return [each.name for each in self.document.schema.inputs]
        return self.projection.titles if self.projection else self.document.features

    @property
    def shrinkage(self) -> float:
        """γ of the model on all features, as a number."""
        chosen, estimate = self.document.settings.blend.shrinkage, self.full.estimate
        return (estimate.shrinkage if estimate else 0.0) if chosen == "auto" else chosen

    @property
    def evaluation(self) -> Job[Evaluation]:
        return Evaluation.job(self.full, self.document.validation)

    @lazy
    def whitening(self) -> Whitening | None:
        """The whitening of the chosen class's covariance or the pooled one; None while it is off."""
        instruments, fit = self.document.instruments, self.plane
        if not instruments.whitening or fit.points.dimension != 2 or not fit.gaussians:
            return None
        if self._earlier.whitening:
            return self._earlier.whitening
        shared = fit.estimate.pooled.gaussian if fit.estimate else next(iter(fit.gaussians.values()))
        chosen = instruments.whitened_class
        own = [(each.mean, dense(each.scatter) / each.count) for each in fit.points.moments.values()]
        true = [(each.mean, dense(each.covariance)) for each in fit.gaussians.values()]
        gaussian = shared if chosen is None else fit.gaussians.get(chosen, shared)
        return Whitening.of(gaussian, own or true, self._earlier.turn)

    @lazy
    def density_top(self) -> float:
        """The top of a plot of one feature. A gesture holds it still, so that a narrowed curve rises."""
        fit, show = self.plane, self.document.show
        drawn = [(tuple(fit.gaussians.values()), fit.classifier.priors)] if fit.classifier else []
        drawn += [(self.truth.gaussians, self.truth.priors)] if self.truth and show.truth else []
        peaks = [
            (prior if show.weighted else 1) / math.sqrt(math.tau * each.variances[0])
            for gaussians, priors in drawn
            for each, prior in zip(gaussians, priors, strict=True)
        ]
        return self._earlier.density_top or 1.35 * max(peaks, default=0.3)

    @property
    def pair(self) -> tuple[int, int] | None:
        """The places, in the classifier, of the two classes whose boundary is written out."""
        classes = self.full.classes
        if len(classes) <= 2:
            return (0, 1) if len(classes) == 2 else None
        first, second = self.document.instruments.pair
        first = first if first in classes else next(each for each in classes if each != second)
        if second not in classes or second == first:
            second = next(each for each in classes if each != first)
        return classes.index(first), classes.index(second)

    @lazy
    def slice(self) -> Floats | None:
        """The (2, 2) ends of the line through the plane: as dragged, or else through the pair's means."""
        if self.document.dimension < 2 or self.pair is None:
            return None
        if self.document.instruments.slice:
            ends = np.array(self.document.instruments.slice)
        else:
            first, second = (list(self.plane.gaussians.values())[place] for place in self.pair)
            gap, arms = (
                second.mean - first.mean,
                covariance_factor((first.covariance + second.covariance) / 2),
            )
            apart = float(np.linalg.norm(np.linalg.lstsq(arms, gap)[0]))  # in standard deviations
            reach = gap * (0.5 + 2.5 / apart) if apart > 0.1 else 3 * arms[:, 0]
            ends = (first.mean + second.mean) / 2 + np.outer([-1, 1], reach)
        return ends if (np.abs(ends[1] - ends[0]) > 1e-11 * np.abs(ends[0]) + 1e-200).any() else None

    @lazy
    def space(self) -> tuple[Projection, Fit] | None:
        """Three directions, of which the first two are the plane's, and the model fitted in them."""
        if self.projection is None:
            return None
        count, chosen, axes = len(self.direction_names(3)), self.document.plane, self._axes
        depth = next((each for each in (chosen.depth, 0, 1, 2) if each not in axes and each < count), None)
        if depth is None:
            return None
        projection = self._picked((*axes, depth))
        points = self._cache(Projection.of_points, projection, self.document.points)
        return projection, replace(self.document.fit.in_plane(points), cache=self._cache)

    @property
    def depth_names(self) -> tuple[str, ...]:
        """Those of all the directions that can be the third in space."""
        return self.direction_names(3) if self.projection else ()

    @property
    def histogram_fit(self) -> Fit:
        """The model whose scores the histogram counts: the plane's only while its axis is turned by hand."""
        return self.plane if self.plane.direction and not self.shows_log_ratio else self.full

    @property
    def shows_log_ratio(self) -> bool:
        return (
            self.document.show.histogram_of == "log_ratio"
            and bool(self.full.estimate)
            and self.full.has_log_ratio
        )

    @lazy
    def histogram(self) -> Histogram | None:
        fit, held, count = self.histogram_fit, self._earlier.bins, len(self.document.classes)
        if self.shows_log_ratio:
            return self._cache(Histogram.of_log_ratio, fit.points, fit.classifier, count, held)
        if fit.axis is None:
            return None
        if fit.axis.by_hand:
            return self._cache(
                Histogram.in_own_units,
                fit.points,
                fit.axis,
                count,
                counter=self._earlier.counters["histogram"],
            )
        return self._cache(
            Histogram.on_axis, fit.points, fit.axis, count, held, counter=self._earlier.counters["histogram"]
        )

    def framing(self, equal: bool | None = None) -> Viewport:
        """Return a viewport around the points and the true Gaussians."""
        points = self.plane.points
        corners = [points.bounds] if len(points) else []
        for each in self.truth.gaussians if self.truth else ():
            corners.append(each.mean + np.outer([-2.5, 2.5], np.sqrt(each.variances)))
        if not corners:
            return Viewport()
        bounds = np.array([np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)])
        if points.dimension == 1:
            return Viewport.around(np.hstack([bounds, [[0], [1]]]), equal=False)
        axes = self.projection or self.document.reduction
        same_units = axes is not None and axes.kind == "fisher"
        spans = bounds[1] - bounds[0]
        if equal is None and same_units and spans.max() < 8 * spans.min():
            equal = True
        return Viewport.around(bounds, equal)


def _loadings(projection: Projection, points: Points) -> Floats:
    return correlations(projection.axes, points.total.scatter)


@lru_cache(maxsize=4)  # the same object while the points change, so that nothing is traced anew
def _bayes_classifier(*truths: Truth | None) -> GaussianClassifier | None:
    known = {index: truth for index, truth in enumerate(truths) if truth}
    if not known:
        return None
    weights = [truth.prior for truth in known.values()]
    priors = normalised_priors(weights if any(weights) else [1.0] * len(weights))
    return GaussianClassifier(tuple(known), tuple(truth.gaussian for truth in known.values()), priors)
