"""Turns cells into a Column, a block of rows at a time."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from gdaviz.files.tables.cells import clean, decorated_number, plain_number
from gdaviz.files.tables.table import NO_WORD, Column, no_words
from gdaviz.model.arrays import Floats, Ints

_UNSEEN = -2


class ColumnBuilder:
    def __init__(self, decimal: str = ".") -> None:
        self._decimal = decimal
        self.has_gaps = False
        self._numbers: list[Floats] = []
        self._codes: list[Ints] = []
        self._code_of_cell: dict[str, int] = {"": NO_WORD}
        self._code_of_word: dict[str, int] = {}
        self._word_numbers: list[float] = []

    def add_numbers(self, numbers: Floats) -> None:
        self._numbers.append(numbers)
        self._codes.append(no_words(len(numbers)))

    def add_cells(self, cells: Sequence[str]) -> None:
        numbers = np.full(len(cells), np.nan)
        codes = np.fromiter(map(self._code_of_cell.get, cells, repeat(_UNSEEN)), np.int32, len(cells))
        unseen = np.flatnonzero(codes == _UNSEEN)
        if len(unseen):
            texts = cells if len(unseen) == len(cells) else [cells[row] for row in unseen.tolist()]
            if (ordinary := self._ordinary_numbers(texts)) is not None:
                numbers[unseen], codes[unseen] = ordinary, NO_WORD
            else:
                meanings = {text: self._learn(text) for text in dict.fromkeys(texts)}
                numbers[unseen], codes[unseen] = zip(*map(meanings.__getitem__, texts), strict=True)
        self.has_gaps = self.has_gaps or bool(np.isnan(numbers).any())
        self._numbers.append(numbers)
        self._codes.append(codes)

    def finish(self, name: str, named: bool = True) -> Column:
        numbers = np.concatenate(self._numbers)
        codes = np.concatenate(self._codes) if self._code_of_word else no_words(len(numbers))
        self._numbers, self._codes = [], []
        spelled = np.array([*self._word_numbers, np.nan])
        if not np.isnan(spelled).all():
            numbers = np.where(codes == NO_WORD, numbers, spelled[codes])
        return Column(name, numbers, codes, tuple(self._code_of_word), named)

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
            return number, NO_WORD
        if word and word not in self._code_of_word:
            self._code_of_word[word] = len(self._word_numbers)
            number = decorated_number(word, self._decimal)
            self._word_numbers.append(np.nan if number is None else number)
        self._code_of_cell[cell] = code = self._code_of_word.get(word, NO_WORD)
        return np.nan, code
