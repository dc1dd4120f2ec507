"""Paints a Cloud, keeping an image of the points that do not move so that a drag redraws only the others."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from gdaviz.figure.cloud import density_image, in_sight
from gdaviz.figure.marks import Cloud, Raster
from gdaviz.model.basics.arrays import Ints
from gdaviz.model.data.points import BLOCK_ROWS, Block, Points
from gdaviz.ui.plot.symbols import draw_symbols, stamp_symbols

MOST_LOOSE = 600  # points that are stamped anew in every frame
MOST_STAMPED = 12_000  # in sight; more are drawn as their density
MOST_AS_VECTORS = 5_000
# While the view keeps changing, a sample of so many stands in for far more, until it has rested this long.
_SAMPLE, SETTLING_SECONDS = 100_000, 0.15


@dataclass(frozen=True, eq=False)
class _CachedImage:
    look: tuple[object, ...]
    points: Points
    left_out: Ints
    image: QImage


class CloudLayer:
    def __init__(self) -> None:
        self._cached: _CachedImage | None = None
        self._drawn_at = -math.inf
        self._sample: tuple[Points, Points] | None = None  # all the points, and those that stand in
        self.is_sampled = False  # whether the image holds only the sample

    def settle(self) -> None:
        """Have the next frame show every point, if the view has come to rest."""
        if self.is_sampled and time.monotonic() > self._drawn_at + SETTLING_SECONDS / 2:
            self._cached, self._sample, self._drawn_at, self.is_sampled = None, None, -math.inf, False

    def paint(self, painter: QPainter, cloud: Cloud, ratio: float, vector: bool) -> None:
        points = cloud.points
        if vector and (few := in_sight(cloud, points.blocks, MOST_AS_VECTORS)):
            draw_symbols(painter, *few, cloud.symbols)
            return
        loose = points.blocks
        if len(points) > MOST_LOOSE:
            cached, moved = self._image_for(cloud, ratio)
            painter.drawImage(QPointF(cloud.rect.left, cloud.rect.top), cached.image)
            loose = (points.take(moved),)
        if seen := in_sight(cloud, loose, MOST_LOOSE):
            stamp_symbols(painter, *seen, cloud.symbols, ratio)

    def _image_for(self, cloud: Cloud, ratio: float) -> tuple[_CachedImage, Ints]:
        """Return an image that lacks at most a few of the rows, and those rows."""
        points, cached = cloud.points, self._cached
        look = cloud.rect, cloud.origin.tobytes(), cloud.matrix.tobytes(), cloud.symbols, ratio
        changed = _changed_rows(cached.points, points) if cached and cached.look == look else None
        if cached and changed is not None and np.isin(changed, cached.left_out).all():
            moved = np.concatenate([cached.left_out, np.arange(len(cached.points), len(points))])
            if len(moved) <= MOST_LOOSE:
                return cached, moved
            changed = None
        left_out = np.empty(0, int) if changed is None else changed
        unsettled = changed is None and time.monotonic() < self._drawn_at + SETTLING_SECONDS
        self.is_sampled = unsettled and len(points) > 2 * _SAMPLE
        blocks = self._sample_of(points).blocks if self.is_sampled else _without(points, left_out)
        self._cached = _CachedImage(
            look,
            points,
            left_out,
            _image(cloud, blocks, ratio, len(points) / _SAMPLE if self.is_sampled else 1),
        )
        self._drawn_at = time.monotonic()
        return self._cached, left_out

    def _sample_of(self, points: Points) -> Points:
        if self._sample is None or self._sample[0] is not points:
            self._sample = points, points.thinned(_SAMPLE)
        return self._sample[1]


def draw_raster(painter: QPainter, raster: Raster) -> None:
    pixels = np.ascontiguousarray(raster.pixels)
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888_Premultiplied)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, raster.smooth)
    painter.drawImage(QRectF(*raster.rect), image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


def _image(cloud: Cloud, blocks: Sequence[Block], ratio: float, thinning: float) -> QImage:
    rect = cloud.rect
    size = math.ceil(rect.width * ratio), math.ceil(rect.height * ratio)
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.translate(-rect.left, -rect.top)
        if seen := in_sight(cloud, blocks, round(MOST_STAMPED / thinning)):
            stamp_symbols(painter, *seen, cloud.symbols, ratio)
        else:
            draw_raster(painter, density_image(cloud, blocks))
    return image


def _changed_rows(before: Points, now: Points) -> Ints | None:
    """Find the earlier rows that look different now, or None if they are many or some have gone."""
    if len(now) < len(before):
        return None
    found, room = [np.empty(0, int)], MOST_LOOSE
    for number, (old, new) in enumerate(zip(before.blocks, now.blocks, strict=False)):
        if old is not new:
            count = len(old.labels)
            differs = (old.values != new.values[:count]).any(axis=1)
            differs |= (old.labels != new.labels[:count]) | (old.held_out != new.held_out[:count])
            found.append(number * BLOCK_ROWS + np.flatnonzero(differs))
            room -= len(found[-1])
            if room < 0:
                return None
    return np.concatenate(found)


def _without(points: Points, indices: Ints) -> list[Block]:
    blocks = list(points.blocks)
    for number in np.unique(indices // BLOCK_ROWS).tolist():
        within = indices[indices // BLOCK_ROWS == number] % BLOCK_ROWS
        blocks[number] = Block(*(np.delete(array, within, axis=0) for array in blocks[number].arrays))
    return blocks
