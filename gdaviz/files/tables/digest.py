"""Says in one line what was read: the rows, the label, the features, and what was left out."""

from dataclasses import dataclass

import numpy as np

from gdaviz.files.tables.bookkeeping import marks_test_rows
from gdaviz.files.tables.roles import Roles
from gdaviz.files.tables.table import LAYOUTS, Table
from gdaviz.files.tables.wording import joined, listed, quoted
from gdaviz.model.data.dataset import UNLABELLED, Dataset
from gdaviz.model.document import Document
from gdaviz.model.provenance import preparation
from gdaviz.model.remarks import plural


@dataclass(frozen=True)
class Digest:
    warning: str  # what must not be missed; mostly empty
    lines: tuple[str, ...]  # the same facts, each line shorter than the one before
    details: str


def digest_of(table: Table, roles: Roles, dataset: Dataset) -> Digest:
    warnings = []
    if lost := dataset.lost_classes:
        warnings.append(f"Lost the {'class' if len(lost) == 1 else 'classes'} {listed(lost, 3)}")
    if table.is_encoding_unsure:
        warnings.append(f"Encoding guessed: {table.options.encoding}")
    held_out = int(np.count_nonzero(dataset.held_out))
    unused = [
        column.name
        for at, column in enumerate(table.columns)
        if at != roles.label and at not in roles.features and (column.named or not column.is_empty)
        if not (held_out and marks_test_rows(column))
    ]
    unused += table.dropped
    features = [source.name for source in dataset.schema.columns]
    extras = [(held_out, "for testing"), (int(np.count_nonzero(dataset.labels == UNLABELLED)), "unlabelled")]
    rows = ", ".join(
        [plural(len(dataset.rows), "row"), *(f"{count:,} {what}" for count, what in extras if count)]
    )
    lost_rows = [plural(count, "row")] if (count := dataset.last_row - len(dataset.rows)) else []
    label = f"label {quoted(dataset.schema.label.name)}" if dataset.schema.label else "no label"
    layout = (table.options.layout or "rows").partition(":")[0]
    origin = [f"From {quoted(table.options.sheet)}"] if table.options.sheet and len(table.sheets) > 1 else []
    origin += [LAYOUTS[layout]] * (layout != "rows")

    def line(most_features: int, most_unused: int, with_origin: bool = True) -> str:
        named = f"{'feature' if len(features) == 1 else 'features'} {listed(features, most_features)}"
        columns = [*map(quoted, unused)] if len(unused) <= most_unused else [plural(len(unused), "column")]
        left_out = joined(columns + lost_rows, len(columns + lost_rows))
        parts = [
            *origin * with_origin,
            rows,
            label,
            named if len(features) <= most_features else plural(len(features), "feature"),
            f"left out {left_out}" if left_out else "nothing left out",
        ]
        return "  ·  ".join(parts)

    classes = f"{len(dataset.class_names)} {'class' if len(dataset.class_names) == 1 else 'classes'}"
    details = [
        f"{table.name}: {rows}; {label}, with {classes}.",
        f"Features: {listed(features, 40)}.",
        *dataset.notes[:20],
    ]
    lines = (line(8, 4), line(0, 4), line(0, 0), line(0, 0, with_origin=False))
    return Digest("  ·  ".join(warnings), lines, "\n".join(details))


def prepared_digest(document: Document) -> Digest:
    """Say the same of a table whose columns or rows have been chosen since it was read."""
    features, test = (
        [each.name for each in document.schema.columns],
        int(np.count_nonzero(document.points.held_out)),
    )
    left_out = int(np.count_nonzero(document.table.left_out)) if document.table else 0
    rows = plural(len(document.points), "row") + f", {test:,} for testing" * bool(test)
    label = f"label {quoted(document.label)}" if document.schema.label else "no label"
    lines = tuple(
        "  ·  ".join(
            [rows, label, named, f"left out {plural(left_out, 'row')}" if left_out else "no row left out"]
        )
        for named in (
            f"feature{'s' * (len(features) > 1)} {listed(features)}",
            plural(len(features), "feature"),
        )
    )
    return Digest("", lines, "\n".join([preparation(document), *document.notes[:20]]))
