"""Reads a MAT-file: one matrix, and the vectors that are as long as it."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdaviz.files.tables.columns import ColumnBuilder
from gdaviz.files.tables.formats.workbooks import find_sheet
from gdaviz.files.tables.table import Column, ReadOptions, Table, check_size, no_words
from gdaviz.files.tables.wording import listed, quoted
from gdaviz.model.cache import Progress
from gdaviz.model.errors import InputError

Array = NDArray[Any]
_ENOUGH = 20  # values, to be data and not settings


def read_mat(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Table:
    arrays = dict(_arrays(_variables(name, data)))
    progress(0.5)
    if sum(array.size for key, array in arrays.items() if "." not in key) >= _ENOUGH:
        arrays = {key: array for key, array in arrays.items() if "." not in key}  # a struct beside the data
    vectors = {key: array for key, array in arrays.items() if array.ndim == 1}
    matrices = {key: array for key, array in arrays.items() if array.ndim == 2}
    if not arrays:
        raise InputError(f"{quoted(name)} holds no matrix or vector of numbers.")
    lengths = {len(vector) for vector in vectors.values()}
    columns: list[Column] = []
    chosen, notes = None, []
    if matrices:
        best = max(
            matrices, key=lambda k: (bool(lengths & set(matrices[k].shape)), _is_main(k), matrices[k].size)
        )
        chosen = best if options.sheet is None else find_sheet(options.sheet, list(matrices))
        matrix = matrices[chosen]
        if len(matrix) not in lengths and matrix.shape[1] in lengths:  # one point a column
            matrix = matrix.T
        count = len(matrix)
        check_size(*matrix.shape)
        columns = [_column(f"{chosen}{at}", values) for at, values in enumerate(matrix.T, 1)]
        if options.sheet is None and len(matrices) > 1:
            notes.append(f"Read the matrix {quoted(chosen)}, of {listed(list(matrices))}.")
    else:
        count = max(lengths)
    beside = [key for key, vector in vectors.items() if len(vector) == count]
    # Xval goes with yval, and not with y, even if they are equally long.
    partners = [key for key in beside if chosen and key.lower() == chosen.lower().replace("x", "y", 1)]
    columns += [_column(key, vectors[key]) for key in partners or beside]
    check_size(count, len(columns))
    label = len(columns) - 1 if partners else None
    return Table(name, tuple(columns), ReadOptions(sheet=chosen), tuple(matrices), tuple(notes), label=label)


def _is_main(name: str) -> bool:
    return not any(part in name.lower() for part in ("test", "val"))


def _variables(name: str, data: bytes) -> dict[str, Any]:
    from scipy.io import loadmat

    if data.startswith(b"MATLAB 7.3"):
        raise InputError(f"{quoted(name)} is a version 7.3 MAT-file. Save it again with save(…, '-v7').")
    file: Any = io.BytesIO(data)  # scipy takes an open file; its type stubs do not
    try:
        return dict(loadmat(file, simplify_cells=True))
    except Exception as error:  # scipy raises a dozen kinds for a damaged file
        raise InputError(f"{quoted(name)} is a damaged MAT-file.") from error


def _arrays(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Array]]:
    """Return vectors and matrices of numbers, and vectors of text, also from inside structs."""
    for key, value in variables.items():
        if key.startswith("__"):
            continue
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{key}.")
        elif isinstance(value, np.ndarray) and value.size > 1:
            is_text = (
                value.dtype.kind in "OU" and value.ndim == 1 and all(np.size(cell) <= 1 for cell in value)
            )
            if is_text or (value.dtype.kind in "biuf" and value.ndim <= 2):
                yield prefix + key, value


def _column(name: str, values: Array) -> Column:
    if values.dtype.kind in "OU":
        builder = ColumnBuilder()
        builder.add_cells([str(cell) if np.size(cell) else "" for cell in values])
        return builder.finish(name)
    with np.errstate(invalid="ignore"):
        numbers = values.astype(float)
    return Column(name, np.where(np.isfinite(numbers), numbers, np.nan), no_words(len(values)))
