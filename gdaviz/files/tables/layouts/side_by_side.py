"""Classes that lie beside each other, each in its own group of columns."""

import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile, groupby

from gdaviz.files.tables.cells import clean, is_gap, is_number, name_key
from gdaviz.files.tables.grid import read_rows
from gdaviz.files.tables.header import Row, is_blank, is_remark, is_units
from gdaviz.files.tables.labelling import Evidence
from gdaviz.files.tables.layouts.stacking import asking, own_label, stack_classes
from gdaviz.files.tables.names import id_rank
from gdaviz.files.tables.roles import likeliest_label
from gdaviz.files.tables.sheet import Sheet
from gdaviz.files.tables.table import Ambiguity, Table
from gdaviz.files.tables.wording import listed, quoted
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_CLASSES

_MOST_SHARED = 2  # columns before the groups, such as the row's number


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
    if top is None or (groups := _find_groups(top) or _one_each(top)) is None:
        raise InputError(
            f"{quoted(sheet.file)} has no groups of columns that are alike, one for each class.",
            "Change --layout.",
        )
    return _stacked(sheet, top, groups)


def infer_side_by_side(sheet: Sheet, plain: Table | None) -> Table | None:
    """Read groups of columns as classes, if their names repeat and no other column is the label."""
    if (top := _top(sheet)) is None:
        return None
    groups = _find_groups(top) or (_one_each(top) if plain and _is_ragged(plain) else None)
    if groups is None:
        return None
    evidence, label = likeliest_label(plain) if plain else (Evidence.NONE, None)
    is_apart = label is not None and label.position < len(top.used) - sum(map(len, groups.columns))
    if (evidence > Evidence.WEAK and not groups.is_sure) or (is_apart and evidence == Evidence.NAMED):
        return None
    table = _stacked(sheet, top, groups)
    own, position = own_label(table)
    if own >= Evidence.TEXT and not groups.titles:  # one long table, folded to fit a page
        return replace(table, columns=table.columns[:-1], label=position)
    is_rivalled = own > (Evidence.CODES if groups.titles else Evidence.WEAK) or (
        is_apart and evidence > Evidence.WEAK
    )
    if groups.is_sure and not is_rivalled:
        return table
    what = listed(groups.titles, 3) if groups.titles else f"its {len(groups.columns)} groups of columns"
    return asking(table, "side-by-side", f"{quoted(sheet.file)} could have its classes side by side: {what}.")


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
    used = sorted({at for row in data for at, cell in enumerate(row) if cell})
    above = rows[:start]
    if (
        len(above) > 1
        and is_units(above[-1])
        and not is_units(above[-2])
        and sum(map(bool, above[-2])) >= len(used)
    ):
        above.pop()
    if above and 3 * sum(map(bool, above[-1])) <= 2 * len(used):  # too few to be the columns' names
        above.append([])
    titles, names = [[], [], *above][-2:]
    return _Top(titles, names + [""] * (used[-1] + 1 - len(names)), data[0], used)


def _find_groups(top: _Top) -> _Groups | None:
    for shared in range(_MOST_SHARED + 1):
        used = top.used[shared:]
        for count in range(min(MAX_CLASSES, len(used)), 1, -1):
            width = len(used) // count
            if len(used) % count == 0:
                columns = [used[start : start + width] for start in range(0, len(used), width)]
                if groups := _as_groups(top, columns):
                    return groups
    return None


def _as_groups(top: _Top, columns: list[list[int]]) -> _Groups | None:
    """Check one way of dividing the columns against their names, the titles above and the gaps between."""
    names = [[re.sub(r"\.\d$|\.\.\.\d+$", "", top.names[at]) for at in group] for group in columns]
    titles, width = _titles(top.titles, columns), len(columns[0])
    if not any(map(any, names)):
        runs = [len(list(run)) for _, run in groupby(enumerate(top.used), lambda pair: pair[1] - pair[0])]
        if width > 1 and (titles or runs == [width] * len(columns)):
            # A title of two words, cut at the space, also lines up with two groups.
            return _Groups(columns, [""] * width, titles, is_sure=len(top.titles) > len(columns))
        return None
    keys = [[name_key(name) for name in group] for group in names]
    if all(group == keys[0] for group in keys):
        is_distinct = len(set(keys[0])) == width and (width > 1 or bool(titles))
        return _Groups(columns, names[0], titles) if is_distinct else None
    for end in (0, -1) if width > 1 else ():  # ash_len and len_ash, or x1 and y1
        pieces = [[re.findall(r"[^\W\d_]+|\d+", name) for name in group] for group in names]
        if not all(len(words) > 1 for group in pieces for words in group):
            break
        marks = [{words.pop(end) for words in group} for group in pieces]
        if all(len(mark) == 1 for mark in marks) and all(group == pieces[0] for group in pieces):
            own = [min(mark) for mark in marks]
            return _Groups(columns, [" ".join(words) for words in pieces[0]], titles or own, bool(titles))
    return None


def _titles(line: Row, columns: list[list[int]]) -> list[str]:
    """Return the one name above each group, or none."""
    above = [
        list(dict.fromkeys(line[at] for at in group if at < len(line) and line[at])) for group in columns
    ]
    if all(len(own) == 1 for own in above) and len({own[0] for own in above}) > 1:
        return [own[0] for own in above]
    filled = [cell for cell in line if cell]  # spaces do not keep the names above their groups
    if filled and len(filled) == len(line) and len(filled) % len(columns) == 0:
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
    if len(table.columns) > MAX_CLASSES or any(
        column.words and not column.is_numeric for column in table.columns
    ):
        return False
    counts = [int(column.is_number.sum()) for column in table.columns]
    return (
        len(set(counts)) > 1
        and min(counts) > 2
        and all(c.is_number[:n].all() for c, n in zip(table.columns, counts, strict=True))
    )


def _stacked(sheet: Sheet, top: _Top, groups: _Groups) -> Table:
    below = dropwhile(lambda row: [*map(clean, row)] != top.first, sheet.rows())
    rows = [row for row in below if not is_blank(row) and not is_remark(row)]
    names = [name or f"column {at}" for at, name in enumerate(groups.names, 1)]

    def own_rows(group: list[int]) -> list[Row]:
        return [[row[at] if at < len(row) else "" for at in group] for row in rows]

    titles = groups.titles or [str(number) for number in range(1, len(groups.columns) + 1)]
    parts = [
        (title, read_rows(sheet.file, partial(own_rows, group), sheet.options, names))
        for title, group in zip(titles, groups.columns, strict=True)
    ]
    table = stack_classes(sheet.file, parts, "group")
    columns = [
        replace(column, named=bool(name))
        for column, name in zip(table.columns, [*groups.names, "group"], strict=True)
    ]
    table = replace(
        table, columns=tuple(columns), options=replace(table.options, header=None, layout="side-by-side")
    )
    if sheet.options.delimiter == " " and len({part.row_count for _, part in parts}) > 1:
        question = Ambiguity(
            "Some rows are short, and spaces cannot show which class they lack. "
            "The last classes were taken to end first.",
            "Write NA in the empty places, or use commas.",
        )
        return replace(table, ambiguity=question)
    return table
