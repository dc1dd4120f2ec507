"""The window: the only part of gdaviz that imports Qt."""

import builtins

import PySide6.QtCore  # noqa: F401

# PySide6 reads the source of every module that is imported after it, in search of `from __feature__ import`.
# gdaviz has none, and the search takes a tenth of the launch.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
