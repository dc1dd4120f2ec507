"""A scene's table as it was read, and its recipe, as they are stored."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import asdict
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, field, structs
from numpy.typing import NDArray

from gdaviz.files.records import FormulaRecord, Index, Record, derivations, require, unpacked
from gdaviz.model.basics.arrays import Ints
from gdaviz.model.basics.limits import MAX_COLUMNS, MAX_ROWS
from gdaviz.model.data.points import MAX_ROW_NUMBER
from gdaviz.model.data.recipe import HandEdits, Patch, Patches, Recipe
from gdaviz.model.data.table import DataTable, Origin, TestFile, is_among
from gdaviz.model.data.variables import GAP, Variable

MOST_LISTED = 50_000  # numbers; nobody reads more, and packing them is several times quicker

_MOST_LISTED_COLUMNS = 64
_ABOUT = ("position", "heading", "missing", "notes", "reason")  # a column, besides its cells

# Each is a list, or else the bytes of a little-endian array.
Numbers = list[float | None] | bytes  # doubles; null or NaN in a gap
Integers = list[Annotated[int, Meta(ge=GAP, le=MAX_ROW_NUMBER)]] | bytes  # of 32 bits


class CellsRecord(Record, frozen=True, omit_defaults=True):
    name: str
    numbers: Numbers | None = None
    codes: Integers | None = None  # an index into `words`, or −1 in a gap
    words: tuple[str, ...] = ()
    octets: bytes | None = None  # in place of `numbers`, where all are whole and from 0 to 255

    def variable(self, count: int, **about: Any) -> Variable:
        damaged = f"The column “{self.name}” is not whole."
        numbers = None if self.numbers is None else unpacked(self.numbers, "<f8")
        if self.octets is not None:
            numbers = unpacked(self.octets, "u1").astype(float)
        codes = None if self.codes is None else unpacked(self.codes, "<i4")
        require({len(each) for each in (numbers, codes) if each is not None} == {count}, damaged)
        require(codes is None or np.all((codes >= GAP) & (codes < len(self.words))), damaged)
        return Variable(self.name, numbers, codes, self.words, **about)


class VariableRecord(CellsRecord, frozen=True, omit_defaults=True):
    position: Index = 0
    heading: str = ""
    missing: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    reason: str = ""
    strays: tuple[tuple[Index, str], ...] = ()

    @staticmethod
    def of(own: Variable, is_packed: bool) -> VariableRecord:
        about = {name: getattr(own, name) for name in _ABOUT}
        return VariableRecord(own.name, *_cells(own, is_packed), strays=tuple(own.strays.items()), **about)

    def restored(self, count: int) -> Variable:
        about = {name: getattr(self, name) for name in _ABOUT}
        return self.variable(count, strays=dict(self.strays), **about)


class OriginRecord(Record, frozen=True, omit_defaults=True):
    name: str = ""
    phrases: tuple[str, ...] = ()
    warning: str = ""
    notes: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    absent_rows: Index = 0
    absent_columns: Index = 0
    from_image_files: bool = False


class TestFileRecord(Record, frozen=True, omit_defaults=True):
    offset: Index
    count: Index
    notes: tuple[str, ...] = ()


class DataRecord(Record, frozen=True, omit_defaults=True):
    columns: Annotated[list[VariableRecord], Meta(max_length=MAX_COLUMNS + 1)]
    rows: Integers
    test_rows: Integers = field(default_factory=list)
    id: str | None = None
    origin: OriginRecord = OriginRecord()
    test_files: tuple[TestFileRecord, ...] = ()

    @staticmethod
    def of(table: DataTable) -> DataRecord:
        is_packed = (
            len(table.rows) * len(table.variables) > MOST_LISTED
            or len(table.variables) > _MOST_LISTED_COLUMNS
        )
        return DataRecord(
            [VariableRecord.of(each, is_packed) for each in table.variables],
            packed(table.rows, "<i4", is_packed),
            packed(table.rows[table.held_out], "<i4", is_packed),
            table.id_name,
            OriginRecord(**asdict(table.origin)),
            tuple(TestFileRecord(**asdict(each)) for each in table.test_files),
        )

    def restored(self, width: int) -> DataTable:
        rows = _row_numbers(self.rows)
        names = {each.name for each in self.columns}
        require(len(names) == len(self.columns), "Two columns have the same name.")
        require(self.id is None or self.id in names, "The column of ids is not in the table.")
        return DataTable(
            tuple(each.restored(len(rows)) for each in self.columns),
            rows,
            is_among(rows, _row_numbers(self.test_rows)),
            width,
            self.id,
            Origin(**structs.asdict(self.origin)),
            tuple(TestFile(**structs.asdict(each)) for each in self.test_files),
        )


class PatchRecord(CellsRecord, frozen=True, omit_defaults=True, kw_only=True):
    rows: Integers

    @staticmethod
    def of(name: str, patch: Patch, is_packed: bool) -> PatchRecord:
        return PatchRecord(name, *_cells(patch.cells, is_packed), rows=packed(patch.rows, "<i4", is_packed))

    def restored(self) -> Patch:
        rows = _row_numbers(self.rows)
        return Patch(rows, self.variable(len(rows)))


class RecipeRecord(Record, frozen=True, omit_defaults=True):
    derived: tuple[FormulaRecord, ...] = ()
    where: FormulaRecord | None = None
    test_where: FormulaRecord | None = None
    test_marks: PatchRecord | None = None
    added: Integers = field(default_factory=list)
    deleted: Integers = field(default_factory=list)
    spared: Integers = field(default_factory=list)
    cells: tuple[PatchRecord, ...] = ()
    scores: tuple[PatchRecord, ...] = ()
    groups: str | None = None

    @staticmethod
    def of(recipe: Recipe) -> RecipeRecord:
        edits, is_packed = recipe.edits, sum(each.size for each in recipe.arrays) > MOST_LISTED

        def patches(own: Patches) -> tuple[PatchRecord, ...]:
            return tuple(PatchRecord.of(name, patch, is_packed) for name, patch in own.items())

        return RecipeRecord(
            tuple(FormulaRecord.of(formula, name) for name, formula in recipe.derived),
            FormulaRecord.of(recipe.where) if recipe.where else None,
            FormulaRecord.of(recipe.test_where) if recipe.test_where else None,
            PatchRecord.of("test", recipe.test_marks, is_packed) if recipe.test_marks else None,
            packed(edits.added, "<i4", is_packed),
            packed(edits.deleted, "<i4", is_packed),
            packed(edits.spared, "<i4", is_packed),
            patches(edits.cells),
            patches(edits.scores),
            recipe.groups,
        )

    def restored(self, columns: Collection[str]) -> Recipe:
        """Rebuild it for a table with those columns."""
        derived = derivations(self.derived, columns)
        known = {*columns, *(each.name for each in derived)}
        require(all(each.name in known for each in self.cells), "An edited column is not in the table.")
        require(self.groups is None or self.groups in known, "The column of groups is not in the table.")
        edits = HandEdits(
            _row_numbers(self.added),
            _row_numbers(self.deleted),
            {each.name: each.restored() for each in self.cells},
            {each.name: each.restored() for each in self.scores},
            _row_numbers(self.spared),
        )
        return Recipe(
            derived,
            self.where.restored(known) if self.where else None,
            self.test_where.restored(known) if self.test_where else None,
            self.test_marks.restored() if self.test_marks else None,
            edits,
            self.groups,
        )


def packed(array: NDArray[Any], kind: str, is_packed: bool) -> Any:
    """Return an array as bytes of that type, or as a list in which NaN is None."""
    if is_packed and len(array):
        return np.asarray(array, kind).tobytes()
    if array.dtype.kind == "f":
        return np.where(np.isfinite(array), array, None).tolist()  # type: ignore[call-overload]
    return array.tolist()


def _cells(own: Variable, is_packed: bool) -> tuple[Any, Any, tuple[str, ...], bytes | None]:
    codes = None if own.codes is None else packed(own.codes, "<i4", is_packed)
    if own.numbers is None:
        return None, codes, own.words, None
    if is_packed and len(own.numbers) and np.array_equal(own.numbers, own.numbers.clip(0, 255).round()):
        return None, codes, own.words, packed(own.numbers, "u1", is_packed)
    return packed(own.numbers, "<f8", is_packed), codes, own.words, None


def _row_numbers(stored: Integers) -> Ints:
    rows = unpacked(stored, "<i4")
    require(len(rows) <= 2 * MAX_ROWS, f"gdaviz holds at most {MAX_ROWS:,} points.")
    check_row_numbers(rows)
    return rows


def check_row_numbers(rows: Ints) -> None:
    is_in_range = np.all((rows >= 1) & (rows <= MAX_ROW_NUMBER))
    require(is_in_range and np.all(np.diff(rows) > 0), "The row numbers must count upwards from 1.")
