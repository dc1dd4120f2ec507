"""The options that say how a table is read. The reader is slow to import, so it waits for a table."""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gdaviz.model.arrays import Floats
from gdaviz.model.data.dataset import Dataset, Schema

READING_OPTIONS = ("header", "delimiter", "decimal", "encoding")
DATA_OPTIONS = ("label", "features", "labels_from", "sheet", *READING_OPTIONS)


def add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "data", "Whatever is not given here is worked out from the file."
    ).add_argument
    add("--label", metavar="COLUMN", help="the column of classes: its name, or its position from 1")
    add("--features", type=_names, metavar="A,B", help="the columns to fit: names, or positions from 1")
    add("--labels-from", type=Path, metavar="FILE", help="a second file, with a class for each row")
    add("--sheet", metavar="NAME", help="a workbook's sheet, or a MAT-file's matrix")
    add("--header", choices=("yes", "no"), help="whether the first row names the columns")
    add("--delimiter", metavar="MARK", help="one character, or tab or space")
    add("--decimal", metavar="MARK", help="the decimal mark: point or comma")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")


def read_dataset(path: Path, arguments: argparse.Namespace) -> Dataset:
    from gdaviz.files import tables

    table = tables.read_table(path, tables.ReadOptions(sheet=arguments.sheet, **_reading(arguments)))
    if arguments.labels_from:
        labels = tables.read_table(arguments.labels_from, tables.ReadOptions(encoding=arguments.encoding))
        table = tables.with_labels(table, labels)
    return tables.build_dataset(table, tables.choose_roles(table, arguments.label, arguments.features))


def read_matching(
    path: Path,
    sheet: str | None,
    arguments: argparse.Namespace,
    schema: Schema,
    class_names: Sequence[str],
    centre: Floats | None,
) -> Dataset:
    """Read another table's rows, in the columns that a model was fitted to."""
    from gdaviz.files import tables

    table = tables.read_table(path, tables.ReadOptions(sheet=sheet, **_reading(arguments)))
    return tables.match_dataset(table, schema, class_names, centre)


def _reading(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, name) for name in READING_OPTIONS}
    return given | {"header": {"yes": True, "no": False}.get(arguments.header)}


def _names(text: str) -> list[str]:
    """Split a list of names. A name that holds a comma goes in double quotes."""
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    if names := [cell.strip() for cell in cells if cell.strip()]:
        return names
    raise argparse.ArgumentTypeError("name at least one column")
