"""Cuts lines into cells, and finds the delimiter that does it best."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from gdaviz.files.tables.cells import is_gap, is_number
from gdaviz.files.tables.layout import COMMENT_MARKS, Row

SPACES = " "
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 60, 100_000

_TOKEN = re.compile(r'"([^"]*)"|\'([^\']*)\'(?!\S)|([^ \t\n]+)')
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")
_SPANS_CELLS = re.compile(r"\d\"? ?[,;|\t]|[,;|\t] ?\"?[-+.\d]|^[-+.,\d]+ +[-+.\d]")
_NUMBER_THEN_WORD = re.compile(r"[-+.,\d]+ ")


def _at_spaces(line: str) -> Row:
    return ["".join(groups) for groups in _TOKEN.findall(line)]


def _at_wide_gaps(line: str) -> Row:
    return [cell.strip('"') for cell in _WIDE_GAP.split(line.strip())]


def _around_numbers(line: str) -> Row:
    """Neighbouring words stay together, as in "5.1 3.5 Iris setosa"."""
    cells = _at_spaces(line)
    runs = [(apart, list(run)) for apart, run in groupby(cells, lambda cell: is_number(cell) or is_gap(cell))]
    if len(runs) == 1:
        return cells
    return [cell for apart, run in runs for cell in (run if apart else [" ".join(run)])]


@dataclass(frozen=True)
class Splitter:
    delimiter: str
    split_line: Callable[[str], Row] | None = None  # where the csv module will not do
    quote: str = '"'
    escape: str | None = None

    @property
    def is_simple(self) -> bool:
        """Whether numpy would cut a line in the same places."""
        return self.split_line in (None, _at_spaces) and self.escape is None

    def rows(self, lines: Iterable[str]) -> Iterator[Row]:
        if self.split_line:
            return map(self.split_line, lines)
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
        )


_BY_SPACES = [Splitter(SPACES, split) for split in (_at_spaces, _at_wide_gaps, _around_numbers)]


def find_splitter(lines: list[str], delimiter: str | None) -> Splitter:
    """The one that gives rows of equal length, with numbers in cells of their own. The first wins a tie."""
    if delimiter and delimiter != SPACES:
        return Splitter(delimiter)
    sample = [line for line in lines if line.strip() and not line.lstrip().startswith(COMMENT_MARKS)]
    sample = sample or lines
    wanted = max(4, min(_SAMPLE_LINES, _SAMPLE_CHARACTERS // max(map(len, sample))))
    sample = sample[: wanted // 2] + sample[wanted // 2 :: 1 + 2 * len(sample) // wanted]
    candidates = _BY_SPACES if delimiter else [*map(Splitter, "\t;,|"), *_BY_SPACES]
    scores = [_score(splitter, sample) for splitter in candidates]
    if not delimiter and max(scores) == 0:
        return Splitter("\t")  # one column
    return candidates[scores.index(max(scores))]


def _score(splitter: Splitter, lines: list[str]) -> float:
    try:
        rows = [[cell.strip() for cell in row] for row in splitter.rows(lines)]
    except csv.Error:
        return 0
    numeric = [row for row in rows if any(map(is_number, row))]
    if not numeric and splitter.split_line:
        return 0
    body = numeric if 2 * len(numeric) >= len(rows) or splitter.split_line else rows
    width = Counter(map(len, reversed(body))).most_common(1)[0][0]
    if width < 2:
        return 0
    regular = [row for row in body if len(row) == width]
    below_titles = rows[max(0, rows.index(regular[0]) - 1) :]
    evenness = sum(len(row) == width for row in below_titles) / max(len(below_titles), len(rows) / 2)
    muddle = sum(_muddle(cell) for row in regular for cell in row) / (len(regular) * width)
    return evenness * (1 - muddle) * (1 if numeric else 0.5)


def _muddle(cell: str) -> float:
    """How much the cell looks like several that should have been cut apart."""
    if is_number(cell):
        return 0
    return 1 if _SPANS_CELLS.search(cell) else 0.3 if _NUMBER_THEN_WORD.match(cell) else 0
