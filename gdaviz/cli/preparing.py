"""The options that derive columns, and keep rows or hold them out by a condition."""

import argparse
import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import listed
from gdaviz.model.data.pictures import PictureFormat
from gdaviz.model.data.syntax import ExpressionError
from gdaviz.model.data.variables import find_name
from gdaviz.model.document import Document
from gdaviz.model.edits import data, picturing, preparing
from gdaviz.model.edits.following import with_table
from gdaviz.model.edits.ordering import in_order
from gdaviz.model.estimation.reducer import Reducer

PREPARING_OPTIONS = (
    "derive",
    "where",
    "test_where",
    "groups",
    "classes",
    "select",
    "reduce",
    "image",
    "turn",
    "normalise",
)


def add_preparing_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "preparing",
        "An expression has columns (in `backticks` unless the name is one word), numbers, quoted text, "
        "+ - * / ** %, comparisons, in (…), and or not, log log10 exp sqrt abs floor round, row(), "
        "and the mean, median or sd of a column.",
    ).add_argument
    add(
        "--derive",
        type=_derivation,
        action="append",
        metavar="'NAME = EXPRESSION'",
        help="add a column; can be repeated",
    )
    add("--where", metavar="EXPRESSION", help="keep only the rows for which this holds")
    add("--test-where", metavar="EXPRESSION", help="hold out the rows for which this holds, as test rows")
    add("--groups", metavar="COLUMN", help="rows with the same value stay together in folds and splits")
    add(
        "--classes",
        type=listed_names,
        metavar="A,B",
        help="their order: the second of two is the positive one",
    )
    add("--image", metavar="WIDTHxHEIGHT", help="the rows are pictures of this size")
    add("--turn", action="store_true", default=None, help="they lie on their side, as MATLAB's do")
    add(
        "--normalise", "--normalize", action="store_true", default=None, help="give each picture the length 1"
    )
    add("--select", metavar="stepwise", help="select features by Wilks' Λ, again in every fold")
    add("--reduce", metavar="pca:K", help="fit the first K principal components, found again in every fold")


def is_derived(word: str | None, arguments: argparse.Namespace) -> bool:
    return word is not None and word.strip() in dict(arguments.derive or ())


def prepared(document: Document, arguments: argparse.Namespace, chooses: bool) -> Document:
    """Apply the options. With `chooses`, --features and --label have yet to be applied too."""
    document = _with_columns(document, arguments, chooses)
    if arguments.groups is not None:
        with _reporting("--groups", ""):
            document = preparing.set_groups(
                document, _column(arguments.groups, preparing.column_names(document), "--groups")
            )
    if arguments.image:
        document = picturing.set_format(document, PictureFormat.named(arguments.image))
    if arguments.turn:
        document = picturing.turn(document)
    if arguments.normalise:
        document = picturing.normalise(document)
    if arguments.classes:
        with _reporting("--classes", ""):
            document = in_order(document, arguments.classes)
    return document


def reduced(document: Document, arguments: argparse.Namespace) -> Document:
    """Apply --select or --reduce. It comes once the training rows are settled."""
    standardise = document.plane.standardise if arguments.standardise is None else arguments.standardise
    reducer = Reducer.named(arguments.select, arguments.reduce, standardise)
    return data.set_reducer(document, reducer) if reducer else document


def _with_columns(document: Document, arguments: argparse.Namespace, chooses: bool) -> Document:
    derived = dict(arguments.derive or ())
    for name, text in arguments.derive or ():
        with _reporting("--derive", text):
            document = preparing.derive(document, name, text)
    for which in ("where", "test_where"):
        if (text := getattr(arguments, which)) is not None:
            with _reporting(f"--{which.replace('_', '-')}", text):
                document = preparing.set_condition(document, which, text)
    if not (derived or chooses):
        return document
    columns, label = preparing.column_names(document), document.label if document.schema.label else None
    if arguments.label is not None and (chooses or is_derived(arguments.label, arguments)):
        label = _column(arguments.label, columns, "--label")
    if arguments.features:
        features = [
            _column(word, columns if document.table else columns[:-1], "--features")
            for word in arguments.features
        ]
        if label in features:
            raise InputError(
                f"“{label}” cannot be both the label and a feature.", "Leave it out of --features."
            )
        return preparing.choose(document, list(dict.fromkeys(features)), label)
    return _with_default_features(document, list(derived), label)


def _with_default_features(document: Document, derived: Sequence[str], label: str | None) -> Document:
    """Add the derived numbers, but nothing that gives the label away or only serves a condition."""
    document = with_table(document)
    recipe, cells, own = document.recipe, document.cells(), preparing.feature_columns(document)
    giveaways = preparing.giveaways(recipe.derived, label or "")
    conditions = {name for each in recipe.conditions for name in each.columns}
    new = [name for name in derived if name not in conditions and cells[name].numbers is not None]
    return preparing.choose(
        document, [name for name in dict.fromkeys(own + new) if name not in giveaways], label
    )


def _column(word: str, columns: Sequence[str], option: str) -> str:
    word = word.strip()
    is_position = (
        word not in columns and word.isdecimal() and len(word) < 9 and 1 <= int(word) <= len(columns)
    )
    if found := columns[int(word) - 1] if is_position else find_name(word, columns):
        return found
    raise InputError(f"There is no column “{word}”; there are {listed(columns, 20)}.", f"Change {option}.")


@contextmanager
def _reporting(option: str, text: str) -> Iterator[None]:
    try:
        yield
    except ExpressionError as error:
        place = f"At character {error.start + 1} of “{text}”:" if text.strip() else "An expression is empty:"
        raise InputError(f"{place} {error}", f"Change {option}.") from error
    except InputError as error:
        raise InputError(str(error), error.option or f"Change {option}.") from error


def _derivation(text: str) -> tuple[str, str]:
    match = re.fullmatch(r"\s*(`[^`]+`|[^=<>!]+?)\s*=(?!=)\s*(.*)", text, re.DOTALL)
    if match is None:
        raise argparse.ArgumentTypeError(f"“{text}” needs a name and an expression, as in 'lx = log(x)'")
    return " ".join(match[1].strip("`").split()), match[2]


def listed_names(text: str) -> list[str]:
    """Split a list of names. A name that holds a comma goes in double quotes."""
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    if names := [cell.strip() for cell in cells if cell.strip()]:
        return names
    raise argparse.ArgumentTypeError("name at least one column")
