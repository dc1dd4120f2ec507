"""The forms in which a classifier hands over its own formulas, numbers, record and script."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.errors import InputError

_LARGEST = 1e150  # wider than any number that a fit makes, and narrow enough for products to stay finite


class Naming(NamedTuple):
    """What users call a classifier's classes, in its order, and its features."""

    classes: Sequence[str]
    features: Sequence[str]


class Formulas(NamedTuple):
    """For the Formula tab. Each line is LaTeX with the short forms of `ui/tabs/formulas.py`."""

    lines: tuple[str, ...]
    meaning: str


class ParameterTable(NamedTuple):
    """Fitted numbers that belong together. The report, the Model tab, CSV and LaTeX all show these."""

    title: str
    rows: Sequence[str]
    columns: Mapping[str, Floats]  # NaN where there is no such number
    name: str = ""  # of the class that it is about, and of one that it is set against
    versus: str = ""


class Parameters(NamedTuple):
    tables: Sequence[ParameterTable] = ()
    figures: Mapping[str, float | bool] = {}  # single ones, by their names
    description: str = ""  # how it classifies, where the numbers do not say

    @property
    def numbers(self) -> dict[str, float]:
        """The figures that are worth a line to a reader. A yes or no is said in the description."""
        return {name: value for name, value in self.figures.items() if not isinstance(value, bool)}


class Script(NamedTuple):
    """A classifier in numpy.

    Its code defines `_evidence(X)`: the (n, K) scores of (n, D) values, less ln π.
    """

    constants: Mapping[str, Any]  # numbers and arrays, by their names in the code
    code: str


class Witnesses(NamedTuple):
    """The training rows that decide at some place, and the (D,) half-axes of the ellipse that holds them."""

    indices: Ints
    reach: Floats


class Stored:
    """A classifier's record, as it comes from a file. Each reading checks its value, or raises InputError."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._fields = fields

    def array(self, name: str, *shape: int | None, least: float = -_LARGEST) -> Floats:
        """Read numbers of that shape, in which None stands for any length."""
        try:
            values = np.array(self._fields[name], float)
        except (KeyError, TypeError, ValueError, OverflowError):
            raise InputError(f"The model's “{name}” is missing, or is no table of numbers.") from None
        fits = values.ndim == len(shape) and all(
            each in (None, own) for each, own in zip(shape, values.shape, strict=True)
        )
        if not (fits and np.all((values >= least) & (values <= _LARGEST))):
            raise InputError(f"The model's “{name}” does not fit its classes and features.")
        return values

    def whole(self, name: str, *shape: int | None, least: int = 0, below: int = 2**53) -> Ints:
        values = self.array(name, *shape, least=least)
        if not np.all((values == values.round()) & (values < below)):
            raise InputError(f"The model's “{name}” must be whole, and from {least} to {below - 1:,}.")
        return values.astype(int)
