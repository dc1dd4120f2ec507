"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments)`."""

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

INTERRUPTED = 130


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Import libraries. They make many objects and no garbage, so the collector need never search them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def main(argv: Sequence[str] | None = None) -> int:
    # The matrices here are long and thin. More threads gain little, and on a busy machine they wait on
    # each other for many times as long as the work takes. numpy reads this as it is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        # Imported here, so that Ctrl-C is quiet while numpy loads too.
        with nullcontext() if "gdaviz.cli.dispatch" in sys.modules else lasting_objects():
            from gdaviz.cli.dispatch import dispatch

        return dispatch(argv)
    except KeyboardInterrupt:
        return INTERRUPTED
