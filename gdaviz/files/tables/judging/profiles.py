"""What a column's values look like: a measurement, a count of the rows, or a set of classes."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gdaviz.files.tables.content.cells import NO_LABEL
from gdaviz.files.tables.content.names import names_frequencies
from gdaviz.files.tables.content.table import NO_WORD, Column, Table
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.limits import MAX_CLASSES

FEW_CODES = 5  # with no more levels, a column of whole numbers is hardly a measurement
_SAMPLE_ROWS, _SAMPLE_CELLS = 20_000, 2_000_000
_FEWEST_SAMPLE_ROWS = 2_000
_TINY = 8  # rows: in so few, a class may well appear only once
_CLEAR_F = 10  # an F ratio that chance seldom reaches, even as the best of many features
_MOST_MEASUREMENTS = 30


@dataclass(frozen=True, eq=False)
class Profile:
    position: int
    column: Column
    is_corner: bool = False  # the first column, with no name although the others have
    is_coordinate: bool = False  # named like an axis, beside another; typed points may well have x = 1, 2, 3

    sample_rows: int = _SAMPLE_ROWS

    @cached_property
    def sample(self) -> Column:
        """Rows from all over the table, in their order. They are the same rows for every column."""
        count = len(self.column.numbers)
        if count <= self.sample_rows:
            return self.column
        return self.column.take(_sample_rows(count, self.sample_rows))

    @cached_property
    def numbers(self) -> Floats:
        """The numbers of the sample."""
        return self.sample.numbers[self.sample.is_number]

    @cached_property
    def keys(self) -> Floats:
        """A number for each cell of the sample: equal for equal cells, and NaN for a gap."""
        sample = self.sample
        if not sample.words:
            return sample.numbers
        if self.column.is_numeric:
            is_gap = ~sample.is_number
        else:
            is_gap = sample.holds(
                lambda word: word in sample.missing or (word in NO_LABEL and not sample.literal)
            )
        return np.where(
            is_gap, np.nan, np.where(sample.codes == NO_WORD, sample.numbers, sample.codes + 0.123)
        )

    @cached_property
    def groups(self) -> Ints:
        """For each row of the sample, its value's place among the values, or -1 for a gap."""
        return np.where(np.isnan(self.keys), -1, np.searchsorted(self._distinct, self.keys))

    @cached_property
    def _filled_keys(self) -> Floats:
        return self.keys[~np.isnan(self.keys)] if self.sample.words else self.numbers

    @cached_property
    def _distinct(self) -> Floats:
        return np.unique(self._filled_keys)

    @property
    def levels(self) -> int:
        return len(self._distinct)

    @property
    def filled(self) -> int:
        return len(self._filled_keys)

    @cached_property
    def is_whole(self) -> bool:
        return self.column.is_numeric and bool((self.numbers == np.round(self.numbers)).all())

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest number of a numeric column's sample."""
        return (float(self.numbers.min()), float(self.numbers.max())) if len(self.numbers) else (0, 0)

    @property
    def is_zero_one(self) -> bool:
        return self.is_whole and self.bounds == (0, 1)

    @property
    def is_distinct(self) -> bool:
        return self.levels >= 0.9 * self.filled

    @property
    def is_grouped(self) -> bool:
        """Whether equal values stand together, as the rows of a class often do."""
        return bool(np.count_nonzero(np.diff(self._filled_keys)) < self.levels)

    @cached_property
    def could_be_classes(self) -> bool:
        if not 1 <= self.levels <= MAX_CLASSES:
            return False
        if not self.column.is_numeric:
            return len(self.keys) <= _TINY or self.levels <= 0.75 * self.filled
        if self.is_whole:
            return self.levels <= max(3, 0.5 * self.filled)
        if self.is_grouped or (self.levels == 2 and sum(self.bounds) == 0):  # such as -0.5 and 0.5
            return self.levels <= min(12 if self.sample.words else 4, self.filled / 3)
        return self.levels <= min(4, self.filled / 5)

    @property
    def holds_few_codes(self) -> bool:
        is_contrast = self.levels == 2 and sum(self.bounds) == 0
        return self.levels <= min(FEW_CODES, self.filled / 2) and (self.is_whole or is_contrast)

    @property
    def could_be_frequencies(self) -> bool:
        return names_frequencies(self.column.name) and self.is_whole and self.bounds[0] >= 0

    @property
    def is_measurement(self) -> bool:
        return self.column.is_numeric and self.levels > 1 and not self.could_be_classes

    @property
    def counts_rows(self) -> bool:
        if not self.is_whole or self.levels < self.filled:
            return False
        numbers = self.column.numbers[self.column.is_number]
        return len(numbers) > 1 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())

    @property
    def repeats_in_step(self) -> bool:
        """Whether it runs 1, 1, 2, 2, 3, 3… or 1, 2, 3… 1, 2, 3…, as a number that each subject has."""
        if (
            not FEW_CODES < self.levels <= self.filled / 2
            or self.bounds[1] - self.bounds[0] >= 1.2 * self.levels
        ):
            return False
        return bool(self.is_grouped or (np.diff(self.numbers) == 1).mean() >= 0.8) and self.repeats_evenly

    @property
    def repeats_evenly(self) -> bool:
        counts = np.bincount(self.groups[self.groups >= 0])
        return bool((counts == np.median(counts)).mean() >= 0.8)

    def counts_rows_of(self, label: "Profile") -> bool:
        """Say whether it numbers the rows of each class, from any start, though a few may be missing."""
        if not self.is_whole or self.filled < 4 * label.levels or self.levels * label.levels < self.filled:
            return False
        share = len(self.keys) / len(self.column.numbers)
        for group in range(label.levels):
            numbers = self.sample.numbers[(label.groups == group) & self.sample.is_number]
            steps = np.diff(np.sort(numbers) if len(numbers) > 9 else numbers)
            if not (steps > 0).all() or steps.sum() * share > 1.3 * len(steps):
                return False
        return True

    def is_constant_within(self, label: "Profile") -> bool:
        """Say whether it varies, but only from one class to another."""
        if not 1 < self.levels <= label.levels or self.filled < 2 * label.levels + 2:
            return False
        rows = (self.groups >= 0) & (label.groups >= 0)
        pairs = np.unique(label.groups[rows] * self.levels + self.groups[rows])
        return len(pairs) == len(np.unique(pairs // self.levels))

    def contrast(self, measurements: list["Profile"]) -> float:
        """Return how well the best measurement tells these classes apart. Above 1 is more than chance."""
        ratios = [0.0]
        for each in measurements[:: 1 + len(measurements) // _MOST_MEASUREMENTS]:
            rows = (self.groups >= 0) & each.sample.is_number
            values, groups = each.sample.numbers[rows], self.groups[rows]
            if len(values) > self.levels > 1 and (size := np.abs(values).max()):
                values = values / size - (values / size).mean()
                between = (np.bincount(groups, values) ** 2 / np.maximum(np.bincount(groups), 1)).sum()
                within = max(values @ values - between, 1e-12) / (len(values) - self.levels)
                ratios.append(float(between / (self.levels - 1) / within))
        return max(ratios) / _CLEAR_F


def profiles_of(table: Table) -> list[Profile]:
    axes = {name for name in table.names if re.fullmatch(r"[xyz]|x\d", name, re.IGNORECASE)}
    axes -= {"X"} if axes & {"x", "x1"} or "Y" not in axes else set()  # R's name for the rows' numbers
    has_names = any(each.named for each in table.columns[1:-1] or table.columns)
    sample_rows = min(_SAMPLE_ROWS, max(_SAMPLE_CELLS // len(table.columns), _FEWEST_SAMPLE_ROWS))

    def profile(position: int, column: Column) -> Profile:
        is_corner = position == 0 and not column.named and has_names
        is_coordinate = column.named and len(axes) > 1 and column.name in axes
        return Profile(position, column, is_corner, is_coordinate, sample_rows)

    return [profile(position, column) for position, column in enumerate(table.columns)]


@lru_cache(1)
def _sample_rows(count: int, size: int) -> Ints:
    return np.unique(np.random.default_rng(0).integers(count, size=size))
