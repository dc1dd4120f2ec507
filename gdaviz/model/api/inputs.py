"""Checks the arrays, frames and labels that a script gives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdaviz.model.basics.arrays import Floats, is_ordinary
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_MAGNITUDE

Table = ArrayLike | Mapping[Any, ArrayLike]


def checked_labels(y: ArrayLike, count: int) -> NDArray[Any]:
    labels = np.asarray(y)
    if labels.shape != (count,) or not count:
        raise InputError("There must be at least one row, and one label for each.")
    # numpy would turn a list of text and numbers, NaN among them, into text.
    given = (
        np.asarray(y, dtype=object) if labels.dtype.kind == "U" and not isinstance(y, np.ndarray) else labels
    )
    distinct = set(given.tolist()) if given.dtype.kind in "OU" else np.unique(given).tolist()
    if np.ma.is_masked(y) or any(map(_is_missing, distinct)):
        raise InputError("Some labels are missing. Leave those rows out.")
    if len({isinstance(label, Number | np.bool_) for label in distinct}) > 1:
        raise InputError("The labels mix text and numbers. Make them all one or the other.")
    return labels


def _is_missing(label: object) -> bool:
    try:
        return label is None or bool(label != label) or (isinstance(label, str) and not label.strip())
    except TypeError:  # pandas' NA, which is neither true nor false
        return True


def in_class_order(priors: Any, labels: list[Any]) -> Sequence[float] | str | None:
    """Return the weights of a dict or a Series in the order of the labels, and anything else as it is."""
    if not hasattr(priors, "keys"):
        return cast("Sequence[float] | str | None", priors)
    named = list(priors.keys())
    if len(named) == len(labels) and set(named) == set(labels):
        by_label = dict(priors.items())
        return [by_label[label] for label in labels]
    if not isinstance(priors, Mapping) and _are_positions(named):
        return list(priors)
    raise InputError(f"The priors are for {named}, but the classes are {labels}.")


def column_names(X: Any) -> tuple[Any, ...] | None:
    names = X.keys() if isinstance(X, Mapping) else getattr(X, "columns", None)
    return None if names is None else tuple(names)


def _are_positions(names: Sequence[Any]) -> bool:
    """Say whether these are only the numbers that pandas gives where nothing was named."""
    return list(names) == list(range(len(names)))


def _by_name(X: Any, features: tuple[Any, ...] | None) -> Any:
    """Return X with its columns in the order of the features, where both have names."""
    names = column_names(X)
    if names is not None and features is not None and names != features:
        missing = [name for name in features if name not in names]
        if not missing:
            X, names = X if isinstance(X, Mapping) else X[list(features)], features
        elif not (_are_positions(names) or _are_positions(features)):
            raise InputError(f"X lacks the columns {missing}. It has {list(names)}.")
    return [X[name] for name in names or ()] if isinstance(X, Mapping) else X


def checked_values(X: Table, features: tuple[Any, ...] | None = None, width: int | None = None) -> Floats:
    ordered = _by_name(X, features)
    try:
        values = np.asarray(ordered, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("X must hold only numbers, with as many in every row.") from error
    values = np.atleast_2d(values.T) if isinstance(X, Mapping) else values
    if values.ndim == 3 and len(values):  # pictures
        values = values.reshape(len(values), -1)
    if values.ndim != 2 or values.shape[1] != (width or values.shape[1] or 1):
        raise InputError(f"X must be a table with a row for each point and {width or 'some'} columns.")
    if not is_ordinary(values, MAX_MAGNITUDE):
        raise InputError("X must hold finite numbers, with no gaps.")
    return values


def plain_names(count: int) -> list[str]:
    return [f"x{place + 1}" for place in range(count)]
