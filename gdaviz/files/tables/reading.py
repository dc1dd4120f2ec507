"""Opens a file, and hands it to the reader of its format. The content decides, never the extension."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from gdaviz.files.tables.decimals import LateDecimalMark
from gdaviz.files.tables.formats.declared import (
    is_arff,
    is_orange,
    read_arff,
    read_orange,
    with_orange_prefixes,
)
from gdaviz.files.tables.formats.delimited import checked_delimiter, first_lines, read_delimited
from gdaviz.files.tables.formats.isolation import read_apart
from gdaviz.files.tables.formats.matlab import read_mat
from gdaviz.files.tables.formats.workbooks import read_workbook
from gdaviz.files.tables.table import ReadOptions, Table, check_size
from gdaviz.files.tables.wording import quoted
from gdaviz.model.cache import Progress
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_FILE_BYTES

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252", "cp932", "gb18030")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_TABLES = {
    r"<(!doctype|html|\?xml)": "a web page or XML",
    r'\[?\s*\{\s*"|\[\s*\n': "JSON",
    r"\[[\s\[]*[-.\d]+[, ]+[-.\d]": "a list in brackets (take the brackets out)",
    r"\S+ \d+:[-.\de]+ \d+:": "in LIBSVM's sparse format",
    r"version https://git-lfs": "a Git LFS pointer to a file that was not downloaded",
    r"# created by octave": "in Octave's own format (save it again with -v7)",
}
_DETECT = ReadOptions()
_SPARE_LINES = 1000  # for titles and comments


def read_table(path: Path, options: ReadOptions = _DETECT, progress: Progress = lambda _: None) -> Table:
    """Read a file of any format that gdaviz knows. Raises InputError."""
    options, data = _checked(options), _read_bytes(path)
    progress(0)
    return _with_decimal_mark(lambda settled: _read_data(path.name, data, settled, progress), options)


def _with_decimal_mark(read: Callable[[ReadOptions], Table], options: ReadOptions) -> Table:
    try:
        return read(options)
    except LateDecimalMark as late:
        return read(replace(options, decimal=late.mark))


def _read_data(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Table:
    if data.startswith(_WORKBOOKS):
        return read_apart(read_workbook, name, data, options, progress)
    if data.startswith(b"MATLAB ") and data[126:128] in (b"IM", b"MI"):
        return read_apart(read_mat, name, data, options, progress)
    check_size(data.count(b"\n") - _SPARE_LINES, 0)
    encoding = options.encoding or _find_encoding(name, data)
    source = io.BytesIO(data)
    try:
        stream = io.TextIOWrapper(source, encoding)
        table = _read_text(name, stream, options, lambda: progress(source.tell() / len(data)))
    except UnicodeError:
        raise InputError(
            f"{quoted(name)} is not text in the encoding {encoding}.", "Name another with --encoding."
        ) from None
    return replace(table, options=replace(table.options, sheet=None, encoding=encoding))


def parse_table(text: str, options: ReadOptions = _DETECT) -> Table:
    """Read a table from pasted text."""
    return _with_decimal_mark(
        lambda settled: _read_text("Pasted table", io.StringIO(text, newline=None), settled, lambda: None),
        _checked(options),
    )


def _read_text(name: str, stream: TextIO, options: ReadOptions, tick: Callable[[], None]) -> Table:
    head = first_lines(stream)
    if not (opening := "".join(head).lstrip("\ufeff").lstrip()[:100].lower()):
        raise InputError(f"{quoted(name)} is empty: it has no rows of data.")
    head[0] = head[0].lstrip("\ufeff") or "\n"
    for start, kind in _NOT_TABLES.items():
        if re.match(start, opening):
            raise InputError(f"{quoted(name)} is not a table: it is {kind}.")
    if is_arff(head):
        return read_arff(name, head, stream, tick)
    if is_orange(head):
        return read_orange(name, head, stream, options.decimal, tick)
    return with_orange_prefixes(read_delimited(name, head, stream, options, tick))


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not a file.")
        if (size := path.stat().st_size) <= MAX_FILE_BYTES:
            with path.open("rb") as file:
                data = file.read(size or MAX_FILE_BYTES + 1)  # a pipe has no size
            if len(data) <= MAX_FILE_BYTES:
                return data
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    raise InputError(
        f"{quoted(path.name)} is larger than {MAX_FILE_BYTES / 1e9:g} GB, the most that gdaviz reads."
    )


def _find_encoding(name: str, data: bytes) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=max(1, len(data)), compat_names=False)
    if not found["encoding"]:
        raise InputError(
            f"{quoted(name)} is not a table: it is not text, a spreadsheet or a MAT-file.",
            "If it is text, name its encoding with --encoding.",
        )
    return found["encoding"]


def _checked(options: ReadOptions) -> ReadOptions:
    decimal = {"point": ".", "comma": ","}.get(options.decimal or "", options.decimal)
    if decimal not in (None, ".", ","):
        raise InputError("The decimal mark is a point or a comma.", "Use --decimal . or --decimal ,")
    try:
        "".encode(options.encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding {quoted(options.encoding or '')}.",
            "Give --encoding one such as utf-8 or cp1252.",
        ) from None
    delimiter = None if options.delimiter is None else checked_delimiter(options.delimiter)
    return replace(options, decimal=decimal, delimiter=delimiter)
