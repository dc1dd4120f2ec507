"""Reads delimited text, a block of lines at a time."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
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
from gdaviz.files.tables.grids.header import Header, Row, find_header, is_blank
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CELLS, MAX_COLUMNS
from gdaviz.model.basics.wording import quoted

_BLOCK = 1 << 18  # characters: a few milliseconds of work, so that other threads get their turn
_LONGEST_LINE = 100 * MAX_COLUMNS
_SPARE_LINES = 1000  # for titles and comments
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n?')
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


@dataclass(frozen=True)
class DelimitedText:
    """A text that can be read from its start as often as needed."""

    name: str
    open: Callable[[], TextIO]
    tick: Callable[[TextIO], None]  # called after each block of a stream
    length: int
    lines: int
    most_cells: int = MAX_CELLS

    def start(self) -> tuple[list[str], TextIO]:
        """Return enough lines to see what kind of table this is, and the stream of the rest."""
        stream, filled = self.open(), 0
        lines: list[str] = []
        while filled < 20 and (block := _block(stream, _BLOCK)):
            lines += block
            filled += len(list(islice(filter(str.strip, block), 20)))
        if lines:
            lines[0] = lines[0].lstrip("\ufeff") or "\n"
        return lines, stream

    def check_size(self, width: int) -> None:
        check_size(self.lines - _SPARE_LINES, width, self.most_cells)
        _check_line(self.length // (self.lines + 1) // 4)  # a character may take four bytes

    def grid(self, header: Header, options: ReadOptions) -> Grid:
        """Make the grid for its rows, unless they would be too many cells."""
        self.check_size(len(header.names) - 1)
        return Grid(header, options, self.most_cells, self.lines + 1)


def delimited_sheet(text: DelimitedText, head: list[str], given: ReadOptions) -> Sheet:
    """Find how the first lines are cut into cells. The table is read when it is asked for."""
    hint = _EXCEL_HINT.fullmatch(head[0])
    delimiter = given.delimiter or (checked_delimiter(hint[1]) if hint else None)
    splitter = find_splitter(["\n", *head[1:]] if hint else head, delimiter)
    options = replace(given, delimiter=splitter.delimiter)

    def rows() -> Iterator[Row]:
        rest = text.open()
        lines = ["\n" if hint else head[0]] if rest.readline() else []
        while lines:  # in small blocks, as often only the first rows are wanted
            yield from split_rows(lines, rest, splitter)
            text.tick(rest)
            lines = _block(rest, _BLOCK // 16)

    def read(options: ReadOptions) -> Table:
        lines, rest = text.start()
        first = split_rows(["\n", *lines[1:]] if hint else lines, rest, splitter)
        if all(map(is_blank, first)):
            raise InputError(f"{quoted(text.name)} has no rows of data.")
        grid = text.grid(find_header(first, options), options)
        grid.add_rows(first[grid.header.start :])
        read_rest(grid, rest, splitter, text.tick)
        table = grid.finish(text.name)
        return replace(table, ambiguity=table.ambiguity or find_ambiguity(table, head, given))

    return Sheet(
        text.name, "", options, lambda: with_decimal_mark(read, options), rows, lambda: text.length // 5
    )


def checked_delimiter(given: str) -> str:
    named = {"tab": "\t", "\\t": "\t", "space": SPACES, "spaces": SPACES, "comma": ",", "semicolon": ";"}
    delimiter = named.get(given.lower(), given)
    if len(delimiter) != 1 or delimiter in '"\r\n\0' or delimiter.isalnum():
        raise InputError(
            f"{quoted(given)} cannot be the delimiter.", "Give --delimiter one character, tab or space."
        )
    return delimiter


def read_rest(grid: Grid, stream: TextIO, splitter: Splitter, tick: Callable[[TextIO], None]) -> None:
    """Add all the stream's rows to a grid. numpy parses the columns that have held only plain numbers."""
    usual = "." if splitter.delimiter == "," else grid.decimals.assumed.usual
    began_plain = [
        mark == usual and all(_DECIMAL.fullmatch(cell.replace(usual, ".")) for cell in cells)
        for mark, cells in zip(grid.decimals.assumed.by_column, grid.sample, strict=True)
    ]
    while lines := _block(stream, min(max(_BLOCK, 5000 * grid.width), 12 * _BLOCK)):
        tick(stream)
        # A column that had a gap will have more, and numpy would lose the spelling of classes.
        is_plain = [
            began and not (builder.has_gaps or builder.keeps_spelling)
            for began, builder in zip(began_plain, grid.builders, strict=True)
        ]
        if not (
            splitter.is_simple and any(is_plain) and _add_clean_lines(grid, lines, is_plain, splitter, usual)
        ):
            grid.add_rows(split_rows(lines, stream, splitter))


def split_rows(lines: list[str], rest: TextIO, splitter: Splitter) -> list[Row]:
    """Read on in `rest` only to finish a quoted cell."""
    taken = 0

    def source() -> Iterator[str]:
        nonlocal taken
        for line in lines:
            taken += 1
            # A quote in a comment opens nothing.
            yield (
                line.replace(splitter.quote, "")
                if line[0] in "#%" and line.count(splitter.quote) % 2
                else line
            )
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


def _block(stream: TextIO, size: int) -> list[str]:
    lines = stream.readlines(size)
    _check_line(len(lines[-1]) if lines else 0)
    return lines


def _check_line(length: int) -> None:
    if length > _LONGEST_LINE:
        raise TooLarge(f"A line is too long for a table of at most {MAX_COLUMNS:,} columns.")


def _add_clean_lines(
    grid: Grid, lines: list[str], is_plain: list[bool], splitter: Splitter, decimal: str
) -> bool:
    """Let numpy parse the block, several times faster. Decline if anything in it needs a second look."""
    text, spaced = "".join(lines), splitter.delimiter == SPACES
    if _needs_a_second_look(text, spaced):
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
    tells_decimals = grid.decimals.is_silent and ("." in text or grid.decimals.has_ambiguous)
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
