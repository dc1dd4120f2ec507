"""Finding a table's columns by what a user calls them, or by where gdaviz put them."""

import re

from gdaviz.files.tables.content.cells import clean
from gdaviz.files.tables.content.table import Table
from gdaviz.files.tables.judging.bookkeeping import marks_test_rows
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import quoted, quoted_list
from gdaviz.model.data.variables import find_name

_SCORES = "p(", "fitted("


def exported_label(table: Table) -> int | None:
    """Return where the label is, if this is gdaviz's own: row, features, label, [set,] predicted, p(NAME)…"""
    names = table.names
    if len(names) > 4 and names[-2].startswith(_SCORES) and not names[-1].startswith(_SCORES):
        names.pop()  # the rows' ids
    while names and names[-1].startswith(_SCORES):
        names.pop()
    if len(names) < 4 or names[0] != "row" or names[-1] not in ("predicted", "predicted (2)"):
        return None
    before = table.columns[len(names) - 2]
    has_set = before.name in ("set", "set (2)") and marks_test_rows(before)
    return len(names) - (3 if has_set else 2)


def find_by_name(table: Table, name: str) -> int | None:
    """Find a column. Case and punctuation count only where they tell two columns apart."""
    names = table.names
    found = name if name in names else find_name(clean(name), names)
    return None if found is None else names.index(found)


def find_column(table: Table, given: str) -> int | None:
    """Find a column by its name, or by its position from 1."""
    given = given.strip()
    if given not in table.names and re.fullmatch(r"\d{1,8}", given) and 1 <= int(given) <= len(table.columns):
        return int(given) - 1
    return find_by_name(table, given)


def named_column(table: Table, given: str, flag: str) -> int:
    if (position := find_column(table, given)) is not None:
        return position
    raise InputError(
        f"{quoted(table.name)} has no column {quoted(given)}. It has {quoted_list(table.names, 20)}."
        + other_sheets(table),
        f"Give {flag} names, or positions from 1 to {len(table.columns)}.",
    )


def other_sheets(table: Table) -> str:
    others = [title for title in table.sheets if title != table.options.sheet]
    if not others or table.options.sheet is None:
        return ""
    return f" That is {quoted(table.options.sheet)}; the file also holds {quoted_list(others, 20)}."
