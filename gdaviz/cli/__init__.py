"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments)`."""

from collections.abc import Sequence

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    try:
        # Imported here, so that Ctrl-C is quiet while numpy loads too.
        from gdaviz.cli.dispatch import dispatch

        return dispatch(argv)
    except KeyboardInterrupt:
        return INTERRUPTED
