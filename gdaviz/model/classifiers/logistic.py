"""Logistic regression, binary and multinomial, by maximum likelihood where there is a maximum."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Z, projected
from gdaviz.model.basics.cache import lazy
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import listed, quoted_list
from gdaviz.model.classifiers.linear import INTERCEPT, LINEAR_SCORE, LinearClassifier, without_rounding
from gdaviz.model.classifiers.parts import Formulas, Naming, Parameters, ParameterTable
from gdaviz.model.classifiers.protocol import Classifier
from gdaviz.model.data.points import Points
from gdaviz.model.estimation.newton import LogisticLikelihood
from gdaviz.model.estimation.separation import Limit, limit_of, parts_classes
from gdaviz.model.estimation.span import Span

# Separable classes are fitted with RIDGE / 2 times the squared standardised slopes added to −ln L.
RIDGE = 0.01
MOST_ERRORS = 2_000  # coefficients; their standard errors take a matrix of that size, inverted


_UNMOVED = 0.02  # of the largest step towards the limit
_INFINITE = 1e-6  # of a coefficient's direction, lying where the likelihood is flat
_GLM = """\
fit <- glm(droplevels(y[training]) ~ x[training, ], family = binomial, epsilon = 1e-12, maxit = 100)
names(fit$coefficients) <- c("(Intercept)", features)
print(summary(fit))
log_odds <- cbind(0, cbind(1, x) %*% coef(fit))
"""
_MULTINOM = """\
library(nnet)
# multinom() converges poorly on features of very different sizes, so it is given standardised ones.
z <- scale(x, colMeans(x[training, , drop = FALSE]), apply(x[training, , drop = FALSE], 2, sd))
fit <- multinom(droplevels(y[training]) ~ z[training, ], reltol = 1e-14,
                maxit = 10000, MaxNWts = 1e6, trace = FALSE)
slopes <- t(t(coef(fit)[, -1, drop = FALSE]) / attr(z, "scaled:scale"))
coefficients <- cbind(coef(fit)[, 1] - slopes %*% attr(z, "scaled:center"), slopes)
colnames(coefficients) <- c("(Intercept)", features)
print(coefficients)
log_odds <- cbind(0, cbind(1, z) %*% t(coef(fit)))
"""
_WITHOUT_SHARES = """\
# The fit has the classes' shares of the rows built in, and the priors take their place.
shares <- as.vector(prop.table(table(droplevels(y[training]))))
score <- t(t(log_odds) - log(shares))
"""


class Solution(NamedTuple):
    """What the fit found, on whitened features."""

    likelihood: LogisticLikelihood
    span: Span
    coefficients: Floats  # (K − 1, 1 + r)
    parting: Floats | None  # coefficients that part separable classes, if they were found
    runaway: Floats | None = None  # under quasi-separation, the way in which the coefficients go to infinity


@dataclass(frozen=True, eq=False)
class LogisticRegression(LinearClassifier):
    separated: bool = False  # the likelihood has no maximum, so this is its limit, or the fit with the ridge
    solution: Solution | None = None  # a stored rule has none

    formulas: ClassVar[Formulas] = Formulas(
        (
            LINEAR_SCORE,
            r"P(k \mid \x) = \frac{\exp g_k}{\sum_j \exp g_j}",
            r"\ln L = \sum_i \ln P(y_i \mid \x_i)",
        ),
        "LDA's posteriors have this form too, but here the coefficients maximise L. The first class's are 0, "
        "so the Model tab's log odds of b against a are −f(x), before any chosen priors shift them.",
    )

    @property
    def has_ridge(self) -> bool:
        return self.separated and (self.solution is None or self.solution.runaway is None)

    @lazy
    def log_odds(self) -> Floats:
        """(K − 1, 1 + D): the coefficients of each later class against the first, intercept first.

        Under quasi-separation some are infinite, and NaN marks one that the rows then leave open.
        """
        coefficients = self.coefficients[1:]
        if self.solution is None or self.solution.runaway is None:
            return coefficients
        sizes = np.abs(self.solution.runaway @ self._to_units.T) / np.linalg.norm(self._to_units, axis=1)
        limits = np.where(sizes > _UNMOVED * sizes.max(), np.copysign(np.inf, coefficients), np.nan)
        return np.where(self._is_infinite, limits, coefficients)

    @lazy
    def deviance(self) -> float:
        assert self.solution
        return 2 * self.solution.likelihood.at(self.solution.coefficients).loss

    @property
    def null_deviance(self) -> float:
        """That of the intercepts alone."""
        assert self.solution
        return -2 * len(self.solution.likelihood.places) * float(self.shares @ np.log(self.shares))

    @property
    def aic(self) -> float:
        assert self.solution
        return self.deviance + 2 * self.solution.coefficients.size

    @lazy
    def odds_ratios(self) -> Floats | None:
        """(3, K − 1, 1 + D): e to each coefficient, and the two ends of Wald's 95% interval."""
        if self.standard_errors is None:
            return None
        logs = np.array([self.log_odds, *(self.log_odds + way * Z * self.standard_errors for way in (-1, 1))])
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(logs))

    @lazy
    def standard_errors(self) -> Floats | None:
        """Of `log_odds`, from the inverse information. NaN marks one that is infinite, or of no effect."""
        if self.solution is None or self.has_ridge or not 0 < self.solution.coefficients.size <= MOST_ERRORS:
            return None
        likelihood, span, coefficients, *_ = self.solution
        classes, width = coefficients.shape
        information = likelihood.information(likelihood.at(coefficients))
        if likelihood.flat is not None:
            information += likelihood.flat.T @ likelihood.flat
        covariance = np.linalg.inv(information)
        own = covariance.reshape(classes, width, classes, width)[range(classes), :, range(classes)]
        errors: Floats = np.sqrt(((self._to_units @ own) * self._to_units).sum(axis=2).clip(0))
        errors[:, 1:][:, span.dependent | ~span.varying] = np.nan
        errors[~np.isfinite(self.log_odds)] = np.nan
        return errors

    @lazy
    def _to_units(self) -> Floats:
        """(1 + D, 1 + r): takes a class's whitened coefficients to the data's own units."""
        assert self.solution
        span = self.solution.span
        return np.column_stack([np.eye(len(span.basis) + 1, 1), [-span.centre @ span.basis, *span.basis]])

    @property
    def _is_infinite(self) -> Bools:
        assert self.solution and self.solution.likelihood.flat is not None
        flat = self.solution.likelihood.flat.reshape(-1, *self.solution.coefficients.shape)
        sizes = np.linalg.norm(flat @ self._to_units.T, axis=0)
        return np.asarray(sizes > _INFINITE * np.linalg.norm(self._to_units, axis=1))

    def parameters(self, naming: Naming) -> Parameters:
        first, *later = naming.classes
        tables = []
        for place, name in enumerate(later):
            columns = {"coefficient": self.log_odds[place]}
            if self.standard_errors is not None:
                z = self.log_odds[place] / self.standard_errors[place]
                p = np.array([math.erfc(abs(each) / math.sqrt(2)) for each in z.tolist()])  # Wald's test
                columns |= {"standard error": self.standard_errors[place], "z": z, "p": p}
            title = f"Log odds of {name} against {first}"
            tables.append(ParameterTable(title, [INTERCEPT, *naming.features], columns, name, first))
        for place, name in enumerate(later) if self.odds_ratios is not None else ():
            assert self.odds_ratios is not None
            ratios = dict(
                zip(("odds ratio", "95% from", "95% to"), self.odds_ratios[:, place, 1:], strict=True)
            )
            tables.append(
                ParameterTable(f"Odds ratios of {name} against {first}", naming.features, ratios, name, first)
            )
        figures: dict[str, float | bool] = {}
        if later:
            figures = {"deviance": self.deviance, "null deviance": self.null_deviance, "AIC": self.aic}
            figures["separated"] = self.separated
        return Parameters(tables, figures, " ".join([*self.remarks(naming), *self._shifts(naming)]))

    def _shifts(self, naming: Naming) -> list[str]:
        if np.allclose(self.priors, self.shares) or not self.priors.all():
            return []
        logs = np.log(self.priors / self.shares)
        each = [
            f"{shift:+.4g} for {name}"
            for name, shift in zip(naming.classes[1:], logs[1:] - logs[0], strict=True)
        ]
        return [
            "These are fitted to the rows as they are. The chosen priors add to the intercept: "
            f"{listed(each)}."
        ]

    def exported(self) -> dict[str, Any]:
        fields = {
            "coefficients": self.log_odds,
            "standard_errors": self.standard_errors,
            "deviance": self.deviance,
            "null_deviance": self.null_deviance,
            "aic": self.aic,
            "odds_ratios": None if self.odds_ratios is None else self.odds_ratios.transpose(1, 2, 0),
            "separated": self.separated,
            "ridge": RIDGE if self.has_ridge else 0.0,
        }
        return {"logistic": fields}

    def remarks(self, naming: Naming) -> list[str]:
        if self.has_ridge:
            if self.solution and self.solution.parting is not None:
                how = f"parts {'the' if len(self.classes) == 2 else 'some'} classes without an error"
            else:
                how = "can have every row on its own side or on the boundary itself"
            return [
                f"A flat boundary {how} (separation), so the likelihood has no maximum. This is the fit with "
                f"a ridge of {RIDGE:g} on standardised features, and it has no standard errors."
            ]
        if not self.separated:
            return []
        infinite = np.flatnonzero(np.isinf(self.log_odds[:, 1:]).any(axis=0))
        names = [naming.features[place] for place in infinite.tolist()]
        verb, whose = (
            ("rules", "its coefficient is") if len(names) == 1 else ("rule", "their coefficients are")
        )
        return [
            f"For some rows, {quoted_list(names)} {verb} a class out altogether (quasi-separation), so "
            f"{whose} infinite. The other coefficients, their standard errors and the deviance are those of "
            "that limit."
        ]

    @property
    def caveat(self) -> str:
        return "separated classes: fitted with a ridge" if self.has_ridge else ""

    def r_script(self) -> str:
        if self.has_ridge or (self.separated and len(self.classes) > 2):
            raise InputError(
                "R cannot fit this model: its likelihood has no maximum, as classes are separated."
            )
        return (_GLM if len(self.classes) == 2 else _MULTINOM) + _WITHOUT_SHARES

    def refit_work(self, rows: int) -> float:
        size = self.slopes.size
        return float((rows + size) * size**2)

    def scores_of_shares(self, shares: Floats) -> Floats:
        return np.log(shares)


def logistic_regression(points: Points, earlier: Classifier | None = None) -> LogisticRegression:
    """Fit the training rows. An `earlier` fit to nearly the same rows saves steps, and changes nothing."""
    classes, total = tuple(points.moments), points.total
    span, shares = Span.of(total), np.array([each.count / total.count for each in points.moments.values()])
    values, places = points.training
    design = np.vstack([np.ones(len(values)), projected(values, span.centre, span.basis)])
    likelihood = LogisticLikelihood(design, places, len(classes))
    flat = np.log(shares[1:] / shares[0])[:, None] * np.eye(1, len(design))
    start, parting, was_separated = _carried_over(earlier, classes, span)
    found: Solution | Floats | None = parting
    if parting is None or not parts_classes(likelihood, parting):
        found = _maximum(likelihood, span, flat, None if was_separated else start)
    if isinstance(found, Solution):
        solution, separated = found, found.runaway is not None
    else:
        ridge = _ridge(span, total.scatter.diagonal() / total.count, len(classes))
        solution, separated = (
            Solution(likelihood, span, likelihood.maximise_with(ridge, flat, start), found),
            True,
        )
    coefficients = (
        solution.coefficients if solution.runaway is None else solution.coefficients + solution.runaway
    )
    fitted = without_rounding(np.vstack([np.zeros(len(design)), coefficients]))
    slopes = span.basis @ fitted[:, 1:].T
    return LogisticRegression(classes, shares, shares, span.centre, slopes, fitted[:, 0], separated, solution)


def _maximum(
    likelihood: LogisticLikelihood, span: Span, flat: Floats, near: Floats | None
) -> Solution | Floats | None:
    """Find the maximum, or else its limit. Failing both, return any direction that parts whole classes."""
    best = None if near is None else likelihood.maximise(near, is_near=True)[0]
    if best is None:
        best, parting = likelihood.maximise(flat)
    if best is not None:
        return Solution(likelihood, span, best, None)
    limit = limit_of(likelihood, flat, parting)
    if isinstance(limit, Limit):
        return Solution(limit.likelihood, span, limit.finite, None, limit.runaway)
    return limit


def _ridge(span: Span, variances: Floats, classes: int) -> tuple[Floats, Floats]:
    """Return the penalty's factors between the classes and on each whitened coefficient.

    It is scikit-learn's with C = 1 / RIDGE, which does not depend on which class comes first.
    """
    varying = span.varying
    sizes = (np.square(span.back[varying]) / variances[varying, None]).sum(axis=0)
    return np.eye(classes - 1) - (classes > 2) / classes, np.append(0, RIDGE / sizes)


def _carried_over(
    earlier: Classifier | None, classes: tuple[int, ...], span: Span
) -> tuple[Floats | None, Floats | None, bool]:
    """Rewrite an earlier fit's coefficients, and those that parted its classes, for this span."""
    if not (isinstance(earlier, LogisticRegression) and earlier.classes == classes and earlier.solution):
        return None, None, False
    _, then, coefficients, parting, _ = earlier.solution
    if then.basis.shape != span.basis.shape:
        return None, None, False
    change = np.eye(1 + span.rank)
    change[1:] = then.basis.T @ np.column_stack([span.centre - then.centre, span.back])
    if not np.abs(change).max() < 1e6:  # other data altogether
        return None, None, False
    return coefficients @ change, None if parting is None else parting @ change, earlier.separated
