"""An R script that holds the data, and fits the same model again."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdaviz.files.exports.cells import lines, number_cells
from gdaviz.files.exports.summary import Summary
from gdaviz.model.classifiers.linear import LinearClassifier
from gdaviz.model.classifiers.logistic import LogisticRegression
from gdaviz.model.errors import InputError

_HEAD = """\
# {title} as gdaviz fitted it, fitted again in R.

features <- c({features})
classes <- c({classes})

# A line for each point: its features, its class's number (0 for none), and 1 for a test row.
rows <- matrix(scan(sep = ",", quiet = TRUE, text = "
"""

_COLUMNS = """\
"), ncol = length(features) + 2, byrow = TRUE)
x <- rows[, seq_along(features), drop = FALSE]
colnames(x) <- features
y <- factor(rows[, length(features) + 1], levels = seq_along(classes), labels = classes)
test <- rows[, length(features) + 2] == 1
training <- !test & !is.na(y)
fitted_classes <- levels(droplevels(y[training]))

"""

_MASS = """\
library(MASS)
fit <- {function}(x[training, , drop = FALSE], droplevels(y[training]), method = "{method}"{tolerance})
print(fit)

# The priors come in only here: given to lda(), they would also turn its axes.
prior <- c({priors})
posterior <- predict(fit, x, prior = prior)$posterior
"""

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

_REWEIGHTING = """
# The priors reweight the fit, which has the classes' shares of the rows built in.
prior <- c({priors})
shares <- as.vector(prop.table(table(droplevels(y[training]))))
score <- t(t(log_odds) + log(prior / shares))
posterior <- prop.table(exp(score - apply(score, 1, max)), 1)
"""

_LM = """\
indicators <- sapply(fitted_classes, function(name) as.numeric(y[training] == name))
fit <- lm(indicators ~ x[training, ])
rownames(fit$coefficients) <- c("(Intercept)", features)
print(coef(fit))

# The largest fitted value wins, and a tie goes to the earlier class.
score <- cbind(1, x) %*% coef(fit)
predicted <- factor(fitted_classes[max.col(score, ties.method = "first")], levels = classes)
"""

_DECIDING = """
# The cost of saying the column's class when the row's is true. The least expected cost wins,
# and a tie goes to the earlier class. A point whose largest posterior is below `reject` gets none.
costs <- matrix(c({costs}), ncol = length(fitted_classes), byrow = TRUE)
reject <- {reject!r}
predicted <- factor(fitted_classes[max.col(-posterior %*% costs, ties.method = "first")], levels = classes)
predicted[apply(posterior, 1, max) < reject] <- NA
"""

_TABLES = """
cat("\\nTraining rows:\\n")
print(table(true = y[training], predicted = predicted[training], useNA = "ifany"))
if (any(test)) {
  cat("\\nTest rows:\\n")
  print(table(true = y[test], predicted = predicted[test], useNA = "ifany"))
}
"""

_MASS_TOLERANCE = 1e-4


def render(summary: Summary) -> Iterator[bytes]:
    if reason := _obstacle(summary):
        raise InputError(f"{reason} A Python script can hold any model.", "Use -o model.py.")
    document, settings = summary.document, summary.document.settings
    yield _HEAD.format(
        title=settings.title,
        features=_strings(document.features),
        classes=_strings(document.class_names),
    ).encode()
    for block in document.points.blocks:
        yield lines(
            [number_cells(block.values), number_cells(np.column_stack([block.labels + 1, block.held_out]))]
        )
    yield (_COLUMNS + _fitting(summary) + _TABLES).encode()


def _fitting(summary: Summary) -> str:
    settings, rule, count = summary.document.settings, summary.rule, len(summary.names)
    if not summary.classifier.has_posteriors:
        return _LM
    priors = ", ".join(map(repr, summary.classifier.priors.tolist()))
    costs = 1 - np.eye(count) if rule.costs is None else rule.costs
    deciding = _DECIDING.format(costs=", ".join(map(repr, costs.ravel().tolist())), reject=float(rule.reject))
    if not summary.gaussians:
        return (_GLM if count == 2 else _MULTINOM) + _REWEIGHTING.format(priors=priors) + deciding
    fitting = _MASS.format(
        function="lda" if settings.stop == "LDA" else "qda",
        method="moment" if settings.divisor == "unbiased" else "mle",
        tolerance=_tolerance(summary) if settings.stop == "LDA" else "",
        priors=priors,
    )
    return fitting + deciding


def _obstacle(summary: Summary) -> str | None:
    estimate, classifier, settings = summary.estimate, summary.classifier, summary.document.settings
    if settings.stop not in ("LDA", "QDA") and not isinstance(classifier, LinearClassifier):
        return (
            "The R script fits plain LDA and QDA (with MASS), logistic regression and least squares, "
            f"and this model is {settings.title}."
        )
    if len(summary.names) < 2:
        return "R needs two classes."
    if isinstance(classifier, LogisticRegression) and classifier.separated:
        return "R cannot fit this model: the classes are separated, so it has a ridge."
    if summary.gaussians and not estimate.is_well_posed:
        return "R's MASS cannot fit this model: it is regularised, as a class has too little spread."
    if min(estimate.span.rank, estimate.count - 1) < summary.document.dimension:
        return "R cannot fit the same model to data with a constant or duplicated column, or too few rows."
    if settings.stop == "LDA" and estimate.fisher is None:
        return "R's MASS cannot fit LDA to classes whose means are equal."
    return None


def _tolerance(summary: Summary) -> str:
    """Write lda()'s `tol` where it is needed: MASS takes a smaller spread for none, whatever the units."""
    covariance = summary.estimate.pooled.gaussian.covariance
    deviations = np.sqrt(np.diag(covariance))
    thinnest = np.sqrt(abs(np.linalg.eigvalsh(covariance / deviations / deviations[:, None])[0]))
    needed = min(deviations.min(), thinnest) / 10
    return f", tol = {needed:.0e}" if needed < _MASS_TOLERANCE else ""


def _strings(texts: Sequence[str]) -> str:
    """Write R strings in ASCII, which R reads alike in every locale. They cannot hold a NUL."""

    def escaped(character: str) -> str:
        if character in '"\\':
            return "\\" + character
        return character if " " <= character <= "~" else f"\\U{{{ord(character) or 0xFFFD:04x}}}"

    return ", ".join('"' + "".join(map(escaped, text)) + '"' for text in texts)
