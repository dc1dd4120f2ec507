"""Reads xlsx, xlsb, xls and ods workbooks."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from gdaviz.files.tables.content.cells import decimal_marks, is_number
from gdaviz.files.tables.content.table import ReadOptions, Table, check_cells, check_size
from gdaviz.files.tables.formats.isolation import damage_reported
from gdaviz.files.tables.formats.workbook_sizes import FAR_COLUMNS, FAR_ROWS, within_limits
from gdaviz.files.tables.grids.grid import read_rows
from gdaviz.files.tables.grids.header import Row
from gdaviz.files.tables.grids.sheet import Book, Sheet
from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import plural, quoted
from gdaviz.model.data.variables import number_text

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

Values = list[list[object]]
_PLENTY_OF_NUMBERS = 40
_MOST_STRAYS = 10


def read_workbook(name: str, data: bytes, given: ReadOptions, progress: Progress) -> Book:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _faults_reported(name):
        book = CalamineWorkbook.from_filelike(io.BytesIO(within_limits(name, data)))
    options = ReadOptions(header=given.header, decimal=given.decimal)

    def sheet_of(title: str, is_hidden: bool) -> Sheet:
        @cache
        def load() -> tuple[Values, int]:
            progress(0)
            with _faults_reported(name):
                return _without_strays(_values(book, title))

        def rows() -> Iterator[Row]:
            values = load()[0]
            for at, row in enumerate(values):
                if at % 1000 == 0:
                    progress(at / len(values))
                yield [_text(value) for value in row]

        def table() -> Table:
            values, strays = load()
            if not values:
                raise InputError(
                    f"The sheet {quoted(title)} has no rows of data.", "Choose another with --sheet."
                )
            check_size(len(values) - 1, len(values[0]))
            read = read_rows(name, rows, options)
            note = f"Ignored {plural(strays, 'stray cell')} far from the table."
            return replace(read, notes=(*read.notes, note)) if strays else read

        return Sheet(name, title, options, table, rows, lambda: sum(map(len, load()[0])), is_hidden=is_hidden)

    sheets = [
        sheet_of(sheet.name, sheet.visible != SheetVisibleEnum.Visible)
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]
    if not sheets:
        raise InputError(f"{quoted(name)} has no sheet with data.")
    titles = [sheet.title for sheet in sheets]
    if given.sheet is None:
        sheets.insert(0, sheets.pop(_first_with_data(sheets)))
    return Book(sheets, "sheet", titles)


@contextmanager
def _faults_reported(name: str) -> Iterator[None]:
    """Tell the library's own limit on the cells of a sheet from damage."""
    causes = "It may be damaged, locked with a password, or another kind of Office document."
    with damage_reported(f"{quoted(name)} cannot be read as a spreadsheet. {causes}"):
        try:
            yield
        except Exception as error:
            if asked := re.search(r"limit exceeded \((\d+) cells", str(error)):
                check_cells(int(asked[1]))
            raise


def _first_with_data(sheets: list[Sheet]) -> int:
    """Return the place of the first visible sheet with more numbers than the few of a cover page."""
    counts = []
    for sheet in sheets:
        counts.append(-1 if sheet.is_hidden else sum(is_number(cell) for row in sheet.top for cell in row))
        if counts[-1] >= _PLENTY_OF_NUMBERS:
            break
    return next((at for at, count in enumerate(counts) if 4 * count >= max(counts)), 0)


def _values(book: CalamineWorkbook, title: str) -> Values:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # in ods
        sheet, merged = book.get_sheet_by_name(title, load_merged_cells=False), []
    values: Values = [*sheet.to_python()]  # type: ignore[list-item]
    top, left = sheet.start or (0, 0)
    # A class is often written once, in a cell merged down its rows.
    for (first, column), (last, _) in merged:
        if top <= first < top + len(values) and left <= column < left + sheet.width:
            value = values[first - top][column - left]
            for row in values[first - top + 1 : last - top + 1]:
                row[column - left] = value if any(cell != "" for cell in row) else ""
    return values


def _without_strays(values: Values) -> tuple[Values, int]:
    """Cut off the few cells that lie far from all the others, and count them."""
    counts = [len(row) - row.count("") for row in values]
    if not values or 2 * sum(counts) > len(values) * len(values[0]):
        return values, 0
    filled = np.flatnonzero(counts).tolist()
    cells = np.array([(row, at) for row in filled for at, value in enumerate(values[row]) if value != ""])
    if not len(cells):
        return [], 0
    (top, bottom), (left, right) = _main_span(cells[:, 0], FAR_ROWS), _main_span(cells[:, 1], FAR_COLUMNS)
    rows, columns = cells.T
    is_beside = (columns < left) | (columns > right)
    is_alone = np.bincount(rows, ~is_beside)[rows] == 1  # several in a row may be a point
    is_stray = is_beside | (is_alone & ((rows < top) | (rows > bottom)))
    if is_stray.all() or not is_stray.any():
        return values, 0
    (top, left), (bottom, right) = cells[~is_stray].min(axis=0), cells[~is_stray].max(axis=0)
    return [row[left : right + 1] for row in values[top : bottom + 1]], int(is_stray.sum())


def _main_span(places: Ints, gap: int) -> tuple[int, int]:
    """Return the first and last place, leaving out a few at either end that a wide gap sets apart."""
    places = np.sort(places)
    most = min(_MOST_STRAYS, len(places) // 4)
    ends = (np.flatnonzero(np.diff(places) > gap) + 1).tolist()
    first = max((end for end in ends if end <= most), default=0)
    last = min((end for end in ends if len(places) - end <= most), default=len(places))
    return int(places[first]), int(places[last - 1])


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        text = number_text(value)
        # A stored 1.234 must not be taken for thousands.
        return text + "0e0" if text[-4:-3] == "." and len(decimal_marks(text)) > 1 else text
    return str(value)
