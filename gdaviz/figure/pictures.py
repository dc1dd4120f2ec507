"""Small pictures as marks: singly, and in captioned rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdaviz.figure.marks import Boxes, Label, Mark, Raster, Rect
from gdaviz.figure.style import NEGATIVE, POSITIVE, Colour, Style
from gdaviz.figure.text import shrunk
from gdaviz.model.basics.arrays import Floats
from gdaviz.model.data.pictures import Shape
from gdaviz.model.document import Document
from gdaviz.model.instruments.pictures import Tile

CAPTION = 16  # the height of a tile's
_COARSE = 24  # pixels a side, up to which each is shown as a square


def sized(shape: Shape, side: float) -> tuple[int, int]:
    """Return the width and the height of a picture whose longer side is so long."""
    return max(round(side * shape[1] / max(shape)), 1), max(round(side * shape[0] / max(shape)), 1)


def raster(picture: Floats, rect: Rect, is_signed: bool = False) -> Raster:
    """Draw greys from 0 to 1, or a direction from −1 to 1 in blue, white and red."""
    values = picture[..., None]
    if is_signed:
        pixels = 255 + np.abs(values) * (np.where(values < 0, NEGATIVE, POSITIVE) - 255)
    else:
        pixels = 255 * np.concatenate([values, values, values, np.ones_like(values)], axis=2)
    return Raster(pixels.round().astype(np.uint8), rect, smooth=max(picture.shape) > _COARSE)


def framed(picture: Floats, rect: Rect, colour: Colour, by: float, is_signed: bool = False) -> list[Mark]:
    return [Boxes([rect.grown(by)], colour), raster(picture, rect, is_signed)]


def grid_of(
    count: int, shape: Shape, room: Rect, caption: float, gap: float, most: float
) -> tuple[float, int]:
    """Return the longest side that so many pictures can have in a room, and the columns that give it."""
    across, down = np.array(shape[::-1]) / max(shape)

    def side(columns: int) -> float:
        rows = -(-count // columns)
        return float(
            min((room.width / columns - gap) / across, (room.height / rows - gap - caption) / down, most)
        )

    longest, columns = max((side(columns), columns) for columns in range(1, count + 1))
    return max(longest, 4), columns


def tile_marks(
    tiles: Sequence[Tile],
    corner: tuple[float, float],
    side: float,
    columns: int,
    gap: float,
    document: Document,
    style: Style,
) -> Iterator[Mark]:
    """Set tiles in rows from a corner, each over its caption."""
    caption = CAPTION * style.scale * any(each.caption for each in tiles)
    for place, tile in enumerate(tiles):
        (width, height), (row, column) = sized(tile.picture.shape, side), divmod(place, columns)
        left, top = corner[0] + column * (width + gap), corner[1] + row * (height + caption + gap)
        rect = Rect(round(left), round(top), width, height)
        colour = None if tile.owner is None else style.class_colour(tile.owner, document.classes[tile.owner])
        yield from framed(tile.picture, rect, colour or style.faint, 2 if colour else 1, tile.is_signed)
        if tile.caption:
            text, size = shrunk(tile.caption, width + gap - 2, style, style.small_size)
            ink = style.text_colour(colour) if colour else style.muted
            yield Label(text, rect.centre[0], rect.bottom + 2 + caption / 2, ink, size, 0.5)
