"""Cuts lines into cells, and finds the delimiter that does it best."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from gdaviz.files.tables.content.cells import is_gap, is_number
from gdaviz.files.tables.grids.header import COMMENT_MARKS, Row

SPACES = " "
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 60, 100_000

_TOKEN = re.compile(r'"([^"]*)"(?!\S)|\'([^\']*)\'(?!\S)|([^ \t\n]+)')
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")
_SPANS_CELLS = re.compile(r"\d\"? ?[,;|\t]|[,;|\t] ?\"?[-+.\d]|^[-+.,\d]+ +[-+.\d]")
_HALF_A_NUMBER = re.compile(r"^\d+ | [-+]?\d+$")  # what a comma leaves of "1,5 A" or "A 1,5"
_NUMBER_AND_WORD = re.compile(r"[-+]?\d*\.\d+ \S")


def _at_spaces(line: str) -> Row:
    return ["".join(groups) for groups in _TOKEN.findall(line)]


def _at_wide_gaps(line: str) -> Row:
    return [cell.strip('"') for cell in _WIDE_GAP.split(line.strip())]


def _stands_apart(cell: str) -> bool:
    return is_number(cell) or is_gap(cell) or cell.startswith(COMMENT_MARKS)


def _around_numbers(line: str) -> Row:
    """Split a line at spaces, but keep neighbouring words together, as in "5.1 3.5 Iris setosa"."""
    cells = _at_spaces(line)
    runs = [(apart, list(run)) for apart, run in groupby(cells, _stands_apart)]
    if len(runs) == 1:
        return cells
    return [cell for apart, run in runs for cell in (run if apart else [" ".join(run)])]


@dataclass(frozen=True)
class Splitter:
    delimiter: str
    split_line: Callable[[str], Row] | None = None  # where the csv module will not do

    @property
    def is_simple(self) -> bool:
        """Whether numpy would cut a line in the same places."""
        return self.split_line in (None, _at_spaces)

    def rows(self, lines: Iterable[str]) -> Iterator[Row]:
        if self.split_line:
            return map(self.split_line, lines)
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)


_BY_SPACES = [Splitter(SPACES, split) for split in (_at_spaces, _at_wide_gaps, _around_numbers)]


def find_splitter(lines: list[str], delimiter: str | None) -> Splitter:
    """Find the splitter that gives rows of equal length, with numbers in cells of their own."""
    if delimiter and delimiter != SPACES:
        return Splitter(delimiter)
    # A few lines that a blank one sets apart from the rest are a title.
    title = next((at for at, line in enumerate(lines[: min(8, len(lines) // 3)]) if line.isspace()), 0)
    sample = [line for line in lines[title:] if line.strip() and not line.lstrip().startswith(COMMENT_MARKS)]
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
    first = next(row for row in body if len(row) == width)
    below_titles = rows[max(0, rows.index(first) - 1) :]
    even: float = sum(len(row) == width for row in below_titles)
    if len(below_titles[0]) == width - 1 > 1:
        even += 0.01  # a header with no name above the row names settles a tie
    evenness = even / max(len(below_titles), len(rows) / 2)
    cells = [cell for row in below_titles for cell in row]
    muddle = sum(_muddle(cell, splitter.delimiter) for cell in cells) / len(cells)
    if splitter.split_line:  # "3.1 oak" is two cells, unless it recurs as a class such as "2.5 mg" does
        muddle += len(set(filter(_NUMBER_AND_WORD.match, cells))) / len(cells)
    return evenness * (1 - muddle) * (1 if numeric else 0.5)


def _muddle(cell: str, delimiter: str) -> float:
    """Return how much the cell looks like several that should have been cut apart."""
    if is_number(cell):
        return 0
    if _SPANS_CELLS.search(cell):
        return 1 if delimiter in ", " else 0.25  # tabs, semicolons and bars seldom line up by chance
    if delimiter == SPACES and "," in cell:
        return 0.5
    return 0.3 if delimiter == "," and _HALF_A_NUMBER.search(cell) else 0
