"""The rows of a document: immutable, and cheap to edit at any size.

Rows are held in blocks. An edit copies only the blocks that it touches and shares the rest with the
earlier version; and each block remembers its moments, so a refit after moving
one of a million points reads one block. Blocks always split at the same rows, so the sums, and with
them the fit, are those of a fresh start to the last bit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdaviz.model.basics.arrays import Bools, Floats, Ints, is_ordinary
from gdaviz.model.basics.cache import checkpoint, lazy
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import FEWEST_WIDE_FEATURES, MAX_MAGNITUDE, MAX_ROWS
from gdaviz.model.data.moments import Moments, less, merge, moments_by_class

UNLABELLED = -1
BLOCK_ROWS = 16_384
MAX_ROW_NUMBER = 2**30
_MOST_REMEMBERED_FEATURES = 200
_WORTH_SUBTRACTING = 1e8  # multiplications


@dataclass(frozen=True, eq=False)
class Block:
    values: Floats  # (m, D)
    labels: Ints  # (m,), a class's index or UNLABELLED
    held_out: Bools  # (m,), test rows
    rows: Ints  # (m,), the number by which users know each row

    @lazy
    def fitted_labels(self) -> Ints:
        """UNLABELLED wherever a row takes no part in the fit."""
        return np.where(self.held_out, np.int8(UNLABELLED), self.labels) if self.has_test else self.labels

    @lazy
    def has_test(self) -> bool:
        return bool(self.held_out.any())

    @lazy
    def groups(self) -> Ints:
        """Each row's label and whether it is held out, as one number from 0."""
        groups: Ints = 2 * (self.labels + 1).astype(np.uint8) + self.held_out
        return groups

    @lazy
    def test_classes(self) -> list[int]:
        classes: list[int] = np.unique(self.labels[self.held_out]).tolist()
        return classes

    @lazy
    def has_unlabelled(self) -> bool:
        return bool((self.labels == UNLABELLED).any())

    @lazy
    def moments(self) -> dict[int, Moments]:
        return moments_by_class(self.values, self.fitted_labels)

    @lazy
    def bounds(self) -> Floats:
        """(2, D): each column's least and greatest value."""
        return np.array([self.values.min(axis=0), self.values.max(axis=0)])

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return tuple(getattr(self, field.name) for field in fields(self))


def checked_coordinates(values: ArrayLike) -> Floats:
    array = np.asarray(values, dtype=float)
    if not is_ordinary(array, MAX_MAGNITUDE):
        raise InputError(f"Coordinates must be numbers between −{MAX_MAGNITUDE:g} and {MAX_MAGNITUDE:g}.")
    return array


def _split(*arrays: NDArray[Any], copy: bool = True) -> tuple[Block, ...]:
    # Copies, so that no block keeps a whole table alive; by column, as every formula reads them.
    return tuple(
        Block(
            *(
                np.array(part, order="F") if copy or part.ndim == 1 else part
                for part in (array[start : start + BLOCK_ROWS] for array in arrays)
            )
        )
        for start in range(0, len(arrays[0]), BLOCK_ROWS)
    )


def _joined(blocks: tuple[Block, ...]) -> list[NDArray[Any]]:
    return [np.concatenate(parts) for parts in zip(*(block.arrays for block in blocks), strict=True)]


@dataclass(frozen=True, eq=False)
class Points:
    """The rows that are fitted or classified: their features, classes, test marks and row numbers.

    They lie in frozen blocks, each of which remembers its own moments. An edit makes new Points that share
    all but the blocks that it touched, so moving one of a million points costs one block. Points are compared
    by identity.
    """

    dimension: int
    blocks: tuple[Block, ...] = ()
    # Of a fold: the points that it came from, and their training rows that it holds out.
    fold_of: tuple[Points, Block] | None = None

    @staticmethod
    def of(
        values: ArrayLike,
        labels: ArrayLike,
        held_out: ArrayLike = False,
        rows: ArrayLike | None = None,
        copy: bool = True,
    ) -> Points:
        """Gather (n, D) values. Without `copy` they must lie by column, and never be changed."""
        table = checked_coordinates(values)
        count = len(table)
        return Points(
            table.shape[1],
            _split(
                table,
                np.broadcast_to(np.asarray(labels, dtype=np.int8), count),
                np.broadcast_to(np.asarray(held_out, dtype=bool), count),
                np.asarray(np.arange(1, count + 1) if rows is None else rows, dtype=np.int32),
                copy=copy,
            ),
        )

    def __len__(self) -> int:
        return (len(self.blocks) - 1) * BLOCK_ROWS + len(self.blocks[-1].rows) if self.blocks else 0

    # Whole columns are joined on demand and never kept: old versions wait on the undo stack.
    @property
    def values(self) -> Floats:
        return np.concatenate([block.values for block in self.blocks] or [np.empty((0, self.dimension))])

    @property
    def labels(self) -> Ints:
        return np.concatenate([block.labels for block in self.blocks] or [np.empty(0, np.int8)])

    @property
    def fitted_labels(self) -> Ints:
        return np.concatenate([block.fitted_labels for block in self.blocks] or [np.empty(0, np.int8)])

    @property
    def test_labels(self) -> Ints:
        """UNLABELLED wherever a row is no test row."""
        return np.where(self.held_out, self.labels, np.int8(UNLABELLED))

    @property
    def test_count(self) -> int:
        """How many rows are tested: those that are held out and have a label."""
        return int(np.count_nonzero(self.test_labels != UNLABELLED))

    @property
    def held_out(self) -> Bools:
        return np.concatenate([block.held_out for block in self.blocks] or [np.empty(0, bool)])

    @property
    def rows(self) -> Ints:
        return np.concatenate([block.rows for block in self.blocks] or [np.empty(0, np.int32)])

    @property
    def training(self) -> tuple[Floats, Ints]:
        """The (n, D) values of the training rows, and each one's place among the classes that have any."""
        labels, values = self.fitted_labels, self.values
        if labels.min(initial=0) < 0:
            labels, values = labels[labels >= 0], values[labels >= 0]
        return values, (np.cumsum(np.bincount(labels) > 0) - 1).astype(np.int8).take(labels)

    @property
    def last_row(self) -> int:
        return int(self.blocks[-1].rows[-1]) if self.blocks else 0

    @property
    def has_test(self) -> bool:
        return any(block.has_test for block in self.blocks)

    @lazy
    def is_wide(self) -> bool:
        """Whether very many features vary, and more than there are training rows."""
        if self.dimension < FEWEST_WIDE_FEATURES:
            return False
        rows = np.flatnonzero(self.fitted_labels >= 0)
        if len(rows) >= self.dimension:
            return False
        values = self.take(rows).values
        return len(rows) < 2 or len(rows) < int((values != values[0]).any(axis=0).sum())

    @lazy
    def total(self) -> Moments:
        """Of all the training rows, of which there must be one."""
        return merge(list(self.moments.values()))

    @lazy
    def moments(self) -> dict[int, Moments]:
        """Of each class that has training rows, in class order."""
        if self.is_wide:
            training = self.take(np.flatnonzero(self.fitted_labels >= 0))
            return moments_by_class(training.values, training.labels, wide=True)
        if (
            self.fold_of
            and not self.fold_of[0].is_wide
            and len(self) * self.dimension**2 > _WORTH_SUBTRACTING
        ):
            whole, held_out = self.fold_of
            own = moments_by_class(held_out.values, held_out.labels)
            left = {k: less(each, own[k]) if k in own else each for k, each in whole.moments.items()}
            if all(left.values()):
                return {index: each for index, each in left.items() if each}
        parts: dict[int, list[Moments]] = defaultdict(list)
        for block in self.blocks:
            checkpoint()
            # Many features' matrices would weigh as much as the rows, so those are not remembered.
            is_narrow = self.dimension <= _MOST_REMEMBERED_FEATURES
            own = block.moments if is_narrow else moments_by_class(block.values, block.fitted_labels)
            for index, moments in own.items():
                parts[index] = [*parts[index], moments] if is_narrow else [merge([*parts[index], moments])]
        return {index: merge(parts[index]) for index in sorted(parts)}

    @lazy
    def bounds(self) -> Floats:
        """(2, D): each column's least and greatest value. There must be a row."""
        each = np.array([block.bounds for block in self.blocks])
        return np.array([each[:, 0].min(axis=0), each[:, 1].max(axis=0)])

    def has_rows_of(self, other: Points) -> bool:
        """Say whether each index stands for the same row in both."""
        pairs = zip(self.blocks, other.blocks, strict=False)
        return len(self) == len(other) and all(
            a.rows is b.rows or np.array_equal(a.rows, b.rows) for a, b in pairs
        )

    def take(self, indices: Ints) -> Block:
        """Return the rows at these indices, which ascend."""
        parts = tuple(
            Block(*(array[within] for array in self.blocks[number].arrays))
            for number, within, _ in self._touched(indices)
        )
        if parts:
            return Block(*_joined(parts))
        return Block(
            np.empty((0, self.dimension)), np.empty(0, np.int8), np.empty(0, bool), np.empty(0, np.int32)
        )

    def rows_at(self, indices: Ints) -> Ints:
        """Return the numbers of the rows at these indices, which ascend."""
        parts = [self.blocks[number].rows[within] for number, within, _ in self._touched(indices)]
        return np.concatenate(parts or [np.empty(0, np.int32)])

    def thinned(self, most: int) -> Points:
        """Return about that many rows, taken evenly; all of them if there are no more."""
        step = -(-len(self) // most)
        if step <= 1:
            return self
        # The step is odd and the start wanders, so that classes which take turns are all met.
        parts = (
            Block(*(a[n % step :: step | 1] for a in block.arrays)) for n, block in enumerate(self.blocks)
        )
        return Points(self.dimension, _split(*_joined(tuple(parts))))

    def appended(
        self, values: ArrayLike, labels: ArrayLike, held_out: ArrayLike = False, rows: Ints | None = None
    ) -> Points:
        """Add rows at the end, with the next row numbers or with the higher ones given."""
        table = np.asarray(values, dtype=float).reshape(-1, self.dimension)
        if len(self) + len(table) > MAX_ROWS:
            raise InputError(f"gdaviz holds at most {MAX_ROWS:,} points.")
        if not len(table):
            return self
        rows = self.last_row + 1 + np.arange(len(table)) if rows is None else rows
        if rows[-1] > MAX_ROW_NUMBER:
            return Points.of(self.values, self.labels, self.held_out).appended(table, labels, held_out)
        added = Points.of(table, labels, held_out, rows)
        full = len(self) // BLOCK_ROWS
        rest = _split(*_joined(self.blocks[full:] + added.blocks))
        return Points(self.dimension, self.blocks[:full] + rest)

    def without(self, indices: Ints) -> Points:
        if not len(indices):
            return self
        whole = int(indices.min()) // BLOCK_ROWS
        keep = np.ones(len(self) - whole * BLOCK_ROWS, bool)
        keep[indices - whole * BLOCK_ROWS] = False
        rest = _split(*(array[keep] for array in _joined(self.blocks[whole:])))
        return Points(self.dimension, self.blocks[:whole] + rest)

    def with_values(self, indices: Ints, values: ArrayLike) -> Points:
        new = np.broadcast_to(checked_coordinates(values), (len(indices), self.dimension))
        return self._changed("values", indices, new)

    def with_labels(self, indices: Ints, labels: ArrayLike) -> Points:
        return self._changed("labels", indices, np.broadcast_to(labels, len(indices)))

    def with_held_out(self, indices: Ints, held_out: ArrayLike) -> Points:
        return self._changed("held_out", indices, np.broadcast_to(held_out, len(indices)))

    def with_class_mapped(self, label: int, old: Floats, new: Floats, matrix: Floats | None) -> Points:
        """Move a class's points from x to new + matrix (x − old). With no matrix they only shift."""
        blocks = []
        for block in self.blocks:
            chosen = np.flatnonzero(block.labels == label)
            if len(chosen):
                columns = block.values.T.copy()
                offsets = columns.take(chosen, axis=1) - old[:, None]
                columns[:, chosen] = checked_coordinates(
                    (offsets if matrix is None else matrix @ offsets) + new[:, None]
                )
            blocks.append(replace(block, values=columns.T) if len(chosen) else block)
        return Points(self.dimension, tuple(blocks))

    def _changed(self, field: str, indices: Ints, new: NDArray[Any]) -> Points:
        blocks = list(self.blocks)
        for number, within, source in self._touched(indices):
            array = getattr(blocks[number], field).copy(order="F")
            array[within] = new[source]
            blocks[number] = replace(blocks[number], **{field: array})
        return Points(self.dimension, tuple(blocks)) if len(indices) else self

    def _touched(self, indices: Ints) -> Iterator[tuple[int, Ints, slice]]:
        """Yield each block that ascending indices touch: its number, the places in it, and their slice."""
        cuts = np.searchsorted(indices, np.arange(len(self.blocks) + 1) * BLOCK_ROWS)
        for number in np.flatnonzero(np.diff(cuts)).tolist():
            share = slice(cuts[number], cuts[number + 1])
            yield number, indices[share] - number * BLOCK_ROWS, share
