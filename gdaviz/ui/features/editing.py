"""Undo, the selection, the clipboard and the choice of tool."""

from functools import partial

import numpy as np
from PySide6.QtGui import QKeySequence

from gdaviz.model.data.points import UNLABELLED
from gdaviz.model.edits import points
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, Menu, MenuGroup, edit_command
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.io import clipboard
from gdaviz.ui.plot.tool import Tool

Key = QKeySequence.StandardKey


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store

    async def cut() -> None:
        copied = store.selection
        await clipboard.copy(store)
        store.apply("Delete points", partial(points.remove, indices=copied))

    def tool_command(tool: Tool) -> Command:
        return Command(
            f"tool-{tool.name.lower()}",
            tool.name,
            partial(context.toolbox.choose, tool.name),
            [tool.key],
            tool.hint,
            tool.icon,
            lambda _: context.toolbox.tool is tool,
            waits=False,
        )

    return [
        MenuGroup(
            "undo",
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
                Command(
                    "redo", "&Redo", store.redo, ["Ctrl+Shift+Z", "Ctrl+Y"], icon="redo-2", why_not=_no_redo
                ),
            ],
        ),
        MenuGroup(
            "clipboard",
            [
                Command("cut", "Cu&t", cut, [Key.Cut], why_not=needs.selection, acts_on=("selection",)),
                Command(
                    "copy",
                    "&Copy",
                    partial(clipboard.copy, store),
                    [Key.Copy],
                    "Copy the selected points as a table",
                    why_not=needs.selection,
                    acts_on=("selection",),
                ),
                Command(
                    "paste",
                    "&Paste",
                    partial(clipboard.paste, store, context.files),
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
                    acts_on=("selection",),
                ),
                Command(
                    "relabel",
                    "Give to the current c&lass",
                    lambda: _relabel(store, store.current_class),
                    ["Shift+L"],
                    "Give the selected points to the current class",
                    why_not=needs.selection,
                    acts_on=("selection", "current class"),
                ),
                Command(
                    "unlabel",
                    "Re&move the labels",
                    partial(_relabel, store, UNLABELLED),
                    [],
                    "Have the selected points classified, but not fitted",
                    why_not=needs.selection,
                    acts_on=("selection",),
                ),
                Command(
                    "hold-out",
                    "Make them test rows",
                    partial(_hold_out, store, True),
                    help="Hold the selected points out of the fit",
                    why_not=needs.selection,
                    acts_on=("selection",),
                ),
                Command(
                    "train-on",
                    "Make them training rows",
                    partial(_hold_out, store, False),
                    help="Fit the selected points",
                    why_not=needs.selection,
                    acts_on=("selection",),
                ),
            ],
        ),
        MenuGroup(
            "select",
            [
                Command(
                    "select-all",
                    "Select &all",
                    lambda: store.select(np.arange(len(store.document.points))),
                    [Key.SelectAll],
                    why_not=needs.points,
                )
            ],
        ),
        MenuGroup(
            "clear",
            [
                edit_command(
                    store,
                    "clear",
                    "Clear all points",
                    points.clear,
                    [],
                    "Remove every point; this can be undone",
                    why_not=needs.points,
                )
            ],
        ),
        MenuGroup("tools", [Menu("T&ool", [tool_command(tool) for tool in context.toolbox.tools.values()])]),
    ]


def _no_undo(store: Store) -> str | None:
    return None if store.gesture or store.open_document.history.done else "There is nothing to undo."


def _no_redo(store: Store) -> str | None:
    return None if store.open_document.history.undone else "There is nothing to redo."


def _undo(store: Store) -> None:
    def tell() -> None:
        title = store.open_document.history.undone[-1].title
        store.show_message(f"Undone: {title[0].lower()}{title[1:]}.")

    store.undo(then=tell)


def _delete(store: Store) -> None:
    store.apply("Delete points", partial(points.remove, indices=store.selection))


def _hold_out(store: Store, held_out: bool) -> None:
    store.apply(
        "Hold out rows" if held_out else "Train on rows",
        partial(points.hold_out, indices=store.selection, held_out=held_out),
    )


def _relabel(store: Store, label: int) -> None:
    store.apply("Relabel points", partial(points.relabel, indices=store.selection, label=label))


FEATURE = Feature("editing", commands)
