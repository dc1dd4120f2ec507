"""Decodes a text, and hands it to the reader of its kind."""

import io
import re
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TextIO

from gdaviz.files.tables.content.decimals import with_decimal_mark
from gdaviz.files.tables.content.table import ReadOptions, Table
from gdaviz.files.tables.formats.declared import (
    is_arff,
    is_orange,
    read_arff,
    read_orange,
    with_orange_prefixes,
)
from gdaviz.files.tables.formats.delimited import DelimitedText, delimited_sheet
from gdaviz.files.tables.formats.signatures import not_read
from gdaviz.files.tables.grids.sheet import Book, book_of
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_CELLS
from gdaviz.model.basics.wording import quoted

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252", "cp932", "gb18030")
_CONFIDENT = 0.7
_NOT_TABLES = {
    r"<(!doctype|html|\?xml)": "a web page or XML",
    r'\[?\s*\{\s*"|\[\s*\n': "JSON",
    r"\[[\s\[]*[-.\d]+[, ]+[-.\d]": "a list in brackets (take the brackets out)",
    r"\S+ \d+:[-.\de]+ \d+:": "in LIBSVM's sparse format",
    r"version https://git-lfs": "a Git LFS pointer to a file that was not downloaded",
    r"# created by octave": "in Octave's own format (save it again with -v7)",
}


class Encoding(NamedTuple):
    name: str
    is_sure: bool = True


def find_encoding(name: str, data: bytes) -> Encoding:
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=max(1, len(data)), compat_names=False)
    if found["encoding"]:
        return Encoding(found["encoding"], found["confidence"] >= _CONFIDENT)
    if (kind := found["mime_type"] or "application/octet-stream") != "application/octet-stream":
        raise not_read(
            name, f"not a table but a file of the type {kind}", "It reads text, spreadsheets and data files."
        )
    raise InputError(
        f"{quoted(name)} is not a table: it is neither text nor in a format that gdaviz knows.",
        "If it is text, name its encoding with --encoding.",
    )


def with_encoding(encoding: Encoding, table: Table) -> Table:
    """Record a table's encoding, and say so if it is a weak guess on which some names depend."""
    words = (word for column in table.columns for word in (column.name, *column.words[:1000]))
    example = None if encoding.is_sure else next((word for word in words if not word.isascii()), None)
    note = f"The encoding {encoding.name} is a guess. If {quoted(example or '')} looks wrong, choose another."
    notes = (*table.notes, note) if example else table.notes
    return replace(table, notes=notes, is_encoding_unsure=bool(example)).with_options(encoding=encoding.name)


def decoded(name: str, data: bytes, encoding: str, stored: int, progress: Progress) -> DelimitedText:
    """Make the text of a file. `stored` is the file's size: cells that it spells out are no expansion."""
    reached = 0

    def start() -> TextIO:
        return io.TextIOWrapper(io.BytesIO(data), encoding)

    def tick(stream: TextIO) -> None:
        nonlocal reached
        reached = max(reached, stream.buffer.tell())  # a second look does not set the progress back
        progress(reached / len(data))

    lines = data.count(b"\n") or data.count(b"\r")
    return DelimitedText(name, start, tick, len(data), lines, max(MAX_CELLS, stored // 2))


def pasted(text: str) -> DelimitedText:
    return DelimitedText(
        "Pasted table", partial(io.StringIO, text, newline=None), lambda _: None, len(text), text.count("\n")
    )


def read_text(text: DelimitedText, options: ReadOptions) -> Book:
    text.check_size(0)
    head, _ = text.start()
    if not (opening := "".join(head).lstrip()[:100].lower()):
        raise InputError(f"{quoted(text.name)} is empty: it has no rows of data.")
    for start, kind in _NOT_TABLES.items():
        if re.match(start, opening):
            raise InputError(f"{quoted(text.name)} is not a table: it is {kind}.")
    if is_arff(head):
        return book_of(read_arff(text))
    if is_orange(head):
        return book_of(with_decimal_mark(partial(read_orange, text), options))
    sheet = delimited_sheet(text, head, options)
    return Book([replace(sheet, read=lambda: with_orange_prefixes(sheet.read()))])
