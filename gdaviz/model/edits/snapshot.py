"""An earlier document, kept for undo at the cost of the rows in which it differs from a later one."""

from __future__ import annotations

import weakref
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdaviz.model.basics.arrays import Bools, Ints
from gdaviz.model.data.points import BLOCK_ROWS, Block, Points
from gdaviz.model.document import Document

_FEW = 8  # where more than one row in so many is new, whole blocks are quicker to keep than the rows


class Snapshot:
    """A document that can be rebuilt, to the last bit, from the one that it was taken beside.

    While anything else holds the document or its points, those very objects come back.
    """

    def __init__(self, document: Document, beside: Document) -> None:
        points = document.points
        self._document, self._points = weakref.ref(document), weakref.ref(points)
        self._rest = replace(document, points=Points(document.dimension))
        self._patch = _Patch.between(beside.points, points)
        # New Block objects, so that the moments which the old ones remember can be freed.
        self._blocks = () if self._patch else tuple(Block(*block.arrays) for block in points.blocks)
        shared = (
            {id(array) for block in beside.points.blocks for array in block.arrays} if self._blocks else ()
        )
        arrays = self._patch.arrays if self._patch else [a for block in self._blocks for a in block.arrays]
        self.size = sum(array.nbytes for array in arrays if id(array) not in shared)
        if document.recipe is not beside.recipe:
            still_held = set(map(id, beside.recipe.arrays))
            self.size += sum(array.nbytes for array in document.recipe.arrays if id(array) not in still_held)

    def restore(self, beside: Document) -> Document:
        if document := self._document():
            return document
        points = self._points()
        if points is None:
            whole = Points(self._rest.dimension, self._blocks)
            points = self._patch.apply(beside.points) if self._patch else whole
        return replace(self._rest, points=points)


@dataclass(frozen=True)
class _Patch:
    dropped: Ints  # indices in the source
    places: Ints  # indices in the target, of the rows that follow
    inserted: Block

    @property
    def arrays(self) -> list[NDArray[Any]]:
        return [self.dropped, self.places, *self.inserted.arrays]

    @staticmethod
    def between(source: Points, target: Points) -> _Patch | None:
        """Find the rows to drop and to insert, matched by row number. None if they are many."""
        if source.dimension != target.dimension or not len(source):
            return None
        kept, places, rows = np.zeros(len(source), bool), [np.empty(0, int)], None
        room = len(target) // _FEW + 64
        for number, block in enumerate(target.blocks):
            start, old = number * BLOCK_ROWS, source.blocks[number] if number < len(source.blocks) else None
            count = len(block.rows)
            if old is block:
                kept[start : start + count] = True
                continue
            if old and np.array_equal(old.rows[:count], block.rows):
                indices = np.arange(start, start + count)
                same = _same_rows(block, Block(*(array[:count] for array in old.arrays)))
            else:
                rows = source.rows if rows is None else rows
                indices = np.searchsorted(rows, block.rows).clip(max=len(rows) - 1)
                same = _same_rows(block, source.take(indices))
            kept[indices[same]] = True
            places.append(start + np.flatnonzero(~same))
            if (room := room - len(places[-1])) < 0:
                return None
        inserted = np.concatenate(places)
        return _Patch(np.flatnonzero(~kept).astype(np.int32), inserted, target.take(inserted))

    def apply(self, source: Points) -> Points:
        if not len(self.dropped) and not len(self.places):
            return source
        origins = np.delete(np.arange(len(source), dtype=np.int32), self.dropped)
        origins = np.insert(origins, self.places - np.arange(len(self.places)), -1)
        blocks: list[Block] = []
        for start in range(0, len(origins), BLOCK_ROWS):
            own = origins[start : start + BLOCK_ROWS]
            old = source.blocks[len(blocks) : len(blocks) + 1]
            if old and np.array_equal(own, start + np.arange(len(old[0].rows))):
                blocks += old
                continue
            new = slice(*np.searchsorted(self.places, [start, start + BLOCK_ROWS]))
            at = np.flatnonzero(own < 0)
            pairs = zip(source.take(own[own >= 0]).arrays, self.inserted.arrays, strict=True)
            merged = (np.insert(kept, at - np.arange(len(at)), added[new], axis=0) for kept, added in pairs)
            blocks.append(Block(*map(np.asfortranarray, merged)))
        return Points(source.dimension, tuple(blocks))


def _same_rows(first: Block, second: Block) -> Bools:
    same: Bools = (first.values == second.values).all(axis=1) & (first.rows == second.rows)
    same &= (first.labels == second.labels) & (first.held_out == second.held_out)
    return same
