"""gdaviz predict"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdaviz.cli.data_options import DATA_OPTIONS, add_new_points_options, asked_ids, read_new_points
from gdaviz.cli.model_options import FITTING_OPTIONS, given_decisions, parse_priors
from gdaviz.cli.output import check_output, emit, print_notes
from gdaviz.cli.source import add_source_arguments, is_parameter_file, load_document, refuse_options
from gdaviz.files.exports.points import points_csv
from gdaviz.files.exports.summary import Summary
from gdaviz.files.parameters import Predictor, load_parameters
from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document
from gdaviz.model.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With --on, SOURCE can also be a parameter file (.json) that gdaviz fit wrote."
    add_new_points_options(parser, "classify")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="write the CSV to this file")
    parser.add_argument(
        "--scores",
        action="store_true",
        help="add the scores on Fisher's axes, and the distance from each mean",
    )
    add_source_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    check_output(arguments)
    if arguments.on is None:
        refuse_options(arguments, ["on_sheet"], "No file is named with --on.")
    fitted: Document | Predictor
    if is_parameter_file(arguments.source):
        fitted, notes = _exported(arguments), []
        rule, scored = fitted.rule, None
        if arguments.scores:
            raise InputError("Scores are worked out from a table or a scene.", "Leave out --scores.")
    else:
        summary = Summary(load_document(arguments))
        fitted, notes, rule = summary.document, summary.notes, summary.rule
        scored = summary.fit if arguments.scores else None
    if isinstance(fitted, Document) and not arguments.on:
        points, names, ids = fitted.points, fitted.class_names, fitted.ids
    else:
        points, names, ids, further_notes = read_new_points(arguments, fitted)
        notes = [*notes, *further_notes]
    ids = asked_ids(arguments, ids)
    emit(
        points_csv(
            points,
            names,
            "label",
            rule=rule,
            sets=False,
            ids=ids,
            is_file=bool(arguments.output),
            scored=scored,
        ),
        arguments.output,
    )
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
    return replace(predictor, rule=replace(rule, reject_cost=given.get("reject_cost", rule.reject_cost)))
