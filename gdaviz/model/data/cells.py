"""A table's cells as they stand under a recipe."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.cache import checkpoint, lazy
from gdaviz.model.basics.errors import InputError
from gdaviz.model.data.expressions import Formula, check_made_text
from gdaviz.model.data.recipe import Recipe
from gdaviz.model.data.table import DataTable, difference, is_among, places_of, union
from gdaviz.model.data.variables import Variable, taken


class Cells(Mapping[str, Variable]):
    """The columns of some rows, by name: those read, with the hand edits in them, and the derived ones.

    It is a view, and nothing holds on to it. The table's own columns are gathered when they are asked for,
    so looking at a few rows or columns of a large table costs little.
    """

    def __init__(self, table: DataTable, recipe: Recipe, rows: Ints | None = None) -> None:
        """Take those ascending rows, or else every row that has not been deleted."""
        edits = recipe.edits
        self.table, self.recipe = table, recipe
        self.rows = difference(union(table.rows, edits.added), edits.deleted) if rows is None else rows
        self._formulas = dict(recipe.derived)
        self._known: dict[str, Variable] = {}
        characters = 0
        for name in self._formulas:  # in order, since each may use those before it
            checkpoint()
            characters += sum(map(len, self[name].words))
            check_made_text(characters)

    def __iter__(self) -> Iterator[str]:
        return iter([*self.table.by_name, *self._formulas])

    def __len__(self) -> int:
        return len(self.table.variables) + len(self._formulas)

    def __contains__(self, name: object) -> bool:
        return name in self.table.by_name or name in self._formulas

    def __getitem__(self, name: str) -> Variable:
        if name not in self._known:
            column, patch = self.unedited(name), self.recipe.edits.cells.get(name)
            self._known[name] = patch.applied(column, self.rows) if patch else column
        return self._known[name]

    def unedited(self, name: str) -> Variable:
        """Return a column as it would be if none of its own cells had been changed by hand."""
        if name in self._formulas:
            return self._formulas[name].evaluate(name, self, len(self.rows), self.numbers_in_files)
        column = self.table.by_name[name]
        return column if self.rows is self.table.rows else column.take(self._places)

    @lazy
    def numbers_in_files(self) -> Ints:
        """The number that each row has in its own file."""
        numbers = self.rows
        for file in self.table.test_files:
            numbers = np.where(file.holds(self.rows), self.rows - file.offset, numbers)
        return numbers

    @lazy
    def _places(self) -> Ints:
        return places_of(self.rows, self.table.rows)

    def met(self, condition: Formula) -> Floats:
        """Return 1 where a condition holds, 0 where it does not, and NaN where a gap leaves it open."""
        value = condition.evaluate("", self, len(self.rows), self.numbers_in_files)
        if value.numbers is None:
            text = condition.text
            raise InputError(f'“{text}” is text. Compare it with something, as in {text} == "…".')
        return value.numbers

    @lazy
    def verdicts(self) -> Floats:
        """What the filter says of each row, as `met` does. A spared row passes."""
        if self.recipe.where is None:
            return np.broadcast_to(1.0, len(self.rows))
        return np.where(is_among(self.rows, self.recipe.edits.spared), 1.0, self.met(self.recipe.where))

    @lazy
    def from_test_files(self) -> Bools:
        return self.table.from_test_files(self.rows)

    @lazy
    def held_out(self) -> Bools:
        """Which are test rows. A condition overrules the first file's marks, and the user's overrule both."""
        table, recipe = self.table, self.recipe
        held_out = table.held_out if self.rows is table.rows else taken(table.held_out, self._places, False)
        if recipe.test_where:
            held_out = np.where(self.from_test_files, held_out, self.met(recipe.test_where) == 1)
        if recipe.test_marks:
            marked = recipe.test_marks.applied(Variable("", held_out.astype(float)), self.rows)
            held_out = marked.as_numbers() == 1
        return held_out

    @property
    def undecided(self) -> Bools:
        """Which are training rows for which a gap leaves the condition for test rows open."""
        if self.recipe.test_where is None:
            return np.zeros(len(self.rows), bool)
        return np.isnan(self.met(self.recipe.test_where)) & ~self.held_out


class Ids(NamedTuple):
    """The column that names a table's rows."""

    name: str
    table: DataTable
    recipe: Recipe = Recipe()

    def column(self, rows: Ints) -> Variable:
        return Cells(self.table, Recipe(edits=self.recipe.edits), rows)[self.name]

    def of_rows(self, rows: Ints) -> list[str]:
        """Return the id of each of those ascending rows, or "" where it has none."""
        return self.column(rows).cells(np.arange(len(rows)))
