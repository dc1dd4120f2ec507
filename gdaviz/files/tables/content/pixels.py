"""A stack of pictures as the columns of a table."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdaviz.files.tables.content.columns import columns_of_matrix
from gdaviz.files.tables.content.table import Column, Table
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted
from gdaviz.model.data.pictures import Shape, fitting_shape, resized, written_size
from gdaviz.model.data.schema import Schema

_LEAST_SIDE = 4
_GREYS = np.array([0.299, 0.587, 0.114])  # of red, green and blue, as Pillow weighs them
_MOST_STRETCH = 1.15


def as_pictures(stack: NDArray[Any]) -> NDArray[Any] | None:
    """Return an (n, …) stack as (n, height, width) greys, or None if it is no stack of pictures."""
    if stack.ndim == 4 and 3 in (stack.shape[1], stack.shape[3]):
        greys = (stack if stack.shape[3] == 3 else np.moveaxis(stack, 1, 3)) @ _GREYS
        stack = greys.round() if stack.dtype.kind in "iu" else greys
    return stack if stack.ndim == 3 and min(stack.shape[1:]) >= _LEAST_SIDE else None


def scaled(picture: NDArray[Any], shape: Shape) -> NDArray[Any]:
    """Resize a picture. Whole greys stay whole, so that a scene can hold each in a byte."""
    if picture.shape == shape:
        return picture
    small = resized(picture, shape)
    is_whole = picture.max() > 1 and (picture.dtype.kind in "iu" or not (picture % 1).any())
    return small.round() if is_whole else small


def fit_for_fitting(pictures: NDArray[Any]) -> NDArray[Any]:
    shape = fitting_shape(pictures.shape[1:], len(pictures))
    return pictures if shape == pictures.shape[1:] else np.array([scaled(each, shape) for each in pictures])


def with_scaling(table: Table, before: Shape) -> Table:
    """Say so if the table's pictures, which were that large, have been made smaller."""
    if (after := table.columns[0].pixel_of or before) == before:
        return table
    note = f"The pictures were scaled down from {written_size(before)} to {written_size(after)}."
    return replace(table.with_note(note), phrases=(f"Scaled down from {written_size(before)}",))


def pixel_columns(pictures: NDArray[Any], prefix: str = "pixel ") -> list[Column]:
    columns = columns_of_matrix(prefix, pictures.reshape(len(pictures), -1))
    return [replace(column, pixel_of=pictures.shape[1:]) for column in columns]


def like_fitted(table: Table, schema: Schema) -> Table:
    """Give further pictures the size and the names of those that were fitted."""
    positions, picture = table.pixel_positions, schema.picture
    if not (positions and picture):
        return table
    own, wanted = table.columns[positions[0]].pixel_of, (picture.height, picture.width)
    assert own
    rows = np.column_stack([table.columns[at].numbers for at in positions])
    pictures = rows.reshape(-1, *own)
    if picture.is_turned and table.from_image_files and not picture.from_image_files:
        pictures, own = pictures.swapaxes(1, 2), own[::-1]
    if not 1 / _MOST_STRETCH < own[0] / own[1] * wanted[1] / wanted[0] < _MOST_STRETCH:
        raise InputError(
            f"The pictures of {quoted(table.name)} have another shape than the fitted ones, which are "
            f"{written_size(wanted)}."
        )
    pixels = pixel_columns(np.array([scaled(each, wanted) for each in pictures]))
    named = [
        replace(each, name=source.name, named=True)
        for each, source in zip(pixels, schema.columns, strict=True)
    ]
    others = [at for at in range(len(table.columns)) if not table.columns[at].pixel_of]
    label = len(named) + others.index(table.label) if table.label in others else None
    return replace(table, columns=(*named, *(table.columns[at] for at in others)), label=label, plain=None)
