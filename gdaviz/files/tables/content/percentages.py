"""Brings 20% and 0.2 to one unit, within a column and between a table and the model that it is for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdaviz.files.tables.content.table import Ambiguity, Column
from gdaviz.model.basics.arrays import Bools, Floats
from gdaviz.model.basics.wording import quoted

# How many times larger the percentages are than the bare numbers, if those are fractions or per cent.
_AS_FRACTIONS, _AS_PERCENT = (20, 500), (0.2, 5)


def in_one_unit(columns: Sequence[Column]) -> tuple[list[Column], list[str], Ambiguity | None]:
    """Put the bare numbers of a column that also holds percentages into per cent."""
    mended, notes, ambiguity = list(columns), [], None
    for at, column in enumerate(columns):
        if not any("%" in word for word in column.words):
            continue
        marked = _is_percentage(column)
        bare = column.is_number & ~marked
        if not (ratio := _ratio(column.numbers[marked], typical_size(column.numbers[bare]))):
            continue
        example = column.cell(int(np.argmax(bare & (column.numbers != 0))))
        mix = (
            f"{quoted(column.name)} mixes {quoted(column.cell(int(marked.argmax())))} with {quoted(example)}"
        )
        if _AS_FRACTIONS[0] < ratio < _AS_FRACTIONS[1]:
            mended[at] = replace(column, numbers=np.where(bare, 100 * column.numbers, column.numbers))
            notes.append(f"{mix}. All were put in per cent, so 0.2 counts as 20.")
        elif _AS_PERCENT[0] < ratio < _AS_PERCENT[1] and np.abs(column.numbers[bare]).max() > 1:
            notes.append(f"{mix}. All were taken to be in per cent.")
        else:
            ambiguity = Ambiguity(
                f"{mix}, which could be a fraction or be in per cent.",
                "Write every number in that column with %, or none.",
            )
    return mended, notes, ambiguity


def in_unit_of(column: Column, size: float) -> tuple[Column, list[str]]:
    """Match a column to the fitted one, whose values are about that large, if they differ a hundredfold."""
    ratio, name = _ratio(column.numbers, size), quoted(column.name)
    if _AS_FRACTIONS[0] < ratio < _AS_FRACTIONS[1] and _is_percentage(column).any():
        note = f"{name} is in per cent here and was fitted as fractions, so 20% was read as 0.2."
        return replace(column, numbers=column.numbers / 100), [note]
    if _AS_FRACTIONS[0] < 1 / (ratio or 1) < _AS_FRACTIONS[1] and len(column.numbers) >= 5:
        return column, [
            f"{name} is about {1 / ratio:.0f} times smaller than it was in the fit. Check its unit."
        ]
    return column, []


def typical_size(numbers: Floats) -> float:
    """Return the median size of the numbers that are neither 0 nor NaN, or 0 if there are none."""
    sizes = np.abs(numbers[np.abs(numbers) > 0])
    return float(np.median(sizes)) if len(sizes) else 0.0


def _is_percentage(column: Column) -> Bools:
    return column.is_number & column.holds(lambda word: "%" in word)


def _ratio(numbers: Floats, size: float) -> float:
    return typical_size(numbers) / size if size else 0.0
