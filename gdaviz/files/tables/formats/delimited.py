"""Reads delimited text, a block of lines at a time."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, zip_longest
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from gdaviz.files.tables.content.cells import is_number
from gdaviz.files.tables.content.decimals import with_decimal_mark
from gdaviz.files.tables.content.table import ReadOptions, Table, TooLarge, check_size
from gdaviz.files.tables.formats.ambiguities import find_ambiguity
from gdaviz.files.tables.formats.splitting import SPACES, Splitter, find_splitter
from gdaviz.files.tables.grids.grid import Grid
from gdaviz.files.tables.grids.header import Header, Row, find_header
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CELLS, MAX_COLUMNS
from gdaviz.model.basics.wording import quoted

_BLOCK = 1 << 18  # characters: a few milliseconds of work, so that other threads get their turn
_LONGEST_LINE = 100 * MAX_COLUMNS
_SPARE_LINES = 1000  # for titles and comments
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n?')
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


class DelimitedText:
    """A text that can be read from its start as often as needed."""

    def __init__(self, name: str, data: bytes, encoding: str, stored: int, progress: Progress) -> None:
        """`stored` is the file's size: cells that it spells out are no expansion."""
        self.name, self.data, self._encoding, self._progress = name, data, encoding, progress
        self._lines = data.count(b"\n") or data.count(b"\r")
        self._most_cells = max(MAX_CELLS, stored // 2)
        self._reached = 0
        self.delimiter: str | None = None  # as a first line such as sep=; names it
        check_size(self._lines - _SPARE_LINES, 0)
        _check_line(len(data) // (self._lines + 1) // 4)  # a character may take four bytes

    def start(self, size: int | None = None) -> tuple[list[str], TextIO]:
        """Return enough lines to see what kind of table this is, and the stream of the rest."""
        stream, filled = io.TextIOWrapper(io.BytesIO(self.data), self._encoding), 0
        lines: list[str] = []
        while filled < 20 and (block := self.block(stream, size or _BLOCK)):
            lines += block
            filled += len(list(islice(filter(str.strip, block), 20)))
        if lines:
            lines[0] = lines[0].lstrip("\ufeff") or "\n"
            if hint := _EXCEL_HINT.fullmatch(lines[0]):
                self.delimiter, lines[0] = hint[1], "\n"
        return lines, stream

    def block(self, stream: TextIO, size: int) -> list[str]:
        lines = stream.readlines(size)
        _check_line(len(lines[-1]) if lines else 0)
        self._reached = max(self._reached, stream.buffer.tell())  # a second look sets nothing back
        self._progress(self._reached / max(1, len(self.data)))
        return lines

    def table(
        self, header: Header, first: Iterable[Row], rest: TextIO, splitter: Splitter, options: ReadOptions
    ) -> Table:
        """Read the first rows, and then the rest. numpy parses the columns that have held only numbers."""
        check_size(self._lines - _SPARE_LINES, len(header.names) - 1, self._most_cells)
        grid = Grid(header, options, self._most_cells, self._lines + 1)
        grid.add_rows(list(islice(first, header.start, None)))
        usual = "." if splitter.delimiter == "," else grid.decimals.assumed.usual
        began_plain = [
            mark == usual and all(_DECIMAL.fullmatch(cell.replace(usual, ".")) for cell in cells)
            for mark, cells in zip(grid.decimals.assumed.by_column, grid.sample, strict=True)
        ]
        while lines := self.block(rest, min(max(_BLOCK, 5000 * grid.width), 12 * _BLOCK)):
            # A column that had a gap will have more, and numpy would lose the spelling of classes.
            is_plain = [
                began and not (builder.has_gaps or builder.keeps_spelling)
                for began, builder in zip(began_plain, grid.builders, strict=True)
            ]
            if not _add_clean_lines(grid, lines, is_plain, splitter, usual):
                grid.add_rows(split_rows(lines, rest, splitter))
        return grid.finish(self.name)


def delimited_sheet(text: DelimitedText, head: list[str], given: ReadOptions) -> Sheet:
    """Find how the first lines are cut into cells. The table is read when it is asked for."""
    splitter = find_splitter(head, given.delimiter or (text.delimiter and checked_delimiter(text.delimiter)))
    options = replace(given, delimiter=splitter.delimiter)

    def rows() -> Iterator[Row]:
        lines, rest = text.start(_BLOCK // 16)  # in small blocks, as often only the first rows are wanted
        while lines:
            yield from split_rows(lines, rest, splitter)
            lines = text.block(rest, _BLOCK // 16)

    def read(options: ReadOptions) -> Table:
        lines, rest = text.start()
        first = split_rows(lines, rest, splitter)
        table = text.table(find_header(first, options), first, rest, splitter, options)
        return table.with_ambiguity(find_ambiguity(table, head, given))

    table = partial(with_decimal_mark, read, options)
    return Sheet(text.name, "", options, table, rows, lambda: len(text.data) // 5)


def checked_delimiter(given: str) -> str:
    named = {"tab": "\t", "\\t": "\t", "space": SPACES, "spaces": SPACES, "comma": ",", "semicolon": ";"}
    delimiter = named.get(given.lower(), given)
    if len(delimiter) != 1 or delimiter in '"\r\n\0' or delimiter.isalnum():
        raise InputError(
            f"{quoted(given)} cannot be the delimiter.", "Give --delimiter one character, tab or space."
        )
    return delimiter


def split_rows(lines: list[str], rest: TextIO, splitter: Splitter) -> list[Row]:
    """Read on in `rest` only to finish a quoted cell."""
    taken = 0

    def source() -> Iterator[str]:
        nonlocal taken
        for line in lines:
            taken += 1
            # A quote in a comment opens nothing.
            yield line.replace('"', "") if line[0] in "#%" and line.count('"') % 2 else line
        for line in rest:
            taken += 1
            yield line

    rows, first = [], 0
    try:
        for row in splitter.rows(source()):
            if taken > first + 1 and _swallowed_rows(row, splitter):
                raise csv.Error
            rows.append(row)
            if (first := taken) >= len(lines):
                break
    except csv.Error:
        raise InputError(f"A quote is opened and not closed in the line {quoted(lines[first])}.") from None
    return rows


def _swallowed_rows(row: Row, splitter: Splitter) -> bool:
    """Say whether a cell of several lines holds what looks like a row of data."""
    inner = [line.split(splitter.delimiter) for cell in row for line in cell.split("\n")[1:]]
    return any(len(cells) >= max(2, len(row)) and any(is_number(c.strip()) for c in cells) for cells in inner)


def _check_line(length: int) -> None:
    if length > _LONGEST_LINE:
        raise TooLarge(f"A line is too long for a table of at most {MAX_COLUMNS:,} columns.")


def _add_clean_lines(
    grid: Grid, lines: list[str], is_plain: list[bool], splitter: Splitter, decimal: str
) -> bool:
    """Let numpy parse the block, several times faster. Decline if anything in it needs a second look."""
    text, spaced = "".join(lines), splitter.delimiter == SPACES
    if not (splitter.is_simple and any(is_plain)) or _needs_a_second_look(text, spaced):
        return False
    if decimal == ",":
        if "." in text or grid.decimals.is_silent:
            return False
        lines = [line.replace(",", ".") for line in lines]
    record = np.dtype([("", float if plain else object) for plain in is_plain])
    try:
        block = np.loadtxt(
            lines, record, None, None if spaced else splitter.delimiter, quotechar='"', ndmin=1
        )
    except ValueError:
        return False
    fields = [block[name].copy() for name in record.names or ()]
    tells_decimals = grid.decimals.is_silent and ("." in text or grid.decimals.ambiguous)
    are_finite = all(np.isfinite(field).all() for field in fields if field.dtype != object)
    if not are_finite or (len(block) != len(lines) and ('"' in text or tells_decimals)):
        return False
    if tells_decimals:
        rows = splitter.rows(lines[row] for row in _telling_rows(fields, grid.decimals.open_columns))
        grid.decimals.see(list(zip_longest(*rows, fillvalue="")) or [()] * grid.width)
    _add_fields(grid, fields, decimal)
    return True


def _needs_a_second_look(text: str, spaced: bool) -> bool:
    """Say whether text may hold comments, or quotes that numpy would read another way."""
    if '"' in text and (text.count('"') % 2 or (' "' in text and not spaced)):
        return True
    has_comment = "#" in text or "%" in text or ("/" in text and "//" in text)
    return has_comment or "\0" in text or text.isspace() or (spaced and "'" in text)


def _add_fields(grid: Grid, fields: list[NDArray[Any]], decimal: str) -> None:
    words = [field.tolist() if field.dtype == object else () for field in fields]
    if decimal == ",":
        words = [[word.replace(".", ",") for word in cells] for cells in words]
    grid.decimals.see(words)
    for builder, field, cells in zip(grid.builders, fields, words, strict=True):
        if cells:
            builder.add_cells(cells)
        else:
            builder.add_numbers(field)
    grid.count_rows(len(fields[0]))


def _telling_rows(fields: list[NDArray[Any]], columns: set[int], most: int = 3) -> list[int]:
    """Pick a few rows whose spelling may show whether 1.204 is a fraction or a number of thousands."""
    rows: set[int] = set()
    for numbers in (np.abs(fields[at]) for at in columns if fields[at].dtype != object):
        is_whole = numbers == np.floor(numbers)
        for kind in (~is_whole, is_whole & (numbers >= 10)):
            rows.update(np.flatnonzero(kind)[:most].tolist())
    return sorted(rows)
