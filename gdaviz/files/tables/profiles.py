"""What a column's values look like: a measurement, a count of the rows, or a set of classes."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gdaviz.files.tables.cells import NO_LABEL
from gdaviz.files.tables.table import NO_WORD, Column, Table
from gdaviz.model.arrays import Floats, Ints
from gdaviz.model.limits import MAX_CLASSES

_SAMPLE_ROWS = 20_000
_TINY = 8  # rows: in so few, a class may well appear only once
_CLEAR_F = 10  # an F ratio that chance seldom reaches, even as the best of many features
_MOST_MEASUREMENTS = 30


@dataclass(frozen=True, eq=False)
class Profile:
    position: int
    column: Column

    @cached_property
    def sample(self) -> Column:
        """Rows from all over the table, in their order. They are the same rows for every column."""
        count = len(self.column.numbers)
        return self.column if count <= _SAMPLE_ROWS else self.column.take(_sample_rows(count))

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
    def median(self) -> float:
        return float(np.median(self.numbers)) if len(self.numbers) else 0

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
            return self.filled <= _TINY or self.levels <= 0.75 * self.filled
        if self.is_whole:
            return self.levels <= max(3, 0.5 * self.filled)
        if self.is_grouped or (self.levels == 2 and sum(self.bounds) == 0):  # such as -0.5 and 0.5
            return self.levels <= min(12 if self.sample.words else 4, self.filled / 3)
        return self.levels <= min(4, self.filled / 5)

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
    def counts_in_runs(self) -> bool:
        """Whether it counts 1, 2, 3… and starts again, as within each class."""
        numbers = self.column.numbers
        restarts = numbers[1:][np.diff(numbers) != 1]
        return bool(numbers[0] == 1 and (restarts == 1).all() and 3 * (len(restarts) + 1) <= len(numbers))

    def counts_rows_of(self, label: "Profile") -> bool:
        """Say whether it numbers the rows of each class 1, 2, 3…, though a few may have been deleted."""
        if not self.is_whole or self.filled < 4 * label.levels or self.levels * label.levels < self.filled:
            return False
        share = len(self.keys) / len(self.column.numbers)
        if self.bounds[0] * share > 1 + 5 * (share < 1):
            return False
        for group in range(label.levels):
            if not len(numbers := self.sample.numbers[(label.groups == group) & self.sample.is_number]):
                continue
            steps = np.diff(numbers)
            is_complete = len(numbers) > 5 and np.array_equal(np.sort(numbers), np.arange(len(numbers)) + 1)
            is_rising = 0 <= numbers[0] * share <= 3 + 5 * (share < 1) and (steps > 0).all()
            if not (is_complete or (is_rising and steps.sum() * share <= 1.3 * len(steps))):
                return False
        return True

    def is_constant_within(self, label: "Profile") -> bool:
        """Say whether it varies, but only from one class to another."""
        if not 1 < self.levels <= label.levels or self.filled < 2 * label.levels + 2:
            return False
        rows = (self.groups >= 0) & (label.groups >= 0)
        pairs = np.unique(label.groups[rows] * self.levels + self.groups[rows])
        return len(pairs) == len(np.unique(pairs // self.levels))

    def separation(self, measurements: list["Profile"]) -> float:
        """Return the largest share of a measurement's variance that lies between these classes."""
        shares = [0.0]
        for each in measurements[:: 1 + len(measurements) // _MOST_MEASUREMENTS]:
            rows = (self.groups >= 0) & each.sample.is_number
            values, groups = each.sample.numbers[rows], self.groups[rows]
            if len(values) and (size := np.abs(values).max()):
                values = values / size - (values / size).mean()
                between = (np.bincount(groups, values) ** 2 / np.maximum(np.bincount(groups), 1)).sum()
                shares.append(float(between / (values @ values or 1)))
        return max(shares)

    def is_clear(self, separation: float) -> bool:
        """Say whether such a separation of these classes is more than chance."""
        return separation * (self.filled - self.levels) > _CLEAR_F * (1 - separation) * (self.levels - 1)


def profiles_of(table: Table) -> list[Profile]:
    return [Profile(position, column) for position, column in enumerate(table.columns)]


@lru_cache(1)
def _sample_rows(count: int) -> Ints:
    return np.unique(np.random.default_rng(0).integers(count, size=_SAMPLE_ROWS))
