"""One column of a document's table: numbers, text, or numbers that also name classes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.arrays import Bools, Floats, Ints
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_CLASSES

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
    is_private: bool = False  # an id or free text, which a scene holds only on request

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
        numbers = None if self.numbers is None else np.append(self.numbers, np.nan)[places]
        return replace(
            self, numbers=numbers, codes=None if self.codes is None else np.append(self.codes, GAP)[places]
        )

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
        if (count := len(np.unique(own[rows & self.is_known]))) > MAX_CLASSES:
            raise InputError(
                f"“{self.name}” has {count:,} different values, too many for classes or categories: "
                f"gdaviz takes at most {MAX_CLASSES}."
            )
        text = self.take(np.flatnonzero(rows)).as_text()
        assert text.codes is not None
        return tuple(text.words[code] for code in np.unique(text.codes[text.codes != GAP]).tolist())

    def places_among(self, levels: Sequence[str]) -> Ints:
        """Return each cell's place among the levels, or GAP."""
        text, places = self.as_text(), {level: place for place, level in enumerate(levels)}
        assert text.codes is not None
        return np.array([*(places.get(word, GAP) for word in text.words), GAP], np.int8)[text.codes]

    def with_cells(self, places: Ints, other: Variable) -> Variable:
        """Put the other's cells at those places. Text that is no number is a gap among numbers."""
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


def number_text(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)


def name_key(name: str) -> str:
    """Return what "Sepal.Length" and "sepal length" have in common."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


def find_name(name: str, names: Sequence[str]) -> str | None:
    """Find a name among others. Case and punctuation count only where they tell two apart."""
    alike = [name] if name in names else [other for other in names if name_key(other) == name_key(name)]
    return alike[0] if len(alike) == 1 else None
