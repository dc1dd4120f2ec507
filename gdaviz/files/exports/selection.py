"""Some of the points, as the tab-separated text that spreadsheets paste."""

from gdaviz.files.exports.cells import name_cells, number_cells, text_cell
from gdaviz.model.arrays import Ints
from gdaviz.model.document import Document


def selection_table(document: Document, indices: Ints) -> str:
    rows = document.points.take(indices)
    labels = name_cells([each.name for each in document.classes], rows.labels)
    lines = [b"\t".join(map(text_cell, (*document.features, document.label)))]
    for numbers, label in zip(number_cells(rows.values), labels, strict=True):
        lines.append(numbers.replace(b",", b"\t") + b"\t" + label)
    return (b"\n".join(lines) + b"\n").decode()
