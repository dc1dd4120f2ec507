"""CSV, quick for a million rows, in which a user's text is never taken for a formula."""

import codecs
import re
from collections.abc import Iterable, Sequence

import msgspec
import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints

_AT_A_TIME = 20_000  # numbers; the encoder lets no other thread run meanwhile
_CLICKED = {"x₁": "x1", "x₂": "x2"}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def text_cell(text: str) -> bytes:
    if text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text):
        text = "'" + text
    # Spreadsheets in many countries split at semicolons too.
    if any(character in text for character in ',;"\t\r\n'):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()


def plain_names(names: Sequence[str]) -> list[str]:
    """Write x₁ and x₂, the names of clicked features, as x1 and x2, which every encoding reads alike."""
    return [name if _CLICKED.get(name) in names else _CLICKED.get(name, name) for name in names]


def encoding_mark(texts: Iterable[str]) -> bytes:
    """Return the mark of UTF-8 if any of a file's texts is not ASCII. Excel misreads it otherwise."""
    return b"" if all(text.isascii() for text in texts) else codecs.BOM_UTF8


def text_line(texts: Iterable[str]) -> bytes:
    return b",".join(map(text_cell, texts)) + b"\n"


def number_cells(table: Floats | Ints) -> list[bytes]:
    """Return each row of (n, m) finite numbers, with the fewest digits that read back exactly."""
    step = _AT_A_TIME // max(table.shape[1], 1) + 1
    parts = (msgspec.json.encode(table[at : at + step].tolist()) for at in range(0, len(table), step))
    return [row for part in parts for row in part[2:-2].split(b"],[")]


def name_cells(names: Sequence[str], indices: Ints) -> list[bytes]:
    """Write each index's name as a cell. −1 gives an empty one."""
    cells: list[bytes] = np.array([*map(text_cell, names), b""], dtype=object)[indices].tolist()
    return cells


def lines(columns: Sequence[list[bytes]]) -> bytes:
    return b"\n".join(map(b",".join, zip(*columns, strict=True))) + b"\n"
