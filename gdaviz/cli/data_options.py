"""The options that say how a table is read. The reader is slow to import, so it waits for a table."""

from __future__ import annotations

import argparse
import csv
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gdaviz.model.arrays import Floats
from gdaviz.model.data.dataset import Dataset, Schema

if TYPE_CHECKING:
    from gdaviz.files.tables import ReadOptions
    from gdaviz.files.tables.source import Source

READING_OPTIONS = ("header", "delimiter", "decimal", "encoding", "layout", "missing")
DATA_OPTIONS = ("label", "features", "labels_from", "sheet", *READING_OPTIONS)


def add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "data", "Whatever is not given here is worked out from the file."
    ).add_argument
    add("--label", metavar="COLUMN", help="the column of classes: its name, or its position from 1")
    add("--features", type=_names, metavar="A,B", help="the columns to fit: names, or positions from 1")
    add("--labels-from", type=Path, metavar="FILE", help="a second file, with a class for each row")
    add(
        "--layout",
        metavar="NAME",
        help="where the classes are: rows, columns, per-sheet, side-by-side, headings, blocks:N,N,…, "
        "one-hot or fill-down",
    )
    add(
        "--missing",
        type=_codes,
        metavar="CODES",
        help="further marks for a missing value, such as -999,age=99; none makes NA an ordinary name",
    )
    add("--sheet", metavar="NAME", help="a workbook's sheet, or one matrix of several")
    add("--header", choices=("yes", "no"), help="whether the first row names the columns")
    add("--delimiter", metavar="MARK", help="one character, or tab or space")
    add("--decimal", metavar="MARK", help="the decimal mark: point or comma")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")


def read_source(paths: Sequence[Path], arguments: argparse.Namespace) -> tuple[Source, Dataset]:
    from gdaviz.files.tables.source import open_source

    options = _read_options(arguments, arguments.sheet)
    return open_source(paths, options, arguments.label, arguments.features, arguments.labels_from)


def read_matching(
    path: Path,
    sheet: str | None,
    arguments: argparse.Namespace,
    schema: Schema,
    class_names: Sequence[str],
    centre: Floats | None,
    labels_from: Path | None = None,
) -> Dataset:
    """Read another table's rows, in the columns that a model was fitted to."""
    from gdaviz.files.tables import match_dataset
    from gdaviz.files.tables.source import read_further, with_labels_from

    options = _read_options(arguments, sheet)
    # New points that happen to be as many as the blocks add up to are not in those classes.
    if path == getattr(arguments, "on", None) and (options.layout or "").startswith("blocks"):
        options = replace(options, layout=None)
    table = read_further([path], options)
    if labels_from:
        table = with_labels_from(table, labels_from, options)
    return match_dataset(table, schema, class_names, centre)


def _read_options(arguments: argparse.Namespace, sheet: str | None) -> ReadOptions:
    from gdaviz.files.tables import ReadOptions

    given = ReadOptions(sheet, **{name: getattr(arguments, name) for name in READING_OPTIONS})
    return replace(given, header={"yes": True, "no": False}.get(arguments.header))


def _codes(text: str) -> tuple[str, ...]:
    from gdaviz.files.tables.missing import parse_codes

    return parse_codes(text)


def _names(text: str) -> list[str]:
    """Split a list of names. A name that holds a comma goes in double quotes."""
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    if names := [cell.strip() for cell in cells if cell.strip()]:
        return names
    raise argparse.ArgumentTypeError("name at least one column")
