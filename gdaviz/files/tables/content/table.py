"""A table as it was read, before its columns have roles."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from gdaviz.files.tables.content.cells import is_gap
from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CELLS, MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from gdaviz.model.basics.wording import quoted
from gdaviz.model.data.pictures import Shape
from gdaviz.model.data.variables import number_text

NO_WORD = -1
LAYOUTS = {
    "rows": "One point a row",
    "columns": "One point a column",
    "per-sheet": "One class a sheet or file",
    "side-by-side": "Classes side by side",
    "headings": "Classes under headings",
    "blocks": "Classes in blocks of rows",
    "one-hot": "One 0/1 column a class",
    "fill-down": "Class on its first row only",
    "counts": "A count of points in each row",
}


@dataclass(frozen=True)
class ReadOptions:
    """None means: find out from the file."""

    sheet: str | None = None  # a name, or a position from 1; in a file of matrices, the matrix
    header: bool | None = None
    delimiter: str | None = None  # one character; " " stands for any run of spaces and tabs
    decimal: str | None = None
    encoding: str | None = None
    layout: str | None = None  # where the classes are: a key of LAYOUTS, or "blocks:50,50"
    missing: tuple[str, ...] | None = None  # each is CODE, COLUMN=CODE, or "none" to drop the usual marks


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell is a number, a word, empty, or a number that keeps its spelling ("10%", "01")."""

    name: str
    numbers: Floats  # (n,), NaN where the cell is no number
    codes: Ints  # (n,), an index into words, or NO_WORD
    words: tuple[str, ...] = ()
    named: bool = True  # False if the name was made up
    missing: tuple[str, ...] = ()  # words that stand for a gap here, besides the usual marks
    literal: bool = False  # True if NA and the other usual marks can be names of classes
    description: str = ""  # SPSS's and Stata's variable label
    value_labels: tuple[tuple[float, str], ...] = ()  # of a column that keeps its numbers
    aside: str = ""  # why it is no feature, if the file or its layout says so
    pixel_of: Shape | None = None  # the pictures of which it is one pixel; its numbers are then beyond doubt

    def cell(self, row: int) -> str:
        if (code := self.codes[row]) != NO_WORD:
            return self.words[int(code)]
        return "" if np.isnan(self.numbers[row]) else number_text(float(self.numbers[row]))

    def is_gap(self, word: str) -> bool:
        """Say whether a word stands for a missing number."""
        return word in self.missing or is_gap(word)

    def holds(self, wanted: Callable[[str], bool]) -> Bools:
        """Find the cells that are words which pass the test."""
        return np.array([*map(wanted, self.words), False])[self.codes]

    @cached_property
    def is_number(self) -> Bools:
        return ~np.isnan(self.numbers)

    @cached_property
    def is_text(self) -> Bools:
        """Which cells are neither numbers nor gaps."""
        return ~self.is_number & self.holds(lambda word: not self.is_gap(word))

    @cached_property
    def is_numeric(self) -> bool:
        return int(np.count_nonzero(self.is_number)) >= max(1, int(np.count_nonzero(self.is_text)))

    @property
    def is_empty(self) -> bool:
        return not self.words and not self.is_number.any()

    def take(self, rows: Ints) -> "Column":
        return replace(self, numbers=self.numbers[rows], codes=self.codes[rows])


@dataclass(frozen=True)
class Ambiguity:
    """A guess made in reading that the user has to confirm."""

    message: str
    option: str  # how to answer on the command line
    advice: str = ""  # and in the import dialog, where that is not plain to see
    answer: tuple[str, ...] = ()  # the options that confirm the guess


@dataclass(frozen=True, eq=False)
class Table:
    """The columns of a file as they were read, with notes and any doubt about the reading.

    No column has a role yet, unless the file declares its `label`. `keeping.py` turns it into the DataTable
    that a document holds.
    """

    name: str
    columns: tuple[Column, ...]
    options: ReadOptions  # as resolved; None where the format has no such choice
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    ambiguity: Ambiguity | None = None
    label: int | None = None  # where the file itself says which column it is
    joined: "tuple[Table, Table] | None" = None  # this table without its labels, and the table of labels
    rival: int | None = None  # a column with as good a claim as `label`
    plain: "Table | None" = None  # the file's first table as it lies, if this reading was inferred instead
    dropped: tuple[str, ...] = ()  # the names of columns and sheets that its layout had no place for
    has_comments: bool = False  # among its rows
    is_encoding_unsure: bool = False
    phrases: tuple[str, ...] = ()  # for the line above the plot
    from_image_files: bool = False  # and not from a stack, whose pictures may lie on their side

    def with_options(self, **options: Any) -> "Table":
        """Record how it was read: the keywords are fields of ReadOptions."""
        return replace(self, options=replace(self.options, **options))

    def with_note(self, note: str) -> "Table":
        return replace(self, notes=(note, *self.notes))

    def with_ambiguity(self, ambiguity: Ambiguity | None) -> "Table":
        """Add a doubt about the reading, unless there is an earlier one."""
        return replace(self, ambiguity=self.ambiguity or ambiguity)

    def renamed(self, names: Iterable[str]) -> "Table":
        """Give the columns those names, with missing ones filled in and repeated ones numbered."""
        pairs = zip(self.columns, distinct_names(names), strict=True)
        return replace(self, columns=tuple(replace(column, name=name) for column, name in pairs))

    def in_each_reading(self, change: "Callable[[Table], Table]") -> "Table":
        """Change it, and also the plain reading that it may fall back on."""
        return replace(change(self), plain=self.plain and self.plain.in_each_reading(change))

    def setting_aside(
        self, positions: Collection[int], reason: str = "the file says it is no feature"
    ) -> "Table":
        columns = (
            replace(each, aside=reason) if at in positions else each for at, each in enumerate(self.columns)
        )
        return replace(self, columns=tuple(columns))

    @property
    def pixel_positions(self) -> tuple[int, ...]:
        return tuple(at for at, column in enumerate(self.columns) if column.pixel_of)

    @property
    def row_count(self) -> int:
        return len(self.columns[0].numbers)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


class TooLarge(InputError):
    """A file is past one of the limits. Unlike other faults, this ends the search for a better reading."""


@lru_cache(8)
def no_words(count: int) -> Ints:
    """Return the codes of a column of numbers, in no memory."""
    return np.broadcast_to(np.int32(NO_WORD), count)


def distinct_names(names: Iterable[str]) -> list[str]:
    """Fill in missing names, and number repeated ones."""
    taken: dict[str, int] = {}
    for position, given in enumerate(names, 1):
        name = base = given or f"column {position}"
        while name in taken:
            taken[base] += 1
            name = f"{base} ({taken[base]})"
        taken[name] = 1
    return list(taken)


def check_size(rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    if rows > MAX_ROWS:
        raise TooLarge(f"The table has more than {MAX_ROWS:,} rows, the most that gdaviz reads.")
    if columns > MAX_COLUMNS:
        raise TooLarge(f"The table has {columns:,} columns; gdaviz reads at most {MAX_COLUMNS:,}.")
    check_cells(rows * columns, most_cells)


def check_unpacked(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(
            f"{quoted(name)} expands to more than {MAX_FILE_BYTES / 1e9:g} GB, the most that gdaviz reads."
        )


def check_cells(count: int, most: int = MAX_CELLS) -> None:
    if count > most:
        raise TooLarge(f"The file expands to more than {MAX_CELLS:,} cells, the most that gdaviz reads.")
