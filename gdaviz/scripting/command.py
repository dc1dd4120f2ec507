"""Turns a script's data and keyword arguments into a file and the words of a command."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Hashable, Iterator, Mapping
from numbers import Integral, Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdaviz.files.suffixes import HANDED_DATA
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import only_if
from gdaviz.model.document import unused_name

_RUN = "import sys; sys.path[:] = {!r}; from gdaviz.cli import main; sys.exit(main())"
_REPEATED = ("derive",)
_NAMING = {"label", "features", "leave_out", "groups"}  # the options that name columns


class Invocation:
    """It has a private folder, in which the data lie only while a command needs them."""

    def __init__(self, data: Any, y: Any, options: Mapping[str, Any]) -> None:
        self._temporary = TemporaryDirectory(prefix="gdaviz-", ignore_cleanup_errors=True)
        self.folder, self.options = Path(self._temporary.name), dict(options)
        self.labels: dict[str, Any] = {}  # as they were given, by their text
        self._table: NDArray[Any] | None = None
        if data is None or isinstance(data, str | os.PathLike):
            if y is not None:
                raise InputError(
                    "Labels can be given with an array or a data frame. For a file, give label=."
                )
            is_example = data is None or str(data).startswith("example:")
            self._source = [] if data is None else [str(data if is_example else Path(data).absolute())]
        else:
            self._source = [str(self.folder / HANDED_DATA)]
            self._take(data, y)

    def words(self, name: str, **more: Any) -> list[str]:
        """Write the data, and return the command that runs the very gdaviz which the script imported."""
        if self._table is not None:
            with (self.folder / HANDED_DATA).open("wb") as file, warnings.catch_warnings(action="ignore"):
                np.save(file, self._table)  # it warns that names beyond ASCII need a recent numpy
        program = [sys.executable, "-c", _RUN.format([str(Path(each).absolute()) for each in sys.path])]
        return [*program, name, *self._source, *_flags(self.options | more)]

    def clear(self) -> None:
        """Empty the folder, so that nothing is left there if the script is killed."""
        for path in self.folder.iterdir():
            path.unlink(missing_ok=True)

    def _take(self, data: Any, y: Any) -> None:
        """Keep the data with their types, and say outright what a file's reader would have to guess."""
        given, options = _columns(data), self.options
        titles = _titles(list(given))
        columns = {titles[key]: cells for key, cells in given.items()}
        groups = options.pop("groups") if np.ndim(options.get("groups", "")) else None  # a value for each row
        if isinstance(data, Mapping) or hasattr(data, "columns"):
            for name in options.keys() & _NAMING:
                options[name] = _as_titles(options[name], titles)
        elif np.ndim(data) == 3:
            options.setdefault("image", np.shape(data)[:0:-1])
        features = [name for name, cells in columns.items() if y is not None or _are_numbers(cells)]
        if y is not None:
            label = str(getattr(y, "name", None) or "class")
            options["label"] = label = label + only_if(label in columns or label.isdigit(), " (label)")
            columns[label] = np.asarray(y, dtype=object).ravel().tolist()
        if len({len(cells) for cells in columns.values()}) != 1:
            raise InputError("There must be some columns, all of one length, and one label for each row.")
        if groups is not None:
            if np.shape(groups) != (len(next(iter(columns.values()))),):
                raise InputError("There must be one group for each row.")
            options["groups"] = unused_name("group", columns)
            columns[options["groups"]] = np.asarray(groups, dtype=object).tolist()
        label = str(options.get("label"))
        if label in columns and not options.keys() & {"features", "derive"}:
            others = {label, options.get("groups"), *np.atleast_1d(options.pop("leave_out", ())).tolist()}
            options["features"] = [
                place for place, name in enumerate(columns, 1) if name in features and name not in others
            ]
        self.options = {"layout": "rows", "missing": "none"} | options
        self.labels = {_text(each): each for each in columns.get(label, ())}
        arrays = [_typed(cells, is_text=name == label) for name, cells in columns.items()]
        self._table = np.rec.fromarrays(
            arrays, dtype=[(name, each.dtype) for name, each in zip(columns, arrays, strict=True)]
        )


def _columns(data: Any) -> dict[Any, list[Any]]:
    """Return each column by its key, which for an array is its place from 0."""
    if isinstance(data, Mapping) or hasattr(data, "columns"):
        names = list(getattr(data, "columns", data))
        if len(set(map(str, names))) < len(names):
            raise InputError("Two columns have the same name.")
        return {name: np.asarray(data[name], dtype=object).tolist() for name in names}
    values = np.asarray(data, dtype=object)
    if (
        values.ndim not in (1, 2, 3)
        or not values.size
        or isinstance(values.flat[0], list | tuple | np.ndarray)
    ):
        raise InputError("The data must be a table, with as many values in every row.")
    return dict(enumerate(values.reshape(len(values), -1).T.tolist()))


def _titles(keys: list[Any]) -> dict[Any, str]:
    """Name the columns so that no name can be taken for a position."""
    titles: dict[Any, str] = {}
    for key in keys:
        title = f"x{int(key) + 1}" if isinstance(key, Integral) else str(key).strip() or "column"
        titles[key] = unused_name(f"column {title}" if title.isdigit() else title, titles.values())
    return titles


def _as_titles(value: Any, titles: Mapping[Any, str]) -> Any:
    """Turn the keys of columns into their titles. Anything else stays as it is."""
    if isinstance(value, Hashable) and (value in titles or not isinstance(value, tuple)):
        return titles.get(value, value)
    return [titles.get(each, each) for each in value]


def _are_numbers(cells: list[Any]) -> bool:
    return all(isinstance(each, Real | np.bool_) or not _text(each) for each in cells) and any(
        map(_text, cells)
    )


def _typed(cells: list[Any], is_text: bool) -> NDArray[Any]:
    if is_text or not _are_numbers(cells):
        return np.array([_text(each) for each in cells], str)
    return np.array([each if _text(each) else np.nan for each in cells], float)


def _text(value: Any) -> str:
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            yield from [flag] if value else only_if(name.startswith("standardi"), ["--no-standardise"])
        elif name in _REPEATED and not isinstance(value, str):
            yield from (f"{flag}={each}" for each in value)
        elif value is not None:
            yield f"{flag}={_joined(value, 'x' if name in ('size', 'image') else ',')}"


def _joined(value: Any, mark: str) -> str:
    if isinstance(value, Mapping):
        raise InputError("Give a list, in the order of the classes, in place of a dict.")
    if np.ndim(value) == 2:
        return ";".join(_joined(row, mark) for row in value)
    return mark.join(map(str, value)) if np.ndim(value) else str(value)


def failure(errors: str) -> Exception:
    """Return the exception for what a command that failed has said."""
    said = [line.removeprefix("gdaviz: ") for line in errors.splitlines() if line.startswith("gdaviz: ")]
    return InputError(said[-1]) if said else RuntimeError(f"gdaviz ended unexpectedly.\n{errors}")
