"""Counting many rows again after a small change to the model, exactly, without reading them all.

A rule puts each row in a cell: a class, or a histogram's bin. Most rows lie so deep in theirs that a
slightly different rule cannot move them, so only the doubtful few need another look.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gdaviz.model.arrays import Bools, Floats, Ints
from gdaviz.model.points import Block, Points

_FEW_BLOCKS = 2  # which are quicker to count afresh
_CALM = 0.4  # of the allowed drift, from one rule to the next; beyond, remembering would not pay


class Rule(Protocol):
    @property
    def cell_count(self) -> int: ...

    def cells(self, values: Floats) -> Ints: ...

    def cells_and_doubts(self, values: Floats) -> tuple[Ints, Bools]:
        """A row is in doubt if a rule with a drift below 1 could put it in another cell."""

    def drift(self, earlier: Rule, bounds: Floats) -> float:
        """How far this rule is from the earlier one, anywhere inside the (2, D) bounds."""


@dataclass(frozen=True, eq=False)
class Count:
    cells: tuple[Ints, ...]  # block by block
    training: Ints  # (classes, cells)
    test: Ints


@dataclass(frozen=True, eq=False)
class _Memory:
    rule: Rule
    points: Points
    cells: tuple[Ints, ...]
    totals: Ints  # (blocks, groups × cells)
    block: Ints  # these five run over the rows in doubt
    place: Ints
    values: Floats
    group: Ints
    cell: Ints


class Recounter:
    """What it remembers saves time, and never changes an answer."""

    def __init__(self) -> None:
        self._last_rule: Rule | None = None
        self._memory: _Memory | None = None

    def count(self, points: Points, rule: Rule, class_count: int) -> Count:
        size = 2 * (class_count + 1) * rule.cell_count
        memory = self._memory_for(points, rule, size) if len(points.blocks) > _FEW_BLOCKS else None
        return count_afresh(points, rule, class_count, _recounted(memory, points, rule) if memory else None)

    def _memory_for(self, points: Points, rule: Rule, size: int) -> _Memory | None:
        memory, last_rule, self._last_rule = self._memory, self._last_rule, rule
        if memory and memory.totals.shape[1] == size and rule.drift(memory.rule, memory.points.bounds) < 1:
            same = sum(old is new for old, new in zip(memory.points.blocks, points.blocks, strict=False))
            if len(points.blocks) - same <= _FEW_BLOCKS + 1:
                return memory
        calm = last_rule is None or rule.drift(last_rule, points.bounds) < _CALM
        self._memory = _remembered(points, rule, size) if calm else None
        return self._memory


def count_afresh(
    points: Points, rule: Rule, class_count: int, known: dict[int, tuple[Ints, Ints]] | None = None
) -> Count:
    """Except for the blocks whose cells and totals are known."""
    cells, totals = [], np.zeros(2 * (class_count + 1) * rule.cell_count, int)
    for number, block in enumerate(points.blocks):
        if known and number in known:
            own_cells, own_totals = known[number]
        else:
            own_cells = rule.cells(block.values)
            own_totals = _totals(block, own_cells, rule.cell_count, len(totals))
        cells.append(own_cells)
        totals += own_totals
    by_group = totals.reshape(class_count + 1, 2, rule.cell_count)[1:]
    return Count(tuple(cells), by_group[:, 0], by_group[:, 1])


def _totals(block: Block, cells: Ints, cell_count: int, size: int) -> Ints:
    return np.bincount(block.groups * np.int32(cell_count) + cells, minlength=size)


def _remembered(points: Points, rule: Rule, size: int) -> _Memory:
    every, totals, doubtful = [], [], []
    for number, block in enumerate(points.blocks):
        cells, doubts = rule.cells_and_doubts(block.values)
        places = np.flatnonzero(doubts)
        every.append(cells)
        totals.append(_totals(block, cells, rule.cell_count, size))
        columns = block.values.T.take(places, axis=1)
        doubtful.append((np.full(len(places), number), places, columns, block.groups[places], cells[places]))
    numbers, places, columns, groups, cells = (
        np.concatenate(part, -1) for part in zip(*doubtful, strict=True)
    )
    return _Memory(rule, points, tuple(every), np.array(totals), numbers, places, columns.T, groups, cells)


def _recounted(memory: _Memory, points: Points, rule: Rule) -> dict[int, tuple[Ints, Ints]]:
    """The cells and totals of each block that is still as the memory has it."""
    now = rule.cells(memory.values)
    moved = np.flatnonzero(now != memory.cell)
    numbers, offsets = memory.block[moved], memory.group[moved] * np.int32(rule.cell_count)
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
