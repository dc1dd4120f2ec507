"""Counting many rows again after a small change to the model, exactly, without reading them all.

A partition puts each row in a cell: a class, or a histogram's bin. Most rows lie so deep in theirs that a
slightly different partition cannot move them, so only the doubtful few need another look.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.cache import checkpoint
from gdaviz.model.data.points import Block, Points

_FEW_BLOCKS = 2  # which are quicker to count afresh
_CALM = 0.4  # of the allowed drift, from one partition to the next; beyond, remembering would not pay


class Partition(Protocol):
    @property
    def cell_count(self) -> int: ...

    def cells(self, values: Floats) -> Ints: ...

    def block_cells(self, block: Block) -> Ints:
        return self.cells(block.values)

    def cells_and_doubts(self, values: Floats) -> tuple[Ints, Bools]:
        """Return each row's cell, and whether a partition with a drift below 1 could move it."""

    def drift(self, earlier: Partition, bounds: Floats) -> float:
        """Return how far this partition is from the earlier one, anywhere inside the (2, D) bounds."""


@dataclass(frozen=True, eq=False)
class Count:
    cells: tuple[Ints, ...]  # block by block
    training: Ints  # (classes, cells)
    test: Ints


@dataclass(frozen=True, eq=False)
class _Memory:
    partition: Partition
    points: Points
    cells: tuple[Ints, ...]
    totals: Ints  # (blocks, groups × cells)
    block: Ints  # these five run over the rows in doubt
    place: Ints
    values: Floats
    group: Ints
    cell: Ints


class IncrementalCounter:
    """What it remembers saves time, and never changes an answer."""

    def __init__(self) -> None:
        self._last: Partition | None = None
        self._memory: _Memory | None = None

    def count(self, points: Points, partition: Partition, class_count: int) -> Count:
        size = 2 * (class_count + 1) * partition.cell_count
        memory = self._memory_for(points, partition, size) if len(points.blocks) > _FEW_BLOCKS else None
        return count_afresh(
            points, partition, class_count, _recounted(memory, points, partition) if memory else None
        )

    def _memory_for(self, points: Points, partition: Partition, size: int) -> _Memory | None:
        memory, last, self._last = self._memory, self._last, partition
        if (
            memory
            and memory.totals.shape[1] == size
            and partition.drift(memory.partition, memory.points.bounds) < 1
        ):
            same = sum(old is new for old, new in zip(memory.points.blocks, points.blocks, strict=False))
            if len(points.blocks) - same <= _FEW_BLOCKS + 1:
                return memory
        calm = last is None or partition.drift(last, points.bounds) < _CALM
        memory = self._memory = _remembered(points, partition, size) if calm else None
        return memory


def count_afresh(
    points: Points, partition: Partition, class_count: int, known: dict[int, tuple[Ints, Ints]] | None = None
) -> Count:
    """Count the rows in each cell, reading every block but those whose cells and totals are known."""
    cells, totals = [], np.zeros(2 * (class_count + 1) * partition.cell_count, int)
    for number, block in enumerate(points.blocks):
        if known and number in known:
            own_cells, own_totals = known[number]
        else:
            checkpoint()
            own_cells = partition.block_cells(block)
            own_totals = _totals(block, own_cells, partition.cell_count, len(totals))
        cells.append(own_cells)
        totals += own_totals
    by_group = totals.reshape(class_count + 1, 2, partition.cell_count)[1:]
    return Count(tuple(cells), by_group[:, 0], by_group[:, 1])


def _totals(block: Block, cells: Ints, cell_count: int, size: int) -> Ints:
    return np.bincount(block.groups * np.int32(cell_count) + cells, minlength=size)


def _remembered(points: Points, partition: Partition, size: int) -> _Memory:
    every, totals, doubtful = [], [], []
    for number, block in enumerate(points.blocks):
        cells, doubts = partition.cells_and_doubts(block.values)
        places = np.flatnonzero(doubts)
        every.append(cells)
        totals.append(_totals(block, cells, partition.cell_count, size))
        columns = block.values.T.take(places, axis=1)
        doubtful.append((np.full(len(places), number), places, columns, block.groups[places], cells[places]))
    numbers, places, columns, groups, cells = (
        np.concatenate(part, -1) for part in zip(*doubtful, strict=True)
    )
    return _Memory(
        partition, points, tuple(every), np.array(totals), numbers, places, columns.T, groups, cells
    )


def _recounted(memory: _Memory, points: Points, partition: Partition) -> dict[int, tuple[Ints, Ints]]:
    """Return the cells and totals of each block that is still as the memory has it."""
    now = partition.cells(memory.values)
    moved = np.flatnonzero(now != memory.cell)
    numbers, offsets = memory.block[moved], memory.group[moved] * np.int32(partition.cell_count)
    totals, cells = memory.totals.copy(), list(memory.cells)
    np.subtract.at(totals, (numbers, offsets + memory.cell[moved]), 1)
    np.add.at(totals, (numbers, offsets + now[moved]), 1)
    starts = np.searchsorted(numbers, np.arange(len(cells) + 1)).tolist()
    places, now, known = memory.place[moved], now[moved], {}
    for number, (old, new) in enumerate(zip(memory.points.blocks, points.blocks, strict=False)):
        if old is new:
            own = slice(starts[number], starts[number + 1])
            if own.start < own.stop:
                cells[number] = cells[number].copy()
                cells[number][places[own]] = now[own]
            known[number] = cells[number], totals[number]
    return known
