"""Reads xlsx, xls and ods workbooks."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from gdaviz.files.tables.cells import decimal_marks, is_number, number_text
from gdaviz.files.tables.grid import Grid
from gdaviz.files.tables.header import Row, find_header, is_blank
from gdaviz.files.tables.table import ReadOptions, Table, check_size
from gdaviz.files.tables.wording import listed, quoted
from gdaviz.model.cache import Progress
from gdaviz.model.errors import InputError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_BLOCK_CELLS = 20_000
_PLENTY_OF_NUMBERS = 60


def read_workbook(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Table:
    from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

    with _damage_reported(name):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    found: list[tuple[int, CalamineSheet]] = []
    for title in visible if options.sheet is None else [find_sheet(options.sheet, names)]:
        progress(0)
        with _damage_reported(name):
            try:
                sheet = book.get_sheet_by_name(title, load_merged_cells=True)
            except MergedCellsNotSupported:  # in ods
                sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            top = sheet.to_python(nrows=100)
        found.append((sum(is_number(_text(value).strip()) for row in top for value in row), sheet))
        if found[-1][0] >= _PLENTY_OF_NUMBERS:
            break
    if not found:
        raise InputError(f"{quoted(name)} has no sheet with data.")
    # The first sheet with numbers, unless it has only the few of a cover page.
    most = max(numbers for numbers, _ in found)
    sheet = next(sheet for numbers, sheet in found if 4 * numbers >= most)
    table = _read_sheet(name, sheet, ReadOptions(sheet.name, options.header, None, options.decimal), progress)
    notes = table.notes
    if options.sheet is None and len(names) > 1:
        notes = (f"Read the sheet {quoted(sheet.name)}, of {listed(names)}.", *notes)
    return replace(table, sheets=names, notes=notes)


def find_sheet(wanted: str, names: Sequence[str]) -> str:
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    by_name = {name.strip().casefold(): name for name in names}
    if found := wanted if wanted in names else (by_position | by_name).get(wanted.strip().casefold()):
        return found
    raise InputError(
        f"There is no sheet {quoted(wanted)}; there is {listed(names)}.", "Choose one with --sheet."
    )


def _read_sheet(name: str, sheet: CalamineSheet, options: ReadOptions, progress: Progress) -> Table:
    check_size(sheet.height - 1, sheet.width)
    grid = None
    for done, rows in _blocks(name, sheet):
        progress(done)
        if grid:
            grid.add_rows(rows)
        elif not all(map(is_blank, rows)):
            grid = Grid(find_header(rows, options), options)
            grid.add_rows(rows[grid.header.start :])
    if grid is None:
        raise InputError(
            f"The sheet {quoted(sheet.name)} has no rows of data.", "Choose another with --sheet."
        )
    return grid.finish(name)


def _blocks(name: str, sheet: CalamineSheet) -> Iterator[tuple[float, list[Row]]]:
    from python_calamine import MergedCellsNotLoaded, MergedCellsNotSupported

    with _damage_reported(name):
        values = sheet.to_python()
        top, left = sheet.start or (0, 0)
        merged = []
        with suppress(MergedCellsNotLoaded, MergedCellsNotSupported):
            merged = sheet.merged_cell_ranges or []
    # A class is often written once, in a cell merged down its rows.
    for (first, column), (last, _) in merged:
        if top <= first < top + len(values) and left <= column < left + sheet.width:
            value = values[first - top][column - left]
            for row in values[first - top + 1 : last - top + 1]:
                row[column - left] = value if any(cell != "" for cell in row) else ""
    step = max(100, _BLOCK_CELLS // max(1, sheet.width))
    for start in range(0, len(values), step):
        yield start / len(values), [[_text(value) for value in row] for row in values[start : start + step]]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        text = number_text(value)
        # A stored 1.234 must not be taken for thousands.
        return text + "0" if text[-4:-3] == "." and len(decimal_marks(text)) > 1 else text
    return str(value)


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # calamine raises many kinds
        raise InputError(
            f"{quoted(name)} cannot be read as a spreadsheet. It may be damaged, locked with a password, "
            "or an archive that must be unpacked first."
        ) from error
