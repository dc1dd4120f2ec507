"""Migrates a scene of version 2, in which a cell lived either in the table or in the points.

The points' cells go into the table. Whatever a table cannot hold becomes a hand edit: a derived label, a
score on a reduction, a row that fails the filter. More of those are written than are needed, since opening
a scene drops the edits that change nothing.
"""

from __future__ import annotations

import re
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, field
from numpy.typing import NDArray

from gdaviz.files.json_files import Decoded
from gdaviz.files.records import Index, Record, TableRecord, matrix, require, unpacked
from gdaviz.model.basics.arrays import Bools, Floats, Ints
from gdaviz.model.basics.wording import counted_rows, quoted_list
from gdaviz.model.data.schema import Schema, SourceColumn
from gdaviz.model.data.variables import GAP, Variable
from gdaviz.model.document import unused_name
from gdaviz.model.settings import reject_cost_of

# Notes that now follow from the table, and would be said twice.
_DERIVED_NOTE = re.compile(
    r"Left out [\d,]+ rows?\b|No label in |Lost the class|Held out |In [\d,]+ rows? a "
)
_SAMPLE = re.compile(r", such as “.*”")


class _Points(Record, frozen=True):
    encoding: str = "lists"
    values: list[list[float]] | bytes = field(default_factory=list)
    labels: list[Annotated[int, Meta(ge=-1, le=127)]] | bytes = field(default_factory=list)
    held_out: list[bool] | bytes | None = None
    rows: list[Index] | bytes | None = None


class _Column(Record, frozen=True):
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


class _Preparation(Record, frozen=True):
    columns: list[_Column]
    own_rows: Index
    left_out: list[Index] = field(default_factory=list)
    left_out_test_rows: list[Index] = field(default_factory=list)
    id: str | None = None
    notes: tuple[str, ...] = ()
    derived: list[Decoded] = field(default_factory=list)
    where: Decoded | None = None
    test_where: Decoded | None = None


class _Rows:
    """The points of the scene."""

    def __init__(self, stored: _Points, dimension: int) -> None:
        self.labels: Ints = unpacked(stored.labels, "i1")
        count = len(self.labels)
        self.numbers: Ints = np.arange(1, count + 1) if stored.rows is None else unpacked(stored.rows, "<i4")
        self.held_out: Bools = (
            np.zeros(count, bool) if stored.held_out is None else unpacked(stored.held_out, "u1") > 0
        )
        if isinstance(stored.values, bytes):
            require(
                len(stored.values) == 8 * count * dimension, "The points' values do not match their labels."
            )
            self.values: Floats = unpacked(stored.values, "<f8").reshape(count, dimension)
        else:
            self.values = matrix(stored.values, count, dimension, "The points' values")
        require(len(self.numbers) == len(self.held_out) == count, "The points' lists differ in length.")
        require(np.all(np.diff(self.numbers) > 0), "The row numbers must count upwards from 1.")
        require(np.all(self.labels >= -1) and np.isfinite(self.values).all(), "A point is damaged.")


def migrate(scene: Decoded) -> None:
    """Change a decoded scene in place. Raises InputError or ValidationError where it is damaged."""
    if scene.pop("saves_ids", False):
        scene["saves_whole_table"] = True
    rules = [ghost["rule"] for ghost in scene.get("instruments", {}).get("ghosts", ())]
    for deciding in (scene.get("settings", {}), *rules):
        deciding["reject_cost"] = reject_cost_of(deciding.pop("reject", 0.0))
    stored = scene.pop("preparation", None)
    schema = msgspec.convert(scene["table"], TableRecord).restored()
    names = scene["reduction"]["names"] if scene.get("reduction") else schema.features
    points = _Rows(msgspec.convert(scene.get("points", {}), _Points), len(names))
    levels = _give_levels(scene["classes"], has_table=stored is not None)
    notes = [_SAMPLE.sub("", note) for note in msgspec.convert(scene.get("notes", ()), list[str])]
    if (classless := points.labels >= len(levels)).any():
        points.labels = np.where(classless, GAP, points.labels)
        notes.insert(
            0, f"The class of {counted_rows(points.numbers[classless])} was not saved, so it is now unknown."
        )
    scene["notes"] = notes
    if stored is None and (scene.get("drawn") or scene.get("reduction") or schema.derived):
        if classless.any():
            is_packed = isinstance(scene["points"]["labels"], str | bytes)
            scene["points"]["labels"] = (
                points.labels.astype("i1").tobytes() if is_packed else points.labels.tolist()
            )
        return
    if stored is None:
        preparation = _Preparation([], 2**30, notes=tuple(notes))
    else:
        preparation = msgspec.convert(stored, _Preparation)
    _Conversion(scene, schema, points, preparation, levels).write()


def _give_levels(classes: list[Decoded], has_table: bool) -> tuple[str, ...]:
    """Give each class a level of its own. Version 2 let a new class take that of a renamed one."""
    levels: list[str] = []
    for each in classes:
        level = each.pop("renamed_from", "")
        each["level"] = unused_name(level if level and has_table else each["name"], levels)
        levels.append(each["level"])
    return tuple(msgspec.convert(levels, list[str]))


class _Conversion:
    def __init__(
        self, scene: Decoded, schema: Schema, points: _Rows, old: _Preparation, levels: tuple[str, ...]
    ) -> None:
        self._scene, self._schema, self._points, self._old, self._levels = scene, schema, points, old, levels
        self._rows = np.union1d(points.numbers, np.array(old.left_out, int))
        require(
            len(self._rows) == len(points.numbers) + len(old.left_out),
            "A row is both among the points and left out.",
        )
        self._is_point = np.isin(self._rows, points.numbers)
        self._held_out = np.isin(self._rows, [*points.numbers[points.held_out], *old.left_out_test_rows])
        self._derived = {each["name"] for each in old.derived}

    def write(self) -> None:
        scene, old, rows = self._scene, self._old, self._rows
        columns, incomplete = self._columns()
        # Version 2 put test files, and rows that were placed or pasted, after the first file's own.
        is_added = (rows > old.own_rows) & self._is_point & ~self._held_out
        read = np.flatnonzero(~is_added)
        cells = []
        for own in columns.values():
            edited = np.flatnonzero(own.is_known if own.name in self._derived else is_added)
            if own.name == self._label.name and own.name in self._derived:
                edited = np.arange(len(rows))
            if len(edited):
                cells.append(_cells(own.take(edited)) | {"rows": _bytes(rows[edited], "<i4")})
        scene["recipe"] = {
            "derived": old.derived,
            "where": old.where,
            "test_where": old.test_where,
            "test_marks": self._test_marks(),
            "added": _bytes(rows[is_added], "<i4"),
            "spared": _bytes(self._points.numbers, "<i4") if old.where else [],
            "cells": cells,
            "scores": self._scores(),
        }
        last = int(rows[read].max(initial=0))
        scene["data"] = {
            "columns": [_column(own.take(read)) for own in columns.values() if own.name not in self._derived],
            "rows": _bytes(rows[read], "<i4"),
            "test_rows": _bytes(rows[self._held_out & (rows > old.own_rows)], "<i4"),
            "id": old.id,
            "origin": {"notes": self._notes(incomplete)},
            "test_files": [{"offset": old.own_rows, "count": last - old.own_rows}]
            if last > old.own_rows
            else [],
        }
        del scene["notes"]
        scene.pop("points", None)

    @property
    def _label(self) -> SourceColumn:
        names = [each.name for each in self._old.columns] + [each.name for each in self._schema.columns]
        return self._schema.label or SourceColumn(
            unused_name("class", {*names, *self._derived}), self._schema.width
        )

    def _columns(self) -> tuple[dict[str, Variable], list[str]]:
        """Return every column for all the rows, and name those whose cells in the points' rows are lost."""
        columns, incomplete = dict[str, Variable](), dict[str, None]()
        for stored in self._old.columns:
            columns[stored.name], is_whole = self._column(stored)
            if not is_whole:
                incomplete[stored.name] = None
        held = [] if self._scene.get("reduction") else self._schema.variables_of(self._points.values)
        if self._schema.label or (self._points.labels >= 0).any():
            held.append(self._label.variable(None, self._points.labels, self._levels))
            if self._schema.label is None:
                label = {"name": self._label.name, "position": self._label.position}
                self._scene["table"] |= {"label": label, "width": self._schema.width + 1}
        places = np.flatnonzero(self._is_point)
        for own in held:
            known = columns.get(own.name) or own.take(np.full(len(self._rows), -1))
            columns[own.name] = known.with_cells(places, own)
            incomplete.pop(own.name, None)
        return columns, list(incomplete)

    def _column(self, stored: _Column) -> tuple[Variable, bool]:
        """Restore a column, and say whether it has the points' rows.

        Version 2's recovery copies kept just the rows that were left out, also of columns that needed all.
        """
        numbers = None if stored.numbers is None else unpacked(stored.numbers, "<f8")
        codes = None if stored.codes is None else unpacked(stored.codes, "<i4")
        lengths, damaged = (
            {len(each) for each in (numbers, codes) if each is not None},
            f"The column “{stored.name}” is not whole.",
        )
        require(lengths in ({len(self._rows)}, {len(self._old.left_out)}), damaged)
        require(codes is None or np.all((codes >= GAP) & (codes < len(stored.words))), damaged)
        own = Variable(
            stored.name,
            numbers,
            codes,
            stored.words,
            stored.heading,
            stored.position,
            stored.missing,
            stored.notes,
        )
        if lengths == {len(self._rows)}:
            return own, True
        return own.take(np.where(self._is_point, -1, np.cumsum(~self._is_point) - 1)), False

    def _test_marks(self) -> Decoded | None:
        """Mark each row of the first file as it was, whatever a condition would now make of it."""
        marked = self._rows <= self._old.own_rows
        if self._old.test_where:
            marked |= ~self._held_out
        else:
            marked &= self._held_out
        marks = Variable("test", self._held_out[marked].astype(float))
        return _cells(marks) | {"rows": _bytes(self._rows[marked], "<i4")} if marked.any() else None

    def _scores(self) -> list[Decoded]:
        """Keep the coordinates that no cell gives: on a reduction, or between the levels of a text."""
        reduction, points = self._scene.get("reduction"), self._points
        if not len(points.numbers) or not (reduction or any(each.levels for each in self._schema.columns)):
            return []
        pairs = zip(reduction["names"] if reduction else self._schema.features, points.values.T, strict=True)
        return [_cells(Variable(name, own)) | {"rows": _bytes(points.numbers, "<i4")} for name, own in pairs]

    def _notes(self, incomplete: list[str]) -> list[str]:
        of_columns = {note for each in self._old.columns for note in each.notes}
        notes = [
            note for note in self._scene["notes"] if note not in of_columns and not _DERIVED_NOTE.match(note)
        ]
        if incomplete:
            notes.append(
                f"This recovery copy held {quoted_list(incomplete)} only for the rows that were left out."
            )
        return list(dict.fromkeys([*notes, *self._old.notes]))


def _bytes(array: NDArray[Any], kind: str) -> bytes:
    return np.asarray(array, kind).tobytes()


def _cells(own: Variable) -> Decoded:
    return {
        "name": own.name,
        "numbers": None if own.numbers is None else _bytes(own.numbers, "<f8"),
        "codes": None if own.codes is None else _bytes(own.codes, "<i4"),
        "words": own.words,
    }


def _column(own: Variable) -> Decoded:
    return _cells(own) | {
        "position": own.position,
        "heading": own.heading,
        "missing": own.missing,
        "notes": own.notes,
    }
