"""Rows that are pictures: their shape, and bringing them to another size."""

import math
import re
from dataclasses import dataclass

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_COLUMNS, MAX_FIT_FEATURES

Shape = tuple[int, int]  # height and width

_SCALED_PIXELS = 46 * 56  # half the usual size of a face, each way


@dataclass(frozen=True)
class PictureFormat:
    """The features are one picture's grey values, row by row."""

    height: int
    width: int
    is_turned: bool = False  # it is shown with its rows as columns, as MATLAB stores it
    normalised: bool = False  # each row is divided by its length before anything is fitted
    from_image_files: bool = False  # so further image files lie as these rows do, however they are shown

    @staticmethod
    def named(text: str) -> "PictureFormat":
        """Read WIDTHxHEIGHT."""
        match = re.fullmatch(r"\s*([1-9]\d{0,5})\s*[x×*,]\s*([1-9]\d{0,5})\s*", text, re.IGNORECASE)
        if not match:
            raise InputError(
                f"“{text}” is no size of a picture.", "Give --image as WIDTHxHEIGHT, as in 28x28."
            )
        return PictureFormat(int(match[2]), int(match[1]))

    @property
    def shown_shape(self) -> Shape:
        return (self.width, self.height) if self.is_turned else (self.height, self.width)

    def shown(self, rows: Floats) -> Floats:
        """Turn (…, D) rows into pictures that stand upright."""
        pictures = rows.reshape(*rows.shape[:-1], self.height, self.width)
        return pictures.swapaxes(-1, -2) if self.is_turned else pictures

    def shown_file(self, picture: Floats) -> Floats:
        """Turn an image file's picture as the fitted ones are shown. Beside a stack, it stands upright."""
        return picture.T if self.is_turned and self.from_image_files else picture

    def row_of(self, shown: Floats) -> Floats:
        return (shown.T if self.is_turned else shown).ravel()

    def __str__(self) -> str:
        return written_size(self.shown_shape)


def written_size(shape: Shape) -> str:
    return f"{shape[1]:,} × {shape[0]:,}"


def unit_rows(values: Floats) -> Floats:
    """Divide each row by its length. A black picture stays black."""
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    return np.asfortranarray(values / np.where(lengths > 0, lengths, 1))


def fitting_shape(shape: Shape, count: int) -> Shape:
    """Return the size at which so many pictures can be fitted, which is their own if that can."""
    pixels = math.prod(shape)
    if pixels <= MAX_FIT_FEATURES or count < pixels <= MAX_COLUMNS - 3:  # beside a label, a name and a set
        return shape
    most = _SCALED_PIXELS if count < _SCALED_PIXELS / 2 else MAX_FIT_FEATURES
    height = min(max(int(shape[0] * math.sqrt(most / pixels) + 1e-9), 1), most)
    return height, max(min(int(shape[1] * math.sqrt(most / pixels) + 1e-9), most // height), 1)


def resized(picture: Floats, shape: Shape) -> Floats:
    """Give each new pixel the mean of the area that it covers."""
    from PIL import Image  # slow to import

    if picture.shape == shape:
        return picture
    return np.asarray(
        Image.fromarray(picture.astype(np.float32)).resize(shape[::-1], Image.Resampling.BOX), float
    )
