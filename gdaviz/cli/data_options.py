"""The options that say how a table is read. The reader is slow to import, so it waits for a table."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gdaviz.cli.preparing import PREPARING_OPTIONS, add_preparing_options, is_derived, listed_names
from gdaviz.model.basics.errors import InputError
from gdaviz.model.data.cells import Ids
from gdaviz.model.data.points import Points
from gdaviz.model.data.preparation import notes_of, points_of
from gdaviz.model.document import Document

if TYPE_CHECKING:
    from gdaviz.files.parameters import Predictor
    from gdaviz.files.tables import ReadOptions, Table
    from gdaviz.files.tables.source import Source

READING_OPTIONS = ("header", "delimiter", "decimal", "encoding", "layout", "missing")
DATA_OPTIONS = (
    "label",
    "features",
    "leave_out",
    "labels_from",
    "sheet",
    *READING_OPTIONS,
    *PREPARING_OPTIONS,
)


def add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "data", "Whatever is not given here is worked out from the file."
    ).add_argument
    add("--label", metavar="COLUMN", help="the column of classes: its name, or its position from 1")
    add("--features", type=listed_names, metavar="A,B", help="the columns to fit: names, or positions from 1")
    add("--leave-out", type=listed_names, metavar="A,B", help="columns that are no features, or none")
    add("--labels-from", type=Path, metavar="FILE", help="a second file, with a class for each row")
    add(
        "--layout",
        metavar="NAME",
        help="where the classes are: rows, columns, per-sheet, side-by-side, headings, blocks:N,N,…, "
        "one-hot, fill-down or counts",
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
    add_preparing_options(parser)


def read_source(paths: Sequence[Path], arguments: argparse.Namespace) -> Source:
    from gdaviz.files.tables.source import open_source

    options = _read_options(arguments, arguments.sheet)
    is_labelled = not is_derived(arguments.label, arguments)
    features = [word for word in arguments.features or () if not is_derived(word, arguments)] or None
    label = arguments.label if is_labelled else None
    left_out = arguments.leave_out
    if arguments.image:  # pixels are beyond doubt, whatever their values
        left_out, options = left_out or ["none"], replace(options, missing=options.missing or ("none",))
    if arguments.groups and not (features or is_derived(arguments.groups, arguments)):
        left_out = [arguments.groups, *(each for each in left_out or () if each.lower() != "none")]
    return open_source(paths, options, label, features, arguments.labels_from, is_labelled, left_out)


def read_further_table(
    path: Path, sheet: str | None, arguments: argparse.Namespace, labels_from: Path | None = None
) -> Table:
    """Read a table of test rows or of new points."""
    from gdaviz.files.tables.source import read_further, with_labels_from

    options = _read_options(arguments, sheet)
    # New points that happen to be as many as the blocks add up to are not in those classes.
    if path == getattr(arguments, "on", None) and (options.layout or "").startswith("blocks"):
        options = replace(options, layout=None)
    table = read_further([path], options)
    return with_labels_from(table, labels_from, options) if labels_from else table


def add_new_points_options(parser: argparse.ArgumentParser, verb: str) -> None:
    parser.add_argument("--on", type=Path, metavar="FILE", help=f"{verb} this table's rows, not SOURCE's own")
    parser.add_argument("--on-sheet", metavar="NAME", help="the sheet of that file")
    parser.add_argument("--ids", action="store_true", help="add a last column with each row's id")


class NewPoints(NamedTuple):
    points: Points
    class_names: tuple[str, ...]
    ids: Ids | None
    notes: list[str]


def read_new_points(arguments: argparse.Namespace, fitted: Document | Predictor) -> NewPoints:
    """Read the rows of --on, as the model takes them."""
    from gdaviz.files.tables import match_schema
    from gdaviz.files.tables.judging.lookup import exported_label
    from gdaviz.files.tables.matching import class_spellings

    table = read_further_table(arguments.on, arguments.on_sheet, arguments)
    if isinstance(fitted, Document):
        known, spellings = fitted.levels, class_spellings(fitted, exported_label(table) is not None)
    else:
        known, spellings = fitted.class_names, {name: name for name in fitted.class_names}
    rows = match_schema(table, fitted.schema, spellings, fitted.centre)
    prepared = points_of(rows, fitted.schema, fitted.reduction, known)
    return NewPoints(
        prepared.points,
        (*fitted.class_names, *prepared.levels[len(known) :]),
        Ids(rows.id_name, rows) if rows.id_name else None,
        [f"{arguments.on.name}: {note}" for note in notes_of(rows, prepared)],
    )


def asked_ids(arguments: argparse.Namespace, ids: Ids | None) -> Ids | None:
    if arguments.ids and not ids:
        raise InputError("These rows have no ids.", "Leave out --ids.")
    return ids if arguments.ids else None


def _read_options(arguments: argparse.Namespace, sheet: str | None) -> ReadOptions:
    from gdaviz.files.tables import ReadOptions

    given = ReadOptions(sheet, **{name: getattr(arguments, name) for name in READING_OPTIONS})
    return replace(given, header={"yes": True, "no": False}.get(arguments.header))


def _codes(text: str) -> tuple[str, ...]:
    from gdaviz.files.tables.content.missing import parse_codes

    return parse_codes(text)
