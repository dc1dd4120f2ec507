"""How the window looks: its theme, its folded panels, and presentation mode."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from gdaviz.ui.folders import set_setting, setting
from gdaviz.ui.look.theme import apply_theme

if TYPE_CHECKING:
    from gdaviz.ui.window import Window

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
_PRESENTED_PLOT, _PRESENTED_CONTROLS = 1.45, 1.2  # on a screen of 720 lines; they grow with a taller one
_SIZE, _PANEL_WIDTHS = (1440, 900), (222, 284)


class Appearance(QObject):
    presented = Signal()  # presentation mode has begun or ended

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.theme = setting("theme", "system")
        self._before: tuple[Qt.WindowState, QByteArray, list[bool]] | None = None
        QApplication.styleHints().colorSchemeChanged.connect(self.restyle)

    @property
    def presenting(self) -> bool:
        return self._before is not None

    def choose_theme(self, name: str) -> None:
        """For every window, as the widgets' colours are the whole program's."""
        set_setting("theme", name)
        others = (
            each.findChild(Appearance) for each in QApplication.topLevelWidgets() if each is not self._window
        )
        for appearance in (*filter(None, others), self):
            appearance.theme = name
            appearance.restyle()

    def restyle(self) -> None:
        app, store = QApplication.instance(), self._window.store
        assert isinstance(app, QApplication)
        dark = self.theme == "dark" or (
            self.theme != "light" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        )
        growth = max(self._window.screen().size().height() / 720, 1) ** 0.7
        apply_theme(app, dark, _PRESENTED_CONTROLS * growth if self.presenting else 1)
        store.restyle(
            replace(store.style, dark=dark, scale=_PRESENTED_PLOT * growth if self.presenting else 1.0)
        )

    def toggle(self, panel: QWidget) -> None:
        panel.setVisible(panel.isHidden())
        self._window.store.announce()

    def present(self, on: bool) -> None:
        window = self._window
        panels: list[QWidget] = [window.left, window.right]
        if on and self._before is None:
            self._before = (
                window.windowState(),
                window.splitter.saveState(),
                [not p.isHidden() for p in panels],
            )
            for panel in panels:
                panel.hide()
            self.restyle()
            window.showFullScreen()
        elif not on and self._before:
            (state, sizes, shown), self._before = self._before, None
            for panel, was_shown in zip(panels, shown, strict=True):
                panel.setVisible(was_shown)
            self.restyle()  # first, as the large type holds the panels wide
            window.splitter.restoreState(sizes)
            window.setWindowState(state)
        window.menuBar().setVisible(not on)
        window.toolbar.present(on)
        window.canvas.setFocus()
        self.presented.emit()

    def restore_layout(self) -> None:
        window = self._window
        room = window.screen().availableSize()
        window.resize(min(_SIZE[0], room.width() - 4), min(_SIZE[1], room.height() - 30))
        left, right = _PANEL_WIDTHS
        window.splitter.setSizes([left, window.width() - left - right, right])
        if window.restoreGeometry(setting("layout/geometry", QByteArray())):
            window.splitter.restoreState(setting("layout/widths", QByteArray()))
        for name, panel in (("left", window.left), ("right", window.right)):
            if setting(f"layout/{name}-folded", False):
                panel.hide()
        window.right.choose(setting("layout/tab", ""))

    def save_layout(self) -> None:
        window = self._window
        if self.presenting:
            self.present(False)
        else:
            set_setting("layout/geometry", window.saveGeometry())
        set_setting("layout/widths", window.splitter.saveState())
        for name, panel in (("left", window.left), ("right", window.right)):
            set_setting(f"layout/{name}-folded", panel.isHidden())
        set_setting("layout/tab", window.right.tabText(window.right.currentIndex()))
