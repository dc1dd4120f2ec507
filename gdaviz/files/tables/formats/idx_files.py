"""Reads the IDX files in which MNIST and its kin come."""

import math
import re
import struct
from pathlib import Path

import numpy as np

from gdaviz.files.tables.content.table import ReadOptions
from gdaviz.files.tables.formats.arrays import book_of_variables
from gdaviz.files.tables.formats.isolation import damage_reported
from gdaviz.files.tables.grids.sheet import Book
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.wording import quoted

_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def read_idx(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Book:
    with damage_reported(f"{quoted(name)} is an IDX file that is damaged or cut short."):
        shape = struct.unpack_from(f">{data[3]}I", data, 4)
        array = np.frombuffer(data, _TYPES[data[2]], math.prod(shape), 4 + 4 * len(shape)).reshape(shape)
    return book_of_variables(name, {"": array}, options.layout, "array")


def with_labels_beside(path: Path) -> list[Path]:
    """Add train-labels-idx1-ubyte to train-images-idx3-ubyte, if it is there."""
    name = re.sub(r"images([-.])idx3", r"labels\1idx1", path.name)
    return [path, path.with_name(name)] if name != path.name and path.with_name(name).is_file() else [path]
