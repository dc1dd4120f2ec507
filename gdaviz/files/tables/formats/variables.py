"""Sorts the variables of a MATLAB, numpy or R file into vectors, matrices and tables."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdaviz.files.tables.content.columns import cell_text, column_of_array, table_of_columns
from gdaviz.files.tables.content.table import Column, ReadOptions, Table, check_cells
from gdaviz.files.tables.grids.grid import read_rows
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.model.basics.limits import MAX_CLASSES

Array = NDArray[Any]
DEEPEST = 6  # levels of structs and lists


@dataclass
class Variables:
    """The data among a file's variables. What is inside a struct is named "outer.inner"."""

    file: str
    vectors: dict[str, Column] = field(default_factory=dict)
    matrices: dict[str, Array] = field(default_factory=dict)
    stacks: dict[str, Array] = field(default_factory=dict)  # with three dimensions or more
    pictures: dict[str, Array] = field(default_factory=dict)  # the stacks that those matrices were made of
    frames: dict[str, Table] = field(default_factory=dict)  # with named columns
    grids: dict[str, Sheet] = field(default_factory=dict)  # cells that mix numbers and text
    _cells: int = 0

    def add(self, key: str, value: object, depth: int = 0) -> None:
        """Take what is of use in a value: an array, a Column, a Table, or a dict or list of these."""
        if isinstance(value, Column):
            self.vectors[key] = replace(value, name=key)
        elif isinstance(value, Table):
            self.frames[key] = value
        elif isinstance(value, dict) and depth < DEEPEST:
            for inner, each in value.items():
                self.add(f"{key}.{inner}" if key else str(inner), each, depth + 1)
        elif isinstance(value, list) and value:
            self.add(key, np.fromiter(value, object, len(value)), depth)
        elif isinstance(value, np.ndarray) and value.size > 1:
            self._cells += value.size
            check_cells(self._cells)
            self._add_array(key, value.squeeze(), depth)
        elif isinstance(value, np.ndarray) and value.size == 1 and depth < DEEPEST:  # a cell around a matrix
            self.add(key, value.item(), depth + 1)

    def _add_array(self, key: str, array: Array, depth: int) -> None:
        if array.dtype.names and array.ndim == 1:
            fields = [name for name in array.dtype.names if array[name].ndim == 1]
            self.add(
                key, table_of_columns(self.file, [column_of_array(name, array[name]) for name in fields])
            )
        elif array.dtype.kind in "biufUS" and array.ndim == 1:
            self.vectors[key] = column_of_array(key, array)
        elif array.dtype.kind in "OUS":
            self._add_cells(key, array, depth)
        elif array.dtype.kind in "biuf":
            (self.matrices if array.ndim == 2 else self.stacks)[key] = array

    def _add_cells(self, key: str, cells: Array, depth: int) -> None:
        flat = cells.ravel().tolist()
        if all(map(_is_scalar, flat)):
            values = np.array([np.asarray(cell).item() if np.size(cell) else None for cell in flat], object)
            if cells.ndim == 1:
                self.vectors[key] = column_of_array(key, values)
            elif cells.ndim == 2:  # as a spreadsheet was read, header and all
                rows = [[cell_text(cell) for cell in row] for row in values.reshape(cells.shape)]
                options, each_row = ReadOptions(decimal="."), partial(iter, rows)
                read = partial(read_rows, self.file, each_row, options)
                self.grids[key] = Sheet(self.file, key, options, read, each_row, lambda: cells.size)
        elif all(isinstance(cell, dict) and all(map(_is_scalar, cell.values())) for cell in flat):
            # Each struct is a point.
            self.add(key, {name: [cell.get(name) for cell in flat] for name in flat[0]}, depth)
        elif len(flat) <= MAX_CLASSES and depth < DEEPEST:
            for number, cell in enumerate(flat, 1):
                self.add(f"{key}({number})", cell, depth + 1)


def _is_scalar(cell: object) -> bool:
    if isinstance(cell, np.ndarray):
        return cell.size <= 1 and cell.dtype.kind in "biufUS"
    return cell is None or isinstance(cell, str | bytes | int | float | np.generic)
