"""How the window looks: its theme, its folded panels, and presentation mode."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import ClassVar
from weakref import WeakSet

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QWindowStateChangeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QWidget
from shiboken6 import isValid

from gdaviz.ui.core.commands import Command, Menu, MenuGroup
from gdaviz.ui.core.settings import set_setting, setting
from gdaviz.ui.core.store import Store
from gdaviz.ui.shell.left_panel import LeftPanel
from gdaviz.ui.shell.right_panel import RightPanel
from gdaviz.ui.widgets.theme import apply_theme, qt_application

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
_PRESENTED_PLOT, _PRESENTED_CONTROLS = 1.45, 1.2  # on a screen of 720 lines; they grow with a taller one
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_SIZE, _PANEL_WIDTHS = (1440, 900), (222, 300)


class Appearance(QObject):
    presented = Signal(bool)  # presentation mode has begun or ended
    _every: ClassVar[WeakSet[Appearance]] = WeakSet()

    def __init__(
        self, window: QMainWindow, store: Store, splitter: QSplitter, left: LeftPanel, right: RightPanel
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._splitter, self._left, self._right = (
            window,
            store,
            splitter,
            left,
            right,
        )
        self._every.add(self)
        self.theme = setting("theme", "system")
        self._before: tuple[Qt.WindowState, QByteArray, list[bool]] | None = None
        QApplication.styleHints().colorSchemeChanged.connect(self.restyle)

    @property
    def presenting(self) -> bool:
        return self._before is not None

    def commands(self) -> list[MenuGroup]:
        def theme(name: str) -> Command:
            return Command(
                f"theme-{name}",
                THEMES[name],
                partial(self.choose_theme, name),
                checked=lambda _: self.theme == name,
            )

        entries = [
            Command(
                "left-panel",
                "Left panel",
                partial(self.toggle, self._left),
                ["I"],
                "Show or hide the classes and the instruments",
                "panel-left",
                lambda _: not self._left.isHidden(),
            ),
            Command(
                "right-panel",
                "Right panel",
                partial(self.toggle, self._right),
                ["N"],
                "Show or hide the numbers",
                "panel-right",
                lambda _: not self._right.isHidden(),
            ),
            Command(
                "present",
                "&Presentation mode",
                lambda: self.present(not self.presenting),
                ["F5", "F11", "Ctrl+Shift+F"],
                "Full screen, and large for the back row",
                "presentation",
                lambda _: self.presenting,
            ),
        ]
        return [MenuGroup("appearance", [*entries, Menu("Theme", [theme(name) for name in THEMES])])]

    def choose_theme(self, name: str) -> None:
        """Set the theme of every window, as the widgets' colours are the whole program's."""
        set_setting("theme", name)
        every = *filter(isValid, set(self._every) - {self}), self
        for appearance in every:  # first, as restyling one can set off the others
            appearance.theme = name
        for appearance in every:
            appearance.restyle()

    def restyle(self) -> None:
        app, store = qt_application(), self._store
        # The title bar and the system's own dialogs follow this.
        app.styleHints().setColorScheme(_SCHEMES.get(self.theme, Qt.ColorScheme.Unknown))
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
        self._store.notify()

    def present(self, on: bool) -> None:
        window = self._window
        panels: list[QWidget] = [self._left, self._right]
        if on and self._before is None:
            self._before = (
                window.windowState(),
                self._splitter.saveState(),
                [not p.isHidden() for p in panels],
            )
            for panel in panels:
                panel.hide()
            self._store.presenting = True
            self.restyle()
            window.showFullScreen()
            window.windowHandle().screenChanged.connect(self.restyle)
            window.installEventFilter(self)
        elif not on and self._before:
            (state, sizes, shown), self._before = self._before, None
            window.windowHandle().screenChanged.disconnect(self.restyle)
            window.removeEventFilter(self)
            for panel, was_shown in zip(panels, shown, strict=True):
                panel.setVisible(was_shown)
            self._store.presenting = False
            self.restyle()  # first, as the large type holds the panels wide
            self._splitter.restoreState(sizes)
            window.setWindowState(state)
        window.menuBar().setVisible(not on)
        self.presented.emit(on)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """End presentation mode when the system takes the window out of full screen."""
        was_full = (
            isinstance(event, QWindowStateChangeEvent) and event.oldState() & Qt.WindowState.WindowFullScreen
        )
        if was_full and not (self._window.isFullScreen() or self._window.isMinimized()) and self._before:
            self._before = self._window.windowState(), *self._before[1:]
            self.present(False)
        return False

    def restore_layout(self) -> None:
        window = self._window
        room = window.screen().availableSize()
        window.resize(min(_SIZE[0], room.width() - 4), min(_SIZE[1], room.height() - 30))
        left, right = _PANEL_WIDTHS
        self._splitter.setSizes([left, window.width() - left - right, right])
        if window.restoreGeometry(setting("layout/geometry", QByteArray())):
            self._splitter.restoreState(setting("layout/widths", QByteArray()))
        for name, panel in (("left", self._left), ("right", self._right)):
            if setting(f"layout/{name}-folded", False):
                panel.hide()
        self._right.choose(setting("layout/tab", ""))

    def save_layout(self) -> None:
        window = self._window
        if not window.isFullScreen():
            set_setting("layout/geometry", window.saveGeometry())
        set_setting("layout/widths", self._splitter.saveState())
        for name, panel in (("left", self._left), ("right", self._right)):
            set_setting(f"layout/{name}-folded", panel.isHidden())
        set_setting("layout/tab", "" if self._right.current == "Prepare" else self._right.current)
