"""The part of a scene's table that its points do not hold, and its recipe."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from gdaviz.files.records import FormulaRecord, Index, Record, derivations, require
from gdaviz.model.arrays import Bools
from gdaviz.model.data.dataset import Recipe, needs_of
from gdaviz.model.data.table import DataTable
from gdaviz.model.data.variables import GAP, Variable
from gdaviz.model.document import Document, plain_schema
from gdaviz.model.edits.folding import rederived, whole_table
from gdaviz.model.edits.preparing import names_in_use, private_names
from gdaviz.model.limits import MAX_COLUMNS

MOST_LISTED = 50_000  # numbers; nobody reads more, and packing them is several times quicker


class VariableRecord(Record, frozen=True, omit_defaults=True):
    """A list has null in a gap. Packed numbers are doubles, and packed codes 32-bit integers."""

    name: str
    position: Index = 0
    heading: str = ""
    missing: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    private: bool = False
    only_left_out: bool = False  # the points hold the other rows' cells
    numbers: list[float | None] | bytes | None = None
    codes: list[Annotated[int, Meta(ge=-1, le=2**30)]] | bytes | None = None
    words: tuple[str, ...] = ()


class PreparationRecord(Record, frozen=True, omit_defaults=True):
    """Its rows are the points' and `left_out`, in the order of their numbers."""

    columns: Annotated[list[VariableRecord], Meta(max_length=2 * MAX_COLUMNS)]
    own_rows: Index
    left_out: tuple[Index, ...] = ()
    left_out_test_rows: tuple[Index, ...] = ()
    id: str | None = None
    notes: tuple[str, ...] = ()
    derived: tuple[FormulaRecord, ...] = ()
    where: FormulaRecord | None = None
    test_where: FormulaRecord | None = None

    @staticmethod
    def of(document: Document) -> PreparationRecord:
        table, recipe, formulas = whole_table(document), document.recipe, dict(document.recipe.derived)
        in_points = {each.name for each in document.schema.columns if not (each.levels or document.reduction)}
        in_points |= {document.label} if document.schema.label else set()
        is_packed = len(table.rows) * len(table.variables) > MOST_LISTED
        columns = [
            _stored(each, table.left_out if each.name in in_points else None, is_packed)
            for each in table.variables
            if each.name not in formulas or each.name == document.label
        ]
        return PreparationRecord(
            columns,
            table.own_rows,
            tuple(table.rows[table.left_out].tolist()),
            tuple(table.rows[table.left_out & table.held_out].tolist()),
            table.id_name,
            table.notes,
            tuple(FormulaRecord.of(formula, name) for name, formula in recipe.derived),
            *(FormulaRecord.of(each) if each else None for each in (recipe.where, recipe.test_where)),
        )

    def restored(self, document: Document) -> Document:
        """Give the document of a scene its table and its recipe."""
        rows = np.union1d(document.points.rows, np.array(self.left_out, np.int32))
        require(
            len(rows) == len(document.points) + len(self.left_out),
            "A row is both among the points and left out.",
        )
        left_out = np.isin(rows, self.left_out)
        variables = {each.name: _restored(each, left_out) for each in self.columns}
        formulas = {each.name for each in self.derived}
        derived = derivations(self.derived, set(variables) - formulas)
        known, schema = {*variables, *formulas}, document.schema
        recipe = Recipe(
            derived, *(each.restored(known) if each else None for each in (self.where, self.test_where))
        )
        used = {each.name for each in (*schema.columns, *schema.sources, *filter(None, [schema.label]))}
        require(
            used <= known and set(schema.derived) <= set(derived),
            "A column that is in use is not in the table.",
        )
        require(self.id is None or self.id in variables, "The column of ids is not in the table.")
        held_out = np.isin(rows, self.left_out_test_rows)
        table = DataTable(
            tuple(variables.values()), rows, left_out, held_out, self.own_rows, self.id, self.notes
        )
        document = replace(document, recipe=recipe)
        kept_label = document.label * (document.label in variables)
        return replace(
            document, table=whole_table(replace(document, table=rederived(table, document, kept_label)))
        )


def without_private_columns(document: Document) -> Document:
    """Take out the ids and the free text that nothing uses, and any sample of them that a note quotes."""
    table = document.table
    if table is None:
        return document
    private = set(private_names(document))
    public = {name for name in table.by_name if not needs_of([name], document.recipe.derived) & private}
    notes = tuple(re.sub(r", such as “.*”", "", note) for note in document.notes)
    return replace(_with_only(document, public), notes=notes)


def with_columns_in_use(document: Document) -> Document:
    """Take out every column that nothing uses, and every row that is left out."""
    if document.table is None:
        return document
    if document.reduction or (document.recipe == Recipe() and not document.schema.sources):
        schema = (
            document.schema
            if not document.schema.derived
            else plain_schema(document.features, document.label)
        )
        reduction = document.reduction if schema is document.schema else None
        return replace(
            without_private_columns(document), table=None, recipe=Recipe(), schema=schema, reduction=reduction
        )
    table = replace(whole_table(document).on_rows(document.points.rows), id_name=None)
    return _with_only(without_private_columns(replace(document, table=table)), names_in_use(document))


def _with_only(document: Document, names: set[str]) -> Document:
    assert document.table
    derived = tuple(each for each in document.recipe.derived if each.name in names)
    return replace(
        document, table=document.table.only(names), recipe=replace(document.recipe, derived=derived)
    )


def _stored(variable: Variable, only: Bools | None, is_packed: bool) -> VariableRecord:
    own = variable if only is None else variable.take(np.flatnonzero(only))
    numbers: list[float | None] | bytes | None = None
    codes: list[int] | bytes | None = None
    if own.numbers is not None:
        listed = (None if np.isnan(value) else value for value in (() if is_packed else own.numbers.tolist()))
        numbers = own.numbers.astype("<f8").tobytes() if is_packed else list(listed)
    if own.codes is not None:
        if own.is_private:  # the words of deleted rows go with them
            used, inverse = np.unique(np.append(GAP, own.codes), return_inverse=True)
            own = replace(
                own, codes=inverse[1:] - 1, words=tuple(own.words[code] for code in used[1:].tolist())
            )
        assert own.codes is not None
        codes = own.codes.astype("<i4").tobytes() if is_packed else own.codes.tolist()
    about = own.name, own.position, own.heading, own.missing, own.notes, own.is_private
    return VariableRecord(*about, only is not None, numbers, codes, own.words)


def _restored(stored: VariableRecord, left_out: Bools) -> Variable:
    count, damaged = (
        int(left_out.sum()) if stored.only_left_out else len(left_out),
        f"The column “{stored.name}” is not whole.",
    )

    def cells(data: Sequence[float | None] | bytes | None, kind: str) -> Any:
        if data is None:
            return None
        require(len(data) == count * (np.dtype(kind).itemsize if isinstance(data, bytes) else 1), damaged)
        return np.frombuffer(data, kind) if isinstance(data, bytes) else np.array(data, float)

    numbers, codes = cells(stored.numbers, "<f8"), cells(stored.codes, "<i4")
    require(numbers is not None or codes is not None, damaged)
    require(codes is None or np.all((codes >= GAP) & (codes < len(stored.words))), damaged)
    about = stored.words, stored.heading, stored.position, stored.missing, stored.notes, stored.private
    variable = Variable(stored.name, numbers, None if codes is None else codes.astype(np.int32), *about)
    return (
        variable.take(np.where(left_out, np.cumsum(left_out) - 1, -1)) if stored.only_left_out else variable
    )
