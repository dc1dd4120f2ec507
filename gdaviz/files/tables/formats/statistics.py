"""Reads the data files of SPSS, Stata and SAS, with their value labels and missing marks."""

import io
import re
from dataclasses import replace
from typing import Any

import numpy as np

from gdaviz.files.tables.cells import clean
from gdaviz.files.tables.columns import as_categories, column_of_array, table_of_columns
from gdaviz.files.tables.formats.isolation import damage_reported
from gdaviz.files.tables.profiles import Profile
from gdaviz.files.tables.sheet import Book, book_of
from gdaviz.files.tables.table import Column, ReadOptions, check_size
from gdaviz.model.cache import Progress
from gdaviz.model.data.variables import number_text
from gdaviz.model.wording import quoted

# Each format's first bytes, with its program and pyreadstat's reader.
_FORMATS = {
    rb"\$FL[23]@": ("SPSS", "read_sav"),
    rb".{0,200}ASCII SPSS PORT FILE.{200,450}S\s*P\s*S\s*S\s*P\s*O\s*R\s*T": ("SPSS", "read_por"),
    rb"<stata_dta>|[f-s][\x01\x02]\x01[\0-\x1f]": ("Stata", "read_dta"),
    rb"\0{12}\xc2\xea\x81\x60": ("SAS", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("SAS", "read_xport"),
}
_FEW = 10  # values; SPSS also calls any column of under 24 whole numbers nominal, unless it is told otherwise


def statistics_format(data: bytes) -> tuple[str, str] | None:
    return next((kind for start, kind in _FORMATS.items() if re.match(start, data, re.DOTALL)), None)


def read_statistics(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Book:
    import pyreadstat

    program, reader = statistics_format(data) or ("", "")
    read = getattr(pyreadstat, reader)
    given = {"encoding": options.encoding} if options.encoding and reader != "read_por" else {}
    with damage_reported(
        f"{quoted(name)} is a file of {program} that is damaged, or of a kind that cannot be read."
    ):
        _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict", **given)
        check_size(about.number_rows or 0, about.number_columns)
        cells, about = read(io.BytesIO(data), output_format="dict", **given)
    progress(0.5)
    columns = [
        _column(
            key or "",
            cells.pop(key),
            about.variable_value_labels.get(key, {}),
            about.variable_measure.get(key),
        )
        for key in list(cells)
    ]
    return book_of(table_of_columns(name, columns))


def with_value_labels(column: Column, labels: dict[Any, str], is_scale: bool) -> Column:
    """Put a column's labels in place of its codes.

    If every value has one, the column holds categories, unless it is a scale such as "agree" to "disagree".
    Otherwise it keeps its numbers, and the labels serve only as names of classes.
    """
    names = {
        key if isinstance(key, str) else number_text(float(key)): clean(text) for key, text in labels.items()
    }
    named = as_categories(column, {key: text for key, text in names.items() if text})
    if not column.is_numeric or (not is_scale and set(named.words) <= set(names.values())):
        return named
    if set(named.words).isdisjoint(names.values()):
        return column
    return replace(named, numbers=column.numbers)


def _column(name: str, cells: list[Any], labels: dict[Any, str], measure: str | None) -> Column:
    is_numeric = all(cell is None or isinstance(cell, int | float) for cell in cells)
    column = column_of_array(name, np.array(cells, float if is_numeric else object))
    levels = Profile(0, column).levels
    if labels:
        return with_value_labels(column, labels, measure == "ordinal" or (measure == "scale" and levels >= 5))
    if measure == "nominal" and is_numeric and levels <= min(_FEW, len(cells) / 4):
        return as_categories(column)
    return column
