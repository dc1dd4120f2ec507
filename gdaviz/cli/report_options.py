"""The options that make the report one's own."""

import argparse

from gdaviz.cli.model_options import listed_models
from gdaviz.cli.preparing import listed_names
from gdaviz.files.report.sections import TITLES
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import listed
from gdaviz.model.data.variables import find_name
from gdaviz.model.document import Document
from gdaviz.model.edits import case, options, reporting


def add_report_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "report", "A scene's own text and figures stay, unless --sections is given."
    ).add_argument
    add("--title", metavar="TEXT", help="its title")
    add("--author", metavar="NAME", help="your name")
    add("--sections", type=listed_names, metavar="A,B", help=f"these, in this order: {', '.join(TITLES)}")
    add("--compare", type=listed_models, metavar="A,B", help="add a table of these models' errors")
    add("--case", type=listed_names, metavar="x=1,y=2", help="classify a new case with these values")


def with_report_options(document: Document, arguments: argparse.Namespace) -> Document:
    heading = {name: text for name in ("title", "author") if (text := getattr(arguments, name)) is not None}
    document = reporting.set_heading(document, **heading)
    if arguments.sections:
        if unknown := [name for name in arguments.sections if name.lower() not in TITLES]:
            raise InputError(
                f"There is no section “{unknown[0]}”; there are {', '.join(TITLES)}.", "Change --sections."
            )
        document = reporting.set_parts(document, list(dict.fromkeys(map(str.lower, arguments.sections))))  # type: ignore[arg-type]
    if arguments.compare:
        document = options.show(document, compared=arguments.compare, compare="overlay")
    return _with_case(document, arguments.case) if arguments.case else document


def _with_case(document: Document, pairs: list[str]) -> Document:
    inputs = {each.name: each for each in document.schema.inputs}
    for typed, _, value in (pair.rpartition("=") for pair in pairs):
        if (name := find_name(typed.strip(), list(inputs))) is None:
            raise InputError(
                f"A new case has {listed(list(inputs), 20)}, and no “{typed or value}”.",
                "Give --case as NAME=VALUE,…",
            )
        if levels := inputs[name].levels:
            if levels != ("",) and not find_name(value.strip(), levels):
                raise InputError(f"“{name}” is one of {listed(levels, 20)}.", "Change --case.")
            document = case.set_input(document, name, find_name(value.strip(), levels) or value.strip())
        else:
            document = case.set_input(document, name, _number(value))
    if lacking := [name for name in inputs if name not in dict(document.case)]:
        raise InputError(f"The new case lacks {listed(lacking, 20)}.", "Add to --case.")
    return document


def _number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        raise InputError(f"“{text}” is not a number.", "Change --case.") from None
