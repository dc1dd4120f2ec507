"""Reads the data files of SPSS, Stata and SAS, with their value labels and missing marks."""

import io
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from gdaviz.files.tables.content.cells import clean
from gdaviz.files.tables.content.columns import as_categories, cell_text, column_of_array, table_of_columns
from gdaviz.files.tables.content.table import Ambiguity, Column, ReadOptions, check_size
from gdaviz.files.tables.formats.isolation import damage_reported
from gdaviz.files.tables.grids.sheet import Book, book_of
from gdaviz.files.tables.judging.profiles import Profile
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.wording import quoted

# Each format's first bytes, with its program and pyreadstat's reader.
PROGRAMS = {
    rb"\$FL[23]@": ("SPSS", "read_sav"),
    rb".{0,200}ASCII SPSS PORT FILE.{200,450}S\s*P\s*S\s*S\s*P\s*O\s*R\s*T": ("SPSS", "read_por"),
    rb"<stata_dta>|[f-s][\x01\x02]\x01[\0-\x1f]": ("Stata", "read_dta"),
    rb"\0{12}\xc2\xea\x81\x60": ("SAS", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("SAS", "read_xport"),
}
_DATE_FORMAT = re.compile(r"%-?(t[cCdwmqh]|d)|[AEJS]?DATE|DTIME|YYMMDD|DDMMYY|MMDDYY")
_DEGREE = re.compile(
    r"agree|satisf|likely|important|never|rarely|often|always|sometimes|very|somewhat|strongly|slightly"
    r"|not at all|moderate|poor|fair|good|excellent|\blow|high|stimme|d'accord",
    re.IGNORECASE,
)
_FEW = 10  # values; SPSS also calls any column of under 24 whole numbers nominal, unless it is told otherwise


def read_statistics(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Book:
    import pyreadstat

    program, reader = next(kind for start, kind in PROGRAMS.items() if re.match(start, data, re.DOTALL))
    encoding, ambiguity = None if reader == "read_por" else options.encoding, None
    damage = f"{quoted(name)} is a file of {program} that is damaged, or of a kind that cannot be read."
    with damage_reported(damage):
        try:
            cells, about = _read(getattr(pyreadstat, reader), data, encoding)
        except (pyreadstat.ReadstatError, UnicodeError):
            cells, about = _read(getattr(pyreadstat, reader), data, "latin-1")
            named, encoding = encoding or "that the file names", "latin-1"
            message = f"Some text in {quoted(name)} is not in the encoding {named}."
            ambiguity = Ambiguity(message, "Name another with --encoding.", answer=("--encoding", encoding))
    progress(0.5)
    table = table_of_columns(name, [_column(key, cells.pop(key), about) for key in list(cells)])
    formats = (about.original_variable_types.get(key) or "" for key in about.column_names)
    dates = frozenset(at for at, each in enumerate(formats) if _DATE_FORMAT.match(each))
    shown = None if reader == "read_por" else encoding or (about.file_encoding or "utf-8").lower()
    table = table.with_options(encoding=shown).with_ambiguity(ambiguity)
    return book_of(table.setting_aside(dates))


def _read(read: Callable[..., Any], data: bytes, encoding: str | None) -> Any:
    """Return the cells and what the file says of them. Dates past the year 9999 make all dates numbers."""
    given = {"output_format": "dict", "encoding": encoding and encoding.replace("latin-1", "latin1")}
    given = {key: value for key, value in given.items() if value}
    _, about = read(io.BytesIO(data), metadataonly=True, **given)
    check_size(about.number_rows or 0, about.number_columns)
    try:
        return read(io.BytesIO(data), **given)
    except OverflowError:
        return read(io.BytesIO(data), disable_datetime_conversion=True, **given)


def with_value_labels(column: Column, labels: dict[Any, str], is_scale: bool) -> Column:
    """Put a column's labels in place of its codes. Codes that share a label stay apart.

    If every value has one, the column holds categories, unless it is a scale such as "agree" to "disagree".
    Otherwise it keeps its numbers, and the labels serve only as names of classes.
    """
    texts = {cell_text(key): clean(text) for key, text in labels.items()}
    uses = Counter(texts.values())
    names = {key: text if uses[text] == 1 else f"{text} ({key})" for key, text in texts.items() if text}
    named = as_categories(column, names)
    degrees = sum(bool(_DEGREE.search(text)) for text in uses)
    is_scale = is_scale or (len(names) > 2 and 2 * degrees >= len(uses))
    if not column.is_numeric or (not is_scale and set(named.words) <= set(names.values())):
        return named
    if set(named.words).isdisjoint(names.values()):
        return column
    meanings = tuple((float(key), text) for key, text in labels.items() if not isinstance(key, str))
    return replace(named, numbers=column.numbers, value_labels=meanings)


def _column(key: str | None, cells: list[Any], about: Any) -> Column:
    is_numeric = all(cell is None or isinstance(cell, int | float) for cell in cells)
    column = column_of_array(key or "", np.array(cells, float if is_numeric else object))
    levels, measure = Profile(0, column).levels, about.variable_measure.get(key)
    if labels := about.variable_value_labels.get(key):
        # The items of a questionnaire share their answers.
        is_shared = len(labels) > 3 and list(about.variable_value_labels.values()).count(labels) > 2
        is_ordered = measure == "ordinal" or (measure == "scale" and levels >= 5)
        column = with_value_labels(column, labels, is_ordered or (is_shared and measure != "nominal"))
    elif measure == "nominal" and is_numeric and levels <= min(_FEW, len(cells) / 4):
        column = as_categories(column)
    return replace(column, description=about.column_names_to_labels.get(key) or "")
