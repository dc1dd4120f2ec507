"""gdaviz predict"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdaviz.cli.data_options import DATA_OPTIONS, read_matching
from gdaviz.cli.model_options import FITTING_OPTIONS, given_decisions, parse_priors
from gdaviz.cli.output import check_output, emit, print_notes
from gdaviz.cli.source import add_source_arguments, is_parameter_file, load_document, refuse_options
from gdaviz.files.exports.points import points_csv
from gdaviz.files.exports.summary import Summary
from gdaviz.files.parameters import Predictor, load_parameters
from gdaviz.model.data.points import Points
from gdaviz.model.errors import InputError
from gdaviz.model.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With --on, SOURCE can also be a parameter file (.json) that gdaviz fit wrote."
    parser.add_argument(
        "--on", type=Path, metavar="FILE", help="classify this table's rows, not SOURCE's own"
    )
    parser.add_argument("--on-sheet", metavar="NAME", help="the sheet of that file")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="write the CSV to this file")
    add_source_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    check_output(arguments)
    if arguments.on is None:
        refuse_options(arguments, ["on_sheet"], "No file is named with --on.")
    if is_parameter_file(arguments.source):
        predictor, notes = _exported(arguments), []
    else:
        summary = Summary(load_document(arguments))
        document, notes = summary.document, summary.notes
        names = document.class_names
        predictor = Predictor(
            summary.rule, names, document.schema, document.reduction, document.centre, document.settings.model
        )
    if arguments.on:
        rows = read_matching(
            arguments.on,
            arguments.on_sheet,
            arguments,
            predictor.schema,
            predictor.class_names,
            predictor.centre,
        )
        values = predictor.reduction.apply(rows.values) if predictor.reduction else rows.values
        points, names = Points.of(values, rows.labels, rows=rows.rows), rows.class_names
        notes = [*notes, *(f"{arguments.on.name}: {note}" for note in rows.notes)]
    else:
        points = document.points
    emit(points_csv(points, names, "label", rule=predictor.rule, sets=False), arguments.output)
    print_notes(notes)
    return 0


def _exported(arguments: argparse.Namespace) -> Predictor:
    """Load a parameter file. Its priors and decisions need no data, so options can still change them."""
    predictor = load_parameters(Path(arguments.source))
    if arguments.on is None:
        raise InputError("A parameter file holds no rows to classify.", "Name a table with --on.")
    settled = "A parameter file's model is already fitted, and its data are gone."
    refuse_options(arguments, [*DATA_OPTIONS, *FITTING_OPTIONS], settled)
    rule, count = predictor.rule, len(predictor.class_names)
    given = given_decisions(arguments, predictor.model, count)
    if arguments.priors == "counts":
        raise InputError(settled, "Give --priors as numbers.")
    if arguments.priors is not None:
        rule = replace(
            rule, classifier=rule.classifier.with_priors(np.array(parse_priors(arguments.priors, count)))
        )
    if "costs" in given:
        rule = replace(rule, costs=Settings(**given).cost_matrix(rule.classes))
    return replace(predictor, rule=replace(rule, reject=given.get("reject", rule.reject)))
