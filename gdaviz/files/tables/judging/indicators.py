"""Finds sets of 0/1 columns in which each row has exactly one 1: a column for each class."""

from collections.abc import Sequence

import numpy as np

from gdaviz.files.tables.content.table import NO_WORD, Column
from gdaviz.model.basics.arrays import Bools
from gdaviz.model.basics.limits import MAX_CLASSES

_YES, _NO = {"true", "yes", "x", "✓"}, {"false", "no"}
_FIRST_ROWS = 200


def ticks(column: Column) -> Bools | None:
    """Return which rows a column marks, if it holds only 1 and 0, 1 and -1, TRUE and FALSE, or x and gaps."""
    if len(column.words) > 4 or not all(word.lower() in _YES | _NO | {"0", "1"} for word in column.words):
        return None
    numbers = column.numbers[column.is_number & (column.codes == NO_WORD)]
    if not ((numbers == 0) | (np.abs(numbers) == 1)).all():
        return None
    is_one: Bools = column.numbers == 1
    return is_one | column.holds(lambda word: word.lower() in _YES | {"1"})


def indicator_runs(columns: Sequence[Column]) -> list[range]:
    """Return the positions of each run of neighbouring columns that marks every row exactly once."""
    first = np.arange(min(_FIRST_ROWS, len(columns[0].numbers)))
    # Over such a run, the marks so far grow by one in every row.
    totals = np.zeros(len(first), np.int16)
    starts: dict[bytes, list[int]] = {}
    runs: list[range] = []
    for position, column in enumerate(columns):
        if (marks := ticks(column.take(first))) is None:
            starts.clear()
            continue
        starts.setdefault((totals + 1).tobytes(), []).append(position)
        totals += marks
        for start in starts.get(totals.tobytes(), [])[-MAX_CLASSES:]:
            is_free = start < position and position - start < MAX_CLASSES
            if is_free and _marks_once(columns[start : position + 1]):
                runs.append(range(start, position + 1))
                starts.clear()
                break
    return runs


def _marks_once(columns: Sequence[Column]) -> bool:
    total = np.zeros(len(columns[0].numbers), np.int8)
    for marks in map(ticks, columns):
        if marks is None or not marks.any():
            return False
        total += marks
    return bool((total == 1).all())
