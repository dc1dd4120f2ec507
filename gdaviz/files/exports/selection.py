"""Some of the points, as the tab-separated text that spreadsheets paste."""

from gdaviz.files.exports.cells import name_cells, number_cells, text_cell
from gdaviz.model.arrays import Ints
from gdaviz.model.document import Document


def selection_table(document: Document, indices: Ints) -> str:
    rows = document.points.take(indices)
    names = [*document.features, document.label]
    columns = [
        [numbers.replace(b",", b"\t") for numbers in number_cells(rows.values)],
        name_cells([each.name for each in document.classes], rows.labels),
    ]
    if rows.has_test:
        names.append("set")
        columns.append(name_cells(("training", "test"), rows.held_out.astype(int)))
    lines = [map(text_cell, names), *zip(*columns, strict=True)]
    return b"".join(b"\t".join(cells) + b"\n" for cells in lines).decode()
