"""The page of keys, made from the table of commands, so that it cannot fall behind."""

import re
from collections.abc import Iterable

from PySide6.QtGui import QKeySequence

from gdaviz.ui.core.commands import Command, commands_in
from gdaviz.ui.widgets.actions import Actions

# The platform's lists also name keys that few keyboards have.
_RARE = re.compile(r"^(F1[3-9]|F20|New|Open|Save|Close|Undo|Cut|Copy|Paste)$")
_GESTURES = (
    ("Click", "Use the tool with the current class"),
    ("Right-click", "Add or spray points of the next class; with the Probe tool, pin the probe"),
    ("Drag a point or a mean", "Move the point, or its whole class"),
    ("Drag a handle on an ellipse", "Stretch and turn the class, with the Move tool"),
    ("Drag round points", "Select them, with the Move tool; Shift adds to the selection"),
    ("Drag the knob on the axis", "Turn the axis"),
    ("Drag the boundary, the histogram's cut or the ROC point", "Set the cut-off between two classes"),
    ("Double-click a small view", "Make it the main view"),
    ("Wheel, or pinch", "Zoom about the pointer"),
    ("Middle-drag, Space and drag, or two fingers", "Pan"),
    ("Arrow keys", "Nudge the selected points, or else pan; with Shift, farther"),
)


def keys_page(actions: Actions) -> str:
    """Write the page of keys in Markdown."""
    sections = [_section("On the plot", "Gesture", _GESTURES)]
    for menu in actions.table:
        rows = [
            (keys, ": ".join([*path[1:], command.title]))
            for command, path in commands_in(menu)
            if (keys := _keys(actions, command))
        ]
        sections += [_section(menu.title.replace("&", ""), "Keys", rows)] if rows else []
    return "\n\n".join(["# Keys and mouse", *sections])


def _keys(actions: Actions, command: Command) -> str:
    native = QKeySequence.SequenceFormat.NativeText
    usual = [key for key in actions[command.name].shortcuts() if not _RARE.search(key.toString())]
    return "  or  ".join(key.toString(native) for key in usual)


def _section(title: str, heading: str, rows: Iterable[tuple[str, str]]) -> str:
    lines = [f"| {_escaped(keys)} | {_escaped(text)} |" for keys, text in rows]
    return "\n".join([f"## {title}", "", f"| {heading} | What it does |", "|---|---|", *lines])


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_|\[\]<>])", r"\\\1", text)
