"""What a report is made of: titles, lines of text, and grids of figures."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray


class Title(NamedTuple):
    text: str


class Grid(NamedTuple):
    names: Sequence[str]  # of the rows
    heads: Sequence[str]
    columns: Sequence[NDArray[Any] | Sequence[str]]
    corner: str = ""
    least_digits: int = 0  # where the figures are used by their small differences

    def cells(self, digits: int) -> list[list[str]]:
        """Write it out, row by row, the heads first."""
        columns = (
            [head, *_written(column, max(digits, self.least_digits))]
            for head, column in zip(self.heads, self.columns, strict=True)
        )
        return [list(row) for row in zip([self.corner, *self.names], *columns, strict=True)]


Block = Title | Grid | str


class Section(NamedTuple):
    title: str
    blocks: Callable[[], Iterable[Block]]
    leads: bool = False  # the others start folded


def _written(column: NDArray[Any] | Sequence[str], digits: int) -> Sequence[str]:
    if isinstance(column, Sequence):
        return column
    form = f"z.{digits}g" if column.dtype.kind == "f" else ","

    def one(value: float) -> str:
        is_large = column.dtype.kind == "f" and 10**digits <= abs(value) + 0.5 < 1e9
        return "-" if math.isnan(value) else format(value, ".0f" if is_large else form)

    return list(map(one, column.tolist()))
