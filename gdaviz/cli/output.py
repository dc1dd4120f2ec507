"""Results go to standard output or to a file, and notes to standard error."""

import argparse
import errno
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from gdaviz.files.writing import write_atomically
from gdaviz.model.basics.errors import InputError, printable

_INPUTS = ("source", "labels_from", "test", "test_labels_from", "on")


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"note: {note}")


def check_output(arguments: argparse.Namespace) -> None:
    """Refuse an `arguments.output` that is, under any name, a file that the command reads."""
    output: Path | None = arguments.output
    inputs = [*(getattr(arguments, name, None) for name in _INPUTS), *getattr(arguments, "more_sources", ())]
    for given in filter(None, inputs):
        if output and _same_file(output, Path(given)):
            raise InputError(
                f"“{output}” is read by this command, and would be lost.", "Give -o another name."
            )


def show(text: str) -> None:
    emit([f"{text}\n".encode()])


def emit(chunks: Iterable[bytes], path: Path | None = None) -> None:
    if path:
        write_atomically(path, chunks)
        return
    if not hasattr(sys.stdout, "buffer"):  # as in a notebook
        sys.stdout.writelines(chunk.decode() for chunk in chunks)
        return
    try:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows calls a closed pipe an invalid argument.
        if isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL):
            raise BrokenPipeError from error
        raise InputError(f"Cannot write the output: {str(error.strerror).lower()}.") from error


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False
