"""Finds out whether 1,234 is a little over one or over a thousand."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from gdaviz.files.tables.content.cells import clean, decimal_marks
from gdaviz.files.tables.content.table import Ambiguity, ReadOptions, Table
from gdaviz.model.basics.wording import quoted

_MOST_EXAMPLES = 30  # of each kind, in each column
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
    """The cells that bear on each column's decimal mark, gathered until the column has settled it."""

    def __init__(self, sample: Sequence[Sequence[str]], options: ReadOptions) -> None:
        self._options, self.assumed = options, find_decimals(sample, options)
        self._examples: list[dict[str, list[str]]] = [defaultdict(list) for _ in sample]
        self.open_columns = set() if options.decimal else set(range(len(sample)))
        self.is_silent = True  # no column has settled its mark
        self.has_ambiguous = False
        self.see(sample)

    def see(self, columns: Sequence[Sequence[str]]) -> None:
        """Take note of some rows, given column by column."""
        for at in list(self.open_columns):
            cells, examples = columns[at], self._examples[at]
            if max(map(_whole_digits, examples["whole"]), default=0) < 2:
                examples["whole"] = [max([*examples["whole"], *set(cells), ""], key=_whole_digits)]
            if not _MARKED.search(" ".join(cells)):
                continue
            for cell in filter(_MARKED.search, dict.fromkeys(cells)):
                marks = "" if cell[:1].isalpha() else decimal_marks(cell := clean(cell))
                if marks and len(examples[marks]) < _MOST_EXAMPLES:
                    examples[marks].append(cell)
            self.has_ambiguous = self.has_ambiguous or bool(examples[".,"])
            if examples["."] or examples[","]:
                self.open_columns.remove(at)
                self.is_silent = False

    def verdict(self) -> Decimals:
        """Judge all that was seen. Raises LateDecimalMark if some of it was misread."""
        if self._options.decimal:
            return self.assumed
        found = find_decimals([[*chain(*each.values())] for each in self._examples], self._options)
        ambiguous = [at for at, each in enumerate(self._examples) if each[".,"]]
        misread = [at for at in ambiguous if found.by_column[at] != self.assumed.by_column[at]]
        if misread and not found.ambiguity:
            if len(marks := {found.by_column[at] for at in ambiguous}) == 1:
                raise LateDecimalMark(*marks)
            return replace(found, ambiguity=_ambiguity(self._examples[misread[0]][".,"][0]))
        return found


def find_decimals(columns: Sequence[Sequence[str]], options: ReadOptions) -> Decimals:
    """Find each column's mark: from its own cells, else from the other columns, else from the delimiter."""
    if options.decimal:
        return Decimals(options.decimal, [options.decimal] * len(columns))
    marked = [
        {cell: decimal_marks(cell) for cell in column if "." in cell or "," in cell} for column in columns
    ]
    votes = [Counter(marks for marks in column.values() if len(marks) == 1) for column in marked]
    total: Counter[str] = sum(votes, Counter())
    if total:
        usual = max(".,", key=total.__getitem__)
        return Decimals(usual, [max(vote, key=vote.__getitem__) if vote else usual for vote in votes])
    usual, ambiguity = ".", None
    for cells, column in zip(columns, marked, strict=True):
        if not (example := next((cell for cell, marks in column.items() if marks), "")):
            continue
        mark = "," if "," in example else "."
        # 950 beside 1.250 looks like thousands; a column of nothing but 1.250 and 3.125 does not.
        longest = max(map(_whole_digits, cells))
        beside_hundreds = longest > 1
        if mark == "," and options.delimiter == ";" and not longest:
            usual = ","
        elif mark == "," and options.delimiter == "," and beside_hundreds:
            usual = "."
        elif mark == "," or beside_hundreds:
            ambiguity = _ambiguity(example)
    return Decimals(usual, [usual] * len(columns), ambiguity)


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
