"""Reads picture files as one table, classed by their folders or by the start of their names."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from gdaviz.files.suffixes import PICTURE_SUFFIXES
from gdaviz.files.tables.content.columns import column_of_classes, table_of_columns
from gdaviz.files.tables.content.names import split_role
from gdaviz.files.tables.content.pixels import pixel_columns, scaled, with_scaling
from gdaviz.files.tables.content.table import Column, Table, TooLarge
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_FOLDER_ENTRIES, MAX_FOLDER_PIXELS, MAX_PICTURE_PIXELS, MAX_PICTURES
from gdaviz.model.basics.wording import only_if, plural, quoted, quoted_list
from gdaviz.model.data.pictures import fitting_shape, written_size

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "TIFF", "WEBP")
_SIGNATURE = re.compile(rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|P[25]\s+[#\d]")


def read_pictures(sources: Sequence[Path], progress: Progress) -> Table:
    """Read folders, or picture files themselves. Raises InputError."""
    name = sources[0].resolve().name + only_if(len(sources) > 1, f" and {len(sources) - 1:,} more")
    paths = sorted(_picture_files(sources, progress), key=_natural_order)
    if not paths:
        raise InputError(f"{sources[0]} is a folder, and holds no pictures.")
    root = Path(os.path.commonpath([each.parent for each in paths]))
    names = [each.relative_to(root).as_posix() for each in paths]
    first = read_picture(paths[0])
    if first.size * len(paths) > MAX_FOLDER_PIXELS:
        raise TooLarge(
            f"These pictures have over {MAX_FOLDER_PIXELS:,} pixels in all, the most that gdaviz reads."
        )
    shape, sizes, pictures = fitting_shape(first.shape, len(paths)), [], []
    for place, path in enumerate(paths):
        progress(place / len(paths))
        picture = read_picture(path)
        sizes.append(picture.shape)
        pictures.append(scaled(picture, shape))
        if picture.size > 4 * first.size:  # the rest could be past the limit
            break
    _refuse_mixed_sizes(sizes, names)
    classes = _classes([each.relative_to(root) for each in paths])
    roles = [split_role(each.partition("/")[0]) for each in names]
    is_split = all(role and not rest for role, rest in roles) and len(set(roles)) > 1
    further = [
        *([_words("class", classes)] if classes else []),
        replace(_words("file name", names), aside="it names the pictures"),
        *only_if(is_split, [_words("set", [role or "" for role, _ in roles])]),
    ]
    table = table_of_columns(name, [*pixel_columns(np.array(pictures)), *further])
    table = replace(table, label=math.prod(shape) if classes else None, from_image_files=True)
    return with_scaling(table, first.shape)


def read_picture(path: Path) -> NDArray[Any]:
    """Return the (height, width) greys as stored. What is transparent counts as white."""
    with _opened(path) as stored:
        if stored.width * stored.height > MAX_PICTURE_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(stored)
        if image.mode in ("I", "F") or image.mode.startswith("I;"):
            return np.asarray(image)
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return np.asarray(image.convert("L"))


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=_FORMATS) as image:
            yield image
    except Image.DecompressionBombError:
        raise TooLarge(
            f"{path} has over {MAX_PICTURE_PIXELS:,} pixels, the most that gdaviz reads."
        ) from None
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise InputError(f"{path} cannot be read as a picture. Mend it, or move it away.") from None


def _picture_files(sources: Sequence[Path], progress: Progress) -> list[Path]:
    found, seen = [each.absolute() for each in sources if not each.is_dir()], 0
    for source in filter(Path.is_dir, sources):
        for folder, folders, files in os.walk(source.absolute()):
            progress(0)
            folders[:] = [each for each in folders if not each.startswith((".", "__MACOSX"))]
            seen += len(folders) + len(files)
            if seen <= MAX_FOLDER_ENTRIES:
                found += filter(
                    _is_picture, (Path(folder, each) for each in files if not each.startswith("."))
                )
            if seen > MAX_FOLDER_ENTRIES or len(found) > MAX_PICTURES:
                raise TooLarge(
                    f"{source} holds too many files. gdaviz reads at most {MAX_PICTURES:,} pictures, "
                    f"among {MAX_FOLDER_ENTRIES:,} files."
                )
    return found


def _is_picture(path: Path) -> bool:
    """Yale's faces have names such as subject01.happy, so the first bytes count too."""
    if path.suffix.lower() in PICTURE_SUFFIXES or not (path.is_file() and os.access(path, os.R_OK)):
        return path.suffix.lower() in PICTURE_SUFFIXES and path.is_file()
    with path.open("rb") as file:
        return bool(_SIGNATURE.match(file.read(16)))


def _natural_order(path: Path) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(12), part.lower()) for part in path.parts]


def _refuse_mixed_sizes(sizes: Sequence[tuple[int, int]], names: Sequence[str]) -> None:
    (usual, count), *others = Counter(sizes).most_common()
    if others:
        odd = [
            f"{name} ({written_size(size)})"
            for name, size in zip(names, sizes, strict=False)
            if size != usual
        ]
        raise InputError(
            f"The pictures differ in size: {plural(count, 'picture')} of {written_size(usual)}, such as "
            f"{quoted(names[sizes.index(usual)])}, but {quoted_list(odd, 4)}. Give them all one size."
        )


def _classes(paths: Sequence[Path]) -> list[str]:
    """Return each picture's class, or nothing if neither folders nor names give any."""
    folders = [
        [part for part in each.parent.parts if split_role(part)[1] or not split_role(part)[0]]
        for each in paths
    ]
    if len(set(by_folder := [own[0] if own else "" for own in folders]) - {""}) > 1:
        return by_folder
    unnumbered = [re.sub(r"[-_. (]*\d+\)?$", "", each.stem) for each in paths]
    if len(counts := Counter(unnumbered)) > 1 and min(counts.values()) > 1 and all(unnumbered):
        return unnumbered
    starts = [re.split(r"[-_. ]", each.name)[0] for each in paths]
    return next((each for each in (starts, unnumbered) if 1 < len(set(each)) < len(paths)), [])


def _words(name: str, words: Sequence[str]) -> Column:
    return column_of_classes(name, np.arange(len(words)), words)
