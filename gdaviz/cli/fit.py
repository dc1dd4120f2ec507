"""gdaviz fit"""

import argparse
from pathlib import Path

from gdaviz.cli.data_options import read_matching
from gdaviz.cli.output import check_output, emit, print_notes, show
from gdaviz.cli.report import report
from gdaviz.cli.source import add_source_arguments, load_document, refuse_options
from gdaviz.files.exports import PARAMETER_FORMATS, as_json, format_of
from gdaviz.files.exports.summary import Summary
from gdaviz.files.scene import SCENE_SUFFIX, save_scene
from gdaviz.model.document import Document
from gdaviz.model.edits import data
from gdaviz.model.errors import InputError
from gdaviz.model.limits import MAX_SEED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suffixes = ", ".join(each.suffix for each in PARAMETER_FORMATS)
    parser.add_argument("--json", action="store_true", help="print the parameters as JSON, not the report")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help=f"write the parameters ({suffixes}) or a scene ({SCENE_SUFFIX})",
    )
    testing = parser.add_argument_group("test rows")
    either = testing.add_mutually_exclusive_group()
    either.add_argument("--test", type=Path, metavar="FILE", help="judge the model on this table's rows")
    either.add_argument("--split", type=float, metavar="SHARE", help="hold out this share of each class")
    testing.add_argument("--test-sheet", metavar="NAME", help="the sheet of the test file")
    testing.add_argument("--seed", type=int, metavar="N", help="for the split (default: 1, or a scene's own)")
    add_source_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    output: Path | None = arguments.output
    check_output(arguments)
    # Before the data are read, which can take a while.
    export = format_of(output) if output and output.suffix.lower() != SCENE_SUFFIX else None
    summary = Summary(_with_test_rows(load_document(arguments), arguments))
    if export:
        emit(export.render(summary), output)
    elif output:
        save_scene(output, summary.document)
    if arguments.json:
        emit(as_json.render(summary))
    elif not output:
        show(report(summary))
    print_notes(summary.notes)
    return 0


def _with_test_rows(document: Document, arguments: argparse.Namespace) -> Document:
    if arguments.test is None:
        refuse_options(arguments, ["test_sheet"], "No test file is named with --test.")
    if arguments.split is None:
        refuse_options(arguments, ["seed"], "Without --split nothing is drawn at random.")
    if arguments.test:
        names = document.class_names
        rows = read_matching(
            arguments.test, arguments.test_sheet, arguments, document.schema, names, document.centre
        )
        return data.add_test_rows(data.remove_test_rows(document), rows)
    if arguments.split is None:
        return document
    if not 0 <= (arguments.seed or 0) <= MAX_SEED:
        raise InputError(f"The seed must lie between 0 and {MAX_SEED:,}.", "Change --seed.")
    try:
        return data.split(
            document, arguments.split, document.seed if arguments.seed is None else arguments.seed
        )
    except InputError as error:
        raise InputError(str(error), "Change --split, or use --test.") from error
