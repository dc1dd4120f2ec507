"""The tabs of numbers. Each is built when it is first looked at."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.table import TABS, build_tab
from gdaviz.ui.widgets.actions import Actions


class RightPanel(QTabWidget):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__()
        self.setAccessibleName("Numbers")
        self.setMinimumWidth(250)
        for name in TABS:
            self.addTab(_Page(partial(build_tab, name, store, actions)), name)

    @property
    def current(self) -> str:
        return list(TABS)[self.currentIndex()]

    def choose(self, name: str) -> None:
        if name in TABS:
            self.setCurrentIndex(list(TABS).index(name))


class _Page(QWidget):
    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._layout.count():
            tab = self._build()
            self._layout.addWidget(tab)
            tab.show()
