"""Open the window."""

import argparse
from pathlib import Path

from gdaviz.cli import lasting_objects
from gdaviz.cli.preparing import reduced
from gdaviz.cli.source import add_source_arguments, has_options, load_with_source, source_paths
from gdaviz.files.examples import EXAMPLE_PREFIX, staged_example
from gdaviz.model.estimation.estimate import check_width
from gdaviz.ui.core.system import prepare_qt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser, optional=True)
    parser.add_argument("--hand-back", type=Path, help=argparse.SUPPRESS)  # for gdaviz.show


def run(arguments: argparse.Namespace) -> int:
    paths = source_paths(arguments)
    # Plain files are left to the window, which can show progress, and ask where a table is ambiguous.
    is_plain = (
        bool(paths)
        and all(path.is_file() or path.is_dir() for path in paths)
        and not (has_options(arguments) or arguments.hand_back)
    )
    document, source = (None, None) if is_plain else load_with_source(arguments)
    document = document and reduced(document, arguments)
    if (arguments.source or "").startswith(EXAMPLE_PREFIX) and not has_options(arguments):
        document = staged_example(arguments.source.removeprefix(EXAMPLE_PREFIX))
    if document:
        check_width(document.points)
    prepare_qt(with_window=True)

    with lasting_objects():
        from gdaviz.ui.shell.application import run_window

    name = source.table.name if source else Path((arguments.source or "").removeprefix(EXAMPLE_PREFIX)).name
    return run_window(
        paths if document is None else document, name or "Untitled", source, arguments.hand_back
    )
