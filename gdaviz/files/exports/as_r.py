"""An R script that holds the data, and fits the same model again."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdaviz.files.exports.cells import lines, number_cells
from gdaviz.files.exports.summary import Summary
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.matrices import dense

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

_POSTERIORS = """
prior <- c({priors})
score <- t(t(score) + log(prior))
posterior <- prop.table(exp(score - apply(score, 1, max)), 1)
"""

_LARGEST_SCORE = """
# The largest score wins, and a tie goes to the earlier class.
predicted <- factor(fitted_classes[max.col(score, ties.method = "first")], levels = classes)
"""

_DECIDING = """
# The cost of saying the column's class when the row's is true. The least expected cost wins,
# and a tie goes to the earlier class. A point gets none if every class risks more than `reject_cost`.
costs <- matrix(c({costs}), ncol = length(fitted_classes), byrow = TRUE)
reject_cost <- {reject_cost}
risk <- posterior %*% costs
predicted <- factor(fitted_classes[max.col(-risk, ties.method = "first")], levels = classes)
predicted[apply(risk, 1, min) > reject_cost] <- NA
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
    try:
        fitting = _fitting(summary)
    except InputError as error:
        raise InputError(f"{error} A Python script can hold any model.", "Use -o model.py.") from error
    document, shown = summary.document, summary.document.shown_classes
    yield _HEAD.format(
        title=document.settings.title,
        features=_strings(document.features),
        classes=_strings([document.classes[index].name for index in shown]),
    ).encode()
    for block in document.points.blocks:
        numbers = np.searchsorted(shown, block.labels, "right")
        yield lines([number_cells(block.values), number_cells(np.column_stack([numbers, block.held_out]))])
    yield (_COLUMNS + fitting + _TABLES).encode()


def _fitting(summary: Summary) -> str:
    """Write the fit and the decisions. Raises InputError, with the reason, if R cannot repeat them."""
    rule, classifier, estimate = summary.rule, summary.classifier, summary.estimate
    if len(summary.names) < 2:
        raise InputError("R needs two classes.")
    priors = ", ".join(map(repr, classifier.priors.tolist()))
    if summary.fit.settings.stop in ("lda", "qda"):
        fitting = _with_mass(summary, priors)
    elif classifier.has_posteriors:
        fitting = classifier.r_script() + _POSTERIORS.format(priors=priors)
    else:
        fitting = classifier.r_script()
    if min(estimate.span.rank, estimate.count - 1) < summary.document.dimension:
        raise InputError(
            "R cannot fit the same model to data with a constant or duplicated column, or too few rows."
        )
    if not classifier.has_posteriors:
        return fitting + _LARGEST_SCORE
    costs = 1 - np.eye(len(summary.names)) if rule.costs is None else rule.costs
    return fitting + _DECIDING.format(
        costs=", ".join(map(repr, costs.ravel().tolist())),
        reject_cost="Inf" if rule.reject_cost is None else repr(float(rule.reject_cost)),
    )


def _with_mass(summary: Summary, priors: str) -> str:
    settings, is_lda = summary.fit.settings, summary.fit.settings.stop == "lda"
    if not summary.estimate.is_well_posed:
        raise InputError(
            "R's MASS cannot fit this model: it is regularised, as a class has too little spread."
        )
    if is_lda and summary.estimate.fisher is None:
        raise InputError("R's MASS cannot fit LDA to classes whose means are equal.")
    return _MASS.format(
        function=settings.stop,
        method="moment" if settings.divisor == "unbiased" else "mle",
        tolerance=_tolerance(summary) if is_lda else "",
        priors=priors,
    )


def _tolerance(summary: Summary) -> str:
    """Write lda()'s `tol` where it is needed: MASS takes a smaller spread for none, whatever the units."""
    covariance = dense(summary.estimate.pooled.gaussian.covariance)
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
