"""SOURCE and its options, which every command but `examples` takes."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdaviz.cli.data_options import DATA_OPTIONS, READING_OPTIONS, add_data_options, read_source
from gdaviz.cli.model_options import MODEL_OPTIONS, add_model_options, with_model_options
from gdaviz.cli.preparing import is_derived, prepared, reduced
from gdaviz.files.examples import EXAMPLE_PREFIX, load_example
from gdaviz.files.lessons.lesson import LESSON_SUFFIX
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import listed, only_if
from gdaviz.model.data.projection import feature_projection
from gdaviz.model.document import Document
from gdaviz.model.edits import data

if TYPE_CHECKING:
    from gdaviz.files.tables.source import Source


class _MoreTables(argparse.Action):
    """Takes the files after SOURCE, if they and it are all tables."""

    def __call__(self, _: object, arguments: argparse.Namespace, more: Any, __: object = None) -> None:
        given = [arguments.source, *more]
        if more and not all(map(_is_table, given)):
            names = listed([f"“{source}”" for source in given])
            raise InputError(f"{names} cannot be opened together: only tables can, as one class a file.")
        arguments.more_sources = more


def add_source_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    parser.add_argument(
        "source", nargs="?" if optional else None, metavar="SOURCE", help="a table, a scene or example:NAME"
    )
    parser.add_argument(
        "more_sources", nargs="*", action=_MoreTables, metavar="FILE", help="further tables: one class a file"
    )
    add_data_options(parser)
    add_model_options(parser)


def has_options(arguments: argparse.Namespace) -> bool:
    return any(getattr(arguments, name) is not None for name in (*DATA_OPTIONS, *MODEL_OPTIONS))


def load_document(arguments: argparse.Namespace) -> Document:
    """Open SOURCE and apply the options. No SOURCE gives an empty plot."""
    return reduced(load_with_source(arguments)[0], arguments)


def load_with_source(arguments: argparse.Namespace) -> tuple[Document, Source | None]:
    """Load the document, still without its reducer, and return any tables that it was read from too."""
    paths = source_paths(arguments)
    if not paths or not _is_table(arguments.source):
        return with_model_options(_opened(arguments), arguments), None
    source = read_source(paths, arguments)
    return with_model_options(prepared(source.document(), arguments, chooses=False), arguments), source


def source_paths(arguments: argparse.Namespace) -> list[Path]:
    given = [] if arguments.source is None else [arguments.source, *arguments.more_sources]
    return list(dict.fromkeys(map(Path, given)))


def is_parameter_file(source: str) -> bool:
    return source.lower().endswith(".json")


def refuse_options(arguments: argparse.Namespace, names: Sequence[str], reason: str) -> None:
    """Refuse any of those options that was given, except reading options that a second file can use."""
    second_file = getattr(arguments, "test", None) or getattr(arguments, "on", None)
    for name in names:
        if getattr(arguments, name) is not None and not (second_file and name in READING_OPTIONS):
            raise InputError(reason, f"Leave out --{name.replace('_', '-')}.")


def _is_table(source: str) -> bool:
    if source.startswith(EXAMPLE_PREFIX) or is_parameter_file(source):
        return False
    from gdaviz.files.scene import SCENE_SUFFIX

    return not source.lower().endswith((LESSON_SUFFIX, SCENE_SUFFIX))


def _opened(arguments: argparse.Namespace) -> Document:
    """Open a SOURCE that is no table."""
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
    from gdaviz.files.scene import load_scene

    return _narrowed(load_scene(Path(source)), arguments)


def _narrowed(document: Document, arguments: argparse.Namespace) -> Document:
    """Apply the options that prepare a scene or an example, and refuse those that read a table."""
    reason = f"“{arguments.source}” is not a table: its rows and classes are settled."
    has_columns = document.table is not None or is_derived(arguments.label, arguments)
    is_relabelled = arguments.label not in (None, document.label)
    refuse_options(
        arguments,
        [
            "labels_from",
            "leave_out",
            "sheet",
            *READING_OPTIONS,
            *only_if(is_relabelled and not has_columns, ["label"]),
        ],
        reason,
    )
    if document.has_fixed_reduction and arguments.features:
        chosen = list(dict.fromkeys(_position(word, document.features) for word in arguments.features))
        return data.reduce(document, feature_projection(document.features, chosen))
    return prepared(document, arguments, chooses=is_relabelled or arguments.features is not None)


def _position(word: str, names: Sequence[str]) -> int:
    for known in (names, [str(number) for number in range(1, len(names) + 1)]):
        if word in known:
            return known.index(word)
    raise InputError(f"There is no feature “{word}”; there are {listed(names, 20)}.", "Change --features.")
