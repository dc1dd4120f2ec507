"""The File menu."""

from __future__ import annotations

from types import ModuleType
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from gdaviz.ui.commands import needs
from gdaviz.ui.commands.command import Command, Menu

if TYPE_CHECKING:
    from gdaviz.ui.window import Window

Key = QKeySequence.StandardKey


def menu(window: Window) -> Menu:
    filing = window.filing
    return Menu(
        "&File",
        [
            Command("new", "&New", filing.new, [Key.New], "Start again with an empty plot"),
            Command("new-window", "New &window", window.open_another, ["Ctrl+Shift+N"]),
            Command(
                "open",
                "&Open…",
                filing.choose_and_open,
                [Key.Open],
                "Open a table, a scene or a lesson",
                "folder-open",
            ),
            Menu("Open &recent", []),
            None,
            Command("save", "&Save", filing.save, [Key.Save], "Save the scene", "save"),
            Command("save-as", "Save &as…", filing.save_as, ["Ctrl+Shift+S"]),
            None,
            Command(
                "export-figure",
                "&Export figure…",
                lambda: _exports().figure(window),
                ["Ctrl+E"],
                "Export the figure as PNG, SVG or PDF",
                "download",
            ),
            Command(
                "copy-figure",
                "&Copy figure",
                lambda: _exports().copy_figure(window),
                ["Ctrl+Shift+C"],
                "Copy the figure to the clipboard",
            ),
            Command(
                "export-animation",
                "Export an&imation…",
                lambda: _exports().animation(window),
                [],
                "Export whitening, the turning axis or QDA becoming LDA as a GIF",
                why_not=needs.gaussians,
            ),
            Command(
                "export-parameters",
                "Export &parameters…",
                lambda: _exports().parameters(window),
                ["Ctrl+Shift+E"],
                "Export the fitted model as JSON, CSV, LaTeX, Python or R",
                why_not=needs.fit,
            ),
            Command(
                "export-points",
                "Export poin&ts…",
                lambda: _exports().points(window),
                ["Ctrl+Shift+P"],
                "Export the points with predictions and posteriors as CSV",
                why_not=needs.points,
            ),
            None,
            Command("close", "C&lose window", window.close, ["Ctrl+Q", Key.Close], "Close this window"),
        ],
    )


def _exports() -> ModuleType:
    """Imported on first use, to keep the start quick."""
    from gdaviz.ui.exporting import exports

    return exports
