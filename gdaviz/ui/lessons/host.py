"""What lessons need of the window that they are played in."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from PySide6.QtWidgets import QMainWindow

from gdaviz.files.lessons.lesson import Controls
from gdaviz.ui.core.store import Store
from gdaviz.ui.io.autosave import Autosaver
from gdaviz.ui.io.file_controller import FileController
from gdaviz.ui.plot.canvas import Canvas


class ControlPanels(Protocol):
    def controls(self) -> Controls:
        """Return the tool and the panels that can be seen."""

    def set_for(self, controls: Controls) -> None:
        """Take up a step's tool and panels, and remember the user's own."""

    def make_room(self, wanted: bool) -> None:
        """Fold the right panel away for the editor, or bring it back."""

    def put_back(self) -> None:
        """Go back to the user's own."""


class LessonHost(NamedTuple):
    window: QMainWindow
    store: Store
    canvas: Canvas
    files: FileController
    autosaver: Autosaver
    panels: ControlPanels
