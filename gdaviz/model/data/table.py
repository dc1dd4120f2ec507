"""A table as it was read: every column and row, used or not."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Bools, Ints
from gdaviz.model.basics.cache import lazy
from gdaviz.model.data.variables import Variable, taken


@dataclass(frozen=True)
class TestFile:
    """A further file, whose rows were added below the table's."""

    offset: int  # its row 1 has the number after this
    count: int
    notes: tuple[str, ...] = ()

    def holds(self, rows: Ints) -> Bools:
        return (rows > self.offset) & (rows <= self.offset + self.count)


@dataclass(frozen=True)
class Origin:
    """What there is to say of the file that a table came from."""

    name: str = ""
    phrases: tuple[str, ...] = ()  # about its sheet and its layout
    warning: str = ""
    notes: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()  # the columns and sheets that its layout had no place for
    absent_rows: int = 0  # these two were left behind when only what was in use was saved
    absent_columns: int = 0
    from_image_files: bool = False


@dataclass(frozen=True, eq=False)
class DataTable:
    """The cells that were read. Nothing that a user does changes one: that goes into the `Recipe`.

    A row is known by its number, which it keeps for good, whatever is filtered, deleted or added.
    """

    variables: tuple[Variable, ...]
    rows: Ints  # (n,), ascending
    held_out: Bools  # (n,), the test rows that the files themselves name
    width: int  # of the first file, in columns
    id_name: str | None = None  # of the variable that names each row
    origin: Origin = Origin()
    test_files: tuple[TestFile, ...] = ()

    @lazy
    def by_name(self) -> dict[str, Variable]:
        return {each.name: each for each in self.variables}

    def from_test_files(self, rows: Ints) -> Bools:
        found = np.zeros(len(rows), bool)
        for file in self.test_files:
            found |= file.holds(rows)
        return found

    def on_rows(self, rows: Ints) -> DataTable:
        """Return just those ascending rows. A new one has a gap in every cell."""
        if np.array_equal(rows, self.rows):
            return self
        places = places_of(rows, self.rows)
        variables = tuple(each.take(places) for each in self.variables)
        return replace(self, variables=variables, rows=rows, held_out=taken(self.held_out, places, False))

    def only(self, names: Container[str]) -> DataTable:
        kept = tuple(each for each in self.variables if each.name in names)
        return replace(self, variables=kept, id_name=self.id_name if self.id_name in names else None)

    def with_gaps_in(self, names: Iterable[str]) -> DataTable:
        """Add an empty column for each of those names that it lacks."""
        gaps = np.full(len(self.rows), np.nan)
        added = (Variable(name, gaps) for name in dict.fromkeys(names) if name not in self.by_name)
        return replace(self, variables=(*self.variables, *added))

    def with_test_file(self, other: DataTable, offset: int) -> DataTable:
        """Add the other's rows as test rows, numbered after the offset, in the columns of the same names."""
        table = self.on_rows(np.concatenate([self.rows, offset + other.rows]))
        places = np.arange(len(self.rows), len(table.rows))
        variables = []
        for own in table.variables:
            if added := other.by_name.get(own.name):
                strays = {**own.strays, **{offset + row: word for row, word in added.strays.items()}}
                own = replace(own.with_cells(places, added), strays=strays)
            variables.append(own)
        notes = (*other.origin.notes, *(note for each in other.variables for note in each.notes))
        return replace(
            table,
            variables=tuple(variables),
            held_out=np.concatenate([self.held_out, np.ones(len(places), bool)]),
            test_files=(*self.test_files, TestFile(offset, len(other.rows), notes)),
        )


def places_of(wanted: Ints, rows: Ints) -> Ints:
    """Return where each wanted row number is among ascending ones, or −1 if it is not."""
    if not len(rows):
        return np.full(len(wanted), -1)
    places = np.searchsorted(rows, wanted)
    return np.where(rows.take(places, mode="clip") == wanted, places, -1)


def is_among(wanted: Ints, rows: Ints) -> Bools:
    return places_of(wanted, rows) >= 0


def union(first: Ints, second: Ints) -> Ints:
    """Merge two ascending lists of row numbers. numpy's own would sort them all again."""
    new = second[~is_among(second, first)]
    return np.insert(first, np.searchsorted(first, new), new) if len(new) else first


def difference(rows: Ints, others: Ints) -> Ints:
    """Return the ascending row numbers that are not among the others; the same array if that is all."""
    places = places_of(others, rows)
    return np.delete(rows, places[places >= 0]) if (places >= 0).any() else rows
