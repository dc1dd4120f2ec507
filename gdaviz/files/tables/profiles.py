"""What each column looks like: a measurement, an id, or a set of classes."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from gdaviz.files.tables.cells import NO_LABEL, is_gap, name_key
from gdaviz.files.tables.names import (
    DATES,
    FOLDS,
    PREDICTIONS,
    REMARKS,
    YEARS,
    id_rank,
    label_rank,
    names_a_counter,
)
from gdaviz.files.tables.table import NO_WORD, Column, Table
from gdaviz.model.arrays import Bools, Floats
from gdaviz.model.limits import MAX_CLASSES

SPLIT = "it divides the rows into parts"
_DATE = "it is a date, not a measurement"
_DATE_OR_TIME = re.compile(r"(\d{4}|\d\d?)([-/.])\d\d?\2(\d{4}|\d\d?)([ T].*)?|\d\d?:[0-5]\d(:.*| ?[AP]M)?")
_TRAINING, _TEST = {"train", "training"}, {"test", "testing"}
# Alone, these could as well be classes.
_ALSO_HELD_OUT = {"val", "valid", "validate", "validation", "dev", "eval", "holdout", "hold-out", "held-out"}
_SAMPLE_ROWS = 20_000
_TINY = 8  # rows: in so few, a class may well appear only once


@dataclass(frozen=True, eq=False)
class Profile:
    position: int
    column: Column

    @cached_property
    def _sample(self) -> Column:
        """Rows from all over the table, in their order."""
        count = len(self.column.numbers)
        if count <= _SAMPLE_ROWS:
            return self.column
        return self.column.take(np.unique(np.random.default_rng(0).integers(count, size=_SAMPLE_ROWS)))

    @cached_property
    def _numbers(self) -> Floats:
        return self._sample.numbers[self._sample.is_number]

    @cached_property
    def _values(self) -> Floats:
        """The filled cells of the sample; equal cells get equal numbers."""
        sample = self._sample
        if self.column.is_numeric:
            return self._numbers
        filled = (sample.codes != NO_WORD) & ~sample.holds(NO_LABEL.__contains__)
        return np.concatenate([sample.codes[filled] + 0.123, sample.numbers[sample.codes == NO_WORD]])

    @cached_property
    def levels(self) -> int:
        return int(np.count_nonzero(~np.isnan(np.unique(self._values))))

    @cached_property
    def filled(self) -> int:
        return int(np.count_nonzero(~np.isnan(self._values)))

    @cached_property
    def is_whole(self) -> bool:
        return self.column.is_numeric and bool((self._numbers == np.round(self._numbers)).all())

    @property
    def is_distinct(self) -> bool:
        return self.levels >= 0.9 * self.filled

    @property
    def is_grouped(self) -> bool:
        """Whether equal values stand together, as the rows of a class often do."""
        return bool(np.count_nonzero(np.diff(self._values)) < self.levels)

    @property
    def could_be_classes(self) -> bool:
        if not 1 <= self.levels <= MAX_CLASSES:
            return False
        if not self.column.is_numeric:
            return self.filled <= _TINY or self.levels <= 0.75 * self.filled
        if self.is_whole:
            return self.levels <= max(3, 0.5 * self.filled)
        return self.levels <= min(4, 0.1 * self.filled)

    @property
    def counts_rows(self) -> bool:
        numbers = self.column.numbers[self.column.is_number] if self.is_whole else np.zeros(0)
        return len(numbers) > 1 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())

    @property
    def counts_in_runs(self) -> bool:
        """Whether it counts 1, 2, 3… and starts again, as within each class."""
        numbers = self.column.numbers
        restarts = numbers[1:][np.diff(numbers) != 1]
        return bool(numbers[0] == 1 and (restarts == 1).all() and 3 * (len(restarts) + 1) <= len(numbers))

    def recodes(self, label: "Profile") -> bool:
        """Say whether it is the label again in numbers, as species_code is beside species."""
        name = self.column.name
        if not (label_rank(name) or id_rank(name)) or not self.is_whole or self.levels != label.levels:
            return False
        rows = np.flatnonzero(self._sample.is_number).tolist()
        pairs = {(self._sample.cell(row), label._sample.cell(row)) for row in rows}
        return len(pairs) == self.levels

    @property
    def median(self) -> float:
        return float(np.sort(self._numbers)[len(self._numbers) // 2])


def find_bookkeeping(table: Table, profiles: list[Profile]) -> dict[int, str]:
    """Return the columns that measure nothing (ids, row numbers, years), each with the reason."""
    numeric = [profile for profile in profiles if profile.column.is_numeric]
    measured = sum(not profile.could_be_classes or not profile.is_whole for profile in numeric)
    has_text = any(not p.column.is_numeric and p.could_be_classes for p in profiles)
    # How many other features there are, if one column of numbers has to be the label.
    others = max(measured, len(numeric) - (not has_text)) - 1
    reasons = {profile.position: _reason(table, profile, others) for profile in profiles}
    return {position: reason for position, reason in reasons.items() if reason}


def marks_test_rows(column: Column) -> bool:
    parts = {word.lower() for word in column.words[:13] if not is_gap(word)} - _ALSO_HELD_OUT
    return len(column.words) <= 12 and bool(parts) and parts <= _TRAINING | _TEST


def held_out_rows(column: Column) -> Bools:
    return column.holds(lambda word: word.lower() in _TEST | _ALSO_HELD_OUT)


def _reason(table: Table, profile: Profile, others: int) -> str:
    column, is_first = profile.column, profile.position == 0
    if label_rank(column.name) or (column.is_numeric and not profile.is_whole):
        return ""
    if marks_test_rows(column):
        return SPLIT
    rank = id_rank(column.name) if column.named else int(is_first and bool(table.options.header))
    if name_key(column.name) in FOLDS and profile.could_be_classes:
        return SPLIT
    if name_key(column.name) in PREDICTIONS:
        return "it holds predictions"
    if name_key(column.name) in DATES or _holds_dates(column):
        return _DATE
    if not column.is_numeric:
        if name_key(column.name) in REMARKS:
            return "it holds remarks"
        return "it names the rows" if rank and profile.is_distinct and profile.filled > 3 else ""
    if rank == 2 or (rank == 1 and profile.is_distinct and (others >= 2 or profile.counts_rows)):
        return "it numbers the rows"
    if rank == 1 and column.named and profile.counts_in_runs:
        return "it numbers the rows"
    is_before_y = column.name == "X" and ("X", "Y") in pairwise(table.names)
    if others >= 2 and names_a_counter(column.name) and not is_before_y and profile.counts_rows:
        return "it numbers the rows"
    # A few typed points may well have x = 0, 1, 2, 3.
    is_coordinate = column.name.lower() in ("x", "y", "x1", "x2") and bool(
        {"y", "x2"} & {*map(str.lower, table.names)}
    )
    fewest_rows = 50 if others < 2 else 20 if column.named or not is_first else 6
    if others and not is_coordinate and table.row_count >= fewest_rows and profile.counts_rows:
        return "it numbers the rows"
    if is_first and not column.named and others >= 5 and profile.is_distinct and profile.median >= 1e5:
        return "it looks like an id"
    if name_key(column.name) in YEARS and others >= 2 and 1800 <= profile.median <= 2200:
        return _DATE
    return ""


def _holds_dates(column: Column) -> bool:
    words = [word for word in column.words[:20] if not is_gap(word)]
    return not column.is_numeric and bool(words) and all(map(_DATE_OR_TIME.fullmatch, words))
