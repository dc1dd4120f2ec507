"""The Model tab: what was fitted, on all the features."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from gdaviz.figure.numbers import fixed
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.cache import Job, Progress
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.wording import only_if, plural, quoted_list
from gdaviz.model.classifiers.parts import Naming
from gdaviz.model.classifiers.protocol import QuadraticClassifier
from gdaviz.model.data.moments import own_deviations
from gdaviz.model.describing.provenance import data_notes
from gdaviz.model.describing.remarks import remarks
from gdaviz.model.evaluation.evaluation import Assessment
from gdaviz.model.evaluation.truth import TrueOutcome, bayes_error, bayes_risk, true_outcome_job
from gdaviz.model.fit import Fit
from gdaviz.model.instruments.pictures import mean_tiles
from gdaviz.model.scoring.score_axis import ScoreAxis
from gdaviz.ui.core.jobs import LatestJob
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.cells import boundary_cells, brief, figure, gaussian_cells, logarithm, percent, unit_cells
from gdaviz.ui.tabs.choosers import PairChooser
from gdaviz.ui.tabs.confusion import ConfusionView, Verdicts, write_weighed
from gdaviz.ui.tabs.gaussian_editor import gaussian_editor
from gdaviz.ui.tabs.painted_tab import PaintedTab, Writer
from gdaviz.ui.tabs.picture_grid import PictureGrid
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.text import boxes
from gdaviz.ui.widgets.text.boxes import Cells, exact
from gdaviz.ui.widgets.text.page import Page

_DIVISORS = {False: ("nₖ", "nₖ − 1"), True: ("n", "n − K")}  # by whether the classes are pooled
_MOST_ROWS = 40  # features in a table
_MOST_CLASS_ROWS = 400  # in all the classes' tables together
_MOST_TABLES = 12  # of coefficients
_SHORT = {"coefficient": "coef.", "standard error": "s.e.", "standard deviation": "st. dev."}


class ModelTab(PaintedTab):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(store, "The fitted model")
        self._editors: dict[tuple[int, int], Form] = {}  # by the class and the number of features
        self._true_errors: LatestJob[tuple[TrueOutcome, float, float | None]] = LatestJob(self)
        self._true_errors.finished.connect(self._look_again)

    # An empty plot needs none of these three, so the window starts without them.

    @cached_property
    def confusion(self) -> ConfusionView:
        return ConfusionView(self.paper, self.store, "Confusion matrix of the training points")

    @cached_property
    def pair(self) -> PairChooser:
        return PairChooser(self.paper, self.store)

    @cached_property
    def _pictures(self) -> PictureGrid:
        return PictureGrid(self.paper, self.store, "The classes' means")

    def parts(self) -> Sequence[Writer]:
        analysis = self.store.analysis
        fit, truth = analysis.full, analysis.truth
        errors: list[Writer] = [self._against_truth] if truth else []
        truths: list[Writer] = [
            partial(self._true_class, place) for place in range(len(truth.classes if truth else ()))
        ]
        if fit.estimate is None:
            return [self._title, *errors, *truths, self._boundary, self._notes]
        if analysis.pictures:
            return [self._title, self._training, self._means, self._notes]
        classes: list[Writer] = [partial(self._class, place) for place in range(len(fit.classes))]
        rest: list[Writer] = [self._boundary, self._fisher, self._plane]
        if not fit.is_gaussian:
            classes, rest = [self._rival], [*classes, self._fisher, self._plane]
        if analysis.document.show.truth:
            return [self._title, *errors, self._training, *classes, *truths, *rest, self._notes]
        return [self._title, self._training, *classes, *rest, *errors, *truths, self._notes]

    def _title(self, page: Page) -> None:
        analysis = self.store.analysis
        fit, settings = analysis.full, analysis.document.settings
        pooled = settings.pooled_share == 1 and not (settings.kind.on_axes and settings.within == "equal")
        divisor = f"divisor {_DIVISORS[pooled][settings.ddof]} ({'unbiased' if settings.ddof else 'MLE'})"
        if fit.estimate and any(fit.estimate.regularised):
            divisor = "regularised"
        title = boxes.words(
            fit.title if fit.estimate else settings.title, page.look.bold, page.look.ink, page.look.width
        )
        page.spread((title,), boxes.words(divisor * fit.is_gaussian, page.look.small, page.look.quiet))
        if fit.estimate is None and fit.truth:
            average = only_if(settings.pooled_share, " Their average is the shared covariance.")
            page.note(f"Nothing is fitted yet, so the true Gaussians classify.{average}")
        elif fit.estimate is None:
            page.note(
                "Nothing is fitted yet. Give a class some points: "
                "its mean, its covariance and its boundaries will appear here."
            )
        elif analysis.projection:
            page.note(f"Fitted to all {analysis.document.dimension:,} features, whichever plane is shown.")
        if settings.shrinkage == "auto":
            page.value("Shrinkage γ, chosen from the data", figure(analysis.shrinkage))
        two_classes = fit.axis and not fit.is_turned and len(fit.classes) == 2
        if two_classes and settings.kind.on_axes and settings.within == "pooled":
            page.note(
                "This is LDA's line: with two classes and a pooled spread, Fisher's axis lies along LDA's w."
            )

    def _training(self, page: Page) -> None:
        predictions = self.store.analysis.full.predictions
        assert predictions
        page.heading("Training", str(predictions.training))
        self.confusion.put_on(page, Verdicts.on_training(predictions))
        page.note("True class down, predicted class across.")
        write_weighed(page, Assessment.of_counts(self.store.analysis.full, predictions.training))

    def _means(self, page: Page) -> None:
        pictures = self.store.analysis.pictures
        assert pictures
        page.heading("Means")
        self._pictures.tiles = mean_tiles(pictures, self.store.document.class_names)
        self._pictures.update()
        page.embed(self._pictures)
        page.note(
            "The Pictures view has the axes, the weights and the covariances. Exports hold the numbers."
        )

    def _rival(self, page: Page) -> None:
        document, classifier = self.store.document, self.store.analysis.full.classifier
        assert classifier
        names = [brief(document.classes[index].name, 12) for index in classifier.classes]
        parameters = classifier.parameters(Naming(names, document.features))
        if not parameters.tables:
            page.heading("How it classifies")
        for table in parameters.tables[:_MOST_TABLES]:
            page.heading(table.title)
            titles = [title for title in table.columns if title != "z"]  # there is no room, and p says it
            columns = [
                [_parameter(title, value) for value in table.columns[title][: _MOST_ROWS + 1].tolist()]
                for title in titles
            ]
            heads = [_SHORT.get(title, title) for title in titles]
            page.table(("", *heads), list(zip(table.rows, *columns, strict=False)))
        if len(parameters.tables) > _MOST_TABLES or (parameters.tables and document.dimension > _MOST_ROWS):
            page.note("These are only the first. Exports hold them all.")
        for name, value in parameters.numbers.items():
            page.value(name[0].upper() + name[1:], figure(value, 5))
        if parameters.description:
            page.note(parameters.description, quiet=False)

    def _class(self, place: int, page: Page) -> None:
        fit = self.store.analysis.full
        estimate, classifier = fit.estimate, fit.classifier
        assert estimate and classifier
        if place == 0:
            shared = len(fit.classes) > 1 and fit.settings.pooled_share == 1
            page.heading(
                "Classes",
                "one shared covariance"
                if shared
                else ""
                if fit.is_gaussian
                else "as Gaussians, for comparison",
            )
        prior = exact(classifier.priors[place], fixed(classifier.priors[place], 3))
        page.class_heading(
            fit.classes[place], f"{plural(estimate.moments[place].count, 'point')} · prior {prior}"
        )
        deviations = own_deviations(estimate.moments[place], fit.settings.ddof)
        _gaussian(page, fit.classes[place], estimate.gaussians[place], estimate.pooled.gaussian, deviations)
        if estimate.regularised[place]:
            how = "shrunk towards its diagonal" if estimate.pooled.shrunk else "a made-up variance stands in"
            page.note(
                "Its Σ is regularised: "
                f"{'it borrows from the pooled one' if estimate.borrows[place] else how}."
            )
        page.space()

    def _boundary(self, page: Page) -> None:
        document, fit = self.store.document, self.store.analysis.full
        classifier = fit.classifier
        if fit.rule is None or len(fit.classes) < 2 or not isinstance(classifier, QuadraticClassifier):
            return
        a, b = self.pair.places(fit.classes)
        page.heading("Boundary" if not fit.uses_truth_itself else "Bayes boundary")
        if len(fit.classes) > 2:
            page.embed(self.pair)
        first, second = (brief(document.classes[fit.classes[place]].name) for place in (a, b))
        if not (classifier.priors[a] or classifier.priors[b]):
            page.note(f"“{first}” and “{second}” both have a prior of 0, so neither is ever chosen.")
            return
        raised = boxes.transposed(page.look.text, page.look.ink)
        terms = page.words("f(x) = x"), raised, page.words("Wx + w"), raised, page.words("x + w₀")
        page.line(boxes.joined(terms, 0))
        boundary = fit.boundary(a, b)
        square, linear = boundary_cells(
            boundary, fit.gaussians[fit.classes[a]], fit.gaussians[fit.classes[b]], most=_MOST_ROWS
        )
        if document.dimension <= 2:
            page.line(page.named("W", square), page.named("w", linear))
        else:
            _feature_table(page, ("", "w"), linear)
            if square or classifier.is_linear:
                page.line(page.named("W", (("0",),) if classifier.is_linear else square))
            else:
                page.note("W is too large for this tab. Export the parameters to see it.")
        page.line(page.named("w₀", ((logarithm(boundary.w0),),)))
        threshold = fit.rule.threshold or 1
        level = "0" if threshold == 1 else f"ln (odds T) = {figure(math.log(threshold))}"
        verb = "is likelier than" if fit.rule.costs is not None and not fit.rule.threshold else "beats"
        page.note(f"“{first}” {verb} “{second}” where f(x)\N{NBSP}>\N{NBSP}{level}.")

    def _fisher(self, page: Page) -> None:
        axis = self.store.analysis.full.axis
        if axis is None:
            return
        fisher, first = axis.fisher, axis.fisher.axes[:, :2]
        page.heading("Fisher's axis", f"criterion Φ = {figure(fisher.phi)}")
        page.line(
            page.named(
                "eigenvalues" if first.shape[1] > 1 else "eigenvalue",
                (tuple(map(figure, fisher.eigenvalues[:2].tolist())),),
            )
        )
        if len(first) <= 2 and self.store.document.settings.kind.on_axes:
            page.line(page.named("direction", unit_cells(first[:, :1] / np.linalg.norm(first[:, 0]))))
            if len(axis.means) == 2 and not axis.by_hand:
                page.note(self._sense(bool(axis.means[0] > axis.means[1])))
        elif len(first) > 2:
            heads = [f"axis {place + 1}" for place in range(first.shape[1])]
            assert axis.estimate.loadings is not None
            loadings = axis.estimate.loadings[:, :2]
            places = _most_telling(loadings)
            _feature_table(page, ("Loadings", *heads), unit_cells(loadings[places]), places)
            page.note("Each feature's correlation with the score, within the classes.")
            _feature_table(page, ("Coefficients", *heads), _axis_cells(first, axis, places), places)
            page.note("Per unit of each feature, as exported: the scores have variance 1 within the classes.")
        if axis.by_hand:
            page.note(f"The axis that you turned by hand has Φ\N{NBSP}=\N{NBSP}{figure(axis.phi)}.")

    def _sense(self, towards_first: bool) -> str:
        """Say which way Fisher's axis points, since LDA's w always points towards the first class."""
        document, fit = self.store.document, self.store.analysis.full
        name = brief(document.classes[fit.classes[not towards_first]].name)
        along = only_if(fit.settings.within == "pooled", f", along LDA's {'w' if towards_first else '−w'}")
        return f"It points towards “{name}”{along}."

    def _plane(self, page: Page) -> None:
        projection, estimate = self.store.analysis.projection, self.store.analysis.full.estimate
        if projection is None or estimate is None:
            return
        page.heading("This plane")
        for place, title in zip(("Across", "Up"), projection.titles, strict=True):
            page.note(f"{place}: {title}", quiet=False)
        if (loadings := self.store.analysis.plane_loadings) is not None:
            places = _most_telling(loadings)
            _feature_table(page, ("Loadings", "across", "up"), unit_cells(loadings[places]), places)
            page.note("Each feature's correlation with the component.")

    def _against_truth(self, page: Page) -> None:
        store = self.store
        fit, truth, document = store.analysis.full, store.analysis.truth, store.document
        assert truth and fit.rule
        outcome = true_outcome_job(fit)
        assert outcome
        job = Job(_true_errors, (outcome, fit), outcome.is_quick)
        now = job.run() if job.is_quick else self._true_errors.result(job, start=not store.gesture)
        fitted, best, risk = now or self._true_errors.value or (None, None, None)
        whose, stale = "fit" if fit.estimate else "rule", now is None
        page.heading("Against the truth")
        page.value("Bayes error", "…" if best is None else percent(best), stale)
        if not fit.is_bayes:
            page.value(f"True error of this {whose}", percent(fitted.error) if fitted else "…", stale)
        if fit.rule.rejects:
            page.value("Truly rejected", percent(fitted.rejected) if fitted else "…", stale)
        if fit.settings.costs:
            page.value("Bayes risk", "…" if risk is None else figure(risk), stale)
            page.value(f"True risk of this {whose}", figure(fitted.risk) if fitted else "…", stale)
        least = "The Bayes error is the least possible" + only_if(fit.rule.rejects, " without rejecting any")
        risks = " A risk is a fresh point's expected cost." if fit.settings.costs else ""
        page.note(f"The chance of being wrong about a fresh point. {least}.{risks}")
        if others := [
            brief(document.classes[index].name) for index in fit.classes if index not in truth.classes
        ]:
            page.note(f"With no true Gaussian, {quoted_list(others)} can give no fresh points.")

    def _true_class(self, place: int, page: Page) -> None:
        truth = self.store.analysis.truth
        assert truth
        index = truth.classes[place]
        if place == 0:
            page.heading("True Gaussians", "drag a number, or type it")
        page.class_heading(index, "")
        if (key := (index, self.store.document.dimension)) not in self._editors:
            self._editors[key] = gaussian_editor(self.store, lambda: index, key[1], true=True)
            self._editors[key].setParent(self.paper)
        page.embed(self._editors[key])
        page.space()

    def _notes(self, page: Page) -> None:
        document = self.store.document
        if notes := [*remarks(document, self.store.analysis.full), *data_notes(document)]:
            page.heading("Notes")
        for note in notes:
            page.note(note)


def _true_errors(
    outcome: Job[TrueOutcome], fit: Fit, progress: Progress
) -> tuple[TrueOutcome, float, float | None]:
    """Return what the fit really does, the Bayes error, and with costs, the Bayes risk."""
    assert fit.truth
    risk = None
    if fit.settings.costs and fit.costs is not None:
        risk = bayes_risk(fit.truth, fit.costs, fit.settings.reject_cost)
    return outcome.run(progress), bayes_error(fit.truth), risk


def _parameter(title: str, value: float) -> str:
    if math.isnan(value):
        return "–"
    if title == "p":
        return exact(value, "<0.001" if value < 0.001 else fixed(value, 3))
    return figure(value, 2 if title == "standard error" else 3)


def _gaussian(page: Page, index: int, gaussian: Gaussian, like: Gaussian, deviations: Floats) -> None:
    """Write the Gaussian in use. Beside many features' means go the class's own standard deviations."""
    most = min(_MOST_ROWS, _MOST_CLASS_ROWS // len(page.store.document.classes))
    colour, (mean, covariance) = page.class_colour(index), gaussian_cells(gaussian, like, most)
    if len(mean) <= 2:
        page.line(page.named("μ", mean, colour), page.named("Σ", covariance, colour))
        return
    own = (_parameter("", each) for each in deviations[:most].tolist())
    _feature_table(page, ("", "mean", "own s.d."), tuple((*x, sd) for x, sd in zip(mean, own, strict=True)))
    if covariance:
        page.line(page.named("Σ", covariance, colour))


def _axis_cells(axes: Floats, axis: ScoreAxis, places: list[int] | slice = slice(None)) -> Cells:
    """Write coefficients to three digits. One that moves no score, but for rounding, reads as 0."""
    spreads = np.sqrt(axis.estimate.fisher_pooled.gaussian.variances)
    cleaned = np.where(np.abs(axes) * spreads[:, None] < 1e-9, 0, axes)
    return tuple(tuple(map(figure, row)) for row in cleaned[places].tolist())


def _most_telling(loadings: Floats) -> list[int]:
    """Return the places of all the features, or of very many, those with the largest loadings."""
    if len(loadings) <= _MOST_ROWS:
        return list(range(len(loadings)))
    places: list[int] = np.argsort(-np.abs(loadings).max(axis=1))[:_MOST_ROWS].tolist()
    return places


def _feature_table(page: Page, titles: Sequence[str], cells: Cells, places: list[int] | None = None) -> None:
    """Write a row of cells for each feature at those places, or for each of the first ones."""
    features = page.store.document.features
    names = features if places is None else [features[place] for place in places]
    page.table(titles, [(name, *row) for name, row in zip(names, cells, strict=False)])
    if len(features) > len(cells):
        which = "first" if places is None else "most telling"
        page.note(f"These are the {which} {len(cells)} of {len(features):,} features. Exports hold them all.")
