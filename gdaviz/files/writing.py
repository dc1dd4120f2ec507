"""Writing a file so that it is either whole or as it was."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from gdaviz.model.basics.cache import Progress, checkpoint
from gdaviz.model.basics.errors import InputError

_REASONS = {
    errno.ENOENT: "its folder does not exist",
    errno.EACCES: "it or its folder is read-only, or another program has it open",
    errno.EISDIR: "it is a folder",
    errno.ENOSPC: "the disk is full",
}


Check = Callable[[Path], object]  # reads a file, and raises InputError if it cannot


def write_atomically(path: Path, data: bytes | Iterable[bytes], check: Check | None = None) -> None:
    """Write through a temporary file beside the target, which for a link is the file that it points to.

    A file that fails the check never takes the target's place.
    """
    chunks = [data] if isinstance(data, bytes) else data
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe has nothing to keep whole, and must not be replaced.
            with path.open("wb") as stream:
                stream.writelines(chunks)
        else:
            _replace(Path(os.path.realpath(path)), chunks, check)
    except OSError as error:
        reason = _REASONS.get(error.errno or 0, (error.strerror or str(error)).lower())
        raise InputError(f"Cannot write “{path}”: {reason}.") from error


def reporting(chunks: Iterable[bytes], expected: int, progress: Progress) -> Iterator[bytes]:
    """Pass the chunks on, and tell `progress` of each."""
    for done, chunk in enumerate(chunks, 1):
        yield chunk
        progress(min(done / expected, 1))


def clear_abandoned(folder: Path) -> None:
    """Remove the temporary files of writes that were killed, and leave those of writes under way."""
    for path in folder.glob(f".gdaviz-{'[0-9a-f]' * 12}.tmp"):
        with suppress(OSError):
            # An empty one may be too new to have been locked.
            if path.is_file() and (path.stat().st_size or time.time() - path.stat().st_mtime > 60):
                with path.open("rb") as stream:
                    _lock(stream)
                path.unlink()


def _lock(stream: BinaryIO) -> None:
    """Raise OSError if another writer holds the file. On Windows, being open is a lock already."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _replace(target: Path, chunks: Iterable[bytes], check: Check | None) -> None:
    mode = target.stat().st_mode if target.exists() else None
    # Renaming would get round a read-only file's protection.
    if mode is not None and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    clear_abandoned(target.parent)
    temporary = target.parent / f".gdaviz-{os.urandom(6).hex()}.tmp"
    try:
        with temporary.open("xb") as stream:
            with suppress(OSError):  # some network drives have no locks
                _lock(stream)
            if mode is not None:
                with suppress(PermissionError):  # memory sticks have no permissions to set
                    temporary.chmod(mode)
            for chunk in chunks:
                checkpoint()  # a write that is cancelled leaves the old file
                stream.write(chunk)
            stream.flush()
            os.fsync(stream.fileno())
            if check:
                _check(temporary, target, check)
            if sys.platform == "win32":
                stream.close()  # an open file cannot be renamed there
            temporary.replace(target)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _check(temporary: Path, target: Path, check: Check) -> None:
    try:
        check(temporary)
    except InputError as error:
        cause = str(error).replace(temporary.name, target.name)
        raise InputError(f"It would not have opened again, so nothing was replaced: {cause}") from error
