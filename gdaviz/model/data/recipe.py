"""Everything that a user has done to a table, by expression or by hand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdaviz.model.basics.arrays import Ints
from gdaviz.model.data.expressions import Formula
from gdaviz.model.data.schema import Derivation, renamed_derivations
from gdaviz.model.data.table import difference, is_among, places_of, union
from gdaviz.model.data.variables import Variable

NO_ROWS: Ints = np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class Patch:
    """New cells for some rows of one column."""

    rows: Ints  # ascending
    cells: Variable

    def over(self, earlier: Patch | None) -> Patch:
        """Join it to an earlier patch of the same column. Where both have a row, this one counts."""
        if earlier is None:
            return self
        rows = union(earlier.rows, self.rows)
        return Patch(rows, self.applied(earlier.cells.take(places_of(rows, earlier.rows)), rows))

    def applied(self, column: Variable, rows: Ints) -> Variable:
        """Write it into a column that holds those rows."""
        places = places_of(rows, self.rows)
        patched = np.flatnonzero(places >= 0)
        return column.with_cells(patched, self.cells.take(places[patched])) if len(patched) else column

    def without(self, rows: Ints) -> Patch | None:
        """Return it for the other rows, or None if there are none."""
        kept = np.flatnonzero(~is_among(self.rows, rows))
        if len(kept) == len(self.rows):
            return self
        return Patch(self.rows[kept], self.cells.take(kept)) if len(kept) else None


Patches = Mapping[str, Patch]  # by the column's name


def patched(patches: Patches, rows: Ints, columns: Iterable[Variable]) -> Patches:
    return {**patches, **{each.name: Patch(rows, each).over(patches.get(each.name)) for each in columns}}


def unpatched(patches: Patches, rows: Ints, names: Iterable[str] | None = None) -> Patches:
    """Take those rows out of the named columns' patches, or out of all."""
    left: dict[str, Patch | None] = dict(patches)
    for name in patches.keys() & (patches if names is None else names):
        left[name] = patches[name].without(rows)
    return {name: patch for name, patch in left.items() if patch}


@dataclass(frozen=True, eq=False)
class HandEdits:
    """How the rows differ from those that were read. Each list of row numbers ascends.

    Moving a point patches its features' cells, and relabelling it patches its label's. An added row has
    a gap wherever it has no patch. A point of a reduction cannot be traced back to cells, so moving it
    patches its `scores`, which last only as long as that reduction.
    """

    added: Ints = field(default_factory=lambda: NO_ROWS)
    deleted: Ints = field(default_factory=lambda: NO_ROWS)
    cells: Patches = field(default_factory=dict)
    scores: Patches = field(default_factory=dict)
    # Rows that stay although they fail the filter, until it is changed: no point vanishes under the hand.
    spared: Ints = field(default_factory=lambda: NO_ROWS)

    @property
    def scored_rows(self) -> Ints:
        return next((each.rows for each in self.scores.values()), NO_ROWS)

    def forgetting(self, rows: Ints) -> HandEdits:
        """Drop all that is known of those rows."""
        return HandEdits(
            difference(self.added, rows),
            difference(self.deleted, rows),
            unpatched(self.cells, rows),
            unpatched(self.scores, rows),
            difference(self.spared, rows),
        )

    def deleting(self, rows: Ints) -> HandEdits:
        return replace(self.forgetting(rows), deleted=union(self.deleted, difference(rows, self.added)))


NO_EDITS = HandEdits()


@dataclass(frozen=True)
class Recipe:
    """What is done to a table before it is fitted: derived columns, conditions, and edits by hand.

    The table itself never changes, so this is all that an edit of measured data replaces. `Cells` carries it
    out.
    """

    derived: tuple[Derivation, ...] = ()
    where: Formula | None = None  # the rows that are kept
    test_where: Formula | None = None  # the rows that are held out
    test_marks: Patch | None = None  # 1 for a test row and 0 for a training row, whatever else says
    edits: HandEdits = NO_EDITS
    groups: str | None = None  # the column whose equal values keep rows together in folds and splits

    @property
    def conditions(self) -> list[Formula]:
        return [each for each in (self.where, self.test_where) if each]

    @property
    def arrays(self) -> Iterator[NDArray[Any]]:
        """All that takes memory."""
        edits = self.edits
        yield from (edits.added, edits.deleted, edits.spared)
        for patch in filter(None, [*edits.cells.values(), *edits.scores.values(), self.test_marks]):
            cells = patch.cells
            yield from (each for each in (patch.rows, cells.numbers, cells.codes) if each is not None)

    def with_edits(self, **fields: Any) -> Recipe:
        return replace(self, edits=replace(self.edits, **fields))

    def marking(self, rows: Ints, held_out: NDArray[Any] | bool) -> Recipe:
        """Make those rows test rows, or training rows."""
        if not len(rows):
            return self
        marks = Variable("test", np.broadcast_to(held_out, len(rows)).astype(float))
        return replace(self, test_marks=Patch(rows, marks).over(self.test_marks))

    def unmarking(self, rows: Ints) -> Recipe:
        return replace(self, test_marks=self.test_marks and self.test_marks.without(rows))

    def renamed(self, names: Mapping[str, str]) -> Recipe:
        return Recipe(
            renamed_derivations(self.derived, names),
            self.where and self.where.renamed(names),
            self.test_where and self.test_where.renamed(names),
            self.test_marks,
            replace(self.edits, cells={names.get(name, name): own for name, own in self.edits.cells.items()}),
            self.groups and names.get(self.groups, self.groups),
        )
