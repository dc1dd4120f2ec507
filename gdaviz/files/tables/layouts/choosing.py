"""Chooses the reading of one sheet: the layout that was asked for, or else the one that makes sense."""

import re
from dataclasses import replace

from gdaviz.files.tables.content.table import LAYOUTS, Table, TooLarge
from gdaviz.files.tables.grids.sheet import Sheet
from gdaviz.files.tables.judging.lookup import exported_label
from gdaviz.files.tables.layouts.blocks import in_blocks, infer_blocks, infer_headings, under_headings
from gdaviz.files.tables.layouts.counts import repeated
from gdaviz.files.tables.layouts.label_columns import fill_down, infer_fill_down, infer_one_hot, one_hot
from gdaviz.files.tables.layouts.side_by_side import infer_side_by_side, side_by_side
from gdaviz.files.tables.layouts.turning import infer_turned, turned
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CLASSES
from gdaviz.model.basics.wording import joined, quoted

# Each returns None unless it sees its own signs. The most telling signs come first.
_INFERENCES = (infer_side_by_side, infer_headings, infer_fill_down, infer_turned, infer_one_hot, infer_blocks)


def checked_layout(given: str) -> str:
    layout = given.strip().lower()
    if layout.startswith("blocks"):
        sizes = re.split(r"[\s,;+]+", layout.removeprefix("blocks").strip(": ,"))
        if not 1 < len(sizes) <= MAX_CLASSES or not all(
            re.fullmatch(r"0*[1-9][0-9]{0,8}", size) for size in sizes
        ):
            raise InputError(
                f"Blocks need the number of rows in each of 2 to {MAX_CLASSES} classes, such as 50, 50.",
                "Give --layout blocks:50,50",
            )
        return f"blocks:{','.join(sizes)}"
    if layout not in LAYOUTS:
        names = [name if name != "blocks" else "blocks:N,N" for name in LAYOUTS]
        raise InputError(
            f"There is no layout {quoted(given)}.", f"--layout knows {joined(names, len(names))}."
        )
    return layout


def arrange(sheet: Sheet, layout: str | None) -> Table:
    """Read a sheet in a layout that needs no other sheet. With None, infer the layout."""
    match (layout or "").partition(":"):
        case ("", _, _):
            return _inferred(sheet)
        case ("columns", _, _):
            return turned(sheet)
        case ("side-by-side", _, _):
            return side_by_side(sheet)
        case ("headings", _, _):
            return under_headings(sheet)
        case ("blocks", _, sizes):
            return in_blocks(sheet.table, [int(size) for size in sizes.split(",")])
        case ("one-hot", _, _):
            return one_hot(sheet.table)
        case ("fill-down", _, _):
            return fill_down(sheet)
        case ("counts", _, _):
            return repeated(sheet.table)
    return sheet.table


def _inferred(sheet: Sheet) -> Table:
    plain, failure = None, None
    try:
        plain = sheet.table
    except TooLarge:
        raise
    except InputError as error:  # a long heading, say, is a row with too many values
        failure = error
    if plain and (plain.label is not None or exported_label(plain) is not None):
        return plain
    for infer in _INFERENCES:
        try:
            if table := infer(sheet, plain):
                return replace(table, plain=plain)
        except InputError:
            continue
    if failure:
        raise failure
    return sheet.table
