"""The Lessons menu."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gdaviz.ui.commands.command import Menu

if TYPE_CHECKING:
    from gdaviz.ui.window import Window


def menu(window: Window) -> Menu:
    return Menu("&Lessons", [])
