"""Logistic regression, binary and multinomial, by maximum likelihood where there is a maximum."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdaviz.model.arrays import Floats, projected
from gdaviz.model.cache import lazy
from gdaviz.model.classifiers.linear import LinearClassifier, without_rounding
from gdaviz.model.classifiers.protocol import Classifier
from gdaviz.model.data.points import Points
from gdaviz.model.estimation.likelihood import Likelihood
from gdaviz.model.estimation.span import Span

# Separable classes are fitted with RIDGE / 2 times the squared standardised slopes added to −ln L.
RIDGE = 0.01
MOST_ERRORS = 2_000  # coefficients; their standard errors take a matrix of that size, inverted


class Solution(NamedTuple):
    """What the fit found, on whitened features."""

    likelihood: Likelihood
    span: Span
    coefficients: Floats  # (K − 1, 1 + r)
    parting: Floats | None  # coefficients that part separable classes, if they were found


@dataclass(frozen=True, eq=False)
class LogisticRegression(LinearClassifier):
    separated: bool = False  # the likelihood has no maximum, so this is the fit with the ridge
    solution: Solution | None = None  # a stored rule has none

    @property
    def log_odds(self) -> Floats:
        """(K − 1, 1 + D): the coefficients of each later class against the first, intercept first."""
        return self.coefficients[1:]

    @lazy
    def deviance(self) -> float:
        assert self.solution
        return 2 * self.solution.likelihood.at(self.solution.coefficients).loss

    @lazy
    def standard_errors(self) -> Floats | None:
        """Of `log_odds`, from the inverse information. NaN marks a column that has no effect of its own."""
        if self.solution is None or self.separated or not 0 < self.solution.coefficients.size <= MOST_ERRORS:
            return None
        likelihood, span, coefficients, _ = self.solution
        classes, width = coefficients.shape
        covariance = np.linalg.inv(likelihood.information(likelihood.at(coefficients)))
        own = covariance.reshape(classes, width, classes, width)[range(classes), :, range(classes)]
        to_units = np.column_stack([np.eye(len(span.basis) + 1, 1), [-span.centre @ span.basis, *span.basis]])
        errors: Floats = np.sqrt(((to_units @ own) * to_units).sum(axis=2).clip(0))
        errors[:, 1:][:, span.dependent | ~span.varying] = np.nan
        return errors


def logistic_regression(points: Points, earlier: Classifier | None = None) -> LogisticRegression:
    """Fit the training rows. An `earlier` fit to nearly the same rows saves steps, and changes nothing."""
    classes, moments = tuple(points.moments), list(points.moments.values())
    total = points.total
    span, shares = Span.of(total), np.array([each.count / total.count for each in moments])
    values, places = points.training
    design = np.vstack([np.ones(len(values)), projected(values, span.centre, span.basis)])
    likelihood = Likelihood(design, places, len(classes))
    flat = np.log(shares[1:] / shares[0])[:, None] * np.eye(1, len(design))
    start, parting, was_separated = _carried_over(earlier, classes, span)
    best = None
    if parting is None or not likelihood.is_parted_by(parting):
        if start is not None and not was_separated:
            best, parting = likelihood.maximise(start, is_near=True)
        if best is None:
            best, parting = likelihood.maximise(flat)
    separated = best is None
    if best is None:
        best = likelihood.maximise_with(_ridge(span, total.scatter / total.count, len(classes)), flat, start)
    fitted = without_rounding(np.vstack([np.zeros(len(design)), best]))
    slopes, solution = span.basis @ fitted[:, 1:].T, Solution(likelihood, span, best, parting)
    return LogisticRegression(classes, shares, shares, span.centre, slopes, fitted[:, 0], separated, solution)


def _ridge(span: Span, covariance: Floats, classes: int) -> tuple[Floats, Floats]:
    """Return the penalty's factors between the classes and on each whitened coefficient.

    It is scikit-learn's with C = 1 / RIDGE, which does not depend on which class comes first.
    """
    varying = span.varying
    variances = (np.square(span.back[varying]) / covariance.diagonal()[varying, None]).sum(axis=0)
    return np.eye(classes - 1) - (classes > 2) / classes, np.append(0, RIDGE / variances)


def _carried_over(
    earlier: Classifier | None, classes: tuple[int, ...], span: Span
) -> tuple[Floats | None, Floats | None, bool]:
    """Rewrite an earlier fit's coefficients, and those that parted its classes, for this span."""
    if not (isinstance(earlier, LogisticRegression) and earlier.classes == classes and earlier.solution):
        return None, None, False
    _, then, coefficients, parting = earlier.solution
    if then.basis.shape != span.basis.shape:
        return None, None, False
    change = np.eye(1 + span.rank)
    change[1:] = then.basis.T @ np.column_stack([span.centre - then.centre, span.back])
    if not np.abs(change).max() < 1e6:  # other data altogether
        return None, None, False
    return coefficients @ change, None if parting is None else parting @ change, earlier.separated


class CoefficientTable(NamedTuple):
    """Each runs over the intercept and the features. Only an unpenalised logistic fit has all four."""

    values: Floats
    standard_errors: Floats | None = None
    z: Floats | None = None
    p: Floats | None = None  # two-sided, of Wald's test that the coefficient is 0


def coefficient_tables(classifier: Classifier) -> dict[int, CoefficientTable]:
    """Return a linear rival's table for each class that has one, by its place. Other models have none."""
    if not isinstance(classifier, LogisticRegression):
        rows = classifier.coefficients if isinstance(classifier, LinearClassifier) else ()
        return dict(enumerate(map(CoefficientTable, rows)))
    if classifier.standard_errors is None:
        return dict(enumerate(map(CoefficientTable, classifier.log_odds), 1))
    z = classifier.log_odds / classifier.standard_errors
    p = np.reshape([math.erfc(abs(each) / math.sqrt(2)) for each in z.ravel().tolist()], z.shape)
    return dict(enumerate(map(CoefficientTable, classifier.log_odds, classifier.standard_errors, z, p), 1))
