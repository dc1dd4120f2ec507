"""Chooses the reading of one sheet: the layout that was asked for, or else the one that makes sense."""

import re
from contextlib import suppress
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
from gdaviz.model.basics.wording import quoted

_READERS = {
    "columns": turned,
    "side-by-side": side_by_side,
    "headings": under_headings,
    "one-hot": one_hot,
    "fill-down": fill_down,
    "counts": repeated,
}
# Each returns None unless it sees its own signs. The most telling signs come first.
_INFERENCES = (infer_side_by_side, infer_headings, infer_fill_down, infer_turned, infer_one_hot, infer_blocks)


def checked_layout(given: str) -> str:
    layout = given.strip().lower()
    if layout.startswith("blocks"):
        sizes = re.split(r"[\s,;+]+", layout.removeprefix("blocks").strip(": ,"))
        are_counts = all(re.fullmatch(r"0*[1-9][0-9]{0,8}", size) for size in sizes)
        if not (are_counts and 1 < len(sizes) <= MAX_CLASSES):
            raise InputError(
                f"Blocks need the number of rows in each of 2 to {MAX_CLASSES} classes, such as 50, 50.",
                "Give --layout blocks:50,50",
            )
        return f"blocks:{','.join(sizes)}"
    if layout not in LAYOUTS:
        names = ", ".join(LAYOUTS).replace("blocks", "blocks:N,N")
        raise InputError(f"There is no layout {quoted(given)}.", f"--layout knows {names}.")
    return layout


def arrange(sheet: Sheet, layout: str | None) -> Table:
    """Read a sheet in a layout that needs no other sheet. With None, infer the layout."""
    if layout is None:
        return _inferred(sheet)
    if layout.startswith("blocks:"):
        return in_blocks(sheet.table, [int(size) for size in layout.removeprefix("blocks:").split(",")])
    return _READERS[layout](sheet) if layout in _READERS else sheet.table


def _inferred(sheet: Sheet) -> Table:
    try:
        plain = sheet.table
    except TooLarge:
        raise
    except InputError:  # a long heading, say, is a row with too many values
        plain = None
    if plain and (plain.label is not None or exported_label(plain) is not None):
        return plain
    for infer in _INFERENCES:
        with suppress(InputError):
            if table := infer(sheet, plain):
                return replace(table, plain=plain)
    return sheet.table
