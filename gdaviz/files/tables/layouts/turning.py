"""Tables with one point in each column."""

from itertools import zip_longest

from gdaviz.files.tables.content.cells import is_gap, is_number, plain_number
from gdaviz.files.tables.content.names import label_rank
from gdaviz.files.tables.content.table import Table, check_size
from gdaviz.files.tables.grids.grid import read_rows
from gdaviz.files.tables.grids.header import Row, extent, is_blank, is_remark, is_units
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.files.tables.judging.labelling import Evidence
from gdaviz.files.tables.judging.roles import likeliest_label
from gdaviz.files.tables.layouts.stacking import offered
from gdaviz.model.basics.limits import MAX_CLASSES, MAX_COLUMNS
from gdaviz.model.basics.wording import quoted

_MOST_CODES = 12


def turned(sheet: Sheet) -> Table:
    """Read each column as a point, and each row as a feature or the label."""
    if sheet.turn:
        table = sheet.turn()
    else:
        width = max(map(extent, sheet.top), default=0)
        rows: list[Row] = []
        for row in sheet.rows():
            is_title = not rows and 2 * extent(row) <= width
            if not (is_blank(row) or is_title or (is_remark(row) and extent(row) != width)):
                rows.append(row)
                check_size(0, len(rows))
        # The lines above the numbers may lack the corner cell, as R writes them.
        if rows and not (is_number(rows[-1][0]) and is_number(rows[len(rows) // 2][0])):
            rows = [["", *row] if len(row) == width - 1 and at < 2 else row for at, row in enumerate(rows)]
        table = read_rows(sheet.file, lambda: map(list, zip_longest(*rows, fillvalue="")), sheet.options)
    if sheet.is_typed:
        table = table.with_options(header=None, decimal=None)
    return table.with_options(layout="columns")


def infer_turned(sheet: Sheet, plain: Table | None) -> Table | None:
    """Turn a table in which a row looks more like the label than any column does."""
    rows = list(sheet.top)
    if plain:
        if plain.row_count >= MAX_COLUMNS or plain.options.layout:
            return None
        rows.append([column.cell(plain.row_count - 1) for column in plain.columns])
    labels = [row for row in rows if _could_be_labels(row)]
    is_worded = any(label_rank(row[0]) or not any(map(is_number, row[1:20])) for row in labels)
    is_survey = 2 * sum(len(set(row[1:1000])) <= _MOST_CODES for row in rows) > max(8, len(rows))
    if not labels or (is_survey and not is_worded):
        return None
    evidence = likeliest_label(plain)[0] if plain else Evidence.NONE
    if evidence == Evidence.NAMED:
        return None
    table = turned(sheet)
    gained = likeliest_label(table)[0]
    if gained < max(evidence, Evidence.CODES):
        return None
    is_clear = gained > Evidence.CODES or table.row_count > len(table.columns)
    question = f"{quoted(sheet.file)} could have one point in each column: a row of it looks like the label."
    return offered(table, question, is_sure=is_clear and evidence <= Evidence.WEAK)


def _could_be_labels(row: Row) -> bool:
    cells = [cell for cell in row[1:1000] if cell and not is_gap(cell)]
    distinct = set(cells)
    if len(cells) < 3 or not 1 < len(distinct) < min(len(cells), MAX_CLASSES + 1):
        return False
    if label_rank(row[0]):
        return True
    if len(cells) < 5 or 2 * len(distinct) > len(cells) + 1:
        return False
    if not any(map(is_number, distinct)):
        return not is_units(cells) or max(map(len, distinct)) == 1
    numbers = [plain_number(cell) for cell in distinct]
    return len(distinct) <= _MOST_CODES and all(each is not None and each.is_integer() for each in numbers)
