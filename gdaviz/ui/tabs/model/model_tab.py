"""The Model tab: what was fitted."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from gdaviz.figure.numbers import fixed, number
from gdaviz.model.remarks import plural, remarks
from gdaviz.ui.store import Store
from gdaviz.ui.tabs.choosers import PairChooser
from gdaviz.ui.tabs.confusion import Verdicts
from gdaviz.ui.tabs.confusion_view import ConfusionView
from gdaviz.ui.tabs.deferred import keeps_up
from gdaviz.ui.tabs.model.plane_parts import both_counts, loadings
from gdaviz.ui.tabs.model.truth_parts import TrueErrors, true_gaussian
from gdaviz.ui.tabs.painting import boxes
from gdaviz.ui.tabs.painting.cells import boundary_cells, brief, gaussian_cells, logarithm, unit_cells
from gdaviz.ui.tabs.painting.page import Page
from gdaviz.ui.tabs.painting.painted_tab import PaintedTab, Part

_DIVISORS = {False: ("nₖ", "nₖ − 1"), True: ("n", "n − K")}  # by whether the classes are pooled


class ModelTab(PaintedTab):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "The fitted model")
        self.confusion = ConfusionView(self.paper, store, "Confusion matrix of the training points")
        self.pair = PairChooser(self.paper, store)
        self._true_errors = TrueErrors(self, store, self._follow)
        self._wrong = ""

    def watched(self) -> tuple[object, ...]:
        return *super().watched(), self._true_errors.deferred.value

    def parts(self) -> Sequence[Part]:
        analysis = self.store.analysis
        fit, bayes = analysis.fit, analysis.bayes
        errors: list[Part] = [self._true_errors.write] if bayes else []
        truths: list[Part] = (
            [partial(true_gaussian, place) for place in range(len(bayes.classes))] if bayes else []
        )
        if fit is None:
            return [self._title, *errors, *truths, self._boundary, self._notes]
        classes: list[Part] = [partial(self._class, place) for place in range(len(fit.moments))]
        rest: list[Part] = [self._boundary, self._fisher, loadings]
        if analysis.document.show.truth:
            return [self._title, *errors, self._training, *classes, *truths, *rest, self._notes]
        return [self._title, self._training, *classes, *rest, *errors, *truths, self._notes]

    def _title(self, page: Page) -> None:
        analysis = self.store.analysis
        settings = analysis.document.settings
        pooled = settings.pooled_share == 1 and (settings.model, settings.within) != ("fisher", "equal")
        divisor = _DIVISORS[pooled][settings.ddof]
        kind = "unbiased" if settings.ddof else "MLE"
        page.spread(
            (boxes.words(settings.title, page.look.bold, page.look.ink, page.look.width),),
            boxes.words(f"divisor {divisor} ({kind})", page.look.small, page.look.quiet),
        )
        if analysis.fit is None and analysis.bayes:
            page.note("Nothing is fitted yet, so the true Gaussians classify.")
        elif analysis.fit is None:
            page.note(
                "Nothing is fitted yet. Give a class some points: "
                "its mean, its covariance and its boundaries will appear here."
            )
        elif analysis.projection:
            page.note(
                f"These numbers are this plane's, not those of all {analysis.document.dimension:,} features."
            )
        two_classes = analysis.axis and not analysis.axis.by_hand and len(analysis.gaussians) == 2
        if two_classes and (settings.model, settings.within) == ("fisher", "pooled"):
            page.note("This is LDA's line: with two classes and a pooled spread, Fisher's axis is LDA's w.")

    def _training(self, page: Page) -> None:
        tally = self.store.analysis.tally if keeps_up(self.store) else None
        self._wrong = str(tally.training) if tally else self._wrong
        page.heading("Training", self._wrong, stale=tally is None)
        self.confusion.put_on(page, Verdicts.on_training(tally) if tally else None)
        page.note("True class down, predicted class across.")
        if self.store.analysis.projection:
            both_counts(page)

    def _class(self, place: int, page: Page) -> None:
        fit = self.store.analysis.fit
        assert fit
        index, gaussian = fit.classifier.classes[place], fit.gaussians[place]
        if place == 0:
            shared = len(fit.moments) > 1 and fit.settings.pooled_share == 1
            page.heading("Classes", "one shared covariance" if shared else "")
        aside = (
            f"{plural(fit.moments[place].count, 'point')} · prior {fixed(fit.classifier.priors[place], 3)}"
        )
        colour = page.class_colour(index)
        page.class_heading(index, aside)
        mean, covariance = gaussian_cells(gaussian, like=fit.pooled.gaussian)
        page.line(page.named("μ", mean, colour), page.named("Σ", covariance, colour))
        if fit.regularised[place]:
            borrows = fit.borrows[place]
            page.note(
                f"Regularised: {'borrows from the pooled Σ' if borrows else 'a made-up variance stands in'}."
            )
        page.space()

    def _boundary(self, page: Page) -> None:
        document, classifier = self.store.document, self.store.analysis.classifier
        if classifier is None or len(classifier.classes) < 2:
            return
        a, b = self.pair.places(classifier.classes)
        page.heading("Boundary" if self.store.analysis.fit else "Bayes boundary")
        if len(classifier.classes) > 2:
            page.embed(self.pair)
        first, second = (brief(document.classes[classifier.classes[place]].name) for place in (a, b))
        if not (classifier.priors[a] or classifier.priors[b]):
            page.note(f"“{first}” and “{second}” both have a prior of 0, so neither is ever chosen.")
            return
        raised = boxes.transposed(page.look.text, page.look.ink)
        terms = page.words("f(x) = x"), raised, page.words("Wx + w"), raised, page.words("x + w₀")
        page.line(boxes.joined(terms, 0))
        square, linear, constant = boundary_cells(classifier, a, b)
        page.line(page.named("W", square), page.named("w", linear))
        page.line(page.named("w₀", ((logarithm(constant),),)))
        level = "0" if classifier.threshold == 1 else f"ln T = {number(np.log(classifier.threshold))}"
        page.note(f"“{first}” beats “{second}” where f(x)\N{NBSP}>\N{NBSP}{level}.")

    def _fisher(self, page: Page) -> None:
        analysis = self.store.analysis
        axis = analysis.axis
        if axis is None:
            return
        fisher = axis.fisher
        page.heading("Fisher's axis", f"Φ = {number(fisher.phi)}")
        direction = fisher.axes[:, :1] / np.linalg.norm(fisher.axes[:, 0])
        values = [
            page.named(f"λ{'₁₂'[i]}", ((number(x),),)) for i, x in enumerate(fisher.eigenvalues.tolist())
        ]
        page.line(page.named("ω", unit_cells(direction)), *values)
        if axis.by_hand:
            page.note(f"The axis that you turned by hand has Φ\N{NBSP}=\N{NBSP}{number(axis.phi)}.")

    def _notes(self, page: Page) -> None:
        analysis = self.store.analysis
        document = analysis.document
        features = analysis.projection.names if analysis.projection else document.features
        notes = [*(remarks(document, analysis.fit, features) if analysis.fit else ()), *document.notes]
        if notes:
            page.heading("Notes")
        for note in notes:
            page.note(note)
