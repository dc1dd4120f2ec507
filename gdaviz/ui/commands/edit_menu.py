"""The Edit menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit

from gdaviz.model.dataset import UNLABELLED
from gdaviz.model.edits import classes, points
from gdaviz.ui.commands import clipboard, needs
from gdaviz.ui.commands.command import Command, Menu
from gdaviz.ui.store import NOTHING, Store
from gdaviz.ui.tools.base import Tool

if TYPE_CHECKING:
    from gdaviz.ui.window import Window

Key = QKeySequence.StandardKey


def menu(window: Window) -> Menu:
    store = window.store

    def tool_command(tool: Tool) -> Command:
        return Command(
            f"tool-{tool.name.lower()}",
            tool.name,
            partial(window.toolbox.choose, tool.name),
            [tool.key],
            tool.hint,
            tool.icon,
            lambda _: window.toolbox.tool is tool,
        )

    return Menu(
        "&Edit",
        [
            Command(
                "undo",
                "&Undo",
                partial(_undo, store),
                [Key.Undo],
                icon="undo-2",
                why_not=_no_undo,
                interrupts=False,
            ),
            Command("redo", "&Redo", store.redo, ["Ctrl+Shift+Z", "Ctrl+Y"], icon="redo-2", why_not=_no_redo),
            None,
            Command("cut", "Cu&t", partial(_cut, store), [Key.Cut], why_not=needs.selection),
            Command(
                "copy",
                "&Copy",
                partial(clipboard.copy, store),
                [Key.Copy],
                "Copy the selected points as a table",
                why_not=needs.selection,
            ),
            Command(
                "paste",
                "&Paste",
                partial(clipboard.paste, store, window.filing),
                [Key.Paste],
                "Paste points, or a table from a spreadsheet",
            ),
            Command(
                "delete",
                "&Delete",
                partial(_delete, store),
                ["Del", "Backspace"],
                "Delete the selected points",
                why_not=needs.selection,
            ),
            Command(
                "relabel",
                "Give to the current c&lass",
                lambda: _relabel(store, store.current_class),
                ["Shift+L"],
                "Give the selected points to the current class",
                why_not=needs.selection,
            ),
            Command(
                "unlabel",
                "Re&move the labels",
                partial(_relabel, store, UNLABELLED),
                [],
                "Have the selected points classified, but not fitted",
                why_not=needs.selection,
            ),
            None,
            Command(
                "select-all",
                "Select &all",
                lambda: store.select(np.arange(len(store.document.points))),
                [Key.SelectAll],
                why_not=needs.points,
            ),
            Command(
                "escape",
                "Cancel or deselect",
                partial(_escape, window),
                ["Esc"],
                "Cancel the drag, or else deselect, or else leave presentation mode",
                interrupts=False,
            ),
            Command(
                "clear",
                "Clear all points",
                partial(store.apply, "Clear", points.clear),
                [],
                "Remove every point; this can be undone",
                why_not=needs.points,
            ),
            None,
            Menu("T&ool", [tool_command(tool) for tool in window.toolbox.tools.values()]),
            Menu(
                "Cla&ss",
                [
                    Command("add-class", "&Add a class", partial(_add_class, store), ["A"], icon="plus"),
                    Command(
                        "remove-class",
                        "&Remove the current class",
                        partial(_remove_class, store),
                        [],
                        "Remove the current class and its points",
                        "minus",
                        why_not=_only_class,
                    ),
                    None,
                    *(
                        Command(
                            f"class-{n}", f"Choose class {n}", partial(_choose_class, store, n - 1), [str(n)]
                        )
                        for n in range(1, 10)
                    ),
                ],
            ),
        ],
    )


def _no_undo(store: Store) -> str | None:
    return None if store.gesture or store.work.history.done else "There is nothing to undo."


def _no_redo(store: Store) -> str | None:
    return None if store.work.history.undone else "There is nothing to redo."


def _only_class(store: Store) -> str | None:
    return None if len(store.document.classes) > 1 else "The last class cannot be removed."


def _undo(store: Store) -> None:
    title = "" if store.gesture else store.work.history.done[-1].title
    store.undo()
    if title:
        store.say(f"Undone: {title[0].lower()}{title[1:]}.")


def _escape(window: Window) -> None:
    if window.store.gesture:
        window.store.cancel()
    elif isinstance(window.focusWidget(), QLineEdit):
        window.canvas.setFocus()
    elif len(window.store.selection):
        window.store.select(NOTHING)
    elif window.appearance.presenting:
        window.appearance.present(False)


def _cut(store: Store) -> None:
    clipboard.copy(store)
    _delete(store)


def _delete(store: Store) -> None:
    store.apply("Delete points", lambda document: points.remove(document, store.selection))


def _relabel(store: Store, label: int) -> None:
    store.apply("Relabel points", lambda document: points.relabel(document, store.selection, label))


def _add_class(store: Store) -> None:
    if store.apply("Add a class", classes.add):
        store.choose_class(len(store.document.classes) - 1)


def _remove_class(store: Store) -> None:
    store.apply("Remove a class", lambda document: classes.remove(document, store.current_class))


def _choose_class(store: Store, index: int) -> None:
    """The number after the last class's adds that class."""
    count = len(store.document.classes)
    if index < count:
        store.choose_class(index)
    elif index == count:
        _add_class(store)
    else:
        store.say(f"There is no class {index + 1} yet. Press {count + 1} to add the next one.")
