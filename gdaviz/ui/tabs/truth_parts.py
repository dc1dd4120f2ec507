"""What the Model tab adds where classes have true Gaussians."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QObject

from gdaviz.figure.numbers import fixed
from gdaviz.model.remarks import listed
from gdaviz.model.truth import true_error
from gdaviz.ui.store import Store
from gdaviz.ui.tabs.cells import brief, matrix_cells, mean_cells, percent
from gdaviz.ui.tabs.deferred import Deferred, fit_inputs
from gdaviz.ui.tabs.page import Page


class TrueErrors:
    """Each takes milliseconds a class, so they fade during a gesture and follow it."""

    def __init__(self, parent: QObject, store: Store, arrived: Callable[[], None]) -> None:
        self.deferred: Deferred[tuple[float, float | None]] = Deferred(parent, store, arrived)

    def write(self, page: Page) -> None:
        analysis = page.store.analysis
        document, bayes = analysis.document, analysis.bayes
        assert bayes
        rule = analysis.classifier if analysis.fit else None
        key = fit_inputs(document), [each.truth for each in document.classes], document.instruments.axis
        current = self.deferred.is_current(
            key, lambda: (true_error(bayes, bayes), true_error(rule, bayes) if rule else None)
        )
        best, fitted = (
            "…" if error is None else percent(error) for error in self.deferred.value or (None, None)
        )
        page.heading("Against the truth")
        page.value("Bayes error", best, stale=not current)
        if rule:
            page.value("True error of this fit", fitted, stale=not current)
        page.note("The chance of being wrong about a fresh point. The Bayes error is the least possible.")
        if rule and (others := [i for i in rule.classes if i not in bayes.classes]):
            names = listed([brief(document.classes[index].name) for index in others])
            page.note(f"With no true Gaussian, {names} can give no fresh points.")


def true_gaussian(place: int, page: Page) -> None:
    bayes = page.store.analysis.bayes
    assert bayes
    if place == 0:
        page.heading("True Gaussians")
    index, gaussian = bayes.classes[place], bayes.gaussians[place]
    colour = page.class_colour(index)
    page.class_heading(index, f"true prior {fixed(bayes.priors[place], 3)}")
    page.line(
        page.named("μ", mean_cells(gaussian), colour),
        page.named("Σ", matrix_cells(gaussian.covariance), colour),
    )
    page.space()
