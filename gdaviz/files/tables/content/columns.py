"""Makes Columns: of cells, a block of rows at a time; of arrays; and of other columns."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdaviz.files.tables.content.cells import clean, decorated_number, number_label, plain_number
from gdaviz.files.tables.content.table import (
    NO_WORD,
    Column,
    ReadOptions,
    Table,
    check_size,
    no_words,
)
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.wording import quoted
from gdaviz.model.data.variables import number_text

_UNSEEN = -2
MOST_SPELLINGS = 8 * MAX_CLASSES


class ColumnBuilder:
    """Collects a column's cells.

    With `keeps_spelling`, a number such as 01 or 1.10 is also a word while the column has few values, so
    that the classes 1.1 and 1.10 stay two.
    """

    def __init__(self, decimal: str = ".", keeps_spelling: bool = False, room: Floats | None = None) -> None:
        """Start with no cells. Their numbers are written into `room`, for as long as it lasts."""
        self._decimal = decimal
        self.keeps_spelling = keeps_spelling
        self.has_gaps = False
        self._numbers, self._count = np.empty(0) if room is None else room, 0
        self._codes: list[Ints] = []
        self._code_of_cell: dict[str, int] = {"": NO_WORD}
        self._code_of_word: dict[str, int] = {}
        self._word_numbers: list[float] = []

    def add_numbers(self, numbers: Floats) -> None:
        self._add(numbers, no_words(len(numbers)))

    def add_cells(self, cells: Sequence[str]) -> None:
        numbers = np.full(len(cells), np.nan)
        codes = np.fromiter(map(self._code_of_cell.get, cells, repeat(_UNSEEN)), np.int32, len(cells))
        unseen = np.flatnonzero(codes == _UNSEEN)
        if len(unseen):
            texts = cells if len(unseen) == len(cells) else [cells[row] for row in unseen.tolist()]
            if self.keeps_spelling and len(self._code_of_cell) + len(set(texts)) > MOST_SPELLINGS:
                self.keeps_spelling = False
            if not self.keeps_spelling and (ordinary := self._ordinary_numbers(texts)) is not None:
                numbers[unseen], codes[unseen] = ordinary, NO_WORD
            else:
                meanings = {text: self._learn(text) for text in dict.fromkeys(texts)}
                numbers[unseen], codes[unseen] = zip(*map(meanings.__getitem__, texts), strict=True)
        self.has_gaps = self.has_gaps or bool(np.isnan(numbers).any())
        self._add(numbers, codes)

    def finish(self, name: str, named: bool = True) -> Column:
        numbers = self._numbers[: self._count]
        codes = np.concatenate(self._codes) if self._code_of_word else no_words(len(numbers))
        self._codes = []
        words, spelled = tuple(self._code_of_word), np.array([*self._word_numbers, np.nan])
        if not np.isnan(spelled).all():
            rows = np.flatnonzero(codes != NO_WORD)
            numbers[rows] = spelled[codes[rows]]
            # A spelling that says no more than its number is dropped.
            pairs = zip(words, self._word_numbers, strict=True)
            is_kept = np.array([math.isnan(number) or word != number_text(number) for word, number in pairs])
            words = tuple(compress(words, is_kept))
            codes[rows] = np.where(is_kept, np.cumsum(is_kept) - 1, NO_WORD)[codes[rows]]
            codes = codes if words else no_words(len(numbers))
        return Column(name, numbers, codes, words, named)

    def _add(self, numbers: Floats, codes: Ints) -> None:
        start, self._count = self._count, self._count + len(numbers)
        if self._count > len(self._numbers):
            self._numbers = np.concatenate([self._numbers[:start], np.empty(len(numbers) + start // 2)])
        self._numbers[start : self._count] = numbers
        self._codes.append(codes)

    def _ordinary_numbers(self, texts: Sequence[str]) -> Floats | None:
        """Parse the texts all at once, or return None unless each is an ordinary number."""
        joined = "\0".join(texts)
        if "_" in joined or (self._decimal == "," and "." in joined):  # Python reads 1_2 as 12
            return None
        try:
            numbers = np.array(joined.replace(",", ".").split("\0") if self._decimal == "," else texts, float)
        except ValueError:
            return None
        return numbers if len(numbers) == len(texts) and np.isfinite(numbers).all() else None

    def _learn(self, cell: str) -> tuple[float, int]:
        word = clean(cell)
        if (number := plain_number(word, self._decimal)) is not None:
            if not self.keeps_spelling:
                return number, NO_WORD
            word = number_label(word, number)
        if word and word not in self._code_of_word:
            self._code_of_word[word] = len(self._word_numbers)
            number = decorated_number(word, self._decimal) if number is None else number
            self._word_numbers.append(np.nan if number is None else number)
        self._code_of_cell[cell] = code = self._code_of_word.get(word, NO_WORD)
        return np.nan, code


def column_of_cells(name: str, cells: Sequence[str], named: bool = True) -> Column:
    builder = ColumnBuilder(keeps_spelling=True)
    builder.add_cells(cells)
    return builder.finish(name, named)


def column_of_array(name: str, values: NDArray[Any], named: bool = True) -> Column:
    """Make a column of a vector of numbers, or of text in which None is a gap."""
    if values.dtype.kind not in "biuf":
        return column_of_cells(name, [cell_text(value) for value in values.tolist()], named)
    with np.errstate(invalid="ignore", over="ignore"):
        numbers = np.ascontiguousarray(values, float)
    if (is_infinite := np.isinf(numbers)).any():
        numbers = np.where(is_infinite, np.nan, numbers)
    return Column(name, numbers, no_words(len(numbers)), named=named)


def columns_of_matrix(prefix: str, matrix: NDArray[Any]) -> list[Column]:
    """Make numbered columns of an (n, d) matrix."""
    with np.errstate(invalid="ignore", over="ignore"):
        numbers = np.ascontiguousarray(matrix.T).astype(float, copy=False)
    return [column_of_array(f"{prefix}{at}", row, False) for at, row in enumerate(numbers, 1)]


def column_of_classes(name: str, codes: Ints, words: Sequence[str]) -> Column:
    """Make a column of names that are taken as they stand. A code of NO_WORD is a gap."""
    distinct = list(dict.fromkeys(filter(None, words)))
    places = {word: place for place, word in enumerate(distinct)}
    lookup = np.array([*(places.get(word, NO_WORD) for word in words), NO_WORD], np.int32)
    return Column(name, np.full(len(codes), np.nan), lookup[codes], tuple(distinct), literal=True)


def spelled_out(column: Column) -> tuple[Ints, list[str]]:
    """Return a code for each cell, NO_WORD where it is empty, and the text of each code."""
    plain = column.is_number & (column.codes == NO_WORD)
    numbers, codes = np.unique(column.numbers[plain]), column.codes.astype(np.intp)
    codes[plain] = len(column.words) + np.searchsorted(numbers, column.numbers[plain])
    return codes, [*column.words, *map(number_text, numbers.tolist())]


def as_categories(column: Column, names: dict[str, str] | None = None) -> Column:
    """Make every cell a word, numbers too. `names` gives other words for some, as value labels do."""
    codes, words = spelled_out(column)
    renamed = [(names or {}).get(word, word) for word in words]
    return replace(column_of_classes(column.name, codes, renamed), named=column.named)


def concatenated(columns: Sequence[Column]) -> Column:
    """Put columns one below another, under the first one's name."""
    places = {word: place for place, word in enumerate(dict.fromkeys(w for c in columns for w in c.words))}
    numbers = np.concatenate([column.numbers for column in columns])
    if not places:
        return replace(columns[0], numbers=numbers, codes=no_words(len(numbers)))
    codes = [
        np.array([*map(places.get, column.words), NO_WORD], np.int32)[column.codes] for column in columns
    ]
    return replace(columns[0], numbers=numbers, codes=np.concatenate(codes), words=tuple(places))


def table_of_columns(name: str, columns: Sequence[Column]) -> Table:
    if not columns or not len(columns[0].numbers):
        raise InputError(f"{quoted(name)} has no rows of data.")
    check_size(len(columns[0].numbers), len(columns))
    return Table(name, tuple(columns), ReadOptions()).renamed(clean(column.name) for column in columns)


def cell_text(value: object) -> str:
    """Write a stored value as a cell. None and NaN are empty."""
    if isinstance(value, float):
        return number_text(value) if math.isfinite(value) else ""
    return "" if value is None else value.decode(errors="replace") if isinstance(value, bytes) else str(value)
