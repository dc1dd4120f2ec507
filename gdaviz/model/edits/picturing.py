"""Taking a table's rows as pictures, turning them, and normalising them."""

import math
from dataclasses import replace

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import plural
from gdaviz.model.data.pictures import PictureFormat
from gdaviz.model.document import Document
from gdaviz.model.edits.following import followed, with_fresh_plane, with_table

_LEAST_SIDE, _JUDGED_ROWS = 8, 200
_LEAST_LIKENESS = 0.25  # the correlation of a pixel with its neighbours


def set_format(document: Document, picture: PictureFormat | None) -> Document:
    """Take the rows as such pictures, or with None as plain rows.

    Pixels share a unit, and are never standardised.
    """
    schema, before = document.schema, document.schema.picture
    if picture and (pixels := picture.height * picture.width) != len(schema.features):
        raise InputError(
            f"A picture of {picture} has {pixels:,} pixels, and these rows have "
            f"{plural(len(schema.features), 'feature')}.",
            "Change --image, or name the pixels with --features or --leave-out.",
        )
    if picture and (schema.categories or schema.derives_features):
        raise InputError("A picture's pixels must be the table's own columns of numbers.")
    if picture and document.table:
        picture = replace(picture, from_image_files=document.table.origin.from_image_files)
    changed = replace(with_table(document), schema=replace(with_table(document).schema, picture=picture))
    if picture and not before:
        reducer = changed.reducer and replace(changed.reducer, standardise=changed.reducer.kind != "pca")
        changed = replace(changed, plane=replace(changed.plane, standardise=False), reducer=reducer)
    is_rescaled = bool(picture and picture.normalised) != bool(before and before.normalised)
    if is_rescaled and document.has_fixed_reduction:
        raise InputError("These features are a reduction of the pictures as they were. Undo it first.")
    if is_rescaled or changed.reducer != document.reducer:
        return with_fresh_plane(followed(changed))
    return replace(changed, home=None) if changed.plane != document.plane else changed


def turn(document: Document) -> Document:
    picture = _format(document)
    return set_format(document, replace(picture, is_turned=not picture.is_turned))


def normalise(document: Document, on: bool = True) -> Document:
    return set_format(document, replace(_format(document), normalised=on))


def set_case(document: Document, shown: Floats) -> Document:
    """Make an upright picture the new case."""
    pixels = _format(document).row_of(shown).round(6).tolist()
    return replace(document, case=tuple(zip(document.schema.features, pixels, strict=True)))


def offered_format(document: Document) -> PictureFormat | None:
    """Return the square that the rows could be, if they lie in one range and neighbours are alike."""
    schema, side = document.schema, math.isqrt(document.dimension)
    if schema.picture or document.reduction or schema.categories or schema.derives_features:
        return None
    if side < _LEAST_SIDE or side**2 != document.dimension or len(document.points) < 2:
        return None
    places = np.unique(np.linspace(0, len(document.points) - 1, _JUDGED_ROWS).astype(int))
    pictures = document.points.take(places).values.reshape(-1, side, side)
    offsets = pictures - pictures.mean(axis=0)
    across, down = (offsets[..., 1:] * offsets[..., :-1]).mean(), (offsets[:, 1:] * offsets[:, :-1]).mean()
    is_smooth = min(across, down) > _LEAST_LIKENESS * np.square(offsets).mean()
    return PictureFormat(side, side) if is_smooth and -1 <= pictures.min() <= pictures.max() < 2**16 else None


def _format(document: Document) -> PictureFormat:
    if document.schema.picture is None:
        raise InputError("These rows are not pictures.", "Give their size with --image WIDTHxHEIGHT.")
    return document.schema.picture
