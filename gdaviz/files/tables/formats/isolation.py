"""Runs a reader in a process of its own.

The compiled libraries behind the binary formats can crash outright on a damaged file, which
would take the window and its unsaved work with them. The process also has a cap on its memory.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from gdaviz.files.tables.content.table import ReadOptions, Table, TooLarge
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_READER_BYTES
from gdaviz.model.basics.wording import quoted

Reader = Callable[[str, bytes, ReadOptions, Progress], Table]

_TOO_MUCH = f"more than {MAX_READER_BYTES / 1e9:g} GB of memory, the limit for reading a file"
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
            raise InputError(f"{quoted(name)} cannot be read: it is damaged, or needs {_TOO_MUCH}.") from None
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
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the cap is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_READER_BYTES, MAX_READER_BYTES))
    try:
        send(reader(name, data, options, lambda share: send(float(share))))
    except InputError as error:
        send(error)
    except MemoryError:
        send(TooLarge(f"{quoted(name)} needs {_TOO_MUCH}."))


@contextmanager
def damage_reported(message: str) -> Iterator[None]:
    """Turn whatever a library raises for a bad file, and each raises many kinds, into that message."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(message) from error
