import io
from types import SimpleNamespace

import numpy as np
import openpyxl
from scipy.io import savemat

from gdaviz.files.tables import (
    ReadOptions,
    build_document,
    choose_roles,
    match_schema,
    parse_table,
    read_table,
)
from gdaviz.model.data.preparation import notes_of as notes_on
from gdaviz.model.data.preparation import points_of
from gdaviz.model.describing.provenance import data_notes


def flattened(points, **more):
    return SimpleNamespace(
        values=points.values, labels=points.labels, held_out=points.held_out, rows=points.rows, **more
    )


def read_as(table, roles):
    """The document that a table opens as, with its points' arrays at hand."""
    document = build_document(table, roles)
    names = document.class_names if document.points.labels.max() >= 0 else ()
    notes = tuple(data_notes(document))
    return flattened(
        document.points, class_names=names, schema=document.schema, notes=notes, document=document
    )


def matched(table, schema, class_names, centre=None):
    """The same for further rows of a fitted model."""
    rows = match_schema(table, schema, {name: name for name in class_names}, centre)
    prepared = points_of(rows, schema, None, class_names)
    return flattened(
        prepared.points, class_names=prepared.levels, schema=schema, notes=tuple(notes_on(rows, prepared))
    )


def dataset(text, label=None, features=None, **options):
    table = parse_table(text, ReadOptions(**options))
    return read_as(table, choose_roles(table, label, features))


def table_of(folder, data, **options):
    path = folder / "data"
    path.write_bytes(data)
    return read_table(path, ReadOptions(**options))


def opened(folder, data, **options):
    table = table_of(folder, data, **options)
    return read_as(table, choose_roles(table))


def rows_of(data):
    """Each row's values, then its class or None."""
    names = [*data.class_names, None]
    return [[*values, names[label]] for values, label in zip(data.values.tolist(), data.labels, strict=True)]


def rows_in(document):
    return rows_of(flattened(document.points, class_names=document.class_names))


def notes_of(data):
    return " ".join(data.notes)


def csv_of(header, rows):
    return "".join(
        ",".join(map(str, row)) + "\n" for row in ([header.split(",")] if header else []) + list(rows)
    )


def points(seed=0, sizes=(6, 6), width=2, digits=1):
    """A matrix for each class, under its name. The classes lie apart."""
    random = np.random.default_rng(seed)
    return {
        name: (random.normal(size=(size, width)) + 10 + 3 * place).round(digits)
        for place, (name, size) in enumerate(zip(("ash", "elm", "oak", "yew"), sizes, strict=False))
    }


def labelled(classes):
    return [[*row, name] for name, matrix in classes.items() for row in matrix.tolist()]


def mat(version="5", **variables):
    file = io.BytesIO()
    savemat(file, variables, format=version)
    return file.getvalue()


def workbook(merge=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    book.save(file)
    return file.getvalue()
