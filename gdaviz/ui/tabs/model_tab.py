"""The Model tab: what was fitted, on all the features."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from gdaviz.figure.numbers import fixed
from gdaviz.files.tables.wording import listed
from gdaviz.model.arrays import Floats
from gdaviz.model.cache import Job, Progress
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.protocol import QuadraticClassifier
from gdaviz.model.data.moments import merge
from gdaviz.model.data.projection import correlations
from gdaviz.model.evaluation.truth import bayes_error, true_error
from gdaviz.model.gaussian import Gaussian
from gdaviz.model.remarks import plural, remarks
from gdaviz.model.scoring.score_axis import ScoreAxis
from gdaviz.ui.core.background import LatestJob
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.cells import boundary_cells, brief, figure, gaussian_cells, logarithm, percent, unit_cells
from gdaviz.ui.tabs.choosers import PairChooser
from gdaviz.ui.tabs.confusion import ConfusionView, Verdicts
from gdaviz.ui.tabs.painted_tab import PaintedTab, Writer
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.text import boxes
from gdaviz.ui.widgets.text.boxes import Cells, exact
from gdaviz.ui.widgets.text.page import Page

_DIVISORS = {False: ("nₖ", "nₖ − 1"), True: ("n", "n − K")}  # by whether the classes are pooled
_MOST_ROWS = 40  # features in a table
_MOST_LIVE = 4  # classes whose true error follows a drag; each costs about a third of a millisecond


class ModelTab(PaintedTab):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(store, "The fitted model")
        self.confusion = ConfusionView(self.paper, store, "Confusion matrix of the training points")
        self.pair = PairChooser(self.paper, store)
        self._true_errors: LatestJob[tuple[float, float]] = LatestJob(self)
        self._true_errors.finished.connect(self._look_again)

    def parts(self) -> Sequence[Writer]:
        analysis = self.store.analysis
        fit, truth = analysis.full, analysis.truth
        errors: list[Writer] = [self._against_truth] if truth else []
        truths: list[Writer] = [
            partial(self._true_class, place) for place in range(len(truth.classes if truth else ()))
        ]
        if fit.estimate is None:
            return [self._title, *errors, *truths, self._boundary, self._notes]
        classes: list[Writer] = [partial(self._class, place) for place in range(len(fit.classes))]
        rest: list[Writer] = [self._boundary, self._fisher, self._plane]
        if analysis.document.show.truth:
            return [self._title, *errors, self._training, *classes, *truths, *rest, self._notes]
        return [self._title, self._training, *classes, *rest, *errors, *truths, self._notes]

    def _title(self, page: Page) -> None:
        analysis = self.store.analysis
        fit, settings = analysis.full, analysis.document.settings
        pooled = settings.pooled_share == 1 and not (settings.kind.on_axes and settings.within == "equal")
        divisor = f"divisor {_DIVISORS[pooled][settings.ddof]} ({'unbiased' if settings.ddof else 'MLE'})"
        title = boxes.words(
            fit.title if fit.estimate else settings.title, page.look.bold, page.look.ink, page.look.width
        )
        page.spread((title,), boxes.words(divisor, page.look.small, page.look.quiet))
        if fit.estimate is None and fit.truth:
            average = " Their average is the shared covariance." * bool(settings.pooled_share)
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
            page.note("This is LDA's line: with two classes and a pooled spread, Fisher's axis is LDA's w.")

    def _training(self, page: Page) -> None:
        predictions = self.store.analysis.full.predictions
        assert predictions
        page.heading("Training", str(predictions.training))
        self.confusion.put_on(page, Verdicts.on_training(predictions))
        page.note("True class down, predicted class across.")

    def _class(self, place: int, page: Page) -> None:
        fit = self.store.analysis.full
        estimate, classifier = fit.estimate, fit.classifier
        assert estimate and classifier
        if place == 0:
            shared = len(fit.classes) > 1 and fit.settings.pooled_share == 1
            page.heading("Classes", "one shared covariance" if shared else "")
        prior = exact(classifier.priors[place], fixed(classifier.priors[place], 3))
        page.class_heading(
            fit.classes[place], f"{plural(estimate.moments[place].count, 'point')} · prior {prior}"
        )
        _gaussian(page, fit.classes[place], estimate.gaussians[place], estimate.pooled.gaussian)
        if estimate.regularised[place]:
            how = "shrunk towards its diagonal" if estimate.pooled.shrunk else "a made-up variance stands in"
            page.note(f"Regularised: {'borrows from the pooled Σ' if estimate.borrows[place] else how}.")
        page.space()

    def _boundary(self, page: Page) -> None:
        document, fit = self.store.document, self.store.analysis.full
        classifier = fit.classifier
        if fit.rule is None or len(fit.classes) < 2 or not isinstance(classifier, QuadraticClassifier):
            return
        a, b = self.pair.places(fit.classes)
        page.heading("Boundary" if fit.estimate or fit.settings.stop != "QDA" else "Bayes boundary")
        if len(fit.classes) > 2:
            page.embed(self.pair)
        first, second = (brief(document.classes[fit.classes[place]].name) for place in (a, b))
        if not (classifier.priors[a] or classifier.priors[b]):
            page.note(f"“{first}” and “{second}” both have a prior of 0, so neither is ever chosen.")
            return
        raised = boxes.transposed(page.look.text, page.look.ink)
        terms = page.words("f(x) = x"), raised, page.words("Wx + w"), raised, page.words("x + w₀")
        page.line(boxes.joined(terms, 0))
        boundary = classifier.boundary(a, b)
        square, linear = boundary_cells(boundary, *(fit.gaussians[fit.classes[place]] for place in (a, b)))
        if document.dimension <= 2:
            page.line(page.named("W", square), page.named("w", linear))
        else:
            _feature_table(page, ("", "w"), linear)
            if square or classifier.is_linear:
                page.line(page.named("W", (("0",),) if classifier.is_linear else square))
            else:
                page.note("W is too large for this tab. Export the parameters to see it.")
        page.line(page.named("w₀", ((logarithm(boundary.w0),),)))
        level = "0" if fit.rule.threshold == 1 else f"ln T = {figure(math.log(fit.rule.threshold))}"
        page.note(f"“{first}” beats “{second}” where f(x)\N{NBSP}>\N{NBSP}{level}.")

    def _fisher(self, page: Page) -> None:
        axis = self.store.analysis.full.axis
        if axis is None:
            return
        fisher, first = axis.fisher, axis.fisher.axes[:, :2]
        page.heading("Fisher's axis", f"Φ = {figure(fisher.phi)}")
        values = [
            page.named(f"λ{'₁₂'[i]}", ((figure(x),),)) for i, x in enumerate(fisher.eigenvalues[:2].tolist())
        ]
        if len(first) <= 2:
            direction, scaled = (
                unit_cells(first[:, :1] / np.linalg.norm(first[:, 0])),
                _axis_cells(first[:, :1], axis),
            )
            page.line(page.named("ω", direction), page.named("a", scaled), *values)
            page.note("ω has length 1. Exports give a, whose scores have variance 1 within the classes.")
        else:
            page.line(*values)
            heads = [f"axis {place + 1}" for place in range(first.shape[1])]
            loadings = correlations(first, axis.estimate.fisher_pooled.gaussian.covariance)
            _feature_table(page, ("Loadings", *heads), unit_cells(loadings), np.abs(loadings).max(axis=1))
            page.note("Each feature's correlation with the score, within the classes.")
            _feature_table(
                page, ("Coefficients", *heads), _axis_cells(first, axis), np.abs(loadings).max(axis=1)
            )
            page.note("Per unit of each feature, as exported: the scores have variance 1 within the classes.")
        if axis.by_hand:
            page.note(f"The axis that you turned by hand has Φ\N{NBSP}=\N{NBSP}{figure(axis.phi)}.")

    def _plane(self, page: Page) -> None:
        projection, estimate = self.store.analysis.projection, self.store.analysis.full.estimate
        if projection is None or estimate is None:
            return
        page.heading("This plane")
        for place, title in zip(("Across", "Up"), projection.titles, strict=True):
            page.note(f"{place}: {title}", quiet=False)
        if projection.kind == "pca":
            loadings = correlations(projection.axes, merge(estimate.moments).scatter)
            _feature_table(
                page, ("Loadings", "across", "up"), unit_cells(loadings), np.abs(loadings).max(axis=1)
            )
            page.note("Each feature's correlation with the component.")

    def _against_truth(self, page: Page) -> None:
        """Write the true errors, which follow a drag only while the truth is on the plot."""
        store = self.store
        fit, truth, document = store.analysis.full, store.analysis.truth, store.document
        assert truth and fit.rule
        job = Job(_true_errors, (truth, fit.rule))
        live = document.show.truth and len(document.classes) <= _MOST_LIVE
        errors = job.run() if live else self._true_errors.result(job, start=not store.gesture)
        best, fitted = map(percent, known) if (known := errors or self._true_errors.value) else ("…", "…")
        page.heading("Against the truth")
        page.value("Bayes error", best, stale=not errors)
        if fit.estimate or not fit.is_bayes:
            page.value(f"True error of this {'fit' if fit.estimate else 'rule'}", fitted, stale=not errors)
        page.note("The chance of being wrong about a fresh point. The Bayes error is the least possible.")
        if others := [
            brief(document.classes[index].name) for index in fit.classes if index not in truth.classes
        ]:
            page.note(f"With no true Gaussian, {listed(others)} can give no fresh points.")

    def _true_class(self, place: int, page: Page) -> None:
        estimate, truth = self.store.analysis.full.estimate, self.store.analysis.truth
        assert truth
        if place == 0:
            page.heading("True Gaussians")
        page.class_heading(
            truth.classes[place], f"true prior {exact(truth.priors[place], fixed(truth.priors[place], 3))}"
        )
        like = estimate.pooled.gaussian if estimate else truth.gaussians[0]
        _gaussian(page, truth.classes[place], truth.gaussians[place], like)
        page.space()

    def _notes(self, page: Page) -> None:
        document = self.store.document
        if notes := [*remarks(document, self.store.analysis.full), *document.notes]:
            page.heading("Notes")
        for note in notes:
            page.note(note)


def _true_errors(truth: GaussianClassifier, rule: DecisionRule, _: Progress) -> tuple[float, float]:
    return bayes_error(truth), true_error(rule, truth)


def _gaussian(page: Page, index: int, gaussian: Gaussian, like: Gaussian) -> None:
    colour, (mean, covariance) = page.class_colour(index), gaussian_cells(gaussian, like)
    if len(mean) <= 2:
        page.line(page.named("μ", mean, colour), page.named("Σ", covariance, colour))
        return
    deviations = map(figure, np.sqrt(gaussian.covariance.diagonal()).tolist())
    _feature_table(
        page, ("", "mean", "st. dev."), tuple((*x, sd) for x, sd in zip(mean, deviations, strict=True))
    )
    if covariance:
        page.line(page.named("Σ", covariance, colour))


def _axis_cells(axes: Floats, axis: ScoreAxis) -> Cells:
    """Write coefficients to three digits. One that moves no score, but for rounding, reads as 0."""
    spreads = np.sqrt(axis.estimate.fisher_pooled.gaussian.covariance.diagonal())
    cleaned = np.where(np.abs(axes) * spreads[:, None] < 1e-9, 0, axes)
    return tuple(tuple(map(figure, row)) for row in cleaned.tolist())


def _feature_table(page: Page, titles: Sequence[str], cells: Cells, weights: Floats | None = None) -> None:
    """Write a row for each feature. Of very many, write the first, or those with the largest weights."""
    features = page.store.document.features
    order = (
        range(len(features))
        if weights is None or len(features) <= _MOST_ROWS
        else np.argsort(-weights).tolist()
    )
    page.table(titles, [(features[place], *cells[place]) for place in order[:_MOST_ROWS]])
    if len(features) > _MOST_ROWS:
        which = "first" if weights is None else "most telling"
        page.note(f"These are the {which} {_MOST_ROWS} of {len(features):,} features. Exports hold them all.")
