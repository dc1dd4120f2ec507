"""Reads MAT-files: versions 4 to 7 with scipy, and 7.3, which is HDF5, with h5py."""

import io
import struct
import zlib
from typing import Any

import numpy as np

from gdaviz.files.tables.content.table import ReadOptions, check_cells, check_unpacked
from gdaviz.files.tables.formats.arrays import book_of_variables
from gdaviz.files.tables.formats.isolation import damage_reported
from gdaviz.files.tables.formats.variables import DEEPEST, Array
from gdaviz.files.tables.grids.sheet import Book
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.wording import quoted

_COMPRESSED = 15
_ADVICE = "Only MATLAB can open its tables, strings and categorical arrays: use writetable, or cellstr."


class _Opaque:
    """An object of one of MATLAB's classes."""


def read_mat(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Book:
    with damage_reported(f"{quoted(name)} is a damaged MAT-file."):
        # The text at the start may give any version.
        found = _load_hdf5(name, data) if data[512:516] == b"\x89HDF" else _load(name, data)
    progress(0.5)
    unread = [key for key, value in found.items() if isinstance(value, _Opaque)]
    return book_of_variables(name, found, options.layout, "matrix", unread, _ADVICE)


def _load(name: str, data: bytes) -> dict[str, Any]:
    from scipy.io import loadmat
    from scipy.io.matlab import MatlabOpaque
    from scipy.sparse import issparse

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: plain(each) for key, each in value.items()}
        return _dense(value) if issparse(value) else value

    if data.startswith(b"MATLAB"):
        check_unpacked(name, _unpacked_size(data))
    file: Any = io.BytesIO(data)  # scipy takes an open file; its type stubs do not
    found = {}
    for key, value in loadmat(file, simplify_cells=True).items():
        if isinstance(value, MatlabOpaque):  # scipy leaves its name inside it
            own = value.ravel()[0][0] if key == "None" else key
            found[own.decode(errors="replace") if isinstance(own, bytes) else str(own)] = _Opaque()
        elif not key.startswith("__"):
            found[key] = plain(value)
    return found


def _unpacked_size(data: bytes) -> int:
    """Add up the sizes that the variables of a version 5 file say they have."""
    order, at, total = "<" if data[126:128] == b"IM" else ">", 128, 0
    while at + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}2I", data, at)
        if kind == _COMPRESSED:
            tag = zlib.decompressobj().decompress(data[at + 8 : at + 8 + min(size, 1000)], 8)
            total += struct.unpack(f"{order}2I", tag)[1]
        at += 8 + size
    return total


def _dense(matrix: Any) -> Array:
    check_cells(matrix.shape[0] * matrix.shape[1])
    matrix.tocsc().check_format(full_check=True)  # an index out of range would be written to
    return np.asarray(matrix.toarray())


def _load_hdf5(name: str, data: bytes) -> dict[str, Any]:
    import h5py
    from scipy.sparse import csc_array

    cells = size = 0

    def values(dataset: h5py.Dataset) -> Any:
        nonlocal cells, size
        if dataset.external or dataset.is_virtual:
            raise ValueError("its values are in another file")
        cells, size = cells + dataset.size, size + dataset.nbytes
        check_cells(cells)
        check_unpacked(name, size)
        return dataset[()]

    def members(group: h5py.Group, depth: int) -> dict[str, Any]:
        own = [
            key for key in group if key[0] != "#" and isinstance(group.get(key, getlink=True), h5py.HardLink)
        ]
        return {key: value(group[key], depth + 1) for key in own}

    def value(node: h5py.Group | h5py.Dataset, depth: int) -> Any:
        if "MATLAB_object_decode" in node.attrs:
            return _Opaque()
        if depth > DEEPEST or node.attrs.get("MATLAB_empty"):
            return None
        if isinstance(node, h5py.Group):
            if "MATLAB_sparse" not in node.attrs:
                return members(node, depth)
            if "data" not in node:  # all zeros
                return None
            parts = tuple(values(node[key]) for key in ("data", "ir", "jc"))
            return _dense(csc_array(parts, shape=(int(node.attrs["MATLAB_sparse"]), len(parts[2]) - 1)))
        array = np.asarray(values(node)).T  # MATLAB stores columns first
        if h5py.check_ref_dtype(node.dtype):
            inner = (value(file[each], depth + 1) for each in array.ravel())
            return np.fromiter(inner, object, array.size).reshape(array.shape)
        if node.attrs.get("MATLAB_class") == b"char":
            lines = [
                row.astype("<u2").tobytes().decode("utf-16-le", "replace") for row in np.atleast_2d(array)
            ]
            return lines[0] if len(lines) == 1 else lines
        return array

    with h5py.File(io.BytesIO(data)) as file:
        return members(file, 0)
