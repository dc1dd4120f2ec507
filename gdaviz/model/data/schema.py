"""Which columns of a table are the features and the label, and how their cells become numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints, side_by_side
from gdaviz.model.data.expressions import Formula
from gdaviz.model.data.pictures import PictureFormat, unit_rows
from gdaviz.model.data.variables import GAP, Variable

Categories = tuple[range, ...]  # for each text column, the places of its levels among the features


class Derivation(NamedTuple):
    name: str
    formula: Formula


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

    @staticmethod
    def of(variable: Variable, levels: tuple[str, ...] = ()) -> "SourceColumn":
        return SourceColumn(variable.name, variable.position, levels, variable.missing, variable.heading)

    def variable(
        self, numbers: Floats | None = None, codes: Ints | None = None, words: tuple[str, ...] = ()
    ) -> Variable:
        """Make this column of a table, with those cells."""
        return Variable(self.name, numbers, codes, words, self.heading, self.position, self.missing)


@dataclass(frozen=True)
class Schema:
    """Which columns of a table became the features and the label.

    It is saved with parameters too, so that another table can be matched to a model whose own rows are gone.
    """

    columns: tuple[SourceColumn, ...]
    label: SourceColumn | None
    width: int  # of the table that they came from
    derived: tuple[Derivation, ...] = ()  # all that the features and the label need, in order
    sources: tuple[SourceColumn, ...] = ()  # the table's own columns that those are derived from
    picture: PictureFormat | None = None

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(name for column in self.columns for name in column.features)

    @cached_property
    def categories(self) -> Categories:
        ends = accumulate(len(column.features) for column in self.columns)
        pairs = zip(self.columns, ends, strict=True)
        return tuple(range(end - len(column.features), end) for column, end in pairs if column.levels)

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
        return self.values_of(known, count)

    def values_of(
        self, variables: Mapping[str, Variable], count: int, places: Ints | slice = slice(None)
    ) -> Floats:
        """Return the (count, D) features of the rows at those places, with NaN in a gap.

        Text gives a 0/1 feature for each level but the first. The result may be a view of the table itself.
        """
        values = self._as_read(variables, count, places)
        return unit_rows(values) if self.picture and self.picture.normalised else values

    def _as_read(self, variables: Mapping[str, Variable], count: int, places: Ints | slice) -> Floats:
        if isinstance(places, slice) and not any(column.levels for column in self.columns):
            shared = side_by_side([variables[column.name].as_numbers()[places] for column in self.columns])
            if shared is not None:
                return shared
        values, at = np.empty((count, len(self.features)), order="F"), 0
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

    def variables_of(self, values: Floats) -> list[Variable]:
        """Turn (n, D) features back into their columns. Text takes the level that is nearest."""
        variables, at = [], 0
        for column in self.columns:
            own = values[:, at : at + len(column.features)]
            if column.levels:
                codes = np.where(own.max(axis=1) > 0.5, own.argmax(axis=1) + 1, 0)
                variables.append(column.variable(codes=codes, words=column.levels))
            else:
                variables.append(column.variable(numbers=own[:, 0]))
            at += len(column.features)
        return variables

    def renamed(self, names: Mapping[str, str]) -> "Schema":
        """Give columns other names. Each of the table's own remembers its heading in the file."""

        def column(old: SourceColumn) -> SourceColumn:
            if old.name not in names:
                return old
            heading = "" if self.is_derived(old.name) else old.heading or old.name
            return replace(old, name=names[old.name], heading=heading)

        return Schema(
            tuple(map(column, self.columns)),
            self.label and column(self.label),
            self.width,
            renamed_derivations(self.derived, names),
            tuple(map(column, self.sources)),
            self.picture,
        )


def needs_of(names: Iterable[str], derived: Sequence[Derivation]) -> set[str]:
    """Return those columns, and all that they are derived from."""
    needed = set(names)
    for name, formula in reversed(derived):
        if name in needed:
            needed.update(formula.columns)
    return needed


def renamed_derivations(derived: Sequence[Derivation], names: Mapping[str, str]) -> tuple[Derivation, ...]:
    return tuple(Derivation(names.get(name, name), formula.renamed(names)) for name, formula in derived)
