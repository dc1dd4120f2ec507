"""Labelled rows as a reader hands them over."""

from dataclasses import dataclass, field

from gdaviz.model.arrays import Bools, Floats, Ints

UNLABELLED = -1


@dataclass(frozen=True)
class SourceColumn:
    """A table column that was used, described well enough to find it again in another table."""

    name: str
    position: int  # from 0
    levels: tuple[str, ...] = ()  # of a text feature: each but the first is a 0/1 feature
    missing: tuple[str, ...] = field(default=(), compare=False)  # codes that stood for a gap, such as -999

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(f"{self.name}={level}" for level in self.levels[1:]) if self.levels else (self.name,)


@dataclass(frozen=True)
class Schema:
    """Which columns of a table became the features and the label."""

    columns: tuple[SourceColumn, ...]
    label: SourceColumn | None
    width: int  # of the table that they came from

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(name for column in self.columns for name in column.features)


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
