"""Labelled rows as a reader hands them over."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdaviz.model.arrays import Bools, Floats, Ints
from gdaviz.model.data.expressions import Formula
from gdaviz.model.data.table import DataTable
from gdaviz.model.data.variables import GAP, Variable

UNLABELLED = -1


class Derivation(NamedTuple):
    name: str
    formula: Formula


@dataclass(frozen=True)
class Recipe:
    """What is done to a table before it is fitted."""

    derived: tuple[Derivation, ...] = ()
    where: Formula | None = None  # the rows that are kept
    test_where: Formula | None = None  # the rows that are held out

    @property
    def conditions(self) -> list[Formula]:
        return [each for each in (self.where, self.test_where) if each]


@dataclass(frozen=True)
class SourceColumn:
    """A table column that was used, described well enough to find it again in another table."""

    name: str
    position: int  # from 0
    levels: tuple[str, ...] = ()  # of a text feature: each but the first is a 0/1 feature
    missing: tuple[str, ...] = field(default=(), compare=False)  # codes that stood for a gap, such as -999
    heading: str = ""  # in the file, if it has been renamed since

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(f"{self.name}={level}" for level in self.levels[1:]) if self.levels else (self.name,)


@dataclass(frozen=True)
class Schema:
    """Which columns of a table became the features and the label."""

    columns: tuple[SourceColumn, ...]
    label: SourceColumn | None
    width: int  # of the table that they came from
    derived: tuple[Derivation, ...] = ()  # all that the features and the label need, in order
    sources: tuple[SourceColumn, ...] = ()  # the table's own columns that those are derived from

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(name for column in self.columns for name in column.features)

    def is_derived(self, name: str) -> bool:
        return any(each.name == name for each in self.derived)

    @cached_property
    def derives_features(self) -> bool:
        return any(self.is_derived(column.name) for column in self.columns)

    @cached_property
    def inputs(self) -> tuple[SourceColumn, ...]:
        """The table's own columns from which all the features follow."""
        if not self.derives_features:
            return self.columns
        needed = needs_of([column.name for column in self.columns], self.derived)
        own = {each.name: each for each in (*self.sources, *self.columns) if not self.is_derived(each.name)}
        return tuple(sorted((own[name] for name in needed if name in own), key=lambda each: each.position))

    @property
    def has_two_inputs(self) -> bool:
        """Whether several features all derive from two columns of numbers, which then span a plane."""
        is_pair = len(self.inputs) == 2 and not any(each.levels for each in self.inputs)
        return self.derives_features and is_pair and len(self.features) > 1

    def features_from(self, inputs: Mapping[str, Variable], count: int) -> Floats:
        """Return the (count, D) features of rows with those inputs, with NaN where one has no value."""
        known, needed = dict(inputs), needs_of([column.name for column in self.columns], self.derived)
        for name, formula in self.derived:
            if name in needed:
                known[name] = formula.evaluate(name, known, count)
        return self.values_of(known, np.arange(count))

    def values_of(self, variables: Mapping[str, Variable], places: Ints) -> Floats:
        """Return the features of the rows at those places. Text gives a 0/1 feature for each later level."""
        values, at = np.empty((len(places), len(self.features)), order="F"), 0
        for column in self.columns:
            variable = variables[column.name]
            if column.levels:
                codes = variable.places_among(column.levels)[places, None]
                later = np.arange(1, len(column.levels))
                values[:, at : at + len(later)] = np.where(codes == GAP, np.nan, codes == later)
            else:
                values[:, at] = variable.as_numbers()[places]
            at += len(column.features)
        return values


def needs_of(names: Iterable[str], derived: Sequence[Derivation]) -> set[str]:
    """Return those columns, and all that they are derived from."""
    needed = set(names)
    for name, formula in reversed(derived):
        needed |= set(formula.columns) if name in needed else set()
    return needed


@dataclass(frozen=True, eq=False)
class Dataset:
    schema: Schema
    values: Floats  # (n, D), finite float64
    labels: Ints  # (n,), an index into class_names, or UNLABELLED
    class_names: tuple[str, ...]
    rows: Ints  # (n,), each row's number among the table's data rows, from 1
    last_row: int  # the table's, whether or not it could be used
    notes: tuple[str, ...] = ()
    held_out: Bools | bool = False  # (n,), where the table says which rows are for testing
    lost_classes: tuple[str, ...] = ()  # those of which every row was left out
    table: DataTable | None = None  # all the columns and rows, used or not
