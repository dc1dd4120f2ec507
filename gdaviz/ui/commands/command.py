"""One row of the table that feeds the menus, the toolbar, the shortcuts and the list of keys."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

from gdaviz.ui.store import Store

Keys = str | QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    name: str  # the action's objectName
    text: str
    run: Callable[[], object]
    keys: Sequence[Keys] = ()
    help: str = ""
    icon: str = ""
    checked: Callable[[Store], bool] | None = None
    why_not: Callable[[Store], str | None] | None = None
    interrupts: bool = True  # whether a gesture ends before it runs


@dataclass(frozen=True)
class Menu:
    title: str
    entries: Sequence[Command | Menu | None]  # None is a separator
