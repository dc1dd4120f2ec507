"""What cross-validation needs to know of the rows, beyond the points that are fitted."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.cache import lazy
from gdaviz.model.data.cells import Cells
from gdaviz.model.data.points import Points
from gdaviz.model.data.preparation import values_of
from gdaviz.model.data.recipe import Recipe
from gdaviz.model.data.schema import Schema
from gdaviz.model.data.table import DataTable
from gdaviz.model.data.variables import Variable

_SUBJECT = re.compile(
    r"subj|speaker|patient|participant|person|individual|animal|writer|(^|[\W_])id$", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class GivenRows:
    unreduced: Points  # the same rows, before any reducer
    groups: Ints | None = None  # a number for each row


@dataclass(frozen=True)
class TableRows:
    """The same, worked out from a table when they are first needed."""

    points: Points
    table: DataTable
    recipe: Recipe
    schema: Schema
    is_reduced: bool  # by a reducer

    @lazy
    def unreduced(self) -> Points:
        points = self.points
        if not self.is_reduced:
            return points
        values = values_of(Cells(self.table, self.recipe, points.rows), self.schema, None)
        return Points.of(values, points.labels, points.held_out, points.rows)

    @lazy
    def groups(self) -> Ints | None:
        name = self.recipe.groups
        return group_numbers(Cells(self.table, self.recipe, self.points.rows)[name]) if name else None


Rows = GivenRows | TableRows


def group_numbers(column: Variable) -> Ints:
    """Number a column's values from 0. A row with a gap is a group by itself."""
    values = column.codes if column.numbers is None else column.numbers
    assert values is not None
    numbers = np.unique(np.where(column.is_known, values, np.nan), return_inverse=True, equal_nan=False)[1]
    return np.asarray(numbers)


def is_named_as_subject(name: str) -> bool:
    return bool(_SUBJECT.search(name))


def repeats_in_groups(column: Variable) -> bool:
    """Say whether a column has words or whole numbers, of which most rows share theirs with another."""
    if column.numbers is not None and np.any(column.numbers[column.is_known] % 1):
        return False
    sizes = np.bincount(group_numbers(column))
    return len(sizes) > 1 and bool(sizes[sizes > 1].sum() > 0.8 * sizes.sum())
