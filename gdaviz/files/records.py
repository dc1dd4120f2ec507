"""The parts that scenes and parameter files have in common, as they are stored."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import astuple
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct, structs
from numpy.typing import NDArray

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.data.expressions import Formula
from gdaviz.model.data.pictures import PictureFormat
from gdaviz.model.data.projection import Projection
from gdaviz.model.data.schema import Derivation, Schema, SourceColumn

# Wider than any value that gdaviz makes, and narrow enough for their products to stay finite.
Coordinate = Annotated[float, Meta(ge=-1e102, le=1e102)]
Factor = Annotated[float, Meta(ge=-1e150, le=1e150)]
Variance = Annotated[float, Meta(ge=-1e210, le=1e210)]
Share = Annotated[float, Meta(ge=0, le=1)]
Index = Annotated[int, Meta(ge=0, le=2**30)]
ClassIndex = Annotated[int, Meta(ge=0, lt=MAX_CLASSES)]
Threshold = Annotated[float, Meta(gt=0)]
LogDeterminant = Annotated[float, Meta(ge=-1e9, le=1e9)]


class Record(Struct, forbid_unknown_fields=True, frozen=True):
    """A misspelt field is refused: passing over it would open something other than what was saved."""


def require(condition: Any, message: str) -> None:
    if not condition:
        raise InputError(message)


def matrix(rows: list[list[float]], height: int, width: int | None, what: str) -> Floats:
    """Check stored rows and make them a matrix. With a width of None, the first row sets it."""
    width = len(rows[0]) if width is None and rows else width or 0
    require(
        len(rows) == height and all(len(row) == width for row in rows),
        f"{what} must be {height:,} rows of {width:,} numbers.",
    )
    return np.array(rows, dtype=float).reshape(height, width)


def vector(values: list[float], length: int, what: str) -> Floats:
    require(len(values) == length, f"{what} must be {length:,} numbers, not {len(values):,}.")
    return np.array(values, dtype=float)


class ColumnRecord(Record, frozen=True, omit_defaults=True):
    name: str
    position: Index
    levels: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    heading: str = ""


class FormulaRecord(Record, frozen=True, omit_defaults=True):
    expression: str
    constants: tuple[Coordinate, ...] = ()
    name: str = ""  # of a derived column

    @staticmethod
    def of(formula: Formula, name: str = "") -> "FormulaRecord":
        return FormulaRecord(formula.text, formula.constants, name)

    def restored(self, columns: Container[str]) -> Formula:
        formula = Formula(self.expression, self.constants)
        require(
            all(name in columns for name in formula.columns),
            f"“{self.expression}” needs a column that is not there.",
        )
        require(
            formula.summary_count == len(self.constants), f"“{self.expression}” lacks its means and medians."
        )
        return formula


def derivations(stored: Sequence[FormulaRecord], columns: Iterable[str]) -> tuple[Derivation, ...]:
    """Restore derived columns, each of which may use those before it."""
    known, found = set(columns), []
    for each in stored:
        require(each.name and each.name not in known, "A derived column needs a name of its own.")
        found.append(Derivation(each.name, each.restored(known)))
        known.add(each.name)
    return tuple(found)


class PictureRecord(Record, frozen=True, omit_defaults=True):
    height: Index
    width: Index
    is_turned: bool = False
    normalised: bool = False
    from_image_files: bool = False


class TableRecord(Record, frozen=True, omit_defaults=True):
    features: Annotated[list[ColumnRecord], Meta(min_length=1)]
    label: ColumnRecord | None
    width: Index
    derived: tuple[FormulaRecord, ...] = ()
    sources: tuple[ColumnRecord, ...] = ()
    picture: PictureRecord | None = None

    @staticmethod
    def of(schema: Schema) -> "TableRecord":
        def stored(column: SourceColumn) -> ColumnRecord:
            return ColumnRecord(column.name, column.position, column.levels, column.missing, column.heading)

        label = stored(schema.label) if schema.label else None
        derived = tuple(FormulaRecord.of(formula, name) for name, formula in schema.derived)
        return TableRecord(
            list(map(stored, schema.columns)),
            label,
            schema.width,
            derived,
            tuple(map(stored, schema.sources)),
            PictureRecord(*astuple(schema.picture)) if schema.picture else None,
        )

    def restored(self) -> Schema:
        def column(stored: ColumnRecord) -> SourceColumn:
            require(stored.position < self.width, f"The column “{stored.name}” lies outside its table.")
            return SourceColumn(stored.name, stored.position, stored.levels, stored.missing, stored.heading)

        label = column(self.label) if self.label else None
        derived = derivations(self.derived, (each.name for each in self.sources))
        picture = PictureFormat(*structs.astuple(self.picture)) if self.picture else None
        schema = Schema(
            tuple(map(column, self.features)),
            label,
            self.width,
            derived,
            tuple(map(column, self.sources)),
            picture,
        )
        require(
            picture is None or picture.height * picture.width == len(schema.features) == len(schema.inputs),
            "The pictures must have a pixel for each feature.",
        )
        require(schema.features, "There is no feature.")
        return schema


class ReductionRecord(Record, frozen=True):
    kind: Literal["features", "fisher", "pca"]
    names: Annotated[tuple[str, ...], Meta(min_length=1)]
    centre: list[Factor]
    axes: list[list[Factor]]  # one list for each axis
    shares: tuple[Share | None, ...]
    scale: list[Annotated[float, Meta(gt=0, le=1e150)]] | None = None

    @staticmethod
    def of(reduction: Projection) -> "ReductionRecord":
        scale = None if reduction.scale is None else reduction.scale.tolist()
        centre, axes = reduction.centre.tolist(), reduction.axes.T.tolist()
        return ReductionRecord(reduction.kind, reduction.names, centre, axes, reduction.shares, scale)

    def restored(self, features: int) -> Projection:
        require(len(self.shares) == len(self.names), "The reduction must have one share for each axis.")
        return Projection(
            self.kind,
            self.names,
            vector(self.centre, features, "The reduction's centre"),
            matrix(self.axes, len(self.names), features, "The reduction's axes").T,
            self.shares,
            None if self.scale is None else vector(self.scale, features, "The reduction's scale"),
        )


def unpacked(stored: list[Any] | bytes, kind: str) -> NDArray[Any]:
    if not isinstance(stored, bytes):
        return np.array(stored, kind)
    require(len(stored) % np.dtype(kind).itemsize == 0, "A packed array is cut short.")
    return np.frombuffer(stored, kind)
