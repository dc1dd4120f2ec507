"""The whole table behind a document's points: every column and row, used or not."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.arrays import Bools, Ints
from gdaviz.model.cache import lazy
from gdaviz.model.data.variables import Variable


@dataclass(frozen=True, eq=False)
class DataTable:
    """Edits go to the points alone, so where the points hold a cell, theirs is the one that counts.

    A row that is neither among the points nor `left_out` has been deleted.
    """

    variables: tuple[Variable, ...]
    rows: Ints  # (n,), ascending: the number by which users know each row
    left_out: Bools  # (n,), for a gap or by a condition
    held_out: Bools  # (n,)
    own_rows: int  # the last row of the first file; later ones came from test files, or were placed
    id_name: str | None = None  # of the variable that names each row
    notes: tuple[str, ...] = ()  # about the file as a whole

    @lazy
    def by_name(self) -> dict[str, Variable]:
        return {each.name: each for each in self.variables}

    def places_of(self, rows: Ints) -> Ints:
        """Return where those rows are, and −1 for any that it does not have."""
        places = np.searchsorted(self.rows, rows)
        return np.where(self.rows.take(places, mode="clip") == rows if len(self.rows) else False, places, -1)

    def on_rows(self, rows: Ints) -> DataTable:
        """Return just those ascending rows. A new one has a gap in every cell."""
        if np.array_equal(rows, self.rows):
            return self
        places = self.places_of(rows)
        left_out, held_out = (np.append(each, False)[places] for each in (self.left_out, self.held_out))
        variables = tuple(each.take(places) for each in self.variables)
        return replace(self, variables=variables, rows=rows, left_out=left_out, held_out=held_out)

    def with_variables(self, variables: Iterable[Variable]) -> DataTable:
        """Replace those of the same names, and add the others."""
        return replace(
            self, variables=tuple((self.by_name | {each.name: each for each in variables}).values())
        )

    def only(self, names: Container[str]) -> DataTable:
        kept = tuple(each for each in self.variables if each.name in names)
        return replace(self, variables=kept, id_name=self.id_name if self.id_name in names else None)

    def joined(self, other: DataTable) -> DataTable:
        """Add the other's later rows, with its cells in the columns of the same names."""
        table = self.on_rows(np.union1d(self.rows, other.rows))
        places = table.places_of(other.rows)
        left_out, held_out = table.left_out.copy(), table.held_out.copy()
        left_out[places], held_out[places] = other.left_out, other.held_out
        shared = (
            each.with_cells(places, other.by_name[each.name])
            for each in table.variables
            if each.name in other.by_name
        )
        return replace(table.with_variables(shared), left_out=left_out, held_out=held_out)

    def ids(self, rows: Ints) -> list[str]:
        """Return each row's id, or "" where it has none."""
        places = self.places_of(rows)
        cells = (
            self.by_name[self.id_name].cells(places) if self.id_name and len(self.rows) else [""] * len(rows)
        )
        return [cell * (place >= 0) for cell, place in zip(cells, places.tolist(), strict=True)]
