"""The map between data and a rectangle of the page."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdaviz.figure.marks import Rect
from gdaviz.model.basics.arrays import Floats, within
from gdaviz.model.instruments.whitening import Whitening, stages
from gdaviz.model.showing.viewport import Viewport

FAR = 1e7  # pixels; painters lose precision beyond
_MOST_GROWTH = 1.5  # of a whitened cloud, to fill its frame again
_UP = np.array([1.0, -1.0])


@dataclass(frozen=True, eq=False)
class Transform:
    """page = the rectangle's centre + matrix (x − origin)."""

    rect: Rect
    origin: Floats
    matrix: Floats
    inverse: Floats
    ranges: Floats  # (2, 2): what the axes read at the bottom left and at the top right

    @staticmethod
    def of(viewport: Viewport, rect: Rect) -> Transform:
        scales = np.array([rect.width / viewport.width, rect.height / viewport.height])
        if viewport.equal:
            scales[:] = scales.min()
        origin, half = np.array([viewport.x, viewport.y]), np.array([rect.width, rect.height]) / scales / 2
        ranges = np.array([origin - half, origin + half])
        return Transform(rect, origin, np.diag(scales * _UP), np.diag(_UP / scales), ranges)

    @staticmethod
    def spanning(rect: Rect, left: float, right: float, bottom: float, top: float) -> Transform:
        middle = (left + right) / 2, (bottom + top) / 2
        return Transform.of(Viewport(*middle, right - left, top - bottom, equal=False), rect)

    def whitened(self, whitening: Whitening, progress: float) -> Transform:
        """Whiten the map. The classes stay about where they are on the page, and take up as much of it."""
        turned, stretched = stages(progress)
        before, deviations = np.abs(np.diag(self.matrix)), np.sqrt(whitening.variances)
        after = math.sqrt(before[0] * deviations[0] * before[1] * deviations[1])
        scales = _UP * before ** (1 - stretched) * after**stretched
        offsets, size = whitening.outline - whitening.mean, np.array([self.rect.width, self.rect.height])
        was, now = offsets @ self.matrix.T, offsets @ whitening.matrix(progress).T * scales
        allowed, taken = (np.ptp(was, axis=0) / size).max(), (np.ptp(now, axis=0) / size).max()
        shrink = allowed / taken if min(allowed, taken) > 0 else 1.0
        if shrink > 1:  # a turn alone must not look like a zoom
            shrink = min(shrink, _MOST_GROWTH) ** stretched
        scales = scales * shrink
        matrix = scales[:, None] * whitening.matrix(progress)
        inverse = whitening.matrix(min(progress, 1)).T * deviations**stretched / scales
        mean_at = self.matrix @ (whitening.mean - self.origin) + _middle(was) - shrink * _middle(now)
        middle = (1 - turned) * whitening.mean - mean_at / scales
        half = size / np.abs(scales) / 2
        ranges = np.array([middle - half, middle + half])
        return Transform(self.rect, whitening.mean - inverse @ mean_at, matrix, inverse, ranges)

    def to_page(self, values: Floats) -> Floats:
        return within((values - self.origin) @ self.matrix.T + self.centre, FAR)

    def to_data(self, page: Floats) -> Floats:
        return (page - self.centre) @ self.inverse.T + self.origin

    def page_x(self, x: float) -> float:
        return float(self.to_page(np.array([x, self.origin[1]]))[0])

    @cached_property
    def centre(self) -> Floats:
        return self.rect.centre

    @cached_property
    def bounds(self) -> Floats:
        """(2, 2): the least and the greatest coordinates in sight."""
        reach = np.abs(self.inverse) @ [self.rect.width / 2, self.rect.height / 2]
        return np.array([self.origin - reach, self.origin + reach])

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for frames that map alike."""
        return self.rect, self.origin.tobytes(), self.matrix.tobytes()

    def seen(self, viewport: Viewport) -> Viewport:
        """Return the viewport, widened to all that this unwhitened map of it shows."""
        width, height = (np.abs(np.diag(self.inverse)) * [self.rect.width, self.rect.height]).tolist()
        return replace(viewport, width=width, height=height)


def _middle(corners: Floats) -> Floats:
    middle: Floats = (corners.min(axis=0) + corners.max(axis=0)) / 2
    return middle
