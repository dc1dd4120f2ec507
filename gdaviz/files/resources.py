"""Where the files that ship with gdaviz are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def resource(relative: str) -> Path:
    """A wheel holds `resources` inside the package; a checkout holds it beside the package."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources") / relative


def docs_folder() -> Path:
    """A wheel holds the manual among the resources; a checkout holds it at the top."""
    installed = resource("docs")
    return installed if installed.is_dir() else _PACKAGE.parent / "docs"
