"""Commands as data, which feed the menus, the toolbar, the shortcuts and the list of keys."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtGui import QKeySequence

from gdaviz.model.document import Edit
from gdaviz.ui.core.store import Choice, Store
from gdaviz.ui.core.turns import Action

Keys = str | QKeySequence.StandardKey
WhyNot = Callable[[Store], str | None]


@dataclass(frozen=True)
class Command:
    name: str  # the action's objectName
    text: str
    run: Action
    keys: Sequence[Keys] = ()
    help: str = ""
    icon: str = ""
    checked: Callable[[Store], bool] | None = None
    why_not: WhyNot | None = None
    interrupts: bool = True  # whether a gesture ends before it runs
    waits: bool = True  # for a slow change that is under way; one that leaves the document alone need not
    acts_on: tuple[Choice, ...] = ()  # it is refused if the user changes one of these while it waits

    @property
    def title(self) -> str:
        return self.text.replace("&", "").removesuffix("…")


@dataclass(frozen=True)
class Menu:
    title: str
    entries: Sequence[Command | Menu | None]  # None is a separator
    is_listed: bool = True  # or else its commands have a chooser of their own, and the search finds them


class MenuGroup(NamedTuple):
    """Entries that stand together in a menu. `shell/menu_bar.py` places the group by its name."""

    name: str
    entries: Sequence[Command | Menu]


def edit_command(store: Store, name: str, text: str, edit: Edit, *more: Any, **options: Any) -> Command:
    """Make a command that applies one edit, as an undo step that is named after it."""
    return Command(name, text, partial(store.apply, text.replace("&", ""), edit), *more, **options)


def commands_in(menu: Menu, path: tuple[str, ...] = ()) -> Iterator[tuple[Command, tuple[str, ...]]]:
    """Yield each command, with the titles of the menus that lead to it."""
    path = *path, menu.title.replace("&", "")
    for entry in menu.entries:
        if isinstance(entry, Menu):
            yield from commands_in(entry, path)
        elif entry:
            yield entry, path
