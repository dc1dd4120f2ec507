"""The options that give a model test rows: a second table, or a share of the first."""

import argparse
from dataclasses import replace
from pathlib import Path

from gdaviz.cli.data_options import read_further_table
from gdaviz.cli.model_options import with_fold_options
from gdaviz.cli.preparing import reduced
from gdaviz.cli.source import load_with_source, refuse_options
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_SEED
from gdaviz.model.document import Document
from gdaviz.model.edits import data


def add_test_options(parser: argparse.ArgumentParser) -> None:
    testing = parser.add_argument_group("test rows")
    either = testing.add_mutually_exclusive_group()
    either.add_argument("--test", type=Path, metavar="FILE", help="judge the model on this table's rows")
    either.add_argument("--split", type=float, metavar="SHARE", help="hold out this share of each class")
    testing.add_argument("--test-sheet", metavar="NAME", help="the sheet of the test file")
    testing.add_argument(
        "--test-labels-from", type=Path, metavar="FILE", help="a file with a class for each test row"
    )
    testing.add_argument(
        "--seed", type=int, metavar="N", help="for the split and the folds (default: 1, or a scene's own)"
    )


def load_for_judging(arguments: argparse.Namespace) -> Document:
    """Open SOURCE with its test rows and its folds. The reducer comes last, and so sees no test row."""
    document = _with_test_rows(load_with_source(arguments)[0], arguments)
    return with_fold_options(reduced(document, arguments), arguments)


def _with_test_rows(document: Document, arguments: argparse.Namespace) -> Document:
    if arguments.test or arguments.split is not None:
        refuse_options(arguments, ["test_where"], "The test rows are given twice.")
    if arguments.test is None:
        refuse_options(arguments, ["test_sheet", "test_labels_from"], "No test file is named with --test.")
    if arguments.split is None and arguments.folds is None and arguments.permutations is None:
        refuse_options(arguments, ["seed"], "Without --split or --folds nothing is drawn at random.")
    if arguments.seed is not None:
        if not 0 <= arguments.seed <= MAX_SEED:
            raise InputError(f"The seed must lie between 0 and {MAX_SEED:,}.", "Change --seed.")
        document = replace(document, seed=arguments.seed)
    if arguments.test:
        from gdaviz.files.tables import source

        table = read_further_table(
            arguments.test, arguments.test_sheet, arguments, arguments.test_labels_from
        )
        return source.with_test_rows(data.remove_test_rows(document), table)
    if arguments.split is None:
        return document
    try:
        return data.split(document, arguments.split, document.seed)
    except InputError as error:
        raise InputError(str(error), "Change --split, or use --test.") from error
