"""Classes that lie beside each other, each in its own group of columns."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby, product

import numpy as np

from gdaviz.files.tables.content.cells import clean, is_gap, is_number
from gdaviz.files.tables.content.names import SUMMARY_WORDS, id_rank, label_rank
from gdaviz.files.tables.content.table import Ambiguity, Table
from gdaviz.files.tables.grids.header import Row, is_blank, is_remark, is_units
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.files.tables.judging.labelling import Evidence
from gdaviz.files.tables.judging.roles import likeliest_label
from gdaviz.files.tables.layouts.stacking import label_within, offered, own_label, stack_rows
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.wording import quoted, quoted_list
from gdaviz.model.data.variables import name_key

_MOST_AFFIXED = 30  # columns in a group
_MOST_SHARED = 2  # columns before the groups, such as the row's number, and after them
_SHORT_ROWS = Ambiguity(
    "Some rows are short, and spaces cannot show which class they lack. "
    "The last classes were taken to end first.",
    "Write NA in the empty places, or use commas.",
)


@dataclass(frozen=True)
class _Groups:
    columns: list[list[int]]
    names: Row  # of one group's columns
    titles: list[str]  # empty if the groups have none
    is_sure: bool = True


@dataclass(frozen=True)
class _Top:
    """The start of a sheet: the line of group names, the line of column names, and the first data row."""

    titles: Row
    names: Row
    first: Row
    used: list[int]  # the columns that hold data


def side_by_side(sheet: Sheet) -> Table:
    top = _top(sheet)
    if top is None or (groups := _find_groups(top, _repeated, _affixed) or _one_each(top)) is None:
        raise InputError(
            f"{quoted(sheet.file)} has no groups of columns that are alike, one for each class.",
            "Change --layout.",
        )
    return _stacked(sheet, top, groups)


def infer_side_by_side(sheet: Sheet, plain: Table | None) -> Table | None:
    """Read groups of columns as classes, if their names repeat and no other column is the label."""
    if (top := _top(sheet)) is None:
        return None
    plainer = _find_groups(top, _repeated) or (_one_each(top) if plain and _is_ragged(plain) else None)
    if (groups := plainer or _find_groups(top, _affixed)) is None:
        return None
    evidence, label = likeliest_label(plain) if plain else (Evidence.NONE, None)
    place = top.used[0] + label.position if label else None
    is_apart = evidence > Evidence.WEAK and all(place not in group for group in groups.columns)
    if is_apart and (evidence == Evidence.NAMED or place == top.used[-1]):
        return None
    # Sepal.Length and Petal.Length are no sign, unless a count would otherwise pass for the label.
    if not groups.is_sure and (evidence > Evidence.WEAK or (not plainer and evidence == Evidence.NONE)):
        return None
    if not groups.titles and label_rank(top.names[top.used[0]]) and top.used[0] not in groups.columns[0]:
        return None  # class, a, b, a, b is a row of labels
    table = _stacked(sheet, top, groups)
    own, label = label_within(table)
    if label and own >= Evidence.TEXT and not groups.titles:  # one long table, folded to fit a page
        return replace(table, columns=table.columns[:-1], label=label.position)
    own = own_label(table)[0]
    is_rivalled = is_apart or own > (Evidence.CODES if groups.titles else Evidence.WEAK)
    is_sure = groups.is_sure and not is_rivalled and (bool(groups.titles) or len(groups.columns) < 4)
    what = quoted_list(groups.titles, 3) or f"its {len(groups.columns)} groups of columns"
    return offered(table, f"{quoted(sheet.file)} could have its classes side by side: {what}.", is_sure)


def _top(sheet: Sheet) -> _Top | None:
    rows = [row for row in sheet.top[:14] if any(row) and not is_remark(row)]

    def is_words(row: Row) -> bool:
        cells = [cell for cell in row[:200] if cell]
        return 4 * sum(is_number(cell) or is_gap(cell) for cell in cells) < len(cells) + (len(cells) > 4)

    wordy = [*map(is_words, rows), False]
    # Groups may be numbered, on the line above their columns' names.
    start = next(
        at for at, is_wordy in enumerate(wordy) if not is_wordy and (at > 1 or not any(wordy[at : at + 2]))
    )
    if not (data := rows[start:]):
        return None
    used = sorted(filled := {at for row in data for at, cell in enumerate(row) if cell})
    above = rows[:start]

    def top(lines: list[Row]) -> _Top:
        named = sum(map(bool, lines[-1])) if lines else 0
        has_corner = named > 1 and not lines[-1][0]  # the rows' numbers need no name
        if lines and 3 * named <= 2 * (len(used) - 1 if len(used) > 4 or has_corner else len(used)):
            lines = [*lines, []]  # too few for names
        titles, names = [[], [], *lines][-2:]
        padding = [""] * (used[-1] + 1 - len(names))
        # Spaces cannot show that the first column has no name.
        names = padding + names if sheet.options.delimiter == " " else names + padding
        return _Top(titles, names, data[0], [at for at, name in enumerate(names) if name or at in filled])

    # A line of units may stand under the names.
    groups = _find_groups(top(above[:-1]), _repeated) if len(above) > 1 else None
    has_units = groups and any(groups.names) and (groups.titles or is_units(above[-1]))
    return top(above[:-1] if has_units else above)


def _find_groups(top: _Top, *checks: Callable[[_Top, list[list[int]]], _Groups | None]) -> _Groups | None:
    """Try each way of dividing the columns into equal groups, leaving out as few as possible."""
    margins = sorted(product(range(_MOST_SHARED + 1), repeat=2), key=lambda pair: (sum(pair), pair[1]))
    for check, (before, after) in product(checks, margins):
        used = top.used[before : len(top.used) - after]
        for count in range(min(MAX_CLASSES, len(used)), 1, -1):
            width = len(used) // count
            if len(used) % count == 0:
                columns = [used[start : start + width] for start in range(0, len(used), width)]
                if groups := check(top, columns):
                    return groups
    return None


def _repeated(top: _Top, columns: list[list[int]]) -> _Groups | None:
    """Check for the same names in each group or, if there are none, for titles or gaps that divide them."""
    width = len(columns[0])
    if not any(top.names):
        titles = _titles(top.titles, columns) if width > 1 else []
        runs = [len(list(run)) for _, run in groupby(enumerate(top.used), lambda pair: pair[1] - pair[0])]
        if titles or (width > 1 and runs == [width] * len(columns)):
            # A title of two words, cut at the space, also lines up with two groups.
            return _Groups(columns, [""] * width, titles, is_sure=len(top.titles) > len(columns))
        return None

    def name(at: int) -> str:
        return re.sub(r"\.\d$|\.\.\.\d+$", "", top.names[at])  # as pandas and R number repeated names

    if len({tuple(name_key(name(at)) for at in group) for group in columns}) > 1:
        return None
    names, titles = [*map(name, columns[0])], _titles(top.titles, columns)
    return _Groups(columns, names, titles) if len(set(names)) == width and (width > 1 or titles) else None


def _affixed(top: _Top, columns: list[list[int]]) -> _Groups | None:
    """Check for names that differ only by the group's own first or last word: ash_len, len_ash or x1."""
    if not 1 < len(columns[0]) <= _MOST_AFFIXED:
        return None
    for end in (0, -1):
        pieces = [[re.findall(r"[^\W\d_]+|\d+", top.names[at]) for at in group] for group in columns]
        if not all(len(words) > 1 for group in pieces for words in group):
            return None
        marks = [{words.pop(end) for words in group} for group in pieces]
        if all(len(mark) == 1 for mark in marks) and all(group == pieces[0] for group in pieces):
            titles, names = _titles(top.titles, columns), [" ".join(words) for words in pieces[0]]
            return _Groups(columns, names, titles or [min(mark) for mark in marks], bool(titles))
    return None


def _titles(line: Row, columns: list[list[int]]) -> list[str]:
    """Return the one name above each group, or none."""
    above = [
        list(dict.fromkeys(line[at] for at in group if at < len(line) and line[at])) for group in columns
    ]
    if all(len(own) == 1 for own in above) and len({own[0] for own in above}) == len(above):
        return [own[0] for own in above]
    filled = [cell for cell in line if cell]  # spaces do not keep the names above their groups
    if columns[0][0] and len(filled) == len(columns) + 1:  # the first stands over the row numbers
        del filled[0]
    if filled and all(line) and len(filled) % len(columns) == 0:
        step = len(filled) // len(columns)
        titles = [" ".join(filled[start : start + step]) for start in range(0, len(filled), step)]
        return titles if len(set(titles)) == len(titles) and step <= 2 else []
    return []


def _one_each(top: _Top) -> _Groups | None:
    """Take each column as a class of one feature."""
    used = top.used
    if any(top.names) and (not top.names[used[0]] or id_rank(top.names[used[0]])):  # the rows' numbers
        used = used[1:]
    if not 1 < len(used) <= MAX_CLASSES:
        return None
    titles = [top.names[at] for at in used]
    return _Groups([[at] for at in used], ["value"], titles if all(titles) else [], is_sure=False)


def _is_ragged(table: Table) -> bool:
    """Say whether the columns are all numbers, with no gaps but that some end early."""
    columns = table.columns
    if len(columns) > MAX_CLASSES or any(column.words and not column.is_numeric for column in columns):
        return False
    counts = [int(column.is_number.sum()) for column in columns]
    are_unbroken = all(column.is_number[:count].all() for column, count in zip(columns, counts, strict=True))
    return are_unbroken and 2 < min(counts) < max(counts)


def _stacked(sheet: Sheet, top: _Top, groups: _Groups) -> Table:
    below = dropwhile(lambda row: [*map(clean, row)] != top.first, sheet.rows())
    rows = [row for row in below if not is_blank(row) and not is_remark(row)]
    # The word that starts the means and totals may stand in a column that no group has.
    ends = [
        at for at in range(len(rows))[3:][-6:] if any(name_key(c) in SUMMARY_WORDS for c in rows[at] if c)
    ]
    rows = rows[: min(ends, default=None)]
    titles = groups.titles or [str(number) for number in range(1, len(groups.columns) + 1)]
    classes = [[[row[at] if at < len(row) else "" for at in own] for row in rows] for own in groups.columns]
    table = stack_rows(sheet, zip(titles, classes, strict=True), groups.names, "group")
    if ends:
        table = table.with_note("Skipped the summary rows at the end.")
    grouped = {at for group in groups.columns for at in group}
    if others := tuple(top.names[at] or f"column {at + 1}" for at in top.used if at not in grouped):
        table = replace(table.with_note(f"Left out {quoted_list(others)}, as in no group."), dropped=others)
    if sheet.options.delimiter == " " and np.ptp(np.bincount(table.columns[-1].codes)):
        table = replace(table, ambiguity=_SHORT_ROWS)
    return table.with_options(layout="side-by-side")
