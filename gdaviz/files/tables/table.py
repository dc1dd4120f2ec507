"""A table as it was read, before its columns have roles."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdaviz.files.tables.cells import is_gap, number_text
from gdaviz.model.arrays import Bools, Floats, Ints
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_COLUMNS, MAX_ROWS

NO_WORD = -1


@dataclass(frozen=True)
class ReadOptions:
    """None means: find out from the file."""

    sheet: str | None = None  # a name, or a position from 1; in a MAT-file, the matrix
    header: bool | None = None
    delimiter: str | None = None  # one character; " " stands for any run of spaces and tabs
    decimal: str | None = None
    encoding: str | None = None


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell is a number, a word, empty, or a number that keeps its spelling ("10%")."""

    name: str
    numbers: Floats  # (n,), NaN where the cell is no number
    codes: Ints  # (n,), an index into words, or NO_WORD
    words: tuple[str, ...] = ()
    named: bool = True  # False if the name was made up

    def cell(self, row: int) -> str:
        if (code := self.codes[row]) != NO_WORD:
            return self.words[int(code)]
        return "" if np.isnan(self.numbers[row]) else number_text(float(self.numbers[row]))

    def holds(self, wanted: Callable[[str], bool]) -> Bools:
        """Find the cells that are words which pass the test."""
        return np.array([*map(wanted, self.words), False])[self.codes]

    @cached_property
    def is_number(self) -> Bools:
        return ~np.isnan(self.numbers)

    @cached_property
    def is_text(self) -> Bools:
        """Which cells are neither numbers nor gaps."""
        return ~self.is_number & self.holds(lambda word: not is_gap(word))

    @cached_property
    def is_numeric(self) -> bool:
        return int(np.count_nonzero(self.is_number)) >= max(1, int(np.count_nonzero(self.is_text)))

    @property
    def is_empty(self) -> bool:
        return not self.words and not self.is_number.any()

    def take(self, rows: Ints) -> "Column":
        return Column(self.name, self.numbers[rows], self.codes[rows], self.words, self.named)


@dataclass(frozen=True)
class Ambiguity:
    """A guess made in reading that the user has to confirm."""

    message: str
    option: str


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    options: ReadOptions  # as resolved; None where the format has no such choice
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    ambiguity: Ambiguity | None = None
    label: int | None = None  # where the file itself says which column it is
    set_aside: frozenset[int] = frozenset()  # the columns that the file says are no features
    joined: "tuple[Table, Table] | None" = None  # this table without its labels, and the table of labels

    @property
    def row_count(self) -> int:
        return len(self.columns[0].numbers)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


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


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, the most that gdaviz reads.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns; gdaviz reads at most {MAX_COLUMNS:,}.")
