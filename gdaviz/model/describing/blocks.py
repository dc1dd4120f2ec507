"""What a report is made of: titles, lines of text, and grids of figures."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

_MOST_DECIMALS = 8


class Title(NamedTuple):
    text: str


class NumberTable(NamedTuple):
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

    def even_cells(self, digits: int) -> list[list[str]]:
        """Write it as a paper does: a column has one number of decimals, which alike columns share."""
        wanted = [
            _decimals(head, column, max(digits, self.least_digits))
            for head, column in zip(self.heads, self.columns, strict=True)
        ]
        known = [each for each in wanted if each is not None]
        is_alike = bool(known) and (max(known) - min(known) <= 2 or list(self.names) == list(self.heads))
        columns = (
            [
                head,
                *_written_evenly(head, column, max(known) if is_alike and own is not None else own, digits),
            ]
            for head, column, own in zip(self.heads, self.columns, wanted, strict=True)
        )
        return [list(row) for row in zip([self.corner, *self.names], *columns, strict=True)]


Block = Title | NumberTable | str


def _written(column: NDArray[Any] | Sequence[str], digits: int) -> Sequence[str]:
    if isinstance(column, Sequence):
        return column
    form = f"z.{digits}g" if column.dtype.kind == "f" else ","

    def one(value: float) -> str:
        is_large = column.dtype.kind == "f" and 10**digits <= abs(value) + 0.5 < 1e9
        return "-" if math.isnan(value) else format(value, ".0f" if is_large else form)

    return list(map(one, column.tolist()))


def _decimals(head: str, column: NDArray[Any] | Sequence[str], digits: int) -> int | None:
    """Give the largest figure its digits, and a small one over half as many.

    None where no number of decimals will do.
    """
    if isinstance(column, Sequence) or column.dtype.kind != "f" or head == "p":
        return None
    sizes = [abs(value) for value in column.tolist() if value and math.isfinite(value)] or [1.0]
    for_largest, for_smallest = (
        digits - 1 - math.floor(math.log10(max(sizes))),
        digits // 2 - math.floor(math.log10(min(sizes))),
    )
    if for_largest > _MOST_DECIMALS or max(sizes) >= 1e9:
        return None
    return (
        max(for_largest, min(for_smallest, for_largest + 4, _MOST_DECIMALS), 0)
        if max(sizes) > 1
        else max(for_largest, digits - 1)
    )


def _written_evenly(
    head: str, column: NDArray[Any] | Sequence[str], decimals: int | None, digits: int
) -> Sequence[str]:
    if isinstance(column, Sequence):
        return column
    if head == "p":
        return ["–" if math.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}" for p in column.tolist()]
    texts = (
        _written(column, digits)
        if decimals is None
        else [f"{value:z,.{decimals}f}" for value in column.tolist()]
    )
    return ["–" if text in ("-", "nan") else text.replace("-", "−").replace("inf", "∞") for text in texts]
