"""What the Model tab adds where classes have true Gaussians."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from gdaviz.figure.numbers import fixed
from gdaviz.model.classifier import Classifier
from gdaviz.model.continuity import fit_inputs
from gdaviz.model.judging.truth import true_error
from gdaviz.model.remarks import listed
from gdaviz.ui.store import Store
from gdaviz.ui.tabs.deferred import Deferred
from gdaviz.ui.tabs.painting.cells import brief, gaussian_cells, percent
from gdaviz.ui.tabs.painting.page import Page

_MOST_LIVE = 4  # classes; each costs about a third of a millisecond


class TrueErrors:
    """They follow a drag while the truth is on the plot. Otherwise they wait for its end."""

    def __init__(self, parent: QObject, store: Store, arrived: Callable[[], None]) -> None:
        self.deferred: Deferred[tuple[float, float | None]] = Deferred(parent, store, arrived)
        self._least: tuple[object, float] = None, 0.0  # the truths, and their Bayes error

    def _errors(
        self, truths: object, bayes: Classifier, rule: Classifier | None
    ) -> tuple[float, float | None]:
        least = self._least
        if least[0] != truths:
            least = self._least = truths, true_error(bayes, bayes)
        return least[1], true_error(rule, bayes) if rule else None

    def write(self, page: Page) -> None:
        analysis = page.store.analysis
        document, bayes = analysis.document, analysis.bayes
        assert bayes
        rule, truths = (
            analysis.classifier if analysis.fit else None,
            [each.truth for each in document.classes],
        )
        work = partial(self._errors, truths, bayes, rule)
        live = document.show.truth and len(document.classes) <= _MOST_LIVE
        current = live or self.deferred.is_current(
            (fit_inputs(document), truths, document.instruments.axis), work
        )
        errors = work() if live else self.deferred.value or (None, None)
        best, fitted = ("…" if error is None else percent(error) for error in errors)
        page.heading("Against the truth")
        page.value("Bayes error", best, stale=not current)
        if rule:
            page.value("True error of this fit", fitted, stale=not current)
        page.note("The chance of being wrong about a fresh point. The Bayes error is the least possible.")
        if rule and (others := [i for i in rule.classes if i not in bayes.classes]):
            names = listed([brief(document.classes[index].name) for index in others])
            page.note(f"With no true Gaussian, {names} can give no fresh points.")


def true_gaussian(place: int, page: Page) -> None:
    fit, bayes = page.store.analysis.fit, page.store.analysis.bayes
    assert bayes
    if place == 0:
        page.heading("True Gaussians")
    index, gaussian = bayes.classes[place], bayes.gaussians[place]
    colour = page.class_colour(index)
    page.class_heading(index, f"true prior {fixed(bayes.priors[place], 3)}")
    mean, covariance = gaussian_cells(gaussian, like=fit.pooled.gaussian if fit else bayes.gaussians[0])
    page.line(page.named("μ", mean, colour), page.named("Σ", covariance, colour))
    page.space()
