"""Setting the window's controls for a step, and putting them back after the lesson."""

from __future__ import annotations

from gdaviz.files.lessons.lesson import Controls
from gdaviz.ui.plot.tool import Toolbox
from gdaviz.ui.shell.appearance import Appearance
from gdaviz.ui.shell.left_panel import PAGES, LeftPanel
from gdaviz.ui.shell.right_panel import RightPanel


class Panels:
    """Opens and folds the two panels for a lesson's step, and afterwards puts back the user's own."""

    def __init__(self, toolbox: Toolbox, left: LeftPanel, right: RightPanel, appearance: Appearance) -> None:
        self._toolbox, self._left, self._right, self._appearance = toolbox, left, right, appearance
        self._step: Controls | None = None
        self._own, self._own_page = Controls(), 0
        self._gave_way = False  # the right panel, to the editor
        # Which panels the user had outside presentation mode, for as long as they are not back.
        self._own_shown: tuple[bool, bool] | None = None
        appearance.presented.connect(lambda _: self._show_panels())

    def controls(self, visible_only: bool = True) -> Controls:
        opened = tuple(name for name, section in self._left.sections.items() if section.button.isChecked())
        return Controls(
            self._toolbox.tool.name,
            None if visible_only and self._left.isHidden() else opened,
            None if visible_only and self._right.isHidden() else self._right.current,
        )

    def set_for(self, controls: Controls) -> None:
        if self._step is None:
            self._own, self._own_page = self.controls(visible_only=False), self._left.tabs.currentIndex()
        self._step = controls
        self._choose(controls)

    def reveal(self, name: str) -> None:
        if name in self._left.sections:
            self._left.show()
            self._left.open_only([name])
        elif name in PAGES:
            self._left.show()
            self._left.choose(name)
        else:
            self._right.show()
            self._right.choose(name)
        self._toolbox.store.notify()

    def make_room(self, wanted: bool) -> None:
        if wanted:
            self._gave_way = not self._right.isHidden()
            self._right.hide()
        elif self._gave_way and self._step is None:
            self._right.show()
        self._toolbox.store.notify()

    def put_back(self) -> None:
        self._step = None
        self._choose(self._own)
        self._left.open_only(self._own.instruments or ())
        self._left.tabs.setCurrentIndex(self._own_page)

    def _choose(self, controls: Controls) -> None:
        self._toolbox.choose(controls.tool)
        self._right.choose(controls.tab or "")
        self._show_panels()

    def _show_panels(self) -> None:
        step, presenting = self._step, self._appearance.presenting
        if step:
            if self._own_shown is None and not presenting:
                self._own_shown = not self._left.isHidden(), not self._right.isHidden()
            shown = step.instruments is not None, step.tab is not None
        elif presenting:
            shown = False, False
        elif self._own_shown:
            shown, self._own_shown = self._own_shown, None
        else:
            return
        self._left.setVisible(shown[0])
        self._right.setVisible(shown[1])
        if step:
            self._left.choose("Show")
            self._left.open_only(step.instruments or ())
