"""The parameters as one long table: a line for each number, which a spreadsheet can filter or pivot."""

import math
from collections.abc import Iterator, Sequence

from gdaviz.files.exports.cells import encoding_mark, plain_names, text_cell, text_line
from gdaviz.files.exports.summary import Summary
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.matrices import dense

_IN_ASCII = str.maketrans(dict(zip("“”’×−–₁₂", '""\'x--12', strict=True)) | {"…": "..."})


def render(summary: Summary) -> Iterator[bytes]:
    summary.check_has_parameters()
    summary.check_size()
    estimate, features = summary.estimate, plain_names(summary.document.features)
    original = plain_names(summary.document.schema.features)
    notes = [note.translate(_IN_ASCII) for note in summary.notes]
    yield encoding_mark([*features, *original, *summary.names, *notes])
    yield text_line(["parameter", "class", "versus", "row", "column", "value"])
    for name, value in summary.settings.items():
        if name != "costs" and value is not None:
            yield _single(name, value)
    if summary.rule.costs is not None:
        yield from _matrix("cost", summary.rule.costs, summary.names, summary.names)
    for place, (name, moments) in enumerate(zip(summary.names, estimate.moments, strict=True)):
        yield _single("count", moments.count, name)
        yield _single("prior", summary.classifier.priors[place], name)
        for gaussian in summary.gaussians[place : place + 1]:
            yield _single("regularised", estimate.regularised[place], name)
            yield from _matrix("mean", gaussian.mean[:, None], features, [""], name)
            if summary.is_wide:
                yield from _matrix("variance", gaussian.covariance.diagonal()[:, None], features, [""], name)
            else:
                yield from _matrix("covariance", dense(gaussian.covariance), features, features, name)
    for table in summary.parameters.tables:
        for title, column in table.columns.items():
            yield from _matrix(
                title, column[:, None], plain_names(table.rows), [""], table.name, table.versus
            )
    for name, figure in summary.parameters.figures.items():
        yield _single(name, figure)
    for a, b, boundary in summary.boundaries():
        if not summary.is_wide:
            yield from _matrix("W", dense(boundary.W), features, features, a, b)
        yield from _matrix("w", boundary.w[:, None], features, [""], a, b)
        yield _single("w0", boundary.w0 if math.isfinite(boundary.w0) else "", a, b)
    if fisher := estimate.fisher:
        numbers = [str(place + 1) for place in range(len(fisher.eigenvalues))]
        yield from _matrix("fisher axis", fisher.axes, features, numbers)
        yield from _matrix("eigenvalue", fisher.eigenvalues[None], [""], numbers)
        yield from _matrix("proportion", fisher.proportions[None], [""], numbers)
        yield _single("phi", fisher.phi)
    if reduction := summary.document.reduction:
        yield from _matrix("reduction centre", reduction.centre[:, None], original, [""])
        yield from _matrix("reduction axis", reduction.axes, original, features)
    if summary.low_ranks:
        yield _single(
            "note", "The covariances and W are too large to list. JSON holds the covariances as factors."
        )
    for note in notes:
        yield _single("note", note)


def _single(parameter: str, value: object, name: str = "", versus: str = "") -> bytes:
    return text_line(
        [parameter, name, versus, "", "", str(value).lower() if isinstance(value, bool) else str(value)]
    )


def _matrix(
    parameter: str,
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    name: str = "",
    versus: str = "",
) -> Iterator[bytes]:
    cells = [text_cell(column) for column in columns]
    for row, numbers in zip(rows, values.tolist(), strict=True):
        start = b",".join(map(text_cell, (parameter, name, versus, row)))
        pairs = zip(cells, numbers, strict=True)
        yield b"".join(b"%b,%b,%r\n" % (start, *pair) for pair in pairs).replace(b",nan\n", b",\n")
