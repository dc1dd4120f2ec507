"""Runs a reader in a process of its own.

The compiled libraries behind MAT-files and spreadsheets can crash outright on a damaged file, which
would take the window and its unsaved work with them.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from gdaviz.files.tables.decimals import LateDecimalMark
from gdaviz.files.tables.table import ReadOptions, Table
from gdaviz.files.tables.wording import quoted
from gdaviz.model.cache import Progress
from gdaviz.model.errors import InputError

Reader = Callable[[str, bytes, ReadOptions, Progress], Table]

_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def read_apart(reader: Reader, name: str, data: bytes, options: ReadOptions, progress: Progress) -> Table:
    command, pipe = [sys.executable, "-c", _CHILD, *sys.path], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError), child.stdin:
                pickle.dump((reader, name, data, options), child.stdin)
            while isinstance(answer := pickle.load(child.stdout), float):
                progress(answer)
        except (EOFError, pickle.UnpicklingError):
            raise InputError(f"{quoted(name)} cannot be read: it is damaged, or too large.") from None
        finally:
            child.kill()
    if isinstance(answer, Exception):
        raise answer
    assert isinstance(answer, Table)
    return answer


def serve() -> None:
    """Run a reader in the child process: send the shares done, then the table or the error."""

    def send(message: float | Table | Exception) -> None:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    reader, name, data, options = pickle.load(sys.stdin.buffer)
    try:
        send(reader(name, data, options, lambda share: send(float(share))))
    except (InputError, LateDecimalMark) as error:
        send(error)
