"""Where the files that ship with gdaviz are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def resource(relative: str) -> Path:
    """Find a shipped file: inside the package in a wheel, and beside it in a checkout."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources") / relative


def docs_folder() -> Path:
    """Find the manual: among the resources in a wheel, and at the top in a checkout."""
    installed = resource("docs")
    return installed if installed.is_dir() else _PACKAGE.parent / "docs"
