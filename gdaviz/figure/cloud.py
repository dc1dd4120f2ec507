"""Where points fall on the page: one by one, in lanes if they have one feature, or counted into an image."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gdaviz.figure.marks import Cloud, Raster, Rect
from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.data.points import Block, Points

_REACH = 12  # pixels from which a marker can still poke into the frame
_CELL = 2  # pixels across a cell of the image


def in_sight(cloud: Cloud, blocks: Iterable[Block], most: int) -> tuple[Floats, Ints] | None:
    """Return the page position and the symbol of each visible row, or None for more than `most`.

    They come shuffled, so that no class is drawn on top of another.
    """
    parts, half = [], np.array([[cloud.rect.width], [cloud.rect.height]]) / 2 + _REACH
    for block in blocks:
        offsets = _offsets(cloud, block)
        across, down = np.abs(offsets) <= half
        (seen,) = (across & down).nonzero()
        most -= len(seen)
        if most < 0:
            return None
        symbols = block.labels[seen] + 1 + block.held_out[seen] * np.int16(len(cloud.symbols) // 2)
        parts.append((offsets.take(seen, axis=1).T, symbols, block.rows[seen]))
    if not parts:
        return np.empty((0, 2)), np.empty(0, int)
    offsets, symbols, rows = map(np.concatenate, zip(*parts, strict=True)) if parts[1:] else parts[0]
    order = scramble(rows).argsort()
    return offsets.take(order, axis=0) + cloud.rect.centre, symbols.take(order)


def density_image(cloud: Cloud, blocks: Iterable[Block]) -> Raster:
    """Count points into an image. A cell takes their mean colour, and is more opaque the more there are."""
    rect = cloud.rect
    columns, rows = math.ceil(rect.width / _CELL), math.ceil(rect.height / _CELL)
    colours = np.array([symbol.fill for symbol in cloud.symbols[: len(cloud.symbols) // 2]], np.float32)
    cells, labels = (np.concatenate(part) for part in zip(*_cells(cloud, blocks, columns, rows), strict=True))
    size = (rows + 2) * (columns + 2)
    if len(colours) <= 8:
        counts = np.bincount(cells * len(colours) + labels, minlength=size * len(colours))
        sums = counts.reshape(size, -1).astype(np.float32) @ colours
    else:
        sums = np.array([np.bincount(cells, channel[labels], size) for channel in colours.T], np.float32).T
    sums = sums.reshape(rows + 2, columns + 2, 4)[1:-1, 1:-1]
    totals = np.maximum(sums[:, :, 3] / 255, 1)
    opacity = 0.5 + 0.38 * np.log(totals) / max(math.log(totals.max()), 1.5)
    pixels = (sums * (opacity / totals)[:, :, None]).astype(np.uint8)
    return Raster(pixels, Rect(rect.left, rect.top, columns * _CELL, rows * _CELL), smooth=False)


def _cells(cloud: Cloud, blocks: Iterable[Block], columns: int, rows: int) -> Iterator[tuple[Ints, Ints]]:
    """Yield each block's grid cells and labels. A rim of extra cells takes all that is out of sight."""
    corner = np.array([[cloud.rect.width], [cloud.rect.height]]) / (2 * _CELL) + 1
    for block in blocks:
        x, y = _offsets(cloud, block, 1 / _CELL) + corner
        cells = y.clip(0, rows + 1).astype(np.int32) * (columns + 2) + x.clip(0, columns + 1).astype(np.int32)
        yield cells, block.labels + 1


def _offsets(cloud: Cloud, block: Block, scale: float = 1.0) -> Floats:
    """Return the block's (2, m) page positions, measured from the pane's centre."""
    return (cloud.matrix * scale) @ (block.values.T - cloud.origin[:, None])


LANES_TOP = 0.28  # of the plot's height; the density curves stand on it


def scramble(rows: Ints) -> Floats:
    """Return an even spread over 0 to 1 that depends on the row alone, so that it survives edits."""
    spread: Floats = rows * 0.6180339887498949
    return spread - np.floor(spread)


@lru_cache(maxsize=1)
def in_lanes(points: Points, class_count: int) -> Points:
    lanes = class_count + any(block.labels.min() < 0 for block in points.blocks)
    blocks = []
    for block in points.blocks:
        lane = block.labels % lanes + 0.2 + 0.6 * scramble(block.rows)
        heights = LANES_TOP - 0.01 - (LANES_TOP - 0.02) * lane / lanes
        blocks.append(replace(block, values=np.array([block.values[:, 0], heights]).T))
    return Points(2, tuple(blocks))
