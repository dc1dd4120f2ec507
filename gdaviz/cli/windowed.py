"""The entry point for a double-click: it has no console, so a failure to start is shown in a box."""

from __future__ import annotations

import ctypes
import io
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout

from gdaviz import cli

_TITLE = "gdaviz cannot start"
_ERROR_ICON = 0x10


def main(argv: Sequence[str] | None = None) -> int:
    said = io.StringIO()
    with redirect_stdout(said), redirect_stderr(said):
        try:
            status = cli.main(argv)
        except Exception:
            traceback.print_exc(limit=-3)
            status = 1
    if status not in (0, cli.INTERRUPTED):
        show_failure(said.getvalue()[-2000:].strip().removeprefix("gdaviz: "))
    return status


def show_failure(message: str) -> None:
    """Show a message without Qt where the system can, as Qt may be the very thing that failed."""
    if sys.stderr:
        print(f"{_TITLE}. {message}", file=sys.stderr)
    if sys.platform == "win32":
        ctypes.WinDLL("user32").MessageBoxW(None, message, _TITLE, _ERROR_ICON)
        return
    from gdaviz.model.basics.errors import InputError
    from gdaviz.ui.core.system import prepare_qt

    try:
        prepare_qt(with_window=True)
        from gdaviz.ui.widgets.messages import show_alone
    except (InputError, ImportError):
        return
    show_alone(_TITLE, message)


if __name__ == "__main__":
    sys.exit(main())
