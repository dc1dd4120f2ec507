"""Opens files, and hands each to the reader of its format. The content decides, not the extension."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gdaviz.files.suffixes import PICTURE_SUFFIXES
from gdaviz.files.tables.content.missing import with_missing
from gdaviz.files.tables.content.table import ReadOptions, Table, check_size
from gdaviz.files.tables.formats.delimited import DelimitedText, checked_delimiter
from gdaviz.files.tables.formats.idx_files import read_idx, with_labels_beside
from gdaviz.files.tables.formats.isolation import read_apart
from gdaviz.files.tables.formats.numpy_files import read_numpy
from gdaviz.files.tables.formats.signatures import BookReader, binary_reader, unpacked
from gdaviz.files.tables.formats.text import find_encoding, read_text, with_encoding
from gdaviz.files.tables.judging.lookup import exported_label
from gdaviz.files.tables.layouts.choosing import checked_layout
from gdaviz.files.tables.layouts.combining import table_of_book, table_of_files
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_FILE_BYTES
from gdaviz.model.basics.wording import quoted

_DETECT = ReadOptions()
_CANNOT_CRASH = read_numpy, read_idx  # they check every size first, and have no compiled parser


def read_table(path: Path, options: ReadOptions = _DETECT, progress: Progress = lambda _: None) -> Table:
    """Read a file of any format and layout that gdaviz knows. Raises InputError."""
    return read_tables([path], options, progress)


def read_tables(
    paths: Sequence[Path], options: ReadOptions = _DETECT, progress: Progress = lambda _: None
) -> Table:
    """Read one file, or make one table of several: as a rule, one class a file."""
    options = _checked(options)
    if all(path.is_dir() or path.suffix.lower() in PICTURE_SUFFIXES for path in paths):
        from gdaviz.files.tables.formats.picture_files import read_pictures  # slow to import

        return _with_gaps(read_pictures(paths, progress), options.missing)
    paths = with_labels_beside(paths[0]) if len(paths) == 1 else paths
    if len(paths) == 1:
        return _with_gaps(_read_file(paths[0], options, progress), options.missing)
    each = replace(options, layout="rows") if options.layout == "per-sheet" else options
    tables: list[Table] = []
    for path in paths:
        tables.append(_read_file(path, each, lambda share: progress((len(tables) + share) / len(paths))))
        check_size(sum(table.row_count for table in tables), 0)
    return _with_gaps(table_of_files(paths, tables, options.layout), options.missing)


def parse_table(text: str, options: ReadOptions = _DETECT) -> Table:
    """Read a table from pasted text."""
    options = _checked(options)
    pasted = DelimitedText("Pasted table", text.encode(errors="ignore"), "utf-8", 0, lambda _: None)
    return _with_gaps(table_of_book(read_text(pasted, options), options), options.missing)


def _with_gaps(table: Table, codes: tuple[str, ...] | None) -> Table:
    """Mark the missing values. In points that gdaviz exported, every number is a true one."""
    return table if codes is None and exported_label(table) is not None else with_missing(table, codes)


def _read_file(path: Path, options: ReadOptions, progress: Progress) -> Table:
    name, data = path.name, _read_bytes(path)
    progress(0)
    stored, data = len(data), unpacked(name, data, partial(progress, 0))
    if reader := binary_reader(name, data):
        if reader in _CANNOT_CRASH:
            return _read_binary(reader, name, data, options, progress)
        return read_apart(partial(_read_binary, reader), name, data, options, progress)
    # DOS ended a file with Ctrl-Z. In UTF-16 that byte may be half of a letter.
    if b"\x1a" in data[-3:] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.rstrip(b"\x1a\r\n")
    encoding, is_sure = (options.encoding, True) if options.encoding else find_encoding(name, data)
    try:
        book = read_text(DelimitedText(name, data, encoding, stored, progress), options)
        return table_of_book(book, options).in_each_reading(partial(with_encoding, encoding, is_sure))
    except UnicodeError:
        raise InputError(
            f"{quoted(name)} is not text in the encoding {encoding}.", "Name another with --encoding."
        ) from None


def _read_binary(
    reader: BookReader, name: str, data: bytes, options: ReadOptions, progress: Progress
) -> Table:
    return table_of_book(reader(name, data, options, progress), options)


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, which cannot be opened together with a table.")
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
    layout = None if options.layout is None else checked_layout(options.layout)
    return replace(options, decimal=decimal, delimiter=delimiter, layout=layout)
