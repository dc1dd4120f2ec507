"""Reads R's .RData and .rds files, with the optional library rdata."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from gdaviz.files.tables.content.cells import clean
from gdaviz.files.tables.content.columns import column_of_array, column_of_classes, table_of_columns
from gdaviz.files.tables.content.table import NO_WORD, Column, ReadOptions, TooLarge, check_cells
from gdaviz.files.tables.formats.arrays import book_of_variables
from gdaviz.files.tables.formats.isolation import damage_reported
from gdaviz.files.tables.formats.statistics import with_value_labels
from gdaviz.files.tables.grids.sheet import Book
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted


@dataclass(frozen=True)
class _Frame:
    columns: dict[str, Any]


def read_r(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Book:
    if find_spec("rdata") is None:
        raise InputError(
            f"{quoted(name)} is one of R's data files, which need an optional part of gdaviz. To install it, "
            'run this in the folder that gdaviz came in: python -m pip install ".[r]", or with uv, '
            "start it with uv run --extra r gdaviz. Or save the table "
            "from R with write.csv."
        )
    import rdata

    # rdata's own constructors would give pandas objects, and dates as bare numbers.
    constructors: Any = {
        "data.frame": lambda value, _: _Frame(dict(value)),
        "factor": _factor,
        **dict.fromkeys(("table", "lm", "glm", "lda", "qda"), lambda *_: None),  # results, not data
        "haven_labelled": _labelled,
        "Date": lambda value, _: _dates(value, "D"),
        "POSIXct": lambda value, _: _dates(value, "s"),
    }
    with damage_reported(
        f"{quoted(name)} is a file of R that is damaged, or holds an object that cannot be read, such as a "
        'fitted model. In R, save the table by itself: saveRDS(table, "table.rds") or write.csv.'
    ):
        parsed = rdata.parser.parse_data(data)
        converter = rdata.conversion.SimpleConverter(constructors, default_encoding="utf-8")
        if parsed.object.info.type.name == "LIST":
            found = dict(
                _objects(name, parsed.object, lambda node: converter.convert(replace(parsed, object=node)))
            )
        else:
            found = _plain(name, converter.convert(parsed))
    progress(0.5)
    return book_of_variables(name, found, options.layout, "object")


def _objects(name: str, node: Any, convert: Callable[[Any], Any]) -> Iterator[tuple[str, Any]]:
    """Yield a workspace's objects by name, but for those that rdata cannot convert, such as functions."""
    while node.info.type.name == "LIST":
        try:
            yield str(convert(node.tag)), _plain(name, convert(node.value[0]))
        except (TooLarge, MemoryError):
            raise
        except Exception:  # rdata raises many kinds
            pass
        node = node.value[1]


def _factor(codes: Any, attributes: Any) -> Column:
    levels = ["" if level is None else clean(str(level)) for level in attributes["levels"]]
    return column_of_classes("", np.ma.filled(codes - 1, NO_WORD).astype(int), levels)


def _labelled(values: Any, attributes: Any) -> Column:
    """Read a column that came from SPSS or Stata. Its labels are the names of a vector of its codes."""
    column, labels = column_of_array("", _filled(values)), attributes.get("labels")
    if not getattr(labels, "dims", None):
        return column
    names = labels.coords[labels.dims[0]].values.tolist()
    return with_value_labels(column, dict(zip(labels.values.tolist(), names, strict=True)), is_scale=False)


def _dates(values: Any, unit: str) -> Column:
    numbers = _filled(values).astype(float)
    texts = np.nan_to_num(numbers).astype(np.int64).astype(f"datetime64[{unit}]").astype(str)
    return column_of_array("", np.where(np.isnan(numbers), "", texts))


def _filled(values: Any) -> Any:
    """Return a plain array, with NaN where R has NA among whole numbers or truth values."""
    return values.astype(float).filled(np.nan) if np.ma.is_masked(values) else np.asarray(values)


def _plain(name: str, value: Any) -> Any:
    """Turn data frames, and matrices with column names, into Tables, at any depth."""
    if isinstance(value, _Frame):
        columns = [column for key, each in value.columns.items() for column in _columns(str(key), each)]
        lengths = {len(column.numbers) for column in columns}
        return table_of_columns(name, columns) if len(lengths) == 1 and 0 not in lengths else None
    if isinstance(value, dict):
        return {key: _plain(name, each) for key, each in value.items()}
    if isinstance(value, list):
        return [_plain(name, each) for each in value]
    if _column_names(value):
        return table_of_columns(name, _columns("", value))
    return _filled(value) if hasattr(value, "shape") else value


def _column_names(value: Any) -> list[str]:
    dimensions = list(getattr(value, "dims", ()))
    has_names = len(dimensions) == 2 and dimensions[1] in value.coords
    return [str(name) for name in value.coords[dimensions[1]].values] if has_names else []


def _columns(name: str, value: Any) -> list[Column]:
    """Return the columns of one member of a data frame, which may itself be a matrix."""
    if isinstance(value, Column):
        return [replace(value, name=name)]
    if not hasattr(value, "shape") or len(value.shape) > 2:
        return []
    array = _filled(value)
    check_cells(array.size)
    if value.dtype == bool:
        array = np.select([array == 1, array == 0], ["TRUE", "FALSE"], "")
    if array.ndim == 1:
        return [column_of_array(name, array)]
    names = _column_names(value) or [str(number) for number in range(1, array.shape[1] + 1)]
    return [
        column_of_array(f"{name}.{own}".lstrip("."), values)
        for own, values in zip(names, array.T, strict=True)
    ]
