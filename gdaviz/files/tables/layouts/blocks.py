"""Classes that lie one below another: under headings, or in blocks of rows."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from gdaviz.files.tables.content.cells import clean, is_gap, is_number
from gdaviz.files.tables.content.names import label_rank
from gdaviz.files.tables.content.table import Table
from gdaviz.files.tables.grids.header import Row, is_blank, is_remark
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.files.tables.judging.labelling import Evidence
from gdaviz.files.tables.judging.profiles import profiles_of
from gdaviz.files.tables.judging.roles import likeliest_label
from gdaviz.files.tables.layouts.stacking import label_within, offered, own_label, stack_rows, with_runs
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.wording import joined, only_if, plural, quoted, quoted_list

_SMALL, _LARGE = 50_000, 5_000_000  # cells: worth a second, slower reading: always, and if there is no label


@dataclass
class _Block:
    lines: list[Row] = field(default_factory=list)  # what stands above its data
    rows: list[Row] = field(default_factory=list)


@dataclass(frozen=True)
class _Headings:
    titles: list[str]
    names: Row
    is_commented: bool
    is_doubtful: bool  # the first could be the header


def in_blocks(table: Table, sizes: list[int]) -> Table:
    """Give the first so many rows the class 1, the next so many the class 2, and so on."""
    if sum(sizes) != table.row_count:
        raise InputError(
            f"The blocks add up to {plural(sum(sizes), 'row')}, "
            f"but {quoted(table.name)} has {table.row_count:,}.",
            "Change --layout.",
        )
    runs = [(str(number), size) for number, size in enumerate(sizes, 1)]
    table = replace(with_runs(table, "block", runs), label=len(table.columns))
    return table.with_options(layout=f"blocks:{','.join(map(str, sizes))}")


def under_headings(sheet: Sheet) -> Table:
    blocks, numeric = _blocks(sheet)
    if (headings := _headings(blocks, numeric)) is None:
        raise InputError(
            f"{quoted(sheet.file)} has no headings: lines of their own, such as “Class A”, above the rows of "
            "each class.",
            "Change --layout.",
        )
    return _stacked(sheet, blocks, headings)


def infer_headings(sheet: Sheet, plain: Table | None) -> Table | None:
    """Read the classes from headings between the rows, if no column is likelier to hold them."""
    if sheet.is_typed or (plain and not (plain.has_comments or _has_wordy_rows(plain))):
        return None
    has_label = plain is not None and likeliest_label(plain)[0] > Evidence.WEAK
    if sheet.size() > (_SMALL if has_label else _LARGE):
        return None
    blocks, numeric = _blocks(sheet)
    if (headings := _headings(blocks, numeric)) is None or (headings.is_doubtful and has_label):
        return None
    table = _stacked(sheet, blocks, headings)
    evidence, label = label_within(table)
    if label and evidence > Evidence.WEAK and label.is_constant_within(profiles_of(table)[-1]):
        return None  # a column says the same as the headings
    evidence = own_label(table)[0]
    if evidence == Evidence.NAMED or (evidence > Evidence.WEAK and headings.is_commented):
        return None
    is_clear = not headings.is_doubtful and min(len(block.rows) for block in blocks) > 1
    question = f"The lines {quoted_list(headings.titles, 3)} could name the classes of the rows below them."
    return offered(table, question, is_sure=is_clear and evidence <= Evidence.WEAK)


def _has_wordy_rows(table: Table) -> bool:
    first = table.columns[0]
    if first.is_numeric and any(map(label_rank, first.words[:100])):
        return True
    numeric = [column.is_number for column in table.columns if column.is_numeric]
    lacking = [~numbers for numbers in numeric if not numbers.all()]
    return bool(lacking) and bool((2 * np.sum(lacking, axis=0, dtype=np.int32) >= len(numeric)).any())


def infer_blocks(sheet: Sheet, plain: Table | None) -> Table | None:
    """Offer blocks where blank lines divide the rows of a table that has no label."""
    if plain is None or sheet.is_typed or sheet.size() > _SMALL or likeliest_label(plain)[0] > Evidence.WEAK:
        return None
    sizes = [len(block.rows) for block in _blocks(sheet, at_blanks=True)[0]]
    if not 1 < len(sizes) <= MAX_CLASSES or min(sizes) < 2 or sum(sizes) != plain.row_count:
        return None
    shown = joined([f"{size:,}" for size in sizes[:8]], len(sizes))
    question = f"Blank lines divide the rows into blocks of {shown}. Each block could be a class."
    return offered(in_blocks(plain, sizes), question, is_sure=False)


def _blocks(sheet: Sheet, at_blanks: bool = False) -> tuple[list[_Block], list[int]]:
    """Cut a sheet at the lines that are not data. Also return where the data have their numbers."""
    places = [
        [at for at, cell in enumerate(row) if is_number(cell)] for row in sheet.top if not is_remark(row)
    ]
    tally = Counter(at for row in places for at in row)
    most = max(tally.values(), default=0)
    numeric = [at for at, count in sorted(tally.items()) if 2 * count > most]
    # A number on a line of its own is a heading only if there is one above the first point too.
    first = next((row for row in sheet.top if _is_data(row, numeric)), [])
    numbered = len(numeric) > 1 and _is_lone_number(first)
    blocks = [_Block()]
    for cells in sheet.rows() if numeric else ():
        row = [*map(clean, cells)]
        is_gap_row = is_blank(row)
        if not is_gap_row and _is_data(row, numeric) and not (numbered and _is_lone_number(row)):
            blocks[-1].rows.append(cells)
            continue
        if blocks[-1].rows and (at_blanks or not is_gap_row):
            blocks.append(_Block())
        if not is_gap_row:
            blocks[-1].lines.append(row)
        if len(blocks) > 8 * MAX_CLASSES:
            return [], numeric
    return [block for block in blocks if block.rows], numeric


def _is_lone_number(row: Row) -> bool:
    return sum(map(bool, row)) == 1 and row[0].lstrip("-+").isdecimal()


def _is_data(row: Row, numeric: list[int]) -> bool:
    """Tell a point, even one with a slip in it, from a heading such as "Class 1"."""
    cells = [row[at] for at in numeric if at < len(row) and row[at]]
    numbers = [cell for cell in cells if is_number(cell)]
    if is_remark(row) or not cells:
        return False
    is_misplaced = numeric[0] == 0 or len(cells) < len(numeric)
    if label_rank(row[0]) and is_misplaced and all(map(str.isdecimal, numbers)):  # "Group 1", "Class 2 50"
        return False
    if 2 * len(numbers) > len(numeric) or all(is_number(cell) or is_gap(cell) for cell in cells):
        return True
    has_fraction = any(re.search(r"[.,]\d", number) for number in numbers)
    return len(cells) == len(numeric) and (row[numeric[0]].isdecimal() or has_fraction)


def _headings(blocks: list[_Block], numeric: list[int]) -> _Headings | None:
    """Tell each block's heading from any titles and column names, or return None if some block has none."""
    if len(blocks) < 2 or not all(block.lines for block in blocks):
        return None
    above, names = _without_headers([block.lines for block in blocks], numeric)
    chosen, is_doubtful = [lines[-1] for lines in above], False
    if _stand_in_the_corner(chosen, numeric):
        names = [cell if at in numeric else "" for at, cell in enumerate(chosen[0])]
        chosen = [[cell for at, cell in enumerate(line) if at not in numeric] for line in chosen]
    elif first := _first_heading(above[0], chosen[1], names, numeric):
        chosen[0], names, is_doubtful = first
    else:
        return None
    titles = [_title(line) for line in chosen]
    if titles == [str(len(block.rows)) for block in blocks]:  # sizes
        titles = [str(number) for number in range(1, len(blocks) + 1)]
    if not all(titles) or not 1 < len(set(titles)) <= MAX_CLASSES:
        return None
    return _Headings(titles, names, any(map(is_remark, chosen)), is_doubtful)


def _fills(line: Row, numeric: list[int]) -> bool:
    return all(at < len(line) and line[at] for at in numeric) and not is_remark(line)


def _without_headers(above: list[list[Row]], numeric: list[int]) -> tuple[list[list[Row]], Row]:
    """Take away a header that stands under each heading, and return it too."""
    names = []
    while all(len(lines) > 1 for lines in above) and (
        all(lines[-1] == above[0][-1] for lines in above)
        or (
            len(numeric) > 1
            and all(_fills(own[-1], numeric) and not _fills(own[-2], numeric) for own in above)
        )
    ):
        names, above = above[0][-1], [lines[:-1] for lines in above]
    return above, names


def _stand_in_the_corner(lines: list[Row], numeric: list[int]) -> bool:
    """Say whether each line is a heading, with the same column names beside it."""
    are_filled = numeric[0] > 0 and all(_fills(line, numeric) for line in lines)
    return are_filled and len({tuple(line[at] for at in numeric) for line in lines}) == 1


def _first_heading(
    lines: list[Row], second: Row, names: Row, numeric: list[int]
) -> tuple[Row, Row, bool] | None:
    """Pick the line most like the second heading. Also return the names, and whether it could be those."""
    likeness = partial(_likeness, second)
    heading = max(reversed(lines), key=likeness)
    others = [line for line in reversed(lines) if line is not heading]
    could_be_header = not names and len(numeric) > 1 and _fills(heading, numeric) and not likeness(heading)[0]
    if could_be_header and not _fills(second, numeric):  # it is, and the other is a remark
        return None
    is_doubtful = could_be_header and (not others or likeness(heading) in map(likeness, others))
    return heading, names or next((line for line in others if _fills(line, numeric)), []), is_doubtful


def _likeness(heading: Row, line: Row) -> tuple[bool, bool, bool]:
    """Say whether two lines share a word or an ornament, are alike as comments, and have as many cells."""
    words = [set(re.findall(r"[^\W\d_]{2,}|[-=*:\[]+", " ".join(each).lower())) for each in (heading, line)]
    counts = [sum(map(bool, each)) for each in (heading, line)]
    return bool(words[0] & words[1]), is_remark(heading) == is_remark(line), counts[0] == counts[1]


def _title(line: Row) -> str:
    return re.sub(r"^([#%/=*$\[ ]|-(?!\d))+|([:=*\] ]|--+| -)+$", "", " ".join(filter(None, line)))


def _stacked(sheet: Sheet, blocks: list[_Block], headings: _Headings) -> Table:
    width = max(len(row) for block in blocks for row in block.rows[:100])
    lacks_first = len(headings.names) == width - 1 and sheet.options.delimiter == " "  # as R prints a table
    names = (only_if(lacks_first, [""]) + headings.names + [""] * width)[:width]
    classes = zip(headings.titles, (block.rows for block in blocks), strict=True)
    table = stack_rows(sheet, classes, names, "heading")
    columns = tuple(column for column in table.columns if not column.is_empty)
    return replace(table, columns=columns, label=len(columns) - 1).with_options(layout="headings")
