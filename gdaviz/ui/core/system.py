"""What Qt needs of the system, checked before it is imported."""

import os
import sys
from contextlib import suppress
from ctypes import CDLL

from gdaviz.model.basics.errors import InputError

_FROM_SYSTEM32 = 0x800
# What Qt loads on Linux, and the Debian package that holds each. Without one it aborts with a riddle.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_ON_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}


def prepare_qt(with_window: bool) -> None:
    """Check that Qt can start, and raise InputError with the remedy if not."""
    if sys.platform == "win32":
        _prepare_windows()
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    on_x11 = bool(os.environ.get("DISPLAY")) and not os.environ.get("WAYLAND_DISPLAY")
    if not with_window:
        os.environ["QT_QPA_PLATFORM"] = platform = "offscreen"
    elif not (platform or on_x11 or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(
            "There is no display to open a window on.", "gdaviz plot draws a figure without one."
        )
    needed = _ALWAYS | (_ON_X11 if platform == "xcb" or (on_x11 and not platform) else {})
    if missing := [library for library in needed if not _loads(library)]:
        packages = " ".join(needed[library] for library in missing)
        raise InputError(
            f"Qt needs {', '.join(missing)}.", f"On Debian or Ubuntu: sudo apt-get install {packages}"
        )


def _prepare_windows() -> None:
    # conda's Python would hand Qt an ICU library of its own, whose functions have other names.
    with suppress(OSError):
        CDLL("icuuc.dll", winmode=_FROM_SYSTEM32)
    # So that the taskbar shows gdaviz's icon, and not Python's.
    CDLL("shell32.dll", winmode=_FROM_SYSTEM32).SetCurrentProcessExplicitAppUserModelID("gdaviz")


def _loads(library: str) -> bool:
    try:
        CDLL(library)
    except OSError:
        return False
    return True
