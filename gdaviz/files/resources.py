"""Where the files that ship with gdaviz are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def resource(relative: str) -> Path:
    """A wheel holds `resources` inside the package; a checkout holds it beside the package."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources") / relative
