"""Making strokes, or a picture from elsewhere, look like the training pictures: as large, and as central."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.data.pictures import Shape, resized
from gdaviz.model.instruments.pictures import Pictures

_FINE = 96  # pixels along the longer side, at which strokes are drawn
_MOST_STRETCH = 1.6
_INKED = 0.15  # of full ink; less is paper
_MOST_MEASURED = 500


@dataclass(frozen=True, eq=False)
class Handwriting:
    """How the training pictures are written. Sizes and places are in their pixels, down and then across."""

    shape: Shape
    paper: float
    ink: float
    is_written: bool  # they are ink on blank paper, and not photographs
    size: Floats  # of the box around the ink
    centre: Floats  # of its mass
    pen: float

    @staticmethod
    def of(pictures: Pictures) -> Handwriting:
        rows = pictures.spread[:: -(-len(pictures.spread) // _MOST_MEASURED)]
        greys, (low, high) = pictures.at(rows), pictures.range
        is_dark_paper = np.median(_rim(greys)) < 0.5
        inks = greys if is_dark_paper else 1 - greys
        is_written = bool(np.mean(_rim(inks) < _INKED) > 0.6 and np.mean(inks < _INKED) > 0.4)
        inks = inks[inks.max(axis=(1, 2)) > _INKED] if inks.max() > _INKED else np.ones_like(inks[:1])
        edges = np.hypot(*np.gradient(np.pad(inks, ((0, 0), (1, 1), (1, 1))), axis=(1, 2)))
        return Handwriting(
            greys.shape[1:],
            *((low, high) if is_dark_paper else (high, low)),
            is_written,
            np.median([inks.max(axis=2).sum(axis=1), inks.max(axis=1).sum(axis=1)], axis=1),
            np.median([_centre_of_mass(each) for each in inks], axis=0),
            float(np.median(2 * inks.sum(axis=(1, 2)) / edges.sum(axis=(1, 2))))
            * 0.75,  # a stroke has two edges
        )

    def written(self, strokes: Sequence[Floats]) -> Floats:
        """Draw (m, 2) strokes of x and y, in any unit, as such a picture."""
        points, fine = np.concatenate(strokes)[:, ::-1], _FINE / max(self.shape)
        scales = self._scales(np.ptp(points, axis=0), (self.size - self.pen).clip(1))
        sheet = Image.new("L", (2 * _FINE, 2 * _FINE))
        draw, radius = ImageDraw.Draw(sheet), self.pen * fine / 2
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        for stroke in strokes:
            path = (((stroke[:, ::-1] - middle) * scales * fine + _FINE)[:, ::-1]).tolist()
            draw.line([*map(tuple, path), tuple(path[-1])], 255, max(round(2 * radius), 1))
            for x, y in path:
                draw.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
        return self._centred(np.asarray(sheet) / 255, fine)

    def adapted(self, picture: Floats) -> Floats:
        """Make such a picture of an upright one of any size."""
        low, high = sorted((self.paper, self.ink))
        if picture.shape == self.shape and picture.max() <= 1.2 * high and not self.is_written:
            return picture
        greys = (picture - picture.min()) / (np.ptp(picture) or 1)
        if not self.is_written:
            return low + (high - low) * resized(_middle(greys, self.shape), self.shape)
        paper = float(np.median(_rim(greys)))
        inks = ((greys - paper) / (1 - paper) if paper < 0.5 else (paper - greys) / paper).clip(0)
        if picture.shape == self.shape or not (inks > 0.5).any():
            return self.paper + (self.ink - self.paper) * resized(inks, self.shape)
        down, across = (np.flatnonzero((inks > 0.5).any(axis=axis)) for axis in (1, 0))
        inks, fine = inks[down[0] : down[-1] + 1, across[0] : across[-1] + 1], _FINE / max(self.shape)
        sizes = (np.array(inks.shape) * self._scales(np.array(inks.shape), self.size) * fine).round().clip(1)
        return self._centred(self._thickened(resized(inks, (int(sizes[0]), int(sizes[1]))), fine), fine)

    def _thickened(self, inks: Floats, fine: float) -> Floats:
        """Widen thin lines to the training pictures' pen."""
        from scipy.ndimage import distance_transform_edt  # slow to import

        is_ink = np.pad(inks > 0.5 * inks.max(), _FINE // 2)
        own = 2 * is_ink.sum() / np.hypot(*np.gradient(is_ink.astype(float))).sum()
        return np.asarray(distance_transform_edt(~is_ink) <= max(self.pen * fine - own, 0) / 2, float)

    def _scales(self, extent: Floats, wanted: Floats) -> Floats:
        """Fill the usual box, without stretching a thin figure, such as a 1, out of its shape."""
        scales = wanted / extent.clip(1e-9 * extent.max() or 1)
        return np.asarray(scales.clip(max=_MOST_STRETCH * scales.min()))

    def _centred(self, inks: Floats, fine: float) -> Floats:
        """Cut the picture out of a finer sheet, with its mass where the training pictures have theirs."""
        inks, size = np.pad(inks, _FINE), np.round(np.array(self.shape) * fine).astype(int)
        corner = _centre_of_mass(inks) - self.centre * fine
        inked = [np.flatnonzero(inks.any(axis=axis)) for axis in (1, 0)]
        first, last = np.array([[each[0], each[-1] + 1] for each in inked]).T
        bounds = np.sort([last - size, first], axis=0)  # within which no ink is cut off
        top, left = corner.clip(*bounds).round().astype(int).tolist()
        cut = resized(inks[top : top + size[0], left : left + size[1]], self.shape)
        return self.paper + (self.ink - self.paper) * cut


def _rim(pictures: Floats) -> Floats:
    return np.concatenate([pictures[..., [0, -1], :].ravel(), pictures[..., [0, -1]].ravel()])


def _centre_of_mass(inks: Floats) -> Floats:
    return np.array(
        [
            np.average(np.arange(len(sums)) + 0.5, weights=sums)
            for sums in (inks.sum(axis=1), inks.sum(axis=0))
        ]
    )


def _middle(picture: Floats, shape: Shape) -> Floats:
    """Cut the largest part of that shape out of the middle."""
    scale = min(picture.shape[0] / shape[0], picture.shape[1] / shape[1])
    height, width = (max(round(side * scale), 1) for side in shape)
    top, left = (picture.shape[0] - height) // 2, (picture.shape[1] - width) // 2
    return picture[top : top + height, left : left + width]
