"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments)`."""

import os
from collections.abc import Sequence

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    # The matrices here are long and thin. More threads gain little, and on a busy machine they wait on
    # each other for many times as long as the work takes. numpy reads this as it is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        # Imported here, so that Ctrl-C is quiet while numpy loads too.
        from gdaviz.cli.dispatch import dispatch

        return dispatch(argv)
    except KeyboardInterrupt:
        return INTERRUPTED
