"""The Help menu. Its windows are imported when they are first opened, to keep the start quick."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from gdaviz.ui.core.commands import Command, MenuGroup
from gdaviz.ui.widgets.actions import Actions

if TYPE_CHECKING:
    from gdaviz.ui.shell.help.manual import Manual


def help_commands(parent: QWidget, actions: Actions, search: Callable[[], None]) -> list[MenuGroup]:
    @cache
    def manual() -> Manual:
        from gdaviz.ui.shell.help.keys import keys_page
        from gdaviz.ui.shell.help.manual import Manual

        return Manual(parent, keys_page(actions))

    def about() -> None:
        from gdaviz.ui.shell.help.about import About

        About(parent).exec()

    pages = [
        Command(
            "search",
            "&Search…",
            search,
            ["Ctrl+F"],
            "Find a command, a view, an example or a lesson",
            waits=False,
        ),
        Command("manual", "&Manual", lambda: manual().appear(), ["F1"], "Read the manual, offline"),
        Command(
            "keys",
            "&Keys and mouse",
            lambda: manual().appear("keys"),
            ["Ctrl+/"],
            "List every shortcut and gesture",
        ),
    ]
    return [MenuGroup("manual", pages), MenuGroup("about", [Command("about", "&About gdaviz", about)])]
