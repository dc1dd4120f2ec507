"""Reads numpy's .npy and .npz files. Arrays of Python objects are pickles, and are never loaded."""

import io
import math
import zipfile
from typing import IO, NoReturn

import numpy as np

from gdaviz.files.tables.content.table import ReadOptions, check_cells, check_unpacked
from gdaviz.files.tables.formats.arrays import book_of_variables
from gdaviz.files.tables.formats.isolation import damage_reported
from gdaviz.files.tables.formats.variables import Array
from gdaviz.files.tables.grids.sheet import Book
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted

_ADVICE = "It is a Python pickle, which can run any code when it is loaded: save it with .astype(str)."


def refuse_pickle(what: str) -> NoReturn:
    raise InputError(
        f"{what} is a Python pickle. Loading one can run any code, so gdaviz never does. "
        "Save the data as CSV, or as arrays of numbers or text with numpy.savez."
    )


def read_numpy(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Book:
    with damage_reported(f"{quoted(name)} is a damaged numpy file."):
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            arrays = {
                member.removesuffix(".npy"): _load(name, archive.open(member))
                for member in archive.namelist()
            }
        else:
            arrays = {"": _load(name, io.BytesIO(data))}
    if all(array is None for array in arrays.values()):
        refuse_pickle(f"What {quoted(name)} holds")
    unread = [key for key, array in arrays.items() if array is None]
    return book_of_variables(name, arrays, options.layout, "array", unread, _ADVICE)


def _load(name: str, file: IO[bytes]) -> Array | None:
    """Load one array, once its header has shown it to be small enough. A pickle gives None."""
    is_first_version = np.lib.format.read_magic(file) == (1, 0)
    read_header = (
        np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
    )
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        return None
    check_cells(math.prod(shape))
    check_unpacked(name, math.prod(shape) * dtype.itemsize)
    file.seek(0)
    array = np.lib.format.read_array(file, allow_pickle=False)
    for field in [array[name] for name in dtype.names] if dtype.names else [array]:
        if field.dtype.kind == "U":
            field.astype(field.dtype.newbyteorder("<")).tobytes().decode("utf-32-le")  # raises if damaged
    return array
