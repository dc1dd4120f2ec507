"""What a feature is, and what it is handed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from gdaviz.figure.pane import Pane
from gdaviz.ui.core.commands import MenuGroup
from gdaviz.ui.core.store import Store
from gdaviz.ui.io.file_controller import FileController
from gdaviz.ui.plot.canvas import Canvas
from gdaviz.ui.plot.tool import Grip, Toolbox
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.form import Form


class FeatureContext(NamedTuple):
    parent: QWidget  # for dialogs
    store: Store
    canvas: Canvas
    toolbox: Toolbox
    files: FileController
    reveal: Callable[[str], None]  # opens the instrument or the tab of that name
    run: Callable[[str], None]  # runs the command of that name, in its turn


@dataclass(frozen=True)
class Feature:
    """One with a `form` is an instrument: it has a section in the left panel, which lessons open by name."""

    name: str
    commands: Callable[[FeatureContext], Iterable[MenuGroup]] = lambda _: ()
    grips: Callable[[Pane], Iterable[Grip]] = lambda _: ()
    title: str = ""
    form: Callable[[Store, Actions], Form] | None = None
