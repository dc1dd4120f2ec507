"""gdaviz project"""

import argparse
from pathlib import Path

from gdaviz.cli.data_options import add_new_points_options, asked_ids, read_new_points
from gdaviz.cli.output import check_output, emit, print_notes
from gdaviz.cli.source import add_source_arguments, load_document, refuse_options
from gdaviz.files.exports.points import points_csv
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import only_if
from gdaviz.model.describing.provenance import data_notes
from gdaviz.model.edits.data import first_axes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Here --axes K is the number of scores for each row (default: 2, or 1 if there is only one)."
    )
    parser.add_argument("--onto", choices=("fisher", "pca"), default="fisher", help="default: fisher")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="write the CSV to this file")
    add_new_points_options(parser, "project")
    add_source_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    check_output(arguments)
    if arguments.on is None:
        refuse_options(arguments, ["on_sheet"], "No file is named with --on.")
    document = load_document(argparse.Namespace(**vars(arguments) | {"axes": None, "standardise": None}))
    if not len(document.points):
        raise InputError("There are no points to project.")
    standardise = document.plane.standardise if arguments.standardise is None else arguments.standardise
    try:
        axes = first_axes(
            document, arguments.onto, 2 if arguments.axes is None else arguments.axes, standardise
        )
    except InputError:
        if arguments.axes is not None:
            raise
        axes = first_axes(document, arguments.onto, 1, standardise)
    points, names, ids, notes = document.points, document.class_names, document.ids, data_notes(document)
    if arguments.on:
        points, names, ids, further_notes = read_new_points(arguments, document)
        notes += further_notes
    ids = asked_ids(arguments, ids)
    emit(
        points_csv(
            axes.of_points(points),
            names,
            document.label,
            axes.names,
            numbered=False,
            ids=ids,
            is_file=bool(arguments.output),
        ),
        arguments.output,
    )
    scaled = only_if(arguments.onto == "pca" and standardise, ["The features were standardised first."])
    print_notes([*notes, *scaled, *axes.titles])
    return 0
