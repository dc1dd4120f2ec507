"""The Formula tab: the derivation, in symbols and with the present numbers.

The symbols are typeset once. The numbers are plain text in the same typeface, so they follow a drag.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QCheckBox

from gdaviz.figure.numbers import number
from gdaviz.figure.style import Colour
from gdaviz.model.basics.gaussian import Gaussian, largest_first
from gdaviz.model.basics.wording import only_if
from gdaviz.model.classifiers.decision import DecisionRule
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.parts import Naming
from gdaviz.model.classifiers.protocol import QuadraticClassifier
from gdaviz.model.edits import options
from gdaviz.model.fit import Fit
from gdaviz.model.geometry.field import boundary_name
from gdaviz.model.settings import cutoff_of
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs import formulas
from gdaviz.ui.tabs.cells import (
    MOST_IN_MATRIX,
    boundary_cells,
    brief,
    figure,
    gaussian_cells,
    logarithm,
    matrix_cells,
    signed,
    unit_cells,
)
from gdaviz.ui.tabs.choosers import PairChooser
from gdaviz.ui.tabs.painted_tab import PaintedTab, Writer
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.fonts import Face
from gdaviz.ui.widgets.text import boxes
from gdaviz.ui.widgets.text.boxes import Box, Cells, exact
from gdaviz.ui.widgets.text.page import Group, Page

_TOO_LARGE = "With so many features the matrices do not fit here. Export the parameters to see them."


class FormulaTab(PaintedTab):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(store, "The model's formulas")
        self.pair = PairChooser(self.paper, store)
        self.on_plot = QCheckBox("Write it on the plot", self.paper)
        self.on_plot.setAccessibleName("Write the equation on the plot")
        self.on_plot.setToolTip("The boundary's equation then goes into scenes and exported figures")
        self.on_plot.clicked.connect(self._write_on_plot)
        self.on_plot.hide()
        self.in_plane = QCheckBox("Use this plane's numbers", self.paper)
        self.in_plane.setToolTip("Those of the model that is drawn, which sees only two directions")
        self.in_plane.toggled.connect(self._look_again)
        self.in_plane.hide()
        self._places: dict[str, int] = {}  # of the classes called a and b, in the classifier

    def parts(self) -> Sequence[Writer]:
        classes = self._fit.classes
        places = self.pair.places(classes) if len(classes) > 1 else range(len(classes))
        self._places = dict(zip("ab", places, strict=False))
        if not self._fit.is_gaussian:
            boundary: list[Writer] = only_if(
                isinstance(self._fit.classifier, QuadraticClassifier), [self._boundary]
            )
            return [self._key, self._rival, *boundary, self._decision]
        return [
            self._key,
            self._boundary,
            self._terms,
            self._density,
            self._score,
            self._decision,
            self._shape,
            self._phi,
        ]

    @property
    def _form(self) -> formulas.Form:
        fit = self._fit
        if fit.settings.kind.on_axes and (fit.axis or fit.estimate is None):
            return "fisher"
        return "linear" if fit.settings.pooled_share == 1 else "quadratic"

    @property
    def _fit(self) -> Fit:
        return self.store.analysis.plane if self.in_plane.isChecked() else self.store.analysis.full

    def _each_class(self, page: Page) -> list[tuple[str, int, Gaussian, Colour]]:
        """Return the letter, place, drawn Gaussian and colour of each class on show."""
        drawn = list(self._fit.gaussians.items())
        return [
            (k, place, drawn[place][1], page.class_colour(drawn[place][0]))
            for k, place in self._places.items()
        ]

    def _key(self, page: Page) -> None:
        analysis, classes = self.store.analysis, self._fit.classes
        if not classes:
            page.note("Give a class some points, and its numbers will join these formulas.")
            return
        if len(classes) > 2:
            page.embed(self.pair)
        room = page.look.width // len(self._places) - 3 * page.look.math.pixels
        page.line(
            *(
                (_set(page, f"{k} =", colour), *page.class_name(classes[place], room))
                for k, place, _, colour in self._each_class(page)
            )
        )
        if self._fit.estimate is None:
            page.note("Nothing is fitted yet: these are the true Gaussians.")
        elif analysis.projection:
            everything = f"The numbers are those of all {analysis.document.dimension:,} features."
            page.note("Here x₁ is across, and x₂ is up." if self.in_plane.isChecked() else everything)
            page.embed(self.in_plane)

    def _rival(self, page: Page) -> None:
        assert self._fit.classifier
        lines, meaning = self._fit.classifier.formulas
        page.heading(self._fit.title)
        _symbols(page, *((line,) for line in lines))
        page.note(meaning or f"{self._fit.settings.kind.help}.")
        document = self.store.document
        if self._fit is self.store.analysis.full:
            names = [document.classes[index].name for index in self._fit.classes]
            for remark in self._fit.classifier.remarks(Naming(names, document.features)):
                page.note(remark, quiet=False)

    def _decision(self, page: Page) -> None:
        rule = self._fit.rule
        if rule is None or rule.is_plain:
            return
        page.heading("Decision")
        if rule.threshold not in (None, 1) and not self._fit.settings.costs:
            page.note(
                f"The cut-off on the second class's posterior is {number(cutoff_of(rule.threshold or 1))}."
            )
        elif rule.costs is not None:
            _symbols(page, *formulas.RISK)
            page.note("The class j with the least expected cost R is chosen.")
            if len(rule.costs) <= MOST_IN_MATRIX:
                page.line(
                    _named(
                        page,
                        "C",
                        tuple(tuple(exact(x, f"{x:.4g}") for x in row) for row in rule.costs.tolist()),
                    )
                )
        if rule.rejects:
            page.note(f"No class is chosen where {rule.rejection}.")

    def _density(self, page: Page) -> None:
        page.heading("Density")
        _symbols(page, *formulas.DENSITY)
        for k, _, gaussian, colour in self._each_class(page):
            log_peak = -(gaussian.log_det + gaussian.rank * math.log(2 * math.pi)) / 2
            peak = _numerals(page, figure(math.exp(min(log_peak, 700))), colour)
            left, right = (_set(page, piece.replace("#", k), colour) for piece in formulas.OWN_DENSITY)
            _sum(page, (left, peak, right))

    def _score(self, page: Page) -> None:
        classifier, form = self._fit.classifier, self._form
        page.heading("Score", "the largest wins")
        _symbols(page, *formulas.SCORE[form])
        if form == "fisher":
            page.note("The columns of A are the axes in use, each with unit variance within the classes.")
        for k, place, _, colour in self._each_class(page):
            assert isinstance(classifier, GaussianClassifier)
            terms = [] if form == "fisher" else [-classifier.gaussians[place].log_det / 2]
            terms.append(float(classifier.log_priors[place]))
            source = formulas.OWN_FISHER_SCORE if form == "fisher" else formulas.OWN_SCORE
            start = _set(page, source.replace("#", k), colour)
            _sum(page, (start, *(_numerals(page, signed(logarithm(term)), colour) for term in terms)))

    def _boundary(self, page: Page) -> None:
        fit, places = self._fit, list(self._places.values())
        paired = fit.rule if len(places) == 2 else None
        page.heading(
            "Boundary",
            boundary_name(paired, places[0], places[1], list(fit.gaussians.values()))
            if paired and fit.points.dimension <= 2
            else "",
        )
        _symbols(page, *formulas.BOUNDARY if fit.has_square_terms else formulas.FLAT_BOUNDARY)
        if paired:
            self._coefficients(page, paired)
            self.on_plot.setChecked(self.store.document.show.equation)
            page.embed(self.on_plot)
        elif fit.rule:
            page.note("A boundary takes two classes.")

    def _write_on_plot(self, on: bool) -> None:
        self.store.apply("Show or hide the equation", lambda document: options.show(document, equation=on))

    def _coefficients(self, page: Page, rule: DecisionRule) -> None:
        (a, b), classifier = self._places.values(), rule.classifier
        assert isinstance(classifier, QuadraticClassifier)
        if not (classifier.priors[a] or classifier.priors[b]):
            page.note("Both classes have a prior of 0, so neither is ever chosen.")
            return
        boundary = classifier.boundary(a, b)
        square, linear = boundary_cells(boundary, *(gaussian for _, _, gaussian, _ in self._each_class(page)))
        if not square:
            page.note(_TOO_LARGE)
            return
        if len(linear) == 1:
            start: Group = _set(page, "f(x) ="), _matrix(page, square), _set(page, "x^2")
            middle: Group = _numerals(page, signed(linear[0][0])), _set(page, "x")
        else:
            start = _set(page, r"f(\x) = \x\T"), _matrix(page, square), _set(page, r"\x")
            middle = _numerals(page, "+"), _matrix(page, tuple(zip(*linear, strict=True))), _set(page, r"\x")
        if not self._fit.has_square_terms:
            start, middle = (
                _set(page, r"f(\x) ="),
                (_matrix(page, tuple(zip(*linear, strict=True))), _set(page, r"\x")),
            )
        _sum(page, start, middle, _numerals(page, signed(logarithm(boundary.w0))))
        first = brief(self.store.document.classes[classifier.classes[a]].name)
        if rule.threshold in (None, 1):
            page.note(f"“{first}” is ahead where f(x) > 0.")
        elif rule.threshold:
            level = _numerals(page, figure(math.log(rule.threshold)))
            _sum(page, _set(page, r"f(\x) \geq \ln T"), (_numerals(page, "="), level))
            page.note(f"That is where “{first}” is chosen, at the threshold T = {number(rule.threshold)}.")

    def _terms(self, page: Page) -> None:
        page.space()
        _symbols(page, *formulas.COEFFICIENTS[self._form])

    def _shape(self, page: Page) -> None:
        fit = self._fit
        page.heading("Shape")
        _symbols(page, *formulas.SHAPE)
        page.note("The columns of Q are the ellipse's axes, and Λ holds the variance along each.")
        if fit.points.dimension > MOST_IN_MATRIX:
            page.note(_TOO_LARGE)
            return
        for _, place, gaussian, colour in self._each_class(page):
            page.space()
            page.class_heading(fit.classes[place], "")
            like = fit.estimate.pooled.gaussian if fit.estimate else gaussian
            mean, covariance = gaussian_cells(gaussian, like)
            page.line(_named(page, r"\m", mean, colour), _named(page, r"\S", covariance, colour))
            if len(gaussian.mean) == 2:
                variances, turn = largest_first(gaussian.covariance)
                (first, _), (_, second) = matrix_cells(np.diag(variances))
                page.line(
                    _named(page, "Q", unit_cells(turn, 2), colour),
                    _named(page, r"\Lambda", ((first, "0"), ("0", second)), colour),
                )

    def _phi(self, page: Page) -> None:
        axis, many = self._fit.axis, len(self._fit.points.moments) > 2
        page.heading("Fisher's criterion", "turned by hand" if axis and axis.by_hand else "")
        _symbols(page, formulas.PHI_OF_MANY if many else formulas.PHI_OF_TWO)
        if axis is None:
            page.note("There is no axis yet: it takes two classes whose means differ.")
            return
        top, bottom = map(figure, axis.phi_terms)
        ratio = boxes.fraction(top, bottom, page.look.math, page.look.ink)
        _sum(page, (_set(page, r"\Phi(\o) ="), ratio), _numerals(page, f"= {figure(axis.phi)}"))
        direction = axis.weights / np.linalg.norm(axis.weights)
        if len(direction) <= MOST_IN_MATRIX:
            page.line(_named(page, r"\o", unit_cells(direction[:, None])))
        if not (many or axis.by_hand):
            _symbols(
                page, formulas.BEST_DIRECTION[self._fit.settings.within, bool(axis.means[0] > axis.means[1])]
            )
        page.note(formulas.SPREADS[many, self._fit.settings.within])
        if axis.by_hand:
            page.note(f"Fisher's own direction reaches Φ = {figure(axis.fisher.phi)}.")


def _set(page: Page, source: str, colour: Colour | None = None) -> Box:
    look = page.look
    return boxes.formula(*formulas.expanded(source), look.math.pixels, colour or look.ink, look.ratio)


def _numerals(page: Page, text: str, colour: Colour | None = None) -> Box:
    return boxes.words(text, page.look.math, colour or page.look.ink)


def _matrix(page: Page, cells: Cells, colour: Colour | None = None) -> Box:
    if len(cells) == len(cells[0]) == 1:
        return _numerals(page, cells[0][0], colour)
    ink = colour or page.look.ink
    return boxes.matrix(cells, Face(page.look.text.pixels, "math"), ink, ink)


def _named(page: Page, source: str, cells: Cells, colour: Colour | None = None) -> Group:
    return _set(page, source, colour), _numerals(page, "=", colour), _matrix(page, cells, colour)


def _sum(page: Page, *groups: Group) -> None:
    page.line(*groups, gap=0, indent=2 * page.look.math.pixels)


def _symbols(page: Page, *lines: formulas.Line) -> None:
    for line in lines:
        _sum(page, *(_set(page, piece) for piece in line))
    page.space()
