"""Uses the lists of words that are stored beside a matrix: the names of its columns, or of its classes."""

import re
from dataclasses import replace

from gdaviz.files.tables.content.columns import as_categories
from gdaviz.files.tables.content.names import label_rank
from gdaviz.files.tables.content.table import Column
from gdaviz.files.tables.judging.profiles import Profile

_OF_COLUMNS = re.compile(r"col|var|feat|head|attr|field|param|measure", re.IGNORECASE)
_OF_CLASSES = re.compile(r"class|target|label.?name|species|group|categ|level", re.IGNORECASE)

NameLists = dict[str, list[str]]  # by the name of the variable


def name_lists(vectors: list[Column]) -> NameLists:
    """Return the vectors of words that are all different."""
    distinct = [v for v in vectors if not v.is_numeric and len(v.words) == len(v.numbers)]
    return {vector.name: [vector.cell(row) for row in range(len(vector.words))] for vector in distinct}


def with_column_names(columns: list[Column], width: int, lists: NameLists) -> list[Column]:
    """Name a matrix's columns, which are the first `width`, from a list that cannot be of its classes."""

    def fits(key: str) -> bool:
        names = lists[key]
        if _OF_COLUMNS.search(key):  # the last column may be the label, and have no name
            is_one_short = len(names) == width - 1 and Profile(0, columns[width - 1]).could_be_classes
            return len(names) == width or is_one_short
        could_be_classes = any(_first_code(column, width) is not None for column in columns)
        is_of_classes = could_be_classes and not any(
            label_rank(name) or name.lower() == "y" for name in names
        )
        return len(names) == width and not is_of_classes

    key = max(filter(fits, lists), key=lambda key: bool(_OF_COLUMNS.search(key)), default=None)
    names = [] if key is None else lists[key]
    named = [replace(column, name=name, named=True) for column, name in zip(columns, names, strict=False)]
    return named + columns[len(named) :]


def with_class_names(
    columns: list[Column], label: int | None, lists: NameLists
) -> tuple[list[Column], int | None]:
    """Put class names in place of the codes 1, 2, 3 or 0, 1, 2. Also return the label's position."""
    for key, names in lists.items():
        could_be_columns = len(names) == sum(not column.named for column in columns)
        is_used = names[0] in (column.name for column in columns)
        if is_used or _OF_COLUMNS.search(key) or (could_be_columns and not _OF_CLASSES.search(key)):
            continue
        for at in (len(columns) - 1, 0) if label is None else (label,):
            if (first := _first_code(columns[at], len(names))) is not None:
                classes = as_categories(
                    columns[at], {str(code): name for code, name in enumerate(names, first)}
                )
                return [*columns[:at], classes, *columns[at + 1 :]], at
    return columns, label


def _first_code(column: Column, count: int) -> int | None:
    """Return 0 or 1 if the column holds just the `count` whole numbers that start there, or else None."""
    profile = Profile(0, column)
    low, high = profile.bounds
    is_numbered = profile.is_whole and low in (0, 1) and high - low + 1 == count == profile.levels
    return int(low) if is_numbered else None
