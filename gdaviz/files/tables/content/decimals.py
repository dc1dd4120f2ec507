"""Finds out whether 1,234 is a little over one or over a thousand."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gdaviz.files.tables.content.cells import clean, decimal_marks
from gdaviz.files.tables.content.table import Ambiguity, ReadOptions, Table
from gdaviz.model.basics.wording import quoted

_MARKED = re.compile(r"[.,]\d")


@dataclass(frozen=True)
class Decimals:
    usual: str
    by_column: list[str]
    ambiguity: Ambiguity | None = None


class LateDecimalMark(Exception):
    """Later rows settled the decimal mark otherwise than the first were read, so read them all again."""

    def __init__(self, mark: str) -> None:
        super().__init__(mark)
        self.mark = mark


def with_decimal_mark(read: Callable[[ReadOptions], Table], options: ReadOptions) -> Table:
    """Read a table, and once more if its later rows settle the mark."""
    try:
        return read(options)
    except LateDecimalMark as late:
        return read(replace(options, decimal=late.mark))


class DecimalEvidence:
    """What the cells show of each column's decimal mark, gathered until the column has settled it."""

    def __init__(self, sample: Sequence[Sequence[str]], options: ReadOptions) -> None:
        self._options = options
        self._votes = [Counter[str]() for _ in sample]  # the cells that are numbers under one mark only
        self._digits = [0] * len(sample)  # of each column's longest whole number
        self.ambiguous: dict[int, str] = {}  # by column, a cell that is a number under either mark
        self.open_columns = set() if options.decimal else set(range(len(sample)))
        self.see(sample)
        self.assumed = self._judged()

    @property
    def is_silent(self) -> bool:
        """Whether no column has settled its mark."""
        return not any(self._votes)

    def see(self, columns: Sequence[Sequence[str]]) -> None:
        """Take note of some rows, given column by column."""
        for at in list(self.open_columns):
            cells = dict.fromkeys(columns[at])
            if self._digits[at] < 2:
                self._digits[at] = max([self._digits[at], *map(_whole_digits, cells)])
            for cell in filter(_MARKED.search, cells):
                marks = "" if cell[:1].isalpha() else decimal_marks(cell := clean(cell))
                if len(marks) == 1:
                    self._votes[at][marks] += 1
                    self.open_columns.discard(at)
                elif marks:  # the first such cell is kept, but a comma says more than a point
                    self.ambiguous[at] = max(self.ambiguous.get(at, cell), cell, key=lambda own: "," in own)

    def verdict(self) -> Decimals:
        """Judge all that was seen. Raises LateDecimalMark if some of it was misread."""
        found = self._judged()
        misread = [at for at in self.ambiguous if found.by_column[at] != self.assumed.by_column[at]]
        if misread and not found.ambiguity:
            if len(marks := {found.by_column[at] for at in self.ambiguous}) == 1:
                raise LateDecimalMark(*marks)
            return replace(found, ambiguity=_ambiguity(self.ambiguous[misread[0]]))
        return found

    def _judged(self) -> Decimals:
        """Find each column's mark: from its own cells, else from the others, else from the delimiter."""
        if total := sum(self._votes, Counter[str]()):
            usual = max(".,", key=total.__getitem__)
            return Decimals(usual, [max(own, key=own.__getitem__, default=usual) for own in self._votes])
        usual, ambiguity, delimiter = self._options.decimal or ".", None, self._options.delimiter
        for at, example in sorted(self.ambiguous.items()):
            # 950 beside 1.250 looks like thousands; a column of nothing but 1.250 and 3.125 does not.
            has_comma, beside_hundreds = "," in example, self._digits[at] > 1
            if has_comma and delimiter == ";" and not self._digits[at]:
                usual = ","
            elif has_comma and delimiter == "," and beside_hundreds:
                usual = "."
            elif has_comma or beside_hundreds:
                ambiguity = _ambiguity(example)
        return Decimals(usual, [usual] * len(self._votes), ambiguity)


def _whole_digits(cell: str) -> int:
    digits = cell.strip("$€£¥%-−+ ")
    return len(digits) if digits.isdecimal() else 0


def _ambiguity(example: str) -> Ambiguity:
    mark = "," if "," in example else "."
    return Ambiguity(
        f"{quoted(example)} could mean {example.replace(mark, '.')} or {example.replace(mark, '')}, and "
        "nothing in the table says whether the decimal mark is a point or a comma.",
        "Say which with --decimal . or --decimal ,",
    )
