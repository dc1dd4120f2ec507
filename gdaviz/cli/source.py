"""SOURCE and its options, which every command but `examples` takes."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gdaviz.cli.data_options import DATA_OPTIONS, READING_OPTIONS, add_data_options, read_dataset
from gdaviz.cli.model_options import MODEL_OPTIONS, add_model_options, with_model_options
from gdaviz.files.examples import EXAMPLE_PREFIX, load_example
from gdaviz.files.lessons.lesson import LESSON_SUFFIX
from gdaviz.model.data.projection import feature_projection
from gdaviz.model.document import Document
from gdaviz.model.edits import data
from gdaviz.model.errors import InputError
from gdaviz.model.remarks import listed


def add_source_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    parser.add_argument(
        "source", nargs="?" if optional else None, metavar="SOURCE", help="a table, a scene or example:NAME"
    )
    add_data_options(parser)
    add_model_options(parser)


def has_options(arguments: argparse.Namespace) -> bool:
    return any(getattr(arguments, name) is not None for name in (*DATA_OPTIONS, *MODEL_OPTIONS))


def load_document(arguments: argparse.Namespace) -> Document:
    """Open SOURCE and apply the options. No SOURCE gives an empty plot."""
    return with_model_options(_opened(arguments), arguments)


def is_parameter_file(source: str) -> bool:
    return source.lower().endswith(".json")


def refuse_options(arguments: argparse.Namespace, names: Sequence[str], reason: str) -> None:
    """Refuse any of those options that was given, except reading options that a second file can use."""
    second_file = getattr(arguments, "test", None) or getattr(arguments, "on", None)
    for name in names:
        if getattr(arguments, name) is not None and not (second_file and name in READING_OPTIONS):
            raise InputError(reason, f"Leave out --{name.replace('_', '-')}.")


def _opened(arguments: argparse.Namespace) -> Document:
    source: str | None = arguments.source
    if source is None:
        refuse_options(arguments, DATA_OPTIONS, "No table is named.")
        return Document()
    if source.startswith(EXAMPLE_PREFIX):
        return _narrowed(load_example(source.removeprefix(EXAMPLE_PREFIX)), arguments)
    if is_parameter_file(source):
        raise InputError(
            f"“{source}” is not a table or a scene.",
            "To use exported parameters: gdaviz predict FILE --on TABLE",
        )
    if source.lower().endswith(LESSON_SUFFIX):
        raise InputError(f"“{source}” is a lesson.", f"Open it with: gdaviz {source}")
    from gdaviz.files.scene import SCENE_SUFFIX, load_scene

    if source.lower().endswith(SCENE_SUFFIX):
        return _narrowed(load_scene(Path(source)), arguments)
    return data.document_from(read_dataset(Path(source), arguments))


def _narrowed(document: Document, arguments: argparse.Namespace) -> Document:
    """Apply --features to a scene or an example, and refuse the other data options."""
    idle = ["labels_from", "sheet", *READING_OPTIONS, *["label"] * (arguments.label != document.label)]
    refuse_options(arguments, idle, f"“{arguments.source}” is not a table: its rows and classes are settled.")
    if arguments.features is None:
        return document
    columns = document.schema.columns
    names = document.features if document.reduction else [column.name for column in columns]
    chosen = list(dict.fromkeys(_position(word, names) for word in arguments.features))
    if document.reduction:
        return data.reduce(document, feature_projection(names).pick(chosen))
    schema = replace(document.schema, columns=tuple(columns[position] for position in chosen))
    if schema == document.schema:
        return document
    picked = feature_projection(document.features).pick([document.features.index(n) for n in schema.features])
    return replace(data.reduce(document, picked), schema=schema, reduction=None)


def _position(word: str, names: Sequence[str]) -> int:
    for known in (names, [str(number) for number in range(1, len(names) + 1)]):
        if word in known:
            return known.index(word)
    raise InputError(f"There is no feature “{word}”; there are {listed(names, 20)}.", "Change --features.")
