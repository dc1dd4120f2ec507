"""Decodes a text, and hands it to the reader of its kind."""

import re
from dataclasses import replace
from functools import partial

from gdaviz.files.tables.content.decimals import with_decimal_mark
from gdaviz.files.tables.content.table import ReadOptions, Table
from gdaviz.files.tables.formats import declared
from gdaviz.files.tables.formats.delimited import DelimitedText, delimited_sheet
from gdaviz.files.tables.formats.signatures import not_read
from gdaviz.files.tables.grids.sheet import Book, book_of
from gdaviz.model.basics.errors import InputError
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


def find_encoding(name: str, data: bytes) -> tuple[str, bool]:
    """Return the likeliest encoding, and whether it is sure."""
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=max(1, len(data)), compat_names=False)
    if found["encoding"]:
        return found["encoding"], found["confidence"] >= _CONFIDENT
    if (kind := found["mime_type"] or "application/octet-stream") != "application/octet-stream":
        raise not_read(
            name, f"not a table but a file of the type {kind}", "It reads text, spreadsheets and data files."
        )
    raise InputError(
        f"{quoted(name)} is not a table: it is neither text nor in a format that gdaviz knows.",
        "If it is text, name its encoding with --encoding.",
    )


def with_encoding(encoding: str, is_sure: bool, table: Table) -> Table:
    """Record a table's encoding, and say so if it is a weak guess on which some names depend."""
    words = (word for column in table.columns for word in (column.name, *column.words[:1000]))
    example = None if is_sure else next((word for word in words if not word.isascii()), None)
    note = f"The encoding {encoding} is a guess. If {quoted(example or '')} looks wrong, choose another."
    notes = (*table.notes, note) if example else table.notes
    return replace(table, notes=notes, is_encoding_unsure=bool(example)).with_options(encoding=encoding)


def read_text(text: DelimitedText, options: ReadOptions) -> Book:
    head, _ = text.start()
    if not (opening := "".join(head).lstrip()[:100].lower()):
        raise InputError(f"{quoted(text.name)} is empty: it has no rows of data.")
    for start, kind in _NOT_TABLES.items():
        if re.match(start, opening):
            raise InputError(f"{quoted(text.name)} is not a table: it is {kind}.")
    if declared.is_arff(head):
        return book_of(declared.read_arff(text))
    if declared.is_orange(head):
        return book_of(with_decimal_mark(partial(declared.read_orange, text), options))
    sheet = delimited_sheet(text, head, options)
    return Book([replace(sheet, read=lambda: declared.with_orange_prefixes(sheet.read()))])
