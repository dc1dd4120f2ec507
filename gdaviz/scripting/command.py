"""Turns a script's data and keyword arguments into a file and the words of a command."""

from __future__ import annotations

import csv
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gdaviz.model.errors import InputError

_RUN = "import sys; sys.path[:] = {!r}; from gdaviz.cli import main; sys.exit(main())"
_REPEATED = ("derive",)


class Command:
    """It keeps a private folder, with the data in it, for as long as it lives."""

    def __init__(self, data: Any, y: Any, options: Mapping[str, Any]) -> None:
        self._temporary = TemporaryDirectory(prefix="gdaviz-", ignore_cleanup_errors=True)
        self.folder, self.options = Path(self._temporary.name), dict(options)
        self.labels: dict[str, Any] = {}  # as they were given, by their text
        if data is None or isinstance(data, str | os.PathLike):
            if y is not None:
                raise InputError(
                    "Labels can be given with an array or a data frame. For a file, give label=."
                )
            is_example = data is None or str(data).startswith("example:")
            self._source = [] if data is None else [str(data if is_example else Path(data).absolute())]
        else:
            self._source = [str(self._write(_columns(data), y))]

    def words(self, name: str, **more: Any) -> list[str]:
        """Return the command that runs the very gdaviz which the script imported."""
        program = [sys.executable, "-c", _RUN.format([str(Path(each).absolute()) for each in sys.path])]
        return [*program, name, *self._source, *_flags(self.options | more)]

    def _write(self, columns: dict[str, list[Any]], y: Any) -> Path:
        reading = {"header": "yes", "delimiter": ",", "decimal": ".", "encoding": "utf-8", "layout": "rows"}
        if y is not None:
            # Every column of X is a feature, and every number a measurement.
            label = str(getattr(y, "name", None) or "class")
            label += " (label)" * (label in columns)
            numbers = [str(place + 1) for place in range(len(columns))]
            reading |= {"label": label, "features": ",".join(numbers), "missing": "none"}
            columns = {
                (f"column {name}" if name in numbers else name): cells for name, cells in columns.items()
            }
            columns[label] = np.asarray(y, dtype=object).ravel().tolist()
        if len({len(cells) for cells in columns.values()}) != 1:
            raise InputError("There must be some columns, all of one length, and one label for each row.")
        self.options = reading | self.options
        self.labels = {_text(each): each for each in columns.get(str(self.options.get("label")), ())}
        path = self.folder / "data.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = zip(*(map(_text, cells) for cells in columns.values()), strict=True)
            csv.writer(file).writerows([columns, *rows])
        return path


def _columns(data: Any) -> dict[str, list[Any]]:
    if isinstance(data, Mapping) or hasattr(data, "columns"):
        names = list(getattr(data, "columns", data))
        if len(set(map(str, names))) < len(names):
            raise InputError("Two columns have the same name.")
        titles = [f"x{name + 1}" if isinstance(name, int) else str(name) for name in names]
        return {
            title: np.asarray(data[name], dtype=object).tolist()
            for title, name in zip(titles, names, strict=True)
        }
    values = np.asarray(data, dtype=object)
    if values.ndim not in (1, 2) or not values.size or isinstance(values.flat[0], list | tuple | np.ndarray):
        raise InputError("The data must be a table, with as many values in every row.")
    return {f"x{place}": cells for place, cells in enumerate(values.reshape(len(values), -1).T.tolist(), 1)}


def _text(value: Any) -> str:
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            yield from [flag] if value else ["--no-standardise"] * name.startswith("standardi")
        elif name in _REPEATED and not isinstance(value, str):
            yield from (f"{flag}={each}" for each in value)
        elif value is not None:
            yield f"{flag}={_joined(value, 'x' if name == 'size' else ',')}"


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
