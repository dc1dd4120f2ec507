"""Setting the window's controls for a step, and putting them back after the lesson."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from gdaviz.files.lessons.lesson import Controls

if TYPE_CHECKING:
    from gdaviz.ui.window import Window


def controls_in(window: Window) -> Controls:
    """Those that can be seen."""
    left, right = window.left, window.right
    return Controls(
        window.toolbox.tool.name,
        None if left.isHidden() else _open_instruments(window),
        None if right.isHidden() else right.tabText(right.currentIndex()),
    )


class Panels(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._step: Controls | None = None
        self._own = Controls()
        # Which panels the user had outside presentation mode, for as long as they are not back.
        self._own_shown: tuple[bool, bool] | None = None
        window.appearance.presented.connect(self._fold)

    def set_for(self, controls: Controls) -> None:
        window, right = self._window, self._window.right
        if self._step is None:
            tab = right.tabText(right.currentIndex())
            self._own = Controls(window.toolbox.tool.name, _open_instruments(window), tab)
        self._step = controls
        self._choose(controls)

    def put_back(self) -> None:
        self._step = None
        self._choose(self._own)
        self._window.left.open_only(self._own.instruments or ())

    def _choose(self, controls: Controls) -> None:
        self._window.toolbox.choose(controls.tool)
        self._window.right.choose(controls.tab or "")
        self._fold()

    def _fold(self) -> None:
        window, step = self._window, self._step
        presenting = window.appearance.presenting
        if step:
            if self._own_shown is None and not presenting:
                self._own_shown = not window.left.isHidden(), not window.right.isHidden()
            shown = step.instruments is not None, step.tab is not None
        elif presenting:
            shown = False, False
        elif self._own_shown:
            shown, self._own_shown = self._own_shown, None
        else:
            return
        window.left.setVisible(shown[0])
        window.right.setVisible(shown[1])
        if step:
            window.left.open_only(step.instruments or ())


def _open_instruments(window: Window) -> tuple[str, ...]:
    return tuple(name for name, fold in window.left.folds.items() if fold.button.isChecked())
