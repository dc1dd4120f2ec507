"""The Help menu. Its windows are imported when they are first opened, to keep the start quick."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from gdaviz.ui.commands.command import Command, Menu

if TYPE_CHECKING:
    from gdaviz.ui.window import Window


def menu(window: Window) -> Menu:
    return Menu(
        "&Help",
        [
            Command("manual", "&Manual", partial(_open_manual, window), ["F1"], "Read the manual, offline"),
            Command(
                "keys",
                "&Keys and mouse",
                partial(_open_manual, window, "keys"),
                ["Ctrl+/"],
                "List every shortcut and gesture",
            ),
            None,
            Command("about", "&About gdaviz", partial(_about, window)),
        ],
    )


def _open_manual(window: Window, page: str | None = None) -> None:
    from gdaviz.ui.help.keys import keys_page
    from gdaviz.ui.help.manual import Manual

    (window.findChild(Manual) or Manual(window, keys_page(window.commands))).appear(page)


def _about(window: Window) -> None:
    from gdaviz.ui.help.about import About

    About(window).exec()
