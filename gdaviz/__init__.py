"""Gaussian discriminant analysis, made visible. docs/python.md describes `show` and `plot`."""

from importlib import import_module
from typing import Any

_HOMES = {"show": "gdaviz.scripting.showing", "plot": "gdaviz.scripting.plotting"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command starts before numpy does."""
    if name not in _HOMES:
        raise AttributeError(f"module 'gdaviz' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
