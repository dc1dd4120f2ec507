"""One column of a document's table: numbers, text, or numbers that also name classes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES, MAX_COLUMNS

GAP = -1  # the code of an empty cell


@dataclass(frozen=True, eq=False)
class Variable:
    """It has `numbers`, or `codes` and `words`, or both. Expressions use the numbers where there are any."""

    name: str
    numbers: Floats | None = None  # (n,), NaN in a gap
    codes: Ints | None = None  # (n,), an index into words, or GAP
    words: tuple[str, ...] = ()
    heading: str = ""  # in the file, once it has been renamed
    position: int = 0  # in the file, from 0
    missing: tuple[str, ...] = ()  # codes that stood for a gap there, such as -999
    notes: tuple[str, ...] = ()  # about how it was read
    reason: str = ""  # why the reader did not make it a feature, such as "it holds text"
    strays: Mapping[int, str] = field(default_factory=dict)  # words among its numbers, by row number

    @property
    def count(self) -> int:
        """How many cells it has."""
        own = self.numbers if self.codes is None else self.codes
        assert own is not None
        return len(own)

    @property
    def is_known(self) -> Bools:
        if self.numbers is not None:
            return ~np.isnan(self.numbers)
        assert self.codes is not None
        return np.asarray(self.codes != GAP)

    def cells(self, places: Ints) -> list[str]:
        """Write the cells at those places. A gap is empty."""
        if self.codes is not None:
            return [self.words[code] if code != GAP else "" for code in self.codes[places].tolist()]
        assert self.numbers is not None
        return ["" if np.isnan(value) else number_text(value) for value in self.numbers[places].tolist()]

    def take(self, places: Ints) -> Variable:
        """Return the cells at those places, and a gap for each place of −1."""
        numbers = None if self.numbers is None else taken(self.numbers, places, np.nan)
        codes = None if self.codes is None else taken(self.codes, places, GAP)
        return replace(self, numbers=numbers, codes=codes)

    def without_spare_words(self) -> Variable:
        """Forget the words that no cell holds."""
        if self.codes is None:
            return self
        used, inverse = np.unique(np.append(GAP, self.codes), return_inverse=True)
        return replace(
            self, codes=inverse[1:] - 1, words=tuple(self.words[code] for code in used[1:].tolist())
        )

    def reworded(self, words: Mapping[str, str]) -> Variable:
        """Write some words another way. Two that become alike become one."""
        text = self.as_text()
        assert text.codes is not None
        new = [words.get(word, word) for word in text.words]
        places = {word: place for place, word in enumerate(dict.fromkeys(new))}
        return replace(text, codes=np.array([*map(places.get, new), GAP])[text.codes], words=tuple(places))

    def equals(self, other: Variable) -> Bools:
        """Say of each cell whether the other has the same in it. Two gaps are the same."""
        if other.codes is None:
            own, others = self.as_numbers(), other.as_numbers()
            return np.asarray((own == others) | (np.isnan(own) & np.isnan(others)))
        text, places = self.as_text(), {word: place for place, word in enumerate(other.words)}
        assert text.codes is not None
        lookup = np.array([*(places.get(word, len(places)) for word in text.words), GAP])
        return np.asarray(lookup[text.codes] == other.codes)

    def as_text(self) -> Variable:
        """Give numbers words too, in their order."""
        if self.codes is not None:
            return self
        assert self.numbers is not None
        values = np.unique(self.numbers[self.is_known])
        codes = np.where(self.is_known, np.searchsorted(values, self.numbers), GAP)
        return replace(self, codes=codes, words=tuple(map(number_text, values.tolist())))

    def levels(self, rows: Bools) -> tuple[str, ...]:
        """Return the words that occur in those rows. Raises InputError if they are too many."""
        own = self.numbers if self.codes is None else self.codes
        assert own is not None
        distinct = np.unique(own[rows & (self.is_known if self.codes is None else own != GAP)])
        if (count := len(distinct)) > MAX_CLASSES:
            raise InputError(
                f"“{self.name}” has {count:,} different values, too many for classes or categories: "
                f"gdaviz takes at most {MAX_CLASSES}.",
                "Choose other columns with --label and --features.",
            )
        if self.codes is None:
            return tuple(map(number_text, distinct.tolist()))
        return tuple(self.words[code] for code in distinct.tolist())

    def places_among(self, levels: Sequence[str]) -> Ints:
        """Return each cell's place among the levels, or GAP."""
        text, places = self.as_text(), {level: place for place, level in enumerate(levels)}
        assert text.codes is not None
        return np.array([*(places.get(word, GAP) for word in text.words), GAP], np.int8)[text.codes]

    def with_cells(self, places: Ints, other: Variable) -> Variable:
        """Put the other's cells at those places. Among numbers, a word stays a word, and is no number."""
        if self.codes is None and other.codes is not None:
            return self.as_text().with_cells(places, other)
        numbers = codes = None
        words = self.words
        if self.numbers is not None:
            numbers = self.numbers.copy()
            numbers[places] = other.as_numbers()
        if self.codes is not None:
            other = other.as_text()
            assert other.codes is not None
            known = {word: code for code, word in enumerate(dict.fromkeys([*self.words, *other.words]))}
            codes, words = self.codes.astype(np.int32), tuple(known)
            codes[places] = np.array([*map(known.get, other.words), GAP])[other.codes]
        return replace(self, numbers=numbers, codes=codes, words=words)

    def as_numbers(self) -> Floats:
        if self.numbers is not None:
            return self.numbers
        assert self.codes is not None
        values = [
            float(word) if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d+)?", word) else np.nan for word in self.words
        ]
        return np.array([*values, np.nan])[self.codes]


def one_word(name: str, word: str) -> Variable:
    return Variable(name, None, np.zeros(1, int), (word,))


def taken(array: NDArray[Any], places: Ints, gap: float) -> NDArray[Any]:
    """Return the elements at those places, and the gap for each place of −1."""
    if not len(array):
        return np.full(len(places), gap, array.dtype)
    elements = array[places]
    elements[places < 0] = gap
    return elements


def number_text(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)


@lru_cache(2 * MAX_COLUMNS)  # the reader asks many times about each column of a wide table
def name_key(name: str) -> str:
    """Return what "Sepal.Length" and "sepal length" have in common."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


def find_name(name: str, names: Sequence[str]) -> str | None:
    """Find a name among others. Case and punctuation count only where they tell two apart."""
    alike = [name] if name in names else [other for other in names if name_key(other) == name_key(name)]
    return alike[0] if len(alike) == 1 else None
