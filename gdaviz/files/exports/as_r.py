"""An R script that holds the data, and fits the same model with MASS."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdaviz.files.exports.cells import lines, number_cells
from gdaviz.files.exports.summary import Summary
from gdaviz.model.errors import InputError

_HEAD = """\
# {title} as gdaviz fitted it, fitted again with MASS.
library(MASS)

features <- c({features})
classes <- c({classes})

# A line for each point: its features, its class's number (0 for none), and 1 for a test row.
rows <- matrix(scan(sep = ",", quiet = TRUE, text = "
"""

_TAIL = """\
"), ncol = length(features) + 2, byrow = TRUE)
x <- rows[, seq_along(features), drop = FALSE]
colnames(x) <- features
y <- factor(rows[, length(features) + 1], levels = seq_along(classes), labels = classes)
test <- rows[, length(features) + 2] == 1
training <- !test & !is.na(y)

fit <- {function}(x[training, , drop = FALSE], droplevels(y[training]), method = "{method}"{tolerance})
print(fit)

# The priors come in only here: given to lda(), they would also turn its axes.
prior <- c({priors})
posterior <- predict(fit, x, prior = prior)$posterior

# The first of two classes needs these odds to win. A tie goes to the earlier class.
threshold <- {threshold!r}
weighed <- posterior
weighed[, 1] <- weighed[, 1] / threshold
predicted <- factor(fit$lev[max.col(weighed, ties.method = "first")], levels = classes)

cat("\\nTraining rows:\\n")
print(table(true = y[training], predicted = predicted[training]))
if (any(test)) {{
  cat("\\nTest rows:\\n")
  print(table(true = y[test], predicted = predicted[test]))
}}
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
    yield _TAIL.format(
        function="lda" if settings.stop == "LDA" else "qda",
        method="moment" if settings.divisor == "unbiased" else "mle",
        tolerance=_tolerance(summary) if settings.stop == "LDA" else "",
        priors=", ".join(map(repr, summary.classifier.priors.tolist())),
        threshold=float(summary.rule.threshold),
    ).encode()


def _obstacle(summary: Summary) -> str | None:
    estimate = summary.estimate
    if summary.document.settings.stop not in ("LDA", "QDA"):
        return f"R's MASS fits only plain LDA and QDA, and this model is {summary.document.settings.title}."
    if len(summary.names) < 2:
        return "R's MASS needs two classes."
    if not estimate.is_well_posed:
        return "R's MASS cannot fit this model: it is regularised, as a class has too little spread."
    if estimate.span.rank < summary.document.dimension:
        return "R's MASS cannot fit data with a constant or duplicated column."
    if summary.document.settings.stop == "LDA" and estimate.fisher is None:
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
