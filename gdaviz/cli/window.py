"""Open the window."""

import argparse
import gc
from pathlib import Path

from gdaviz.cli.source import add_source_arguments, has_options, load_document
from gdaviz.files.examples import EXAMPLE_PREFIX
from gdaviz.model.estimation.estimate import check_width
from gdaviz.ui.core.system import prepare_qt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser, optional=True)


def run(arguments: argparse.Namespace) -> int:
    source: str = arguments.source or ""
    # A plain file is left to the window, which can show progress, and ask where the table is ambiguous.
    is_plain_file = Path(source).is_file() and not has_options(arguments)
    document = None if is_plain_file else load_document(arguments)
    check_width(document.dimension if document else 0)
    prepare_qt(with_window=True)

    # Importing Qt makes many objects and no garbage; searching them, then and ever after, is time lost.
    gc.disable()
    from gdaviz.ui.shell.application import run_window

    gc.freeze()
    gc.enable()

    name = Path(source.removeprefix(EXAMPLE_PREFIX)).name
    return run_window(Path(source) if document is None else document, name or "Untitled")
